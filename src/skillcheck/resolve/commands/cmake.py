"""The options, targets and presets that cmake, ctest and ninja are given."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import dropwhile, takewhile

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
from skillcheck.resolve.commands.command import Answer, Command, Doubt, answers
from skillcheck.resolve.results import Reason, Unknown

_MODES = {"--build": "build", "--workflow": "workflow"}


def cmake(command: Command) -> Iterator[Answer]:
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
        rest = list(dropwhile(lambda word: word.text not in ("--target", "-t"), command.words))
        listed = takewhile(lambda word: not word.text.startswith("-"), rest[1:])
        yield from targets(command, list(dict.fromkeys([*line.values("--target"), *listed])))
    elif mode == "configure" and (top := _top(command)):
        for setting in line.values("-D"):
            name = setting.text.partition("=")[0].partition(":")[0]
            if name.isidentifier():
                yield from _option(command, top, Token(name, setting.start))


def ninja(command: Command) -> Iterator[Answer]:
    line = command.line("ninja")
    return iter(()) if line.has("-t", "-f") else targets(command, line.plain)


def _top(command: Command) -> str | None:
    """A build folder may be anywhere, so the project is taken to be the repository's only one."""
    lists = files_named(command.tree, "CMakeLists.txt")
    return next((path for path in lists if path == "CMakeLists.txt"), lists[0] if lists else None)


def _as_placed(top: str, scope: Scope | None) -> Scope | None:
    return scope._replace(open=Doubt.UNPLACED.value) if scope and "/" in top else scope


def targets(command: Command, words: Sequence[Token]) -> Iterator[Answer]:
    tree, top = command.tree, _top(command)
    for word in (word for word in words if command.is_name(word, "-_+")) if top else ():
        if word.text in tree.packs["programs.cmake-targets"]:
            yield Answer(Unknown(Doubt.OWN_OF_TOOL, "CMake"), word)
            continue
        opener = partial(_targets, top or "", word.text)
        result = command.look_up_ours(tree, word, opener)
        if isinstance(result, Unknown) and not any(uses_as_argument(tree, word.text)):
            result = command.drift(tree, word, opener) or result
        yield from answers(result, word)


def _targets(top: str, name: str, tree: Tree) -> Scope | None:
    scope = _as_placed(top, cmake_targets(tree, top, name))
    if scope and not scope.open and any(uses_as_argument(tree, name)):
        return scope._replace(open="the project's files name it")
    return scope


def _option(command: Command, top: str, name: Token) -> Iterator[Answer]:
    tree = command.tree
    if name.text.startswith(tuple(tree.packs["programs.cmake-prefixes"])):
        return
    opener = partial(_options, top, name.text)
    result = command.look_up_ours(tree, name, opener)
    if isinstance(result, Unknown) and result.reason is Reason.OPEN_SCOPE:
        result = result._replace(detail="it may be an option of CMake or of a dependency")
    yield from answers(result, name)


def _options(top: str, name: str, tree: Tree) -> Scope | None:
    """A dependency may read any variable, but not one of a family in the project's own name."""
    scope = _as_placed(top, cmake_options(tree, top, name))
    if scope is None or name in scope.members:
        return scope
    if name.endswith(("_DIR", "_ROOT")) or builder_of(tree, name):
        return scope._replace(open="its name may be computed")
    family = [other for other in scope.members if other.startswith(f"{name.partition('_')[0]}_")]
    return scope._replace(open="") if family[1:] and bears_project_name(tree, name) else scope
