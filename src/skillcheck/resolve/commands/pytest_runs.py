"""The node ids and markers that pytest is given."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from skillcheck.codebase.commands.python_projects import markers
from skillcheck.codebase.project import dig
from skillcheck.codebase.scopes import Scope, scope_of
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Token
from skillcheck.resolve.commands.command import Command, pieces
from skillcheck.resolve.commands.programs import file_of
from skillcheck.resolve.commands.words import Certainty, Word
from skillcheck.resolve.results import Reason, Unknown

_MARKER = re.compile(r"\b(?:not|and|or)\b|(\w+)(?:\([^()]*\))?")
_WITHOUT_TESTS = ("object", "TestCase", "unittest.TestCase")


def pytest(command: Command) -> Iterator[Word]:
    line = command.line("pytest")
    for expression in line.values("-m"):
        is_plain = not any(mark in expression.text for mark in "$<{[")
        for found in _MARKER.finditer(expression.text) if is_plain else ():
            if found[1]:
                yield from _marker(command, Token(found[1], expression.start + found.start()))
    for word in line.plain:
        if ".py::" in word.text:
            yield from _node(
                command, *pieces(word._replace(text=word.text.partition("[")[0]), "::")
            )


def _marker(command: Command, name: Token) -> Iterator[Word]:
    is_own = name.text in command.context.packs["python.markers"]
    provider = partial(Unknown, Reason.OWN_OF_TOOL, "pytest") if is_own else None
    if command.is_name(name):
        yield Word(name, command.tree, partial(markers, name=name.text), provider=provider)


def _node(command: Command, path: Token, *names: Token) -> Iterator[Word]:
    """Only the first name that is not there, or else the last."""
    file = file_of(command, path)
    for depth, name in enumerate(names) if file else ():
        if file is None or not command.is_name(name, "_"):
            return
        opener = partial(_tests, file[1], [outer.text for outer in names[:depth]])
        # Examples make up the names of tests freely, even in a file that is real.
        binding = Word(name, file[0], opener, Certainty.PLACED)
        if name is names[-1] or not binding.member:
            yield binding
            return


def _tests(path: str, classes: list[str], tree: Tree) -> Scope | None:
    outline = tree.file(path).outline
    holder = dig(outline, *classes)
    if holder is None or not tree.paths.is_file(path):
        return None
    scope = scope_of(path, holder, "test")
    is_decorated = any(t.startswith("@") and "mark" not in t for t in holder.traits)
    inherits = any(base not in _WITHOUT_TESTS for base in holder.bases)
    is_class = holder.kind in ("class", "file")
    if not is_class or is_decorated or inherits or outline.named("*"):
        return scope._replace(open="it may have tests from elsewhere")
    if b"parameterized" in tree.file(path).data or b"instantiate_" in tree.file(path).data:
        return scope._replace(open="the names of its tests may be computed")
    return scope
