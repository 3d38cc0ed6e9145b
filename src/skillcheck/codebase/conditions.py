"""The `#if` lines and Python branches that decide whether a place in the code is reached."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from skillcheck.codebase.reads import remembered
from skillcheck.codebase.source import Occurrence, SourceFile
from skillcheck.codebase.tree import Tree
from skillcheck.plumbing.syntax import Parsed, ancestors, first_line

if TYPE_CHECKING:
    from tree_sitter import Node

_DIRECTIVE = re.compile(
    rb"^[ \t]*#[ \t]*(if|elif|else|endif)(n?def)?\b((?:\\\r?\n|.)*)", re.MULTILINE
)
_AS_PYTHON = (
    *(("\\", " "), ("defined(", "("), ("defined ", " "), ("&&", " and "), ("||", " or ")),
    *(("!", " not "), (" not =", "!=")),
)
_EXITS = ("return_statement", "raise_statement", "continue_statement")


class Condition(NamedTuple):
    """A test, in Python's syntax, and the outcome under which some code is reached."""

    test: str
    outcome: bool
    line: int


def conditions_at(tree: Tree, place: Occurrence) -> list[Condition]:
    if place.file.path.endswith((".py", ".pyi")):
        return list(_branches(_parsed(tree, place.file), place.offset))
    return _directives(place.file.code, place.offset)


def _directives(code: bytes, offset: int) -> list[Condition]:
    open_blocks: list[list[Condition]] = []
    line, counted = 1, 0
    for found in _DIRECTIVE.finditer(code, 0, code.rfind(b"\n", 0, offset) + 1):
        line += code.count(b"\n", counted, found.start())
        counted, keyword = found.start(), found[1]
        condition = Condition(_as_python(found[3]), found[2] != b"ndef", line)
        if keyword == b"if":
            open_blocks.append([condition])
        elif open_blocks and keyword == b"endif":
            open_blocks.pop()
        elif open_blocks:
            block = open_blocks[-1]
            block[-1] = block[-1]._replace(outcome=not block[-1].outcome)
            block += [condition] if keyword == b"elif" else []
    return [condition for block in open_blocks for condition in block]


def _as_python(test: bytes) -> str:
    text = test.decode(errors="replace")
    for theirs, ours in _AS_PYTHON:
        text = text.replace(theirs, ours)
    return " ".join(text.split())


@remembered
def _parsed(_: Tree, file: SourceFile) -> Parsed:
    return Parsed("python", file.data)


def _branches(code: Parsed, offset: int) -> Iterator[Condition]:
    for child, node in pairwise(ancestors(code.at(offset))):
        for test, outcome in _tests(code, node, child, offset):
            yield Condition(" ".join(code.text(test).split()), outcome, first_line(test))


def _tests(code: Parsed, node: Node, child: Node, offset: int) -> Iterator[tuple[Node, bool]]:
    """What a node must have decided before its child runs."""
    if node.type == "if_statement":
        for clause in (node, *node.children_by_field_name("alternative")):
            test = clause.child_by_field_name("condition")
            if test is not None and test.end_byte <= offset:
                yield test, clause == child or (clause == node and child.type == "block")
    elif node.type == "conditional_expression" and len(node.named_children) == 3:
        chosen, test, _ = node.named_children
        if child != test:
            yield test, child == chosen
    elif node.type == "boolean_operator" and child != node.named_children[0]:
        yield node.named_children[0], code.field(node, "operator") == "and"
    elif node.type == "block":
        for earlier in node.named_children[: node.named_children.index(child)]:
            body = earlier.child_by_field_name("consequence")
            test = earlier.child_by_field_name("condition")
            if body and test and body.named_children and body.named_children[-1].type in _EXITS:
                yield test, False
