"""The closed sets that a name stands for: an enum's members, a literal collection, or a choice."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from skillcheck.codebase.declarations import language_of, may_declare
from skillcheck.codebase.facts import Fact
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.source import SourceFile
from skillcheck.codebase.tree import Tree, is_test
from skillcheck.plumbing.literals import collections, is_literal, normal, unquote

_MOST_DEFINITIONS = 5
_COLLECTION_MARKS = frozenset(b"([{|")


class ValueSet(NamedTuple):
    path: str
    fact: Fact
    members: tuple[str, ...]

    @property
    def values(self) -> frozenset[str]:
        return frozenset(map(normal, self.members))


@remembered
def sets_of(tree: Tree, name: str) -> list[ValueSet]:
    files = (file for file in tree.files_with(name) if not is_test(file.path))
    likely = (file for file in islice(files, 40) if _may_hold_set(file, name))
    definitions = (d for file in likely for d in file.definitions(name))
    named = islice((d for d in definitions if d.fact.kind != "parameter"), _MOST_DEFINITIONS)
    return [
        ValueSet(file.path, fact, members)
        for file, fact, _ in named
        for members in _members(file, fact)
    ]


def _may_hold_set(file: SourceFile, name: str) -> bool:
    """A look at the lines, which spares parsing the files that only use a name."""
    for use in islice(file.mentions(name), 40):
        kind, _, value = use.rest_of_line[1].partition(b"=")
        is_bound = kind.strip()[:1] in b":[" and not value.startswith(b"=")
        if use.is_macro_head or (is_bound and not _COLLECTION_MARKS.isdisjoint(value)):
            return True
    return not language_of(file.path) or may_declare(file, name)


def _members(file: SourceFile, fact: Fact) -> Iterator[tuple[str, ...]]:
    if fact.kind == "enum" and not fact.open:
        members = [m for m in fact.members if m.kind == "variable" and m.name[:1] != "_"]
        members = [member for member in members if "instance" not in member.traits]
        yield tuple(member.name for member in members)
        values = tuple(member.value or "" for member in members)
        if all(unquote(value) != value for value in values):
            yield values
    elif fact.kind == "function":
        lines = file.code.decode(errors="replace").split("\n")[fact.line - 1 : fact.end_line]
        for line in lines:
            yield from collections(line.partition("return ")[2])
    elif fact.value:
        choices = tuple(part.strip() for part in fact.value.strip("| ").split("|"))
        if choices[1:] and all(map(is_literal, choices)):
            yield choices
        elif len(found := list(collections(fact.value))) == 1 and _is_all(fact.value, found[0]):
            yield from found


def _is_all(value: str, members: tuple[str, ...]) -> bool:
    """Whether the collection is the whole value, and not one argument or operand of it."""
    for member in members:
        value = value.replace(member, "", 1)
    words = value.translate(str.maketrans(dict.fromkeys("()[]{},&", " "))).split()
    return set(words) <= {"frozenset", "set", "tuple", "Literal", "as", "const", "new", "Set"}


def has_collection(file: SourceFile, values: frozenset[str]) -> bool:
    found = collections(file.code.decode(errors="replace"))
    return any(values == frozenset(map(normal, members)) for members in found)
