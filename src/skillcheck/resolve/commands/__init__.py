"""Resolving a command line: each tool says which scopes its words are looked up in."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from skillcheck.instructions.references import Reference
from skillcheck.resolve.commands import (
    cargo,
    cmake,
    installs,
    make,
    node,
    programs,
    pytest_runs,
    services,
)
from skillcheck.resolve.commands.command import Answer, Command
from skillcheck.resolve.context import Context

_TOOLS: dict[str, Callable[[Command], Iterator[Answer]]] = {
    **dict.fromkeys(("make", "gmake"), make.make),
    "just": make.just,
    **dict.fromkeys(("cmake", "ctest"), cmake.cmake),
    "ninja": cmake.ninja,
    "cargo": cargo.cargo,
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), node.package_manager),
    **dict.fromkeys(("pip", "pip3", "uv", "poetry"), installs.install),
    "pytest": pytest_runs.pytest,
    "gh": services.gh,
    **dict.fromkeys(("docker", "podman"), services.docker),
}


def resolve_command(context: Context, reference: Reference) -> Iterator[Answer]:
    first, *words = reference.parts
    command = Command(context, reference, first.text.rpartition("bin/")[2], tuple(words))
    if module := programs.module_run_by(command):
        name, rest = module
        if name.text not in _TOOLS:
            return programs.module(command._replace(words=rest), name)
        command = command._replace(program=name.text, words=rest)
    return _TOOLS.get(command.program, programs.program)(command)
