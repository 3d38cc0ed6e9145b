"""The packages of a Node project, their scripts, and the programs that they may install."""

from __future__ import annotations

import posixpath

from skillcheck.codebase.commands.manifests import entries, named_by_value, table_scope
from skillcheck.codebase.project import dig, files_named
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.scopes import Member, Scope
from skillcheck.codebase.tree import Tree

_DEPENDENCIES = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")


def node_scripts(tree: Tree, path: str) -> Scope | None:
    return table_scope(tree, path, "script", ("scripts",))


@remembered
def node_packages(tree: Tree) -> Scope | None:
    """Each package under all that selects it: its name, with or without a scope, and its folder."""
    members: dict[str, Member] = {}
    paths, why_open = files_named(tree, "package.json"), ""
    for path in paths:
        outline, folder = tree.file(path).outline, posixpath.dirname(path)
        why_open = why_open or (outline.open and f"{path}: {outline.open}")
        members = named_by_value(path, [dig(outline, "name")]) | members
        members.setdefault(folder, Member(path, outline._replace(end_line=1)))
    for name, member in list(members.items()):
        members.setdefault(name.rpartition("/")[2], member)
    return Scope("the workspace", "package", paths[0], None, members, why_open) if paths else None


@remembered
def dependencies(tree: Tree) -> frozenset[str]:
    outlines = (tree.file(path).outline for path in files_named(tree, "package.json"))
    return frozenset(
        fact.name for outline in outlines for key in _DEPENDENCIES for fact in entries(outline, key)
    )


def may_be_program(tree: Tree, name: str) -> bool:
    """A package names its programs as it likes, but mostly after itself."""
    if ":" in name:
        return False
    if name in tree.packs["programs.node-programs"] or name in tree.packs["programs.names"]:
        return True
    for dependency in dependencies(tree):
        whole = dependency.lstrip("@").replace("/", "-")
        words = whole.removeprefix("types-").split("-")
        if f"-{name}" in f"-{whole}" or name.split("-")[0] in words or name in "".join(words):
            return True
    return any(_is_run_by(tree, path, name) for path in files_named(tree, "package.json"))


def _is_run_by(tree: Tree, manifest: str, program: str) -> bool:
    outline = tree.file(manifest).outline
    lines = ((fact.value or "").strip('"') for fact in entries(outline, "scripts"))
    commands = (command for line in lines for command in line.split("&&"))
    return bool(dig(outline, "bin", program)) or any(c.split()[:1] == [program] for c in commands)
