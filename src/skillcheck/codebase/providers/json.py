"""JSON, with the comments and trailing commas that configuration files allow."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from skillcheck.codebase.facts import Fact
from skillcheck.codebase.providers.reading import (
    MALFORMED,
    Listing,
    NotUnderstood,
    check_depth,
    list_value,
    printable,
    quoted,
    read,
)
from skillcheck.plumbing.syntax import Parsed, descendants, first_line, last_line, parse

if TYPE_CHECKING:
    from tree_sitter import Node


def outline(source: bytes) -> Fact:
    return read(source, _members)


def _members(text: str) -> Listing:
    parsed = Parsed("json", text.encode())
    if parsed.root.has_error:
        parsed.root = parse("json", _stricter(parsed))
    documents = _children(parsed.root)
    if parsed.root.has_error or len(documents) != 1:
        raise NotUnderstood(MALFORMED)
    return list(_value(parsed, documents[0], 0).members), ""


def _stricter(parsed: Parsed) -> bytes:
    """The same offsets, without what the grammar lacks: trailing commas and `+` in an exponent."""
    source = bytearray(parsed.source)
    for comment in descendants(parsed.root, "comment"):
        span = slice(comment.start_byte, comment.end_byte)
        source[span] = b"\n".join(b" " * len(line) for line in source[span].split(b"\n"))
    first, *rest = bytes(source).replace(b"e+", b"e0").replace(b"E+", b"E0").split(b",")
    return first + b"".join((b" " if p.lstrip()[:1] in (b"]", b"}") else b",") + p for p in rest)


def _children(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def _value(parsed: Parsed, node: Node, depth: int) -> Fact:
    check_depth(depth)
    value, members = None, []
    if node.type == "object":
        members = [_pair(parsed, pair, depth) for pair in _children(node)]
    elif node.type == "array":
        members = [_value(parsed, entry, depth + 1) for entry in _children(node)]
        value = list_value(members)
    else:
        value = quoted(_string(parsed, node)) if node.type == "string" else parsed.text(node)
    return Fact("", "key", first_line(node), last_line(node), value, tuple(members))


def _pair(parsed: Parsed, pair: Node, depth: int) -> Fact:
    key, *_, value = _children(pair)
    fact = _value(parsed, value, depth + 1)
    return fact._replace(name=_string(parsed, key), line=first_line(key))


def _string(parsed: Parsed, node: Node) -> str:
    try:
        return printable(json.loads(parsed.text(node), strict=False))
    except ValueError:
        raise NotUnderstood(MALFORMED) from None
