"""The sessions that nox is given, and the environments of tox."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from skillcheck.codebase.commands.sessions import TOX_FILES, nox_sessions, tox_environments
from skillcheck.resolve.commands.command import MANIFESTS, Command, pieces
from skillcheck.resolve.commands.words import Word


def nox(command: Command) -> Iterator[Word]:
    file = command.line("nox").value("-f", "--noxfile")
    names = [file] if file else MANIFESTS["nox"]
    manifest = command.manifest(names)
    for word in command.listed_after("-s", "-e", "--session", "--sessions"):
        # The rest picks an interpreter or parameters, as in `tests-3.12(db='pg')`.
        name = word._replace(text=word.text.partition("(")[0])
        if command.is_name(name, "-_.") and (manifest or not file):
            opener = partial(nox_sessions, name=name.text)
            yield from command.in_manifest(manifest, names, name, opener)


def tox(command: Command) -> Iterator[Word]:
    line = command.line("tox")
    files = () if line.has("-c", "--conf", "--root") else TOX_FILES
    names = (name for listed in line.values("-e") for name in pieces(listed, ","))
    for name in (name for name in names if command.is_name(name, "-_.")):
        opener = partial(tox_environments, name=name.text)
        manifests = filter(None, (command.manifest([file], upwards=True) for file in files))
        if manifest := next((m for m in manifests if opener(m.tree, m.path)), None):
            yield from command.in_manifest(manifest, files, name, opener)
