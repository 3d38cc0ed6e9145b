"""The repository's own Python modules, and what their names lead to. Nothing is imported.

A module goes by the path of its file, or of its folder if that has no `__init__.py`.
"""

from __future__ import annotations

import ast
import posixpath
import sys
from collections.abc import Iterator, Sequence

from skillcheck.codebase.absences import why_absent
from skillcheck.codebase.facts import Fact
from skillcheck.codebase.paths import parents
from skillcheck.codebase.project import python_packages
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.scopes import Member, Scope, members_of
from skillcheck.codebase.tree import Tree

_ENDINGS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")
_COMPILED = ("so", "pyd", "pyx", "c", "cc", "cpp", "cu", "hip", "rs")
_HOPS = 20


def module_path(tree: Tree, dotted: str, near: str = "") -> str | None:
    """The file of a module. `near` is the importing file, for relative imports and its siblings."""
    path = locate(tree, dotted, near)
    return path if path and tree.paths.is_file(path) else None


@remembered
def locate(tree: Tree, dotted: str, near: str) -> str | None:
    """Like `module_path`, but it finds a package that is only a folder too."""
    parts = [part for part in dotted.split(".") if part]
    if level := len(dotted) - len(dotted.lstrip(".")):
        above = list(parents(near))[level - 1 : level]
        return module_at(tree, posixpath.join(*above, *parts)) if above else None
    path = _top_level(tree, parts[0], near) if parts else None
    for part in parts[1:]:
        path = path and submodule(tree, path, part)
    return path


def _top_level(tree: Tree, name: str, near: str) -> str | None:
    if folder := python_packages(tree).get(name):
        return module_at(tree, folder)
    if name in sys.stdlib_module_names or name in tree.packs["external.modules"]:
        return None
    folders = [*parents(near), "", "src"]
    paths = [path for f in folders if (path := module_at(tree, posixpath.join(f, name)))]
    return next(filter(tree.paths.is_file, paths), paths[0] if paths else None)


def module_at(tree: Tree, stem: str) -> str | None:
    """The module at a path without its extension."""
    real = (tree.snapshot.real_path(stem) if tree.snapshot.symlinks else None) or stem
    paths = (f"{real}{ending}".lstrip("/") for ending in _ENDINGS)
    folder = real if real and tree.paths.is_folder(real) else None
    return next(filter(tree.paths.is_file, paths), folder)


def folder_of(path: str) -> str | None:
    """A package's folder; None for a plain module."""
    folder, name = posixpath.split(path)
    if name.startswith("__init__."):
        return folder
    return None if name.endswith((".py", ".pyi")) else path


def submodule(tree: Tree, path: str, name: str) -> str | None:
    folder = folder_of(path)
    return None if folder is None else module_at(tree, posixpath.join(folder, name))


def as_member(path: str) -> Member:
    return Member(path, Fact("", "file", 0, 0))


def module_scope(tree: Tree, dotted: str) -> Scope | None:
    path = locate(tree, dotted, "")
    return scope_at(tree, path)._replace(title=dotted) if path else None


@remembered
def scope_at(tree: Tree, path: str) -> Scope:
    """What a module binds, what its stub and its star imports add, and its submodules."""
    folder = folder_of(path)
    members, why_open = _names(tree, path)
    if folder is not None:
        children = tree.paths.children(folder)
        members = {**dict(_submodules(tree, folder, children)), **members}
        if folder == path and not ("/" in folder and any(c.endswith(".py") for c in children)):
            why_open = "a folder that need not be this package"
    return Scope(folder or path, "", path, None, members, why_open)


def _submodules(tree: Tree, folder: str, children: list[str]) -> Iterator[tuple[str, Member]]:
    for child in children:
        name, path = child.partition(".")[0], posixpath.join(folder, child)
        is_built = child.endswith((".in", *(f".{ending}" for ending in _COMPILED)))
        if is_built or path in tree.snapshot.symlinks:
            yield name, as_member(path)
        if module := name.isidentifier() and module_at(tree, posixpath.join(folder, name)):
            yield name, as_member(module)


@remembered
def _names(tree: Tree, path: str) -> tuple[dict[str, Member], str]:
    members: dict[str, Member] = {}
    why_open, pending, seen = "", [path], {path}
    while pending:
        source = pending.pop()
        listed = None if source == path else _exported(tree, source)
        if listed is not None:
            line = _outline(tree, source).named("__all__")[0].line
            own = members_of(source, _outline(tree, source).members)
            unbound = Member(source, Fact("", "import", line, line))
            members = {name: own.get(name, unbound) for name in listed} | members
            continue
        why_open = why_open or _why_open(tree, source)
        for file in (source, f"{source}i"):
            bound = members_of(file, _outline(tree, file).members)
            shows_all = source == path or "__all__" in bound
            members = {n: m for n, m in bound.items() if shows_all or n[0] != "_"} | members
            for star in _outline(tree, file).named("*"):
                origin = locate(tree, star.value or "", file)
                if origin is None:
                    why_open = "the module imports * from code that is not here"
                elif origin not in seen:
                    seen.add(origin)
                    pending.append(origin)
    members.pop("*", None)
    return members, why_open


