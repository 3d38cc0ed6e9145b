"""Facts from a tree-sitter query, which is tried on one node at a time, from the top down.

All the patterns that match a node describe it together, by these captures:

    @function, @class, ...  it defines a fact of this kind; the last such pattern counts
    @name, @value, @base    several names make several facts
    @members                a node whose children are read as its members
    @argument               its only parameter, where that is a bare name
    @owner                  the type that it belongs to, if it is declared outside that type
    @decorator              of this definition, or else of the next
    @through                a node that is read in its place
    @embedded               a base of the scope that holds it
    @unlisted               the scope that holds it may have members that are not listed

`(#set! open "why")` and `(#set! trait "word")` fill those fields. `(#set! partial "why")` is for a
scope that is open only until all of its parts are gathered; it also gives the trait "partial".
A node that no capture leads to, such as a function's body, is never visited.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, get_args

from tree_sitter import QueryCursor

from skillcheck.codebase.facts import Fact, Kind, file_fact
from skillcheck.codebase.providers.trees import (
    HAS_ERRORS,
    deeper,
    extension,
    normalised,
    numbered,
    value_of,
)
from skillcheck.plumbing.syntax import Grammar, Parsed, compiled, first_line, last_line

if TYPE_CHECKING:
    from tree_sitter import Node

_KINDS: dict[str, Kind] = {kind: kind for kind in get_args(Kind)}
# What is worth reading among the pieces of a part that could not be parsed.
_WHOLE = ("_item", "_declaration", "_definition", "_statement")


def outline_by_query(grammar: Grammar, query: str, source: bytes) -> Fact:
    reader = _Reader(grammar, query, normalised(source))
    return reader.filled(file_fact(source, []), [reader.parsed.root], 0)


class _Description:
    """What the patterns say about one node."""

    def __init__(self, node: Node) -> None:
        self.node = node
        self.kind: Kind | None = None
        self.open = ""
        self.is_partial = False
        self.traits: tuple[str, ...] = ()
        self.captures: defaultdict[str, set[Node]] = defaultdict(set)

    def __getitem__(self, capture: str) -> list[Node]:
        return sorted(self.captures.get(capture, ()), key=lambda node: node.start_byte)


class _Reader:
    def __init__(self, grammar: Grammar, query: str, source: bytes) -> None:
        self.parsed = Parsed(grammar, source)
        self._query = compiled(grammar, query)
        self._cursor = QueryCursor(self._query)
        self._cursor.set_max_start_depth(0)

    def filled(self, scope: Fact, bodies: list[Node], depth: int) -> Fact:
        """The scope, with the members that these nodes hold."""
        members: list[Fact] = []
        decorators: list[Node] = []
        bases, why_open = list(scope.bases), scope.open
        for found in self._descriptions(bodies):
            decorators += found["decorator"]
            bases += map(self.parsed.text, found["embedded"])
            if found["unlisted"]:
                why_open = why_open or found.open
            if found.kind:
                members += self._facts(found, found.kind, decorators, depth)
            if found.kind or found["unlisted"]:
                decorators = []
        if any(body.has_error for body in bodies):
            why_open = HAS_ERRORS
        if scope.kind == "enum":
            conditional = (m.line for m in members if any(t.startswith("@cfg(") for t in m.traits))
            members = list(numbered(members, next(conditional, None)))
        return scope._replace(members=tuple(members), bases=tuple(bases), open=why_open)

    def _descriptions(self, bodies: list[Node]) -> Iterator[_Description]:
        nodes = [node for body in bodies for node in body.named_children]
        # Each node, with the traits of those that it was reached through.
        pending: list[tuple[Node, tuple[str, ...]]] = [(node, ()) for node in reversed(nodes)]
        while pending:
            node, traits = pending.pop()
            if node.is_error:
                pending += [(n, ()) for n in node.named_children[::-1] if n.type.endswith(_WHOLE)]
            elif not node.is_extra:
                found = self._describe(node, traits)
                pending += [(inner, found.traits) for inner in reversed(found["through"])]
                yield found

    def _describe(self, node: Node, traits: tuple[str, ...]) -> _Description:
        found = _Description(node)
        for pattern, captures in sorted(self._cursor.matches(node), key=lambda match: match[0]):
            settings = self._query.pattern_settings(pattern)
            if why := settings.get("open") or settings.get("partial"):
                found.open, found.is_partial = why, "partial" in settings
            if (trait := settings.get("trait")) and trait not in traits:
                traits = (*traits, trait)
            for capture, nodes in captures.items():
                found.kind = _KINDS.get(capture, found.kind)
                found.captures[capture].update(nodes)
        found.traits = traits
        return found

    def _facts(
        self, found: _Description, kind: Kind, decorators: list[Node], depth: int
    ) -> Iterator[Fact]:
        text = self.parsed.text
        fact = Fact(
            "",
            kind,
            first_line(decorators[0] if decorators else found.node),
            last_line(found.node),
            open="" if found["unlisted"] else found.open,
            bases=tuple(text(base).partition("<")[0] for base in found["base"]),
            traits=(*(f"@{text(decorator)}" for decorator in decorators), *found.traits),
        )
        if found["members"]:
            fact = self.filled(fact, found["members"], deeper(depth))
        if found.is_partial and not any(body.has_error for body in found["members"]):
            fact = fact._replace(traits=(*fact.traits, "partial"))
        for bare in found["argument"]:
            only = Fact(text(bare), "parameter", first_line(bare), last_line(bare))
            fact = fact._replace(members=(only,))
        names = [text(name).strip("\"'") for name in found["name"]] or [""]
        values = [value_of(self.parsed, value) for value in found["value"]]
        if kind == "import":
            values *= len(names)
        if len(values) != len(names) or kind == "function":
            values = [None] * len(names)
        for name, value in zip(names, values, strict=True):
            named = fact._replace(name=name, value=value)
            yield extension(text(found["owner"][0]), named) if found["owner"] else named
