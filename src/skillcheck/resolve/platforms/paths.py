"""A file or a folder, against the platforms that build or import it."""

from __future__ import annotations

import posixpath

from skillcheck.codebase.guards import OTHER, is_named_for
from skillcheck.codebase.reach import bar_on
from skillcheck.codebase.reach.twins import twin_by_name
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Reference, Role, Token
from skillcheck.plumbing import globs
from skillcheck.resolve.context import Context
from skillcheck.resolve.paths.bind import resolve_path
from skillcheck.resolve.platforms import NOT_MEANT, Meant, Reach, meant_platform, platforms_of
from skillcheck.resolve.results import Found


def resolve_path_on_platform(context: Context, reference: Reference) -> Reach | None:
    """None unless the platform is kept from it."""
    meant = meant_platform(context, reference)
    if meant is None or reference.role in (Role.SCOPE, Role.OUTPUT):
        return None
    tree, at, found = context.main, reference.subject, resolve_path(context, reference).resolution
    place = found.place if isinstance(found, Found) else None
    if place and not globs.is_glob(at.text):
        path = place.path
    else:  # A pattern or a file that is yet to be made is as its folder is.
        at = Token(f"{globs.split(at.text)[0]}/", at.start)
        path = at.text.rstrip("/")
        if reference.base or not path or not tree.paths.is_folder(path):
            return None
    if (place and place.tree.name) or not _may_be_barred(tree, path):
        return None
    bar = bar_on(tree, path, meant.platform) if _is_meant(context, reference, meant, path) else None
    if bar is None or (bar.twin and _names(reference.block.text, bar.twin, path)):
        return None
    written = at.text.removeprefix("./").rstrip("/")
    namesakes = [] if reference.base or written == path else tree.paths.ending_in(written)
    if not all(bar_on(tree, other, meant.platform) for other in namesakes):
        return None
    verb = "imported" if path.endswith(".py") or _is_package(tree, path) else "built"
    spelt = _spelt_like(at.text, path, bar.twin) if bar.twin else None
    is_movable = reference.role is not Role.ENTRY or "/" not in (spelt or "").rstrip("/")
    reach = Reach(tree, at, meant.platform, verb, [(None, bar)], twin=bar.twin)
    return reach._replace(replacement=spelt if is_movable else None)


def _is_package(tree: Tree, path: str) -> bool:
    return tree.paths.is_file(f"{path}/__init__.py")


def _may_be_barred(tree: Tree, path: str) -> bool:
    return not path.startswith(".") and tree.may_be_evidence(path)


def _is_meant(context: Context, reference: Reference, meant: Meant, path: str) -> bool:
    """A map of the whole tree rightly shows both platforms' files, so it takes more than a name."""
    platforms = platforms_of(context, reference.document)
    if not (meant.is_explicit or platforms.is_advised(reference)):
        twin = twin_by_name(context.main, path, meant.platform)
        is_theirs = is_named_for(context.packs, path, OTHER[meant.platform])
        if twin is None or is_theirs or _names(reference.document.text, twin, path):
            return False
    return platforms.is_plainly_meant(reference) and context.stance(reference) not in NOT_MEANT


def _names(text: str, twin: str, path: str) -> bool:
    """Whether a text has the part of the twin's path that tells it from the original."""
    parts = twin.split("/")
    own = [at for at, part in enumerate(parts) if part not in path.split("/")]
    ending = "/".join(parts[own[-1] if own else 0 :])
    return ending.removesuffix(".py") in text or twin in text


def _spelt_like(written: str, path: str, twin: str) -> str:
    """The twin from the folder that the original was written from, if it lies there too."""
    start = path.removesuffix(posixpath.normpath(written))
    return twin.removeprefix(start) + "/" * written.endswith("/")
