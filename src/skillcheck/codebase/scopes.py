"""A scope: a set of named facts, gathered from one file or from several."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from skillcheck.codebase.facts import Fact, Kind


class Member(NamedTuple):
    path: str
    fact: Fact


class Scope(NamedTuple):
    """`title` and `noun` fill in "TITLE has no NOUN x". It is declared at `path` and `line`.

    `open` says why it may have other members too. Leave it empty only where that is proved.
    """

    title: str
    noun: str
    path: str
    line: int | None
    members: Mapping[str, Member]
    open: str


def members_of(path: str, facts: Iterable[Fact], *kinds: Kind) -> dict[str, Member]:
    """By name, the first of each; with `kinds`, only facts of those."""
    found: dict[str, Member] = {}
    for fact in facts:
        if fact.name and (not kinds or fact.kind in kinds):
            found.setdefault(fact.name, Member(path, fact))
    return found


def scope_of(path: str, fact: Fact, noun: str, *kinds: Kind) -> Scope:
    """The direct members of one fact, such as a file's outline or a table in it."""
    is_file = fact.kind == "file"
    members = members_of(path, fact.members, *kinds)
    title = path if is_file else fact.name
    return Scope(title, noun, path, None if is_file else fact.line, members, fact.open)
