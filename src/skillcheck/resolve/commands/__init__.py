"""Resolving a command line: its tool says which scope must have each word."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from skillcheck.instructions.references import Reference
from skillcheck.resolve.binding import Binding, Kind
from skillcheck.resolve.commands import (
    bazel,
    cargo,
    cmake,
    installs,
    make,
    node,
    programs,
    pytest_runs,
    services,
    sessions,
)
from skillcheck.resolve.commands.command import Command
from skillcheck.resolve.commands.words import CommandScope, Word
from skillcheck.resolve.context import Context

_TOOLS: dict[str, Callable[[Command], Iterator[Word]]] = {
    **dict.fromkeys(("make", "gmake"), make.make),
    "just": make.just,
    **dict.fromkeys(("cmake", "ctest"), cmake.cmake),
    "ninja": cmake.ninja,
    **dict.fromkeys(("bazel", "bazelisk"), bazel.bazel),
    "cargo": cargo.cargo,
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), node.package_manager),
    **dict.fromkeys(("pip", "pip3", "uv", "poetry"), installs.install),
    "pytest": pytest_runs.pytest,
    "nox": sessions.nox,
    "tox": sessions.tox,
    "gh": services.gh,
    **dict.fromkeys(("docker", "podman"), services.docker),
}


def bind_command(context: Context, reference: Reference) -> Iterator[Binding]:
    """One binding for each word that names something."""
    for word in _words_of(context, reference):
        if word.open_scope(word.tree):
            yield Binding(reference, word.name, word.tree, CommandScope(reference, word), Kind.WORD)


def _words_of(context: Context, reference: Reference) -> Iterator[Word]:
    first, *words = reference.parts
    command = Command(context, reference, first.text.rpartition("bin/")[2], tuple(words))
    if module := programs.module_run_by(command):
        name, rest = module
        if name.text not in _TOOLS:
            return programs.module(command._replace(words=rest), name)
        command = command._replace(program=name.text, words=rest)
    return _TOOLS.get(command.program, programs.program)(command)
