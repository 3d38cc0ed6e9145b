"""The targets of a makefile, a justfile and a Bazel package, with those of included files."""

from __future__ import annotations

import posixpath
from collections.abc import Callable

from skillcheck.codebase.commands.calls import Call
from skillcheck.codebase.commands.manifests import joined, outline_as
from skillcheck.codebase.facts import Fact
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.scopes import Member, Scope, members_of
from skillcheck.codebase.tree import Tree
from skillcheck.plumbing import globs
from skillcheck.plumbing.syntax import descendants


@remembered
def make_targets(tree: Tree, path: str, folder: str) -> Scope | None:
    """make reads an include from the `folder` in which it runs."""
    return _gathered(tree, path, "Makefile", "target", lambda _: folder)


@remembered
def just_recipes(tree: Tree, path: str) -> Scope | None:
    return _gathered(tree, path, "justfile", "recipe", posixpath.dirname)


def _gathered(
    tree: Tree, path: str, kind: str, noun: str, folder_of: Callable[[str], str]
) -> Scope | None:
    if not tree.paths.is_file(path):
        return None
    members: dict[str, Member] = {}
    files, why_open = [path], ""
    for file in files:
        outline = outline_as(tree.file(file), kind)
        members = members_of(file, outline.members, "target") | members
        why_open = why_open or (outline.open and f"{file}: {outline.open}")
        for name in outline.bases:
            included = joined(folder_of(file), name)
            if globs.is_glob(included) or not tree.paths.is_file(included):
                why_open = why_open or f"{file} includes {name}, which is not here"
            elif included not in files:
                files.append(included)
    return Scope(path, noun, path, None, members, why_open)


def pattern_for(targets: Scope, goal: str) -> Member | None:
    """The pattern rule that can make a goal."""
    for name, member in targets.members.items():
        head, is_pattern, tail = name.partition("%")
        is_long_enough = len(goal) > len(head) + len(tail)
        if is_pattern and is_long_enough and goal.startswith(head) and goal.endswith(tail):
            return member
    return None


def just_module(tree: Tree, module: Member) -> str | None:
    """The file of `mod NAME`."""
    folder, name = posixpath.dirname(module.path), module.fact.name
    declared = tree.file(module.path).outline.named(name)
    place = next((fact.value for fact in declared if fact.kind == "import" and fact.value), name)
    files = (
        place,
        f"{place}.just",
        *(f"{place}/{n}" for n in ("mod.just", "justfile", "Justfile")),
    )
    return next(filter(tree.paths.is_file, (joined(folder, file) for file in files)), None)


def bazel_targets(tree: Tree, folder: str, name: str) -> Scope | None:
    """Starlark is parsed as Python. A file of the package is a target too."""
    paths = (joined(folder, file) for file in ("BUILD.bazel", "BUILD"))
    path = next(filter(tree.paths.is_file, paths), None)
    if path is None:
        return None
    file, members = tree.file(path), {}
    code = file.python_syntax
    loaded: set[str | None] = set()
    why_open = "it has syntax errors" if code.root.has_error else ""
    for call in (Call(file, code, node) for node in descendants(code.root, "call")):
        title = call.string(call.keywords.get("name"))
        if title:
            members[title] = Member(path, Fact(title, "target", call.line, call.end_line))
        elif "name" in call.keywords or call.splats:
            why_open = f"{call.where} computes a target's name"
        source = call.string(call.positional[0]) if call.name == "load" and call.positional else ""
        if call.name == "load" and not (source or "").startswith("@"):
            why_open = f"{call.where} loads the project's macros, which may make targets"
        elif call.name in loaded and "name" not in call.keywords:
            why_open = f"{call.where} calls a macro that names its targets itself"
        loaded.update(map(call.string, call.positional[1:]) if source else ())
    # By Bazel's convention, a macro names its other targets after the name that it is given.
    if loaded and any(title in name for title in members):
        why_open = why_open or "a macro may make it"
    if tree.paths.is_file(joined(folder, name)) or f'"{name}"' in file.text:
        why_open = why_open or "it may be a source file or an output"
    return Scope(path, "target", path, None, members, why_open)
