"""What imports a Python module, and which names a module binds on each platform."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from skillcheck.codebase.conditions import Condition
from skillcheck.codebase.facts import Fact
from skillcheck.codebase.guards import OTHER, barrier, has_guards, start_of_line
from skillcheck.codebase.modules import follow, locate, module_path, scope_at, submodule
from skillcheck.codebase.project import python_packages
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.source import Occurrence, SourceFile
from skillcheck.codebase.tree import Tree

_IMPORT = re.compile(
    rb"^(?P<indent>[ \t]*)(?:from +(?P<module>[\w.]+) +)?import +(?P<names>\([^)]*|(?:\\\r?\n|.)*)",
    re.MULTILINE,
)
_NAME = re.compile(r"([\w.]+)(?:\s+as\s+\w+)?")


class _Import(NamedTuple):
    """`module` is empty in `import a.b`."""

    place: Occurrence
    module: str
    names: list[str]
    is_at_top: bool


class Replacement(NamedTuple):
    place: Occurrence
    condition: Condition
    module: str


@remembered
def _statements(_: Tree, file: SourceFile) -> list[_Import]:
    """From the text, since most of these files need no parsing."""
    return [
        _Import(
            Occurrence(file, found.end("indent"), found.end()),
            (found["module"] or b"").decode(),
            _NAME.findall(found["names"].decode(errors="replace")),
            not found["indent"],
        )
        for found in _IMPORT.finditer(file.code)
    ]


def _stem(path: str) -> str:
    """What a module's file is imported as: its path without the ending."""
    return path.removesuffix(".py").removesuffix("/__init__")


def is_beside_package(tree: Tree, path: str) -> bool:
    """Whether a file is a script, a benchmark or an example of a project that has packages."""
    folders = tuple(f"{folder}/" for folder in python_packages(tree).values())
    return bool(folders) and not path.startswith(folders)


def is_entry_point(tree: Tree, path: str) -> bool:
    is_top = _stem(path) in python_packages(tree).values() or is_beside_package(tree, path)
    return is_top or "__main__" in path or b"__main__" in tree.file(path).data


def importers(tree: Tree, path: str) -> Iterator[Occurrence]:
    """Each import of a module or of something in it."""
    name = posixpath.basename(_stem(path))
    for file in _files_naming(tree, path, (".py",)):
        for statement in _statements(tree, file):
            chains = (dotted.split(".") for dotted in _dotted_names(statement))
            modules = {
                ".".join(parts[: at + 1])
                for parts in chains
                for at, part in enumerate(parts)
                if part == name
            }
            if any(locate(tree, module, file.path) == path for module in modules):
                yield statement.place


def loaders(tree: Tree, path: str) -> Iterator[Occurrence]:
    """Each string by which a module may be loaded."""
    name = posixpath.basename(_stem(path))
    for file in _files_naming(tree, path, (".py", "pyproject.toml", "setup.cfg")):
        yield from (use for use in file.uses(name) if _may_load(tree, use, path))


def _files_naming(tree: Tree, path: str, endings: tuple[str, ...]) -> Iterator[SourceFile]:
    stem = _stem(path)
    for other in tree.paths_with(posixpath.basename(stem)):
        if other != path and other.endswith(endings) and not other.startswith(f"{stem}/"):
            yield tree.file(other)


def _dotted_names(statement: _Import) -> list[str]:
    module = statement.module
    joint = "" if module.endswith(".") or not module else "."
    return [f"{module}{joint}{name}" for name in statement.names or ["*"]]


def _may_load(tree: Tree, use: Occurrence, path: str) -> bool:
    """As `import_module(".press")`, a lazy table and `"orchard.press:main"` do."""
    before, after = use.rest_of_line
    lead = re.search(rb"[\"']([\w.]*)$", before)
    if lead is None or b"sys.modules[" in before or after[:1] not in (b'"', b"'", b":", b"."):
        return False
    dotted = (lead[1] + use.file.data[use.offset : use.end]).decode()
    if "." not in dotted:
        is_loader = b"import_module" in use.file.data or b"__import__" in use.file.data
        return is_loader and locate(tree, f".{dotted}", use.file.path) == path
    return locate(tree, dotted, use.file.path) == path


@remembered
def barred_binding(
    tree: Tree, path: str, name: str, platform: str
) -> tuple[Occurrence, Condition] | None:
    """Where a module binds a name, if it does so only on the other platform."""
    file = tree.file(path)
    if not has_guards(tree, file) or file.outline.open:
        return None
    stars = [star for star in file.outline.named("*") if _may_bring(tree, file, star, name)]
    places = [start_of_line(file, fact.line) for fact in (*file.outline.named(name), *stars)]
    conditions = [barrier(tree, place, platform) for place in places]
    is_barred = places and all(conditions) and not submodule(tree, path, name)
    return (places[0], conditions[0]) if is_barred and conditions[0] else None


def _may_bring(tree: Tree, file: SourceFile, star: Fact, name: str) -> bool:
    origin = locate(tree, star.value or "", file.path)
    return (
        origin is None
        or bool(scope_at(tree, origin).open)
        or name in scope_at(tree, origin).members
    )


def missing_import(tree: Tree, path: str, platform: str) -> tuple[Occurrence, Condition] | None:
    """A name that the module always imports and the platform lacks, so that it fails there."""
    for statement in _statements(tree, tree.file(path)):
        origin = module_path(tree, statement.module, path) if statement.is_at_top else None
        for name in statement.names if origin and origin != path else ():
            if origin and (found := barred_binding(tree, origin, name, platform)):
                return found
    return None


@remembered
def replacement(tree: Tree, path: str, platform: str) -> Replacement | None:
    """The module that the package puts in this one's place in `sys.modules`, on this platform."""
    folder, name = posixpath.split(_stem(path))
    package = tree.file(f"{folder}/__init__.py")
    for fact in package.outline.named(name) if b"sys.modules[" in package.data else ():
        place = start_of_line(package, fact.line)
        condition = "module-alias" in fact.traits and barrier(tree, place, OTHER[platform])
        if not condition or barrier(tree, place, platform):
            continue
        bound = follow(tree, package.path, fact.value or "") if fact.kind == "variable" else None
        module = bound.path if bound else module_path(tree, fact.value or "")
        # A replacement that builds on the original still needs it.
        if module and all(use.file.path != module for use in importers(tree, path)):
            return Replacement(place, condition, module)
    return None


def alternative(tree: Tree, path: str, platform: str) -> str | None:
    """Where this platform's branch gets a name that the other's imports from this module."""
    for place in importers(tree, path):
        if not barrier(tree, place, platform):
            continue
        statements = _statements(tree, place.file)
        names = {name for s in statements if s.place == place for name in s.names}
        for other in statements:
            is_ours = not names.isdisjoint(other.names) and not barrier(tree, other.place, platform)
            module = module_path(tree, other.module, place.file.path) if is_ours else None
            if module and module != path and not module.endswith("__init__.py"):
                return module
    return None
