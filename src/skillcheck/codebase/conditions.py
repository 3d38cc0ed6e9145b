"""The branches of the preprocessor, CMake and Python that decide whether a place is reached."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from skillcheck.codebase.providers.cmake import Call, calls_in
from skillcheck.codebase.providers.cpp_text import directives_in
from skillcheck.codebase.providers.reading import NotUnderstood
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.source import Occurrence, SourceFile
from skillcheck.codebase.tree import Tree
from skillcheck.plumbing.syntax import Parsed, ancestors, first_line

if TYPE_CHECKING:
    from tree_sitter import Node

_C_AS_PYTHON = (
    *(("\\", " "), ("defined(", "("), ("defined ", " "), ("&&", " and "), ("||", " or ")),
    *(("!", " not "), (" not =", "!=")),
)
_CMAKE_AS_PYTHON = {"NOT": "not", "AND": "and", "OR": "or", "STREQUAL": "==", "MATCHES": "=="}
_EXITS = ("return_statement", "raise_statement", "continue_statement")


class Condition(NamedTuple):
    """A test, in Python's syntax, and the outcome under which some code is reached.

    `alternatives` are the tests of the later branches of its `#if` or CMake `if()`.
    """

    test: str
    outcome: bool
    line: int
    alternatives: tuple[str, ...] = ()


class _Fork(NamedTuple):
    """A line that opens a branch or ends one: `keyword` is if, elif, else or endif."""

    keyword: str
    test: str
    line: int


def is_cmake(path: str) -> bool:
    return path.endswith(("CMakeLists.txt", ".cmake"))


def conditions_at(tree: Tree, place: Occurrence) -> list[Condition]:
    if place.file.path.endswith((".py", ".pyi")):
        return list(_branches(_parsed(tree, place.file), place.offset))
    return _open_at(_forks(tree, place.file), place.line)


@remembered
def cmake_calls(_: Tree, file: SourceFile) -> list[Call]:
    """None, if the file is malformed."""
    try:
        return list(calls_in(file.text))
    except NotUnderstood:
        return []


@remembered
def _forks(tree: Tree, file: SourceFile) -> list[_Fork]:
    if is_cmake(file.path):
        return list(_cmake_forks(cmake_calls(tree, file)))
    return list(_preprocessor_forks(file.code))


def _preprocessor_forks(code: bytes) -> Iterator[_Fork]:
    for directive in directives_in(code):
        word, test = directive.keyword.decode(), directive.rest
        keyword = word.removesuffix("ndef").removesuffix("def")
        if keyword in ("if", "elif", "else", "endif"):
            for theirs, ours in _C_AS_PYTHON:
                test = test.replace(theirs, ours)
            words = ["not"] * word.endswith("ndef") + test.split()
            yield _Fork(keyword, " ".join(words), directive.line)


def _cmake_forks(calls: Iterable[Call]) -> Iterator[_Fork]:
    for call in calls:
        if call.command in ("if", "elseif", "else", "endif"):
            words = [
                repr(word)
                if _CMAKE_AS_PYTHON.get(before) == "=="
                else _CMAKE_AS_PYTHON.get(word, word.strip("${}"))
                for before, word in pairwise(["", *call.arguments])
            ]
            yield _Fork(call.command.replace("elseif", "elif"), " ".join(words), call.line)


def _open_at(forks: list[_Fork], line: int) -> list[Condition]:
    """Each chain of branches around a line gives the tests that failed, and the one that held."""
    chains: list[list[_Fork]] = []
    around: list[list[_Fork]] | None = None
    for fork in forks:
        if around is None and fork.line >= line:
            around = chains[:]
        if fork.keyword == "if":
            chains.append([fork])
        elif chains and fork.keyword == "endif":
            chains.pop()
        elif chains:
            chains[-1].append(fork)
    conditions = []
    for chain in chains if around is None else around:
        *failed, taken = (fork for fork in chain if fork.line < line)
        later = tuple(fork.test for fork in chain if fork.line >= line and fork.keyword == "elif")
        conditions += [Condition(fork.test, False, fork.line) for fork in failed]
        if taken.keyword != "else":
            conditions.append(Condition(taken.test, True, taken.line, later))
    return conditions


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
    elif node.type in ("block", "module"):
        for earlier in node.named_children[: node.named_children.index(child)]:
            body = earlier.child_by_field_name("consequence")
            test = earlier.child_by_field_name("condition")
            if body and test and body.named_children and body.named_children[-1].type in _EXITS:
                yield test, False
