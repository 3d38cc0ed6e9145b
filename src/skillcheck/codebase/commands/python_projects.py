"""A Python project's extras, dependency groups, installed commands and pytest markers."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from skillcheck.codebase.commands.manifests import entries, joined, table_scope
from skillcheck.codebase.facts import Fact
from skillcheck.codebase.project import dig, files_named, unquoted
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.scopes import Member, Scope, members_of
from skillcheck.codebase.source import Occurrence, SourceFile
from skillcheck.codebase.tree import Tree

_SCRIPT_TABLES = ("project", "scripts"), ("project", "gui-scripts"), ("tool", "poetry", "scripts")
_ENTRY_POINT = re.compile(rb"(?<![\w.-])([\w.-]{1,80}) *= *([\w.]{1,200}:[\w.]+)")
_MARKER_LISTS: dict[str, list[tuple[str, ...]]] = {
    "pyproject.toml": [("tool", "pytest", "ini_options"), ("tool", "pytest")],
    "pytest.toml": [("pytest",)],
    "pytest.ini": [("pytest",)],
    "tox.ini": [("pytest",)],
    "setup.cfg": [("tool:pytest",)],
}


def extras(tree: Tree, path: str) -> Scope | None:
    tables = ("project", "optional-dependencies"), ("tool", "poetry", "extras")
    scope, outline = table_scope(tree, path, "extra", *tables), tree.file(path).outline
    is_static = dig(outline, "project") or dig(outline, "tool", "poetry")
    if scope and (not is_static or "optional-" in unquoted(dig(outline, "project", "dynamic"))):
        return scope._replace(open="the build decides which extras there are")
    return scope


def dependency_groups(tree: Tree, path: str) -> Scope | None:
    tables = ("dependency-groups",), ("tool", "poetry", "group")
    scope, outline = table_scope(tree, path, "dependency group", *tables), tree.file(path).outline
    implied = {
        "dev": dig(outline, "tool", "uv", "dev-dependencies")
        or dig(outline, "tool", "poetry", "dev-dependencies"),
        "main": dig(outline, "tool", "poetry"),
    }
    members = {name: Member(path, fact) for name, fact in implied.items() if fact}
    return scope and scope._replace(members={**members, **scope.members})


@remembered
def installed_commands(tree: Tree) -> Scope | None:
    """Each one's value is its entry point: `module:function`, or for npm's `bin` a file."""
    paths = files_named(tree, "pyproject.toml", "setup.py", "setup.cfg", "package.json")
    members: dict[str, Member] = {}
    for path in paths:
        members = members_of(path, _commands(tree.file(path))) | members
    why_open = "it may be anybody's program"
    return Scope(paths[0], "command", paths[0], None, members, why_open) if paths else None


def _commands(file: SourceFile) -> Iterator[Fact]:
    if file.name == "pyproject.toml":
        yield from (fact for keys in _SCRIPT_TABLES for fact in entries(file.outline, *keys))
    elif file.name == "package.json":
        listed = dig(file.outline, "bin") if b'"bin"' in file.data else None
        own = listed and listed._replace(
            name=unquoted(dig(file.outline, "name")).rpartition("/")[2]
        )
        yield from (listed.members or [own]) if listed and own else ()
    elif (start := file.code.find(b"console_scripts")) >= 0:
        for found in _ENTRY_POINT.finditer(file.code, start):
            line = file.code.count(b"\n", 0, found.start()) + 1
            yield Fact(found[1].decode(), "key", line, line, found[2].decode())


def installed_package(tree: Tree, name: str) -> list[str]:
    """The folders of this name that are a project's top package, as in a workspace's members."""
    folders = (
        path.removesuffix("/__init__.py") for path in files_named(tree, f"{name}/__init__.py")
    )
    projects = {posixpath.dirname(p) for p in files_named(tree, "pyproject.toml", "setup.py")}
    return [f for f in folders if posixpath.dirname(f).removesuffix("/src") in projects]


def entry_point(command: Member) -> tuple[str, str, str]:
    """The module, the function, and a file beside which the module may be."""
    module, _, function = unquoted(command.fact).partition(":")
    return module.strip(), function.strip(), joined(posixpath.dirname(command.path), "src/_")


def markers(tree: Tree, name: str) -> Scope | None:
    """Those that are registered, and `name` if a test carries it."""
    members = dict(_registered_markers(tree))
    use = None if name in members else next(filter(_is_marker, _uses_in_python(tree, name)), None)
    if use:
        members[name] = Member(use.file.path, Fact(name, "key", use.line, use.line))
    marked = (use for use in _uses_in_python(tree, "mark") if use.before.endswith(b"pytest."))
    first = next(iter(members.values()), None) or next((use.file for use in marked), None)
    if first is None:
        return None
    hooks = (tree.file(path) for path in files_named(tree, "conftest.py"))
    computing = next((file for file in hooks if b"getattr(pytest.mark" in file.data), None)
    why_open = f"{computing.path} computes markers" if computing else ""
    return Scope("the test suite", "marker", first.path, None, members, why_open)


def _uses_in_python(tree: Tree, name: str) -> Iterator[Occurrence]:
    paths = (path for path in tree.paths_with(name) if path.endswith(".py"))
    return (use for path in paths for use in tree.file(path).uses(name))


def _is_marker(use: Occurrence) -> bool:
    """Carried by a test, or the start of a string in a file that registers or adds markers."""
    if use.before.endswith(b"mark."):
        return True
    is_hook = b"add_marker" in use.file.data or b"addinivalue_line" in use.file.data
    return is_hook and use.before.endswith((b'"', b"'")) and use.after[:1] in b"\"':("


@remembered
def _registered_markers(tree: Tree) -> dict[str, Member]:
    found: dict[str, Member] = {}
    for path in files_named(tree, *_MARKER_LISTS):
        file = tree.file(path)
        for keys in _MARKER_LISTS[file.name] if b"markers" in file.data else ():
            listed = dig(file.outline, *keys, "markers")
            for fact in (listed.members or (listed,)) if listed else ():
                for line in unquoted(fact).split("\\n"):
                    name = line.partition(":")[0].partition("(")[0].strip()
                    found.setdefault(name, Member(path, fact._replace(name=name)))
    found.pop("", None)
    return found
