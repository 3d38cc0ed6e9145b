"""A path that was not there when it was written either: gone before, misspelt or invented."""

from __future__ import annotations

import posixpath
from itertools import islice

from skillcheck.codebase.absences import why_absent
from skillcheck.codebase.history import Departure, history_of
from skillcheck.codebase.paths import parents
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Form, Reference
from skillcheck.instructions.shapes import is_distinctive
from skillcheck.instructions.stance import Stance
from skillcheck.plumbing import globs
from skillcheck.plumbing.phrases import closest
from skillcheck.resolve.context import Context
from skillcheck.resolve.paths.outputs import is_output, is_written_by_code
from skillcheck.resolve.paths.routes import Route, skill_folder
from skillcheck.resolve.results import Gone, NotIn, Place, Proof

_SPELLINGS = {".yml": ".yaml", ".yaml": ".yml"}


def near_miss(route: Route) -> NotIn | None:
    """A module for a package, a package for a module, or the other spelling of an extension."""
    tree = route.tree
    for path in route.candidates if "/" in route.suffix else ():
        stem, extension = posixpath.splitext(path)
        if extension in _SPELLINGS:
            other = stem + _SPELLINGS[extension]
        elif tree.paths.is_file(f"{posixpath.dirname(path)}/__init__.py"):
            other = f"{path}.py" if route.rest.endswith("/") else f"{stem}/__init__.py"
        else:
            continue
        if extension in ("", ".py", *_SPELLINGS) and tree.paths.is_file(other):
            return _not_in_folder(tree, path, Proof.NEAR_MISS)._replace(meant=other)
    return None


def never_there(context: Context, reference: Reference, route: Route) -> Gone | NotIn | None:
    """A path that history does not vouch for is judged only within a tracked folder."""
    tree, depth = route.tree, route.suffix.count("/")
    if context.stance(reference) not in (Stance.STATED, Stance.EXAMPLE):
        return None
    # A permission may cover files that are yet to come, and any agent's own file may be spoken of.
    is_pattern = globs.is_glob(route.suffix) or not _extension(route.suffix)
    is_permission = reference.block.kind == "field" and is_pattern
    if is_permission or route.suffix in tree.packs["agents.files"]:
        return None
    if depth == 0 and not (route.anchored and (route.prefix or not reference.base)):
        return _bare_name(context, reference, route)
    for candidate in route.candidates:
        if other := tree.paths.in_other_case(candidate):
            return _not_in_folder(tree, candidate, Proof.CLOSED_SET)._replace(meant=other)
    for candidate in filter(None, map(tree.snapshot.real_path, route.candidates)):
        above = list(parents(candidate))
        known = next(filter(tree.paths.is_folder, above), "")
        if not above or above.index(known) >= max(depth, 1) or is_written_by_code(tree, candidate):
            continue
        with context.asking_history():
            departure = history_of(tree).departure(candidate) if history_of(tree).exists else None
            if departure:
                is_made = not departure.successor and is_output(
                    context, reference, Place(tree, candidate)
                )
                return (
                    None
                    if is_made
                    else _gone_before(context, reference, tree, candidate, departure)
                )
        if _is_included(tree, route.suffix) or _is_for_others(context, reference, candidate):
            return None
        # Two folders of a longer path are enough to show that it means this tree.
        if 0 < above.index(known) < depth - 1:
            missing = above[above.index(known) - 1]
            if not globs.is_glob(missing) and not is_written_by_code(tree, missing):
                return _not_in_folder(tree, missing, Proof.NAMESPACE)._replace(is_doubtful=True)
        if known == above[0] and _holds_its_kind(tree, candidate):
            is_sure = tree.is_code(candidate) or candidate.endswith(".md")
            is_doubtful = not is_sure or globs.is_glob(candidate)
            return _not_in_folder(tree, candidate, Proof.NAMESPACE)._replace(
                is_doubtful=is_doubtful
            )
    return _bare_name(context, reference, route)


def _is_included(tree: Tree, path: str) -> bool:
    """A header that the code includes by this very path is a dependency's, or is generated."""
    uses = islice(tree.mentions(path), 50) if "/" in path and tree.is_code(path) else ()
    return any(use.rest_of_line[0].replace(b" ", b"")[:-1] == b"#include" for use in uses)