def _outline(tree: Tree, path: str) -> Fact:
    return tree.file(path).outline if tree.paths.is_file(path) else as_member(path).fact


def _why_open(tree: Tree, path: str) -> str:
    why_open = _outline(tree, path).open
    if path in tree.unreadable:
        return "its module could not be read"
    return "a compiled module, of which only a stub is here" if path.endswith(".pyi") else why_open


def _exported(tree: Tree, path: str) -> list[str] | None:
    """The names in `__all__`, if that is one plain list."""
    lists = _outline(tree, path).named("__all__")
    try:
        names = ast.literal_eval(lists[0].value or "") if len(lists) == 1 else None
    except (ValueError, SyntaxError, TypeError, MemoryError):
        return None
    return list(map(str, names)) if isinstance(names, list | tuple) else None


def why_unlisted(tree: Tree, path: str, name: str) -> str:
    """Why a module may have this one name, although no file here shows it."""
    if name.startswith("__"):
        return "Python provides it"
    folder = folder_of(path)
    if folder is None:
        return ""
    if name.startswith("lib") or (name.startswith("_") and name[1:].isalpha()):
        return "it may be a compiled module"
    stem = posixpath.join(folder, name)
    absence = why_absent(tree, f"{stem}.py") or why_absent(tree, stem)
    return absence.value if absence else ""


@remembered
def follow(tree: Tree, path: str, name: str) -> Member | None:
    """What a module's name finally is, through imports and aliases; None if that is not certain.

    A module is a member whose fact is of the kind "file". The name may be dotted.
    """
    return _walk(tree, path, name.split("."), [_HOPS * 10], _HOPS)


def _walk(
    tree: Tree, path: str, names: Sequence[str], steps: list[int], hops: int
) -> Member | None:
    """`steps` is what is left for the whole search, and `hops` for this chain of imports."""
    found: Member | None = as_member(path)
    for name in names:
        steps[0] -= 1
        if found is None or min(steps[0], hops) < 0:
            return None
        if found.fact.kind == "file":
            found = _bound_to(tree, found.path, name, steps, hops - 1)
        else:
            found = members_of(found.path, found.fact.members, "class", "enum").get(name)
    return found


def _bound_to(tree: Tree, path: str, name: str, steps: list[int], hops: int) -> Member | None:
    facts, inner = real_definitions(_outline(tree, path).named(name)), submodule(tree, path, name)
    if not facts:
        if inner:
            return as_member(inner)
        starred = _names(tree, path)[0].get(name)
        is_elsewhere = starred and starred.path != path
        return _walk(tree, starred.path, [name], steps, hops) if starred and is_elsewhere else None
    meanings = [_meaning(tree, Member(path, fact), steps, hops) for fact in facts]
    return meanings[0] if all(meaning == meanings[0] for meaning in meanings) else None


def real_definitions(facts: list[Fact]) -> list[Fact]:
    """Without the overloads and setters that repeat a name."""
    repeats = ("overload", ".setter", ".deleter")
    return [f for f in facts if not any(trait.endswith(repeats) for trait in f.traits)] or facts


def _meaning(tree: Tree, bound: Member, steps: list[int], hops: int) -> Member | None:
    path, fact = bound
    value = fact.value or ""
    if "lazy" in fact.traits:
        inner = submodule(tree, path, fact.name)
        return as_member(inner) if inner else None
    if fact.kind == "import":
        head, _, name = value.rpartition(".")
        source = head if head.strip(".") else value[: len(value) - len(name)]
        origin = locate(tree, source, path) if "from" in fact.traits else None
        if origin and origin != path:
            return _walk(tree, origin, [name], steps, hops)
        module = locate(tree, value, path)
        return as_member(module) if module else None
    is_alias = fact.kind == "variable" and all(map(str.isidentifier, value.split(".")))
    return (is_alias and _walk(tree, path, value.split("."), steps, hops)) or bound


def spelt_in_full(tree: Tree, path: str, dotted: str) -> str:
    """As the module's imports have it: `cache` gives `functools.cache`."""
    head, dot, rest = dotted.partition(".")
    sources = (fact.value for fact in _outline(tree, path).named(head) if fact.kind == "import")
    return f"{next(sources, None) or head}{dot}{rest}"
