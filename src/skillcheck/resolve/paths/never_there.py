"""What proves a path false without history: a real one spelt alike, or a folder that lacks it."""

from __future__ import annotations

import posixpath

from skillcheck.codebase.paths import parents
from skillcheck.codebase.project import plain_name, project_names
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Reference, Role
from skillcheck.instructions.shapes import is_distinctive
from skillcheck.plumbing import globs
from skillcheck.plumbing.phrases import closest
from skillcheck.resolve.paths.routes import Route
from skillcheck.resolve.results import NotIn, Place, Proof

_SPELLINGS = {".yml": ".yaml", ".yaml": ".yml"}


def never_there(reference: Reference, route: Route) -> NotIn | None:
    """The `noun` of the result is the name that the folder lacks."""
    if found := _near_miss(route):
        return found
    if reference.is_piece:
        return _lies_deeper(reference, route)
    return (
        _in_tracked_folder(reference, route) or _header(reference, route) or _twin(reference, route)
    )


def known_folder(reference: Reference, route: Route, path: str) -> str | None:
    """The nearest tracked folder above a path, if the text itself names that folder."""
    depth, above = route.suffix.count("/"), list(parents(path))
    if not above or (depth == 0 and not (route.anchored and (route.prefix or not reference.base))):
        return None
    known = next(filter(route.tree.paths.is_folder, above))
    return f"{known}/" if above.index(known) < max(depth, 1) else None


def _near_miss(route: Route) -> NotIn | None:
    """A module for a package or the reverse, the other spelling of an extension, or a plural."""
    tree, suffix = route.tree, route.suffix
    for path in route.candidates if "/" in suffix else ():
        stem, extension = posixpath.splitext(path)
        if extension in _SPELLINGS:
            other = stem + _SPELLINGS[extension]
        elif tree.paths.is_file(f"{posixpath.dirname(path)}/__init__.py"):
            other = f"{path}.py" if route.rest.endswith("/") else f"{stem}/__init__.py"
        else:
            continue
        if extension in ("", ".py", *_SPELLINGS) and tree.paths.is_file(other):
            return _not_in_folder(tree, path, Proof.NEAR_MISS)._replace(meant=other)
    if "/" in suffix and route.rest.endswith("/") and not (route.anchored or globs.is_glob(suffix)):
        other = suffix.removesuffix("s") if suffix.endswith("s") else f"{suffix}s"
        for meant in filter(tree.paths.is_folder, tree.paths.ending_in(other)):
            path = meant.removesuffix(other) + suffix
            return _not_in_folder(tree, path, Proof.NEAR_MISS)._replace(meant=meant)
    return None


def _in_tracked_folder(reference: Reference, route: Route) -> NotIn | None:
    tree = route.tree
    for path in filter(None, map(tree.snapshot.real_path, route.candidates)):
        known = known_folder(reference, route, path)
        is_placed = known or "/" in route.suffix
        if is_placed and (other := tree.paths.in_other_case(path)):
            return _not_in_folder(tree, path, Proof.CLOSED_SET)._replace(meant=other)
        if known is None:
            continue
        missing, *deeper = path.removeprefix(known).split("/")
        if not deeper and _holds_its_kind(tree, path):
            is_sure = (tree.is_code(path) or path.endswith(".md")) and not globs.is_glob(path)
            return _not_in_folder(tree, path, Proof.NAMESPACE)._replace(is_doubtful=not is_sure)
        # Two folders of a longer path are enough to show that it means this tree.
        if deeper and route.suffix.count("/") - len(deeper) > 1 and not globs.is_glob(missing):
            return _not_in_folder(tree, known + missing, Proof.NAMESPACE)._replace(is_doubtful=True)
    return _lies_deeper(reference, route)


def _lies_deeper(reference: Reference, route: Route) -> NotIn | None:
    """A source file that does lie under the path's first folder, but somewhere else in it."""
    tree, (folder, name) = route.tree, posixpath.split(route.suffix)
    top = folder if reference.is_piece else folder.partition("/")[0]
    if not (top and tree.is_code(name) and tree.paths.is_folder(top)) or reference.base:
        return None
    ending = name if reference.is_piece else route.suffix.partition("/")[2]
    if name == "__init__.py" or not any(
        p.startswith(f"{top}/") for p in tree.paths.ending_in(ending)
    ):
        return None
    return _not_in_folder(tree, route.suffix, Proof.NAMESPACE)._replace(is_doubtful=True)


def _header(reference: Reference, route: Route) -> NotIn | None:
    """Only an `#include` that starts with the project's name is surely no library's."""
    tree, (folder, name) = route.tree, posixpath.split(route.suffix)
    if reference.role is not Role.INCLUDE or name.endswith(".inc"):
        return None
    is_ours = plain_name(folder.partition("/")[0]) in project_names(tree)
    homes = tree.paths.ending_in(f"include/{folder}") if is_ours else []
    # A build may fill in a template of the header that lies anywhere.
    if not homes or tree.paths.ending_in(f"{name}.in"):
        return None
    return _not_in_folder(tree, f"{homes[0]}/{name}", Proof.NAMESPACE)


def _twin(reference: Reference, route: Route) -> NotIn | None:
    """A source file by a name that few would share, which exists with another extension."""
    tree, name = route.tree, route.suffix
    if "/" in name or route.anchored or reference.in_fence or globs.is_glob(name):
        return None
    if not (is_distinctive(name.partition(".")[0]) and tree.is_code(name)):
        return None
    twins = list(filter(tree.is_code, tree.paths.with_stem(name)))
    if len(twins) != 1 or next(tree.mentions(name), None):
        return None
    folder = posixpath.dirname(twins[0])
    is_usual = _extension(name) in _extensions(tree, folder)
    return _not_in_folder(tree, posixpath.join(folder, name), Proof.NEAR_MISS) if is_usual else None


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
