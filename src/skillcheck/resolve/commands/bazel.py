"""The labels that Bazel is given."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from skillcheck.codebase.commands.targets import bazel_targets
from skillcheck.resolve.commands.command import Command, after
from skillcheck.resolve.commands.words import Certainty, Word

_WORKSPACES = ("MODULE.bazel", "WORKSPACE.bazel", "WORKSPACE")


def bazel(command: Command) -> Iterator[Word]:
    labels = [word for word in command.line("bazel").plain if word.text.startswith("//")]
    workspace = command.manifest(_WORKSPACES, upwards=True) if labels else None
    for label in labels:
        package, _, target = label.text[2:].partition(":")
        name = after(label, len(label.text) - len(target))
        if workspace and command.is_name(name, "-_") and target not in ("all", "all-targets"):
            folder = f"{workspace.path.rpartition('/')[0]}/{package}".strip("/")
            opener = partial(bazel_targets, folder=folder, name=target)
            yield Word(name, workspace.tree, opener, Certainty.NAMED)
