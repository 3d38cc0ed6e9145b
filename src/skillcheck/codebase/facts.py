"""What a provider says about a file. It depends on the file's bytes alone, so it can be stored."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

Kind = Literal[
    "file",
    "namespace",  # also a Rust module
    "class",  # also a struct, union, trait, interface or type alias
    "enum",
    "function",
    "parameter",
    "macro",
    "variable",  # also a constant, a field or an enum's member
    "import",  # `value` is what it binds; `from a import *` has the name *
    "key",  # of a mapping in a data file; an entry of a list has an empty name
    "target",  # what a build tool can be asked to make or run
    "option",  # what a build or a program can be given
    "dependency",  # `value` is the version or range, as written
]


class Fact(NamedTuple):
    """A named thing in a file. With its `members`, it is a scope.

    Lines count from 1 and span the whole definition, decorators and template heads included.
    `value` is the text of its initialiser or default; a string keeps its quotes.
    `open` says why the scope may have members that are not listed, and is empty if it has none.
    `bases` name, as written, the scopes whose members it has too.
    `traits` are a provider's own marks, such as a decorator or "keyword-only".
    """

    name: str
    kind: Kind
    line: int
    end_line: int
    value: str | None = None
    members: tuple[Fact, ...] = ()
    open: str = ""
    bases: tuple[str, ...] = ()
    traits: tuple[str, ...] = ()

    def named(self, name: str) -> list[Fact]:
        """The members of this name; overloads and redefinitions make several."""
        return [member for member in self.members if member.name == name]

    def walk(self) -> Iterator[tuple[Fact, Fact]]:
        """Each fact at any depth, in source order, with the one that holds it."""
        pending = [(member, self) for member in reversed(self.members)]
        while pending:
            fact, owner = pending.pop()
            yield fact, owner
            pending += [(member, fact) for member in reversed(fact.members)]


def file_fact(source: bytes, members: list[Fact], why_open: str = "") -> Fact:
    return Fact("", "file", 1, source.count(b"\n") + 1, members=tuple(members), open=why_open)


def from_json(row: list[Any]) -> Fact:
    name, kind, line, end_line, value, members, why_open, bases, traits = row
    inner = tuple(map(from_json, members))
    return Fact(name, kind, line, end_line, value, inner, why_open, tuple(bases), tuple(traits))
