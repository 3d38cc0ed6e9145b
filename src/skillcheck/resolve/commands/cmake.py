"""The options, targets and presets that cmake, ctest and ninja are given."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from skillcheck.codebase.commands.cmake import (
    cmake_options,
    cmake_presets,
    cmake_targets,
    uses_as_argument,
)
from skillcheck.codebase.namespaces import builder_of
from skillcheck.codebase.project import bears_project_name, files_named
from skillcheck.codebase.scopes import Scope
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Token
from skillcheck.resolve.commands.command import Command
from skillcheck.resolve.commands.words import Word
from skillcheck.resolve.results import Reason, Unknown

_MODES = {"--build": "build", "--workflow": "workflow"}


def cmake(command: Command) -> Iterator[Word]:
    line = command.line("cmake")
    if line.has("-E", "-P", "--install"):
        return
    mode = next((mode for flag, mode in _MODES.items() if line.has(flag)), "configure")
    mode = "test" if command.program == "ctest" else mode
    for preset in filter(command.is_name, line.values("--preset")):
        names, opener = ["CMakePresets.json"], partial(cmake_presets, kind=mode)
        yield from command.in_manifest(
            command.manifest(names, line.value("-S")), names, preset, opener
        )
    if mode == "build":
        yield from targets(command, command.listed_after("--target", "-t"))
    elif mode == "configure" and (top := _top(command)):
        for setting in line.values("-D"):
            name = setting.text.partition("=")[0].partition(":")[0]
            is_cmakes = name.startswith(tuple(command.context.packs["programs.cmake-prefixes"]))
            if name.isidentifier() and not is_cmakes:
                opener, provider = (
                    partial(_options, top, name),
                    partial(_reader, command.tree, name),
                )
                yield Word(Token(name, setting.start), command.tree, opener, provider=provider)


def ninja(command: Command) -> Iterator[Word]:
    line = command.line("ninja")
    return iter(()) if line.has("-t", "-f") else targets(command, line.plain)


def _top(command: Command) -> str | None:
    """A build folder may be anywhere, so the project is taken to be the repository's only one."""
    lists = files_named(command.tree, "CMakeLists.txt")
    return next((path for path in lists if path == "CMakeLists.txt"), lists[0] if lists else None)


def _as_placed(top: str, scope: Scope | None) -> Scope | None:
    return scope._replace(open=Reason.UNPLACED.value) if scope and "/" in top else scope


def targets(command: Command, words: Sequence[Token]) -> Iterator[Word]:
    tree, top = command.tree, _top(command)
    for word in (word for word in words if command.is_name(word, "-_+")) if top else ():
        is_own = word.text in tree.packs["programs.cmake-targets"]
        yield Word(
            word,
            tree,
            partial(_targets, top or "", word.text),
            provider=partial(Unknown, Reason.OWN_OF_TOOL, "CMake") if is_own else None,
            is_only_source=not (is_own or any(uses_as_argument(tree, word.text))),
        )


def _targets(top: str, name: str, tree: Tree) -> Scope | None:
    scope = _as_placed(top, cmake_targets(tree, top, name))
    if scope and not scope.open and any(uses_as_argument(tree, name)):
        return scope._replace(open="the project's files name it")
    return scope


def _reader(tree: Tree, name: str) -> Unknown | None:
    """`find_package` reads `X_DIR` and `X_ROOT`, and a dependency the variables in its own name."""
    owner = "CMake" if name.endswith(("_DIR", "_ROOT")) else tree.packs.prefix_owner(name)
    return Unknown(Reason.EXTERNAL, owner) if owner and not bears_project_name(tree, name) else None


def _options(top: str, name: str, tree: Tree) -> Scope | None:
    """A dependency may read any variable, but not one of a family in the project's own name."""
    scope = _as_placed(top, cmake_options(tree, top, name))
    if scope is None or name in scope.members:
        return scope
    if name.endswith(("_DIR", "_ROOT")) or builder_of(tree, name):
        return scope._replace(open="its name may be computed")
    family = [other for other in scope.members if other.startswith(f"{name.partition('_')[0]}_")]
    return scope._replace(open="") if family[1:] and bears_project_name(tree, name) else scope
