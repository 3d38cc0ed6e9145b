"""The packages, targets and features that cargo is given."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from skillcheck.codebase.commands.cargo import (
    TARGET_FOLDERS,
    cargo_features,
    cargo_packages,
    cargo_targets,
    is_dependency,
)
from skillcheck.codebase.commands.manifests import united
from skillcheck.codebase.project import files_named
from skillcheck.codebase.scopes import Scope
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Token
from skillcheck.resolve.commands.command import Command, FileOpener, pieces
from skillcheck.resolve.commands.words import Word
from skillcheck.resolve.results import Reason, Unknown


def cargo(command: Command) -> Iterator[Word]:
    line = command.line("cargo")
    verb = next((word.text for word in line.plain if not word.text.startswith("+")), "")
    if verb not in command.context.packs["programs.cargo-commands"]:
        return
    given = line.value("--manifest-path")
    manifest = command.manifest([given or "Cargo.toml"], upwards=not given)
    if manifest is None and (given or command.reference.base):
        return
    tree = manifest.tree if manifest else command.tree
    selected = line.values("-p", "--package")
    packages = [
        Word(name, tree, cargo_packages, provider=partial(_dependency, tree, name.text))
        for name in selected
        if command.is_name(name, "-_")
    ]
    yield from packages
    paths = [member.path for package in packages if (member := package.member)]
    if len(paths) < len(selected):
        return
    wanted: list[tuple[Token, FileOpener]] = [
        (name, partial(cargo_targets, kind=kind))
        for kind in TARGET_FOLDERS
        for name in line.values(f"--{kind}")
    ]
    for listed in line.values("--features", "-F"):
        wanted += [(name, cargo_features) for p in pieces(listed, ",") for name in pieces(p, " ")]
    for name, open_file in wanted:
        if command.is_name(name, "-_"):
            yield Word(name, tree, partial(_in_packages, paths, open_file))


def _dependency(tree: Tree, name: str) -> Unknown | None:
    return Unknown(Reason.EXTERNAL, "a dependency") if is_dependency(tree, name) else None


def _in_packages(paths: list[str], open_file: FileOpener, tree: Tree) -> Scope | None:
    """Where the command selects no package, any may be meant."""
    scopes = (open_file(tree, path) for path in paths or files_named(tree, "Cargo.toml"))
    return united("the workspace", scopes)
