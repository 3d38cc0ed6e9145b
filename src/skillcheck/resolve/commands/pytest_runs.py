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
from skillcheck.instructions.stance import Stance
from skillcheck.resolve.commands.command import Answer, Command, Doubt, answers, pieces
from skillcheck.resolve.commands.programs import file_of
from skillcheck.resolve.results import Found, NotIn, Proof, Unknown

_MARKER = re.compile(r"\b(?:not|and|or)\b|(\w+)(?:\([^()]*\))?")
_WITHOUT_TESTS = ("object", "TestCase", "unittest.TestCase")


def pytest(command: Command) -> Iterator[Answer]:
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


def _marker(command: Command, name: Token) -> Iterator[Answer]:
    if name.text in command.context.packs["python.markers"]:
        yield Answer(Unknown(Doubt.OWN_OF_TOOL, "pytest"), name)
    elif command.is_name(name):
        opener = partial(markers, name=name.text)
        yield from answers(command.look_up_ours(command.tree, name, opener), name)


def _node(command: Command, path: Token, *names: Token) -> Iterator[Answer]:
    file = file_of(command, path)
    for depth, name in enumerate(names) if file else ():
        if file is None or not command.is_name(name, "_"):
            return
        classes = [outer.text for outer in names[:depth]]
        result = command.look_up(file[0], name, partial(_tests, file[1], classes))
        if isinstance(result, NotIn):  # examples make up the names of tests freely
            block = command.reference.block
            stance = command.context.wording(block.document).of_block(block)
            is_example = stance is Stance.EXAMPLE
            result = Unknown(stance) if is_example else result._replace(proof=Proof.NAMESPACE)
        if name is names[-1] or not isinstance(result, Found):
            yield from answers(result, name)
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
