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
from skillcheck.resolve.commands.command import Answer, Command, FileOpener, answers, pieces
from skillcheck.resolve.results import Found, Reason, Unknown


def cargo(command: Command) -> Iterator[Answer]:
    line = command.line("cargo")
    verb = next((word.text for word in line.plain if not word.text.startswith("+")), "")
    if verb not in command.context.packs["programs.cargo-commands"]:
        return
    given = line.value("--manifest-path")
    manifest = command.manifest([given or "Cargo.toml"], upwards=not given)
    if manifest is None and (given or command.reference.base):
        return
    tree = manifest.tree if manifest else command.tree
    packages = line.values("-p", "--package")
    found = [answer for name in packages for answer in _package(command, tree, name)]
    yield from found
    paths = [a.resolution.place.path for a in found if isinstance(a.resolution, Found)]
    if len(paths) < len(packages):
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
            opener = partial(_in_packages, paths, open_file)
            yield from answers(command.look_up_ours(tree, name, opener), name)


def _package(command: Command, tree: Tree, name: Token) -> Iterator[Answer]:
    result = command.is_name(name, "-_") and command.look_up_ours(tree, name, cargo_packages)
    if result and not isinstance(result, Found) and is_dependency(tree, name.text):
        result = Unknown(Reason.EXTERNAL, "a dependency")
    return answers(result or None, name)


def _in_packages(paths: list[str], open_file: FileOpener, tree: Tree) -> Scope | None:
    """Where the command selects no package, any may be meant."""
    scopes = (open_file(tree, path) for path in paths or files_named(tree, "Cargo.toml"))
    return united("the workspace", scopes)