def _is_for_others(context: Context, reference: Reference, path: str) -> bool:
    """An example in a skill that no agent loads from where it lies, and that names no file here."""
    document, tree = reference.document, context.home
    folder = None if document.path.startswith(".") else skill_folder(tree, document)
    if not (folder and reference.in_fence) or path.startswith(f"{folder}/"):
        return False
    written = {other.name for other in context.reading(document).of_form(Form.PATH)}
    return not any("/" in other and tree.paths.is_file(other) for other in written)


def misplaced(context: Context, reference: Reference, route: Route) -> NotIn | None:
    """In a comment or a longer span, a source file counts only if it lies deeper in its folder."""
    tree, (folder, name) = route.tree, posixpath.split(route.suffix)
    if not (folder and tree.is_code(name) and tree.paths.is_folder(folder)) or reference.base:
        return None
    is_deeper = any(path.startswith(f"{folder}/") for path in tree.paths.ending_in(name))
    if not is_deeper or context.stance(reference) is not Stance.STATED or name == "__init__.py":
        return None
    return _not_in_folder(tree, route.suffix, Proof.NAMESPACE)._replace(is_doubtful=True)


def _gone_before(
    context: Context, reference: Reference, tree: Tree, path: str, departure: Departure
) -> Gone:
    commit, successor = departure.commit, departure.successor
    is_same_change = commit == context.origin(reference, tree)
    proof = Proof.GONE_WITH if is_same_change else Proof.GONE_BEFORE
    now = Place(tree, successor) if successor else None
    return Gone(Place(tree, path), "", proof, commit, successor, now=now)


def _bare_name(context: Context, reference: Reference, route: Route) -> Gone | NotIn | None:
    """A source file by a name that few would share: long gone, or the twin of a real one."""
    tree, history, name = route.tree, history_of(route.tree), posixpath.basename(route.suffix)
    is_telling = is_distinctive(name.partition(".")[0]) and tree.is_code(name)
    if route.anchored or not is_telling or globs.is_glob(name):
        return None
    if context.stance(reference) is not Stance.STATED:
        return None
    with context.asking_history():
        gone = history.ever_deleted.ending_in(route.suffix) if history.exists else []
        gone = [path for path in gone if not why_absent(tree, path)]
        if departure := history.departure(gone[0]) if gone else None:
            return _gone_before(context, reference, tree, gone[0], departure)._replace(
                is_doubtful=True
            )
    twins = list(filter(tree.is_code, tree.paths.with_stem(name))) if name == route.suffix else []
    is_named = next(tree.mentions(name), None) is not None
    if len(twins) == 1 and not is_named and not reference.in_fence:
        beside = posixpath.join(posixpath.dirname(twins[0]), name)
        if not why_absent(tree, beside) and _extension(name) in _extensions(
            tree, posixpath.dirname(beside)
        ):
            return _not_in_folder(tree, beside, Proof.NEAR_MISS)
    return None


def _extension(name: str) -> str:
    return posixpath.splitext(name)[1]


@remembered
def _extensions(tree: Tree, folder: str) -> set[str]:
    return set(map(_extension, tree.paths.children(folder)))


def _holds_its_kind(tree: Tree, path: str) -> bool:
    """A folder of prose says nothing of a header, nor a folder of sources of a state file."""
    held = _extensions(tree, posixpath.dirname(path))
    if tree.is_code(path) and any(map(tree.is_code, held)):
        return True
    return _extension(path) in (*held, "", ".md", ".*") or held == {""}


def _not_in_folder(tree: Tree, path: str, proof: Proof) -> NotIn:
    folder, name = posixpath.split(path)
    nearest = tuple(closest(name, tree.paths.children(folder), 3))
    namesakes = tree.paths.ending_in(name) if "." in name and not globs.is_glob(name) else []
    elsewhere = Place(tree, namesakes[0]) if len(namesakes) == 1 else None
    return NotIn(Place(tree, folder), folder or "The root", name, proof, nearest, None, elsewhere)
