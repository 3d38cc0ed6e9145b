"""A path's resolution in words, and its fix in the style in which it was written."""

from __future__ import annotations

import posixpath

from skillcheck.codebase.paths import vanished_folder
from skillcheck.instructions.references import Reference, Role
from skillcheck.model import Edit
from skillcheck.plumbing import globs
from skillcheck.resolve.paths.routes import Route
from skillcheck.resolve.results import Gone, NotIn
from skillcheck.verdicts import cause_of, changed, refuted, seen, verdict_of
from skillcheck.verdicts.record import Verdict

_BREAKS_MARKUP = frozenset(" \t\n`|<>()[]\"';&")


def path_verdict(reference: Reference, route: Route, lack: Gone | NotIn) -> Verdict:
    if isinstance(lack, Gone):
        return _gone(reference, route, lack)
    return _not_in_folder(reference, route, lack)


def cause_of_leaving(gone: Gone) -> str:
    """Files that left one folder in one change left for one reason."""
    top = vanished_folder(gone.was.tree.paths, gone.was.path)
    is_file = top == gone.was.path and "." in posixpath.basename(top)
    return cause_of(gone.commit, posixpath.dirname(top) or top if is_file else top)


def _gone(reference: Reference, route: Route, gone: Gone) -> Verdict:
    tree, old, new = route.tree, gone.was.path, gone.successor
    what = "moved" if new else "deleted"
    message = f"{old} moved to {new}." if new else f"{old} was deleted."
    if globs.is_glob(route.rest):
        message, what = f"No file matches {route.rest} any more.", f"its match {old} was {what}"
        move = globs.moved_folder(route.suffix, old, new) if new and gone.is_sure else None
        new = None
        if move:
            old, new = (posixpath.join(folder, globs.split(route.suffix)[1]) for folder in move)
            new = new if tree.paths.exact(new) else None
    elif new == f"{old.removesuffix('.py')}/__init__.py" and _names_a_module(reference):
        new = posixpath.dirname(new)
    return refuted(
        gone.proof,
        message,
        changed(tree, what, gone.commit, gone.successor),
        doubtful=gone.is_doubtful,
        edits=_edits(reference, route, old, new, gone.is_sure),
        cause=cause_of_leaving(gone),
    )


def _names_a_module(reference: Reference) -> bool:
    """What is said of a whole module holds for its package, but a line or a run needs a file."""
    return reference.role is Role.PLAIN and not (reference.is_piece or reference.in_fence)


def _not_in_folder(reference: Reference, route: Route, lack: NotIn) -> Verdict:
    """`noun` is the name that the folder lacks."""
    path, tree = posixpath.join(lack.place.path, lack.noun), route.tree
    if lack.meant is None:
        noun = "match for" if globs.is_glob(lack.noun) else ""
        return verdict_of(lack._replace(noun=noun), reference.subject._replace(text=lack.noun))
    if lack.meant.lower() == path.lower():
        message = f"The letter case differs: it is {lack.meant}."
    else:
        message = f"{path} does not exist, but {lack.meant} does."
    edits = _edits(reference, route, path, lack.meant, False)
    return refuted(lack.proof, message, seen(tree, "found", lack.meant), edits=edits)


def _edits(reference: Reference, route: Route, old: str, new: str | None, safe: bool) -> list[Edit]:
    text = _rewritten(reference, route, old, new) if new and "{" not in route.rest else None
    is_list = "," in reference.name
    if text is None or is_list or not _BREAKS_MARKUP.isdisjoint(text):
        return []
    is_marked = reference.name.endswith(("/", ".py"))
    text += "/" * (is_marked and route.tree.paths.is_folder(new or ""))
    is_windows = "\\" in reference.subject.text
    return [
        Edit(reference.start, reference.end, text.replace("/", "\\") if is_windows else text, safe)
    ]


def _rewritten(reference: Reference, route: Route, old: str, new: str) -> str | None:
    """The new path from the same folder as the old one, where that can be."""
    old_folder, old_name = posixpath.split(old)
    new_folder, new_name = posixpath.split(new)
    written = reference.name.rstrip("/")
    if old_folder == new_folder and written.endswith(old_name):
        return written.removesuffix(old_name) + new_name
    if reference.role is Role.ENTRY:
        parent = old.removesuffix(written)
        return new[len(parent) :] if parent != old and new.startswith(parent) else None
    if not written.endswith(route.rest.rstrip("/")):
        return None
    if route.rest.startswith("../"):
        starts = (
            b for b in route.bases if posixpath.normpath(posixpath.join(b, route.rest)) == old
        )
        return route.prefix + posixpath.relpath(f"/{new}", f"/{next(starts, '')}")
    base = old.removesuffix(route.suffix)
    if new.startswith(base):
        return written.removesuffix(route.suffix) + new[len(base) :]
    return None if reference.base or route.prefix else new
