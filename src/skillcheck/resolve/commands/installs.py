"""The extras and dependency groups that pip, uv and poetry are given."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from skillcheck.codebase.commands.python_projects import dependency_groups, extras
from skillcheck.codebase.project import plain_name
from skillcheck.codebase.scopes import Scope
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Token
from skillcheck.resolve.commands.command import Command, FileOpener, after, pieces
from skillcheck.resolve.commands.words import Word

_NAMES = ("pyproject.toml",)
_EXTRAS = ("--extra", "--no-extra", "--extras", "-E")
_GROUPS = ("--group", "--only-group", "--no-group")
_POETRY_GROUPS = ("--with", "--without", "--only")


def install(command: Command) -> Iterator[Word]:
    line = command.line("uv")
    verbs = [word.text for word in line.plain[:2]]
    if not {"install", "sync", "run", "export"}.intersection(verbs) or "tool" in verbs:
        return
    for word in (*line.plain, *line.values("-e", "--editable")):
        folder, has_extras, rest = word.text.partition("[")
        is_local = folder.startswith(".") or "/" in folder
        if has_extras and is_local and "]" in rest:
            listed = after(word, len(folder) + 1)._replace(text=rest.partition("]")[0])
            folder = folder.rstrip("\"'")
            yield from _look_up(command, "" if folder == "." else folder, [listed], extras)
    if line.has("-r", "--requirement", "--script"):
        return
    folder = line.value("--project", "--directory")
    groups = _GROUPS + _POETRY_GROUPS * (command.program == "poetry")
    yield from _look_up(command, folder, line.values(*_EXTRAS), extras)
    yield from _look_up(command, folder, line.values(*groups), dependency_groups)


def _look_up(
    command: Command, folder: str, lists: list[Token], open_file: FileOpener
) -> Iterator[Word]:
    manifest = command.manifest(_NAMES, folder, upwards=command.program == "uv") if lists else None
    if manifest is None:
        return
    if command.line("uv").has("--package", "--all-packages"):
        manifest = manifest._replace(is_certain=False)
    for name in (name for listed in lists for p in pieces(listed, ",") for name in pieces(p, " ")):
        if command.is_name(name, "-_."):
            opener = partial(_as_spelt, name.text, open_file)
            yield from command.in_manifest(manifest, _NAMES, name, opener)


def _as_spelt(name: str, open_file: FileOpener, tree: Tree, path: str) -> Scope | None:
    """Letter case and the choice of `-`, `_` or `.` make no difference."""
    scope = open_file(tree, path)
    if scope is None:
        return None
    members = {
        name if plain_name(n) == plain_name(name) else n: m for n, m in scope.members.items()
    }
    return scope._replace(members=members)
