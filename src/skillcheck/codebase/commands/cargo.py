"""The packages of a Cargo workspace, with their features and targets."""

from __future__ import annotations

import posixpath

from skillcheck.codebase.commands.manifests import entries, joined, named_by_value, table_scope
from skillcheck.codebase.facts import Fact
from skillcheck.codebase.project import dig, files_named, unquoted
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.scopes import Member, Scope, members_of
from skillcheck.codebase.tree import Tree

# Where Cargo finds the targets of each kind that a manifest does not list.
TARGET_FOLDERS = {"bin": "src/bin", "test": "tests", "example": "examples", "bench": "benches"}


@remembered
def cargo_packages(tree: Tree) -> Scope | None:
    members: dict[str, Member] = {}
    paths, why_open = files_named(tree, "Cargo.toml"), ""
    for path in paths:
        outline = tree.file(path).outline
        members = named_by_value(path, [dig(outline, "package", "name")]) | members
        why_open = why_open or (outline.open and f"{path}: {outline.open}")
    if any(_is_submodule_member(tree, path) for path in paths[:1]):
        why_open = "a submodule may hold more packages"
    return Scope("the workspace", "package", paths[0], None, members, why_open) if paths else None


def _is_submodule_member(tree: Tree, manifest: str) -> bool:
    text = tree.text(manifest)
    return any(folder in text for folder in tree.snapshot.submodules)


def is_dependency(tree: Tree, name: str) -> bool:
    """`-p` selects a dependency too, even an indirect one."""
    if any(f'name = "{name}"' in tree.text(lock) for lock in files_named(tree, "Cargo.lock")):
        return True
    outlines = (tree.file(path).outline for path in files_named(tree, "Cargo.toml"))
    return any(fact.name == name for outline in outlines for fact in _dependencies(outline))


def _dependencies(manifest: Fact) -> list[Fact]:
    return [fact for fact, owner in manifest.walk() if owner.name.endswith("dependencies")]


def cargo_features(tree: Tree, path: str) -> Scope | None:
    """An optional dependency is a feature too."""
    scope = table_scope(tree, path, "feature", ("features",))
    optional = (fact for fact in _dependencies(tree.file(path).outline) if dig(fact, "optional"))
    return scope and scope._replace(members={**members_of(path, optional), **scope.members})


def cargo_targets(tree: Tree, path: str, kind: str) -> Scope | None:
    if not tree.paths.is_file(path):
        return None
    outline, package = tree.file(path).outline, posixpath.dirname(path)
    members = named_by_value(path, (dig(entry, "name") for entry in entries(outline, kind)))
    folder = joined(package, TARGET_FOLDERS[kind])
    sources = {
        child.removesuffix(".rs"): joined(folder, child if "." in child else f"{child}/main.rs")
        for child in tree.paths.children(folder)
    }
    if kind == "bin":
        sources[unquoted(dig(outline, "package", "name"))] = joined(package, "src/main.rs")
    listed = {joined(package, unquoted(dig(entry, "path"))) for entry in entries(outline, kind)}
    for name, source in sources.items():
        if tree.paths.is_file(source) and source not in listed:
            members.setdefault(name, Member(source, Fact(name, "target", 1, 1)))
    return Scope(path, f"{kind} target", path, None, members, outline.open)
