"""TOML: tables and dotted keys, nested. tomllib judges the file, and the grammar gives lines."""

from __future__ import annotations

import sys
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from skillcheck.codebase.facts import Fact
from skillcheck.codebase.providers.reading import (
    MALFORMED,
    Listing,
    NotUnderstood,
    check_depth,
    list_value,
    quoted,
    read,
)
from skillcheck.plumbing.syntax import Parsed, descendants, first_line, last_line

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

if TYPE_CHECKING:
    from tree_sitter import Node


@dataclass
class _Key:
    """A key that later lines may still add to."""

    line: int
    end_line: int
    depth: int
    value: str | None = None
    keys: dict[str, _Key] = field(default_factory=dict)
    entries: list[_Key] | None = None

    def below(self, node: Node) -> _Key:
        check_depth(self.depth + 1)
        return _Key(first_line(node), first_line(node), self.depth + 1)

    def add_entry(self, node: Node) -> _Key:
        self.entries = self.entries or []
        self.entries.append(self.below(node))
        return self.entries[-1]

    def fact(self, name: str) -> Fact:
        members = [key.fact(inner) for inner, key in self.keys.items()]
        members += [entry.fact("") for entry in self.entries or ()]
        value = self.value if self.entries is None else list_value(members)
        end_line = max([self.end_line, *(member.end_line for member in members)])
        return Fact(name, "key", self.line, end_line, value, tuple(members))


def outline(source: bytes) -> Fact:
    return read(source, _members)


def _members(text: str) -> Listing:
    parsed = Parsed("toml", text.encode() + b"\n")
    if parsed.root.has_error:
        raise NotUnderstood(MALFORMED)
    root = _Key(1, 1, 0)
    _fill(parsed, root, _children(parsed.root))
    _load(text)  # Only now, when the depth is known to be bounded.
    return list(root.fact("").members), ""


def _load(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except ValueError:
        raise NotUnderstood(MALFORMED) from None


def _children(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def _fill(parsed: Parsed, table: _Key, nodes: list[Node]) -> None:
    for node in nodes:
        path, *rest = _children(node)
        key = table
        for part in descendants(path, "bare_key", "quoted_key"):
            name = parsed.text(part) if part.type == "bare_key" else _string(parsed, part)
            # A path through an array of tables means its latest entry.
            holder = key.entries[-1] if key.entries else key
            key = holder.keys.setdefault(name, holder.below(node))
        if node.type == "pair":
            _assign(parsed, key, rest[0])
        else:
            _fill(parsed, key if node.type == "table" else key.add_entry(node), rest)


def _assign(parsed: Parsed, key: _Key, node: Node) -> None:
    key.end_line = last_line(node)
    if node.type == "inline_table":
        _fill(parsed, key, _children(node))
    elif node.type == "array":
        key.entries = []
        for entry in _children(node):
            _assign(parsed, key.add_entry(entry), entry)
    else:
        key.value = quoted(_string(parsed, node)) if node.type == "string" else parsed.text(node)


def _string(parsed: Parsed, node: Node) -> str:
    return str(_load(f"string = {parsed.text(node)}")["string"])
