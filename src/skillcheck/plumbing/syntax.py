"""tree-sitter with a size cap and a deadline, for code in files and in fenced blocks alike."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Literal

from skillcheck import limits
from skillcheck.errors import Unreadable

if TYPE_CHECKING:
    from tree_sitter import Language, Node, Query

Grammar = Literal["python", "cpp", "bash", "json", "toml", "rust", "go", "typescript", "tsx"]

_CHUNK = 1 << 16
# The Python scanner overruns its state buffer near 512 levels of indentation.
_DEEP_INDENT = re.compile(rb"[ \t\f]{%d}" % limits.PYTHON_INDENTATION)


@cache
def _language(grammar: Grammar) -> Language:
    from tree_sitter import Language

    if grammar in ("typescript", "tsx"):
        return Language(getattr(import_module("tree_sitter_typescript"), f"language_{grammar}")())
    return Language(import_module(f"tree_sitter_{grammar}").language())


@cache
def compiled(grammar: Grammar, query: str) -> Query:
    from tree_sitter import Query

    found: Query = Query(_language(grammar), query)
    return found


def check_size(source: bytes) -> None:
    if len(source) > limits.PARSED_BYTES:
        raise Unreadable(f"it is larger than {limits.PARSED_BYTES >> 20} MiB")


def parse(grammar: Grammar, source: bytes) -> Node:
    """The root node. Raises Unreadable past a limit."""
    from tree_sitter import Parser

    check_size(source)
    if grammar == "python" and _is_too_deep(source):
        raise Unreadable(f"it is indented more than {limits.PYTHON_INDENTATION} columns")
    # A pipeline that never ends takes the square of its length in memory, well within the deadline.
    if grammar == "bash" and source.count(b"|") - 2 * source.count(b"||") > limits.SHELL_PIPES:
        raise Unreadable(f"it has more than {limits.SHELL_PIPES} pipes")
    deadline = time.monotonic() + limits.PARSE_SECONDS
    try:
        # The deadline is only consulted when the source comes through a callback.
        tree = Parser(_language(grammar)).parse(
            lambda offset, _: source[offset : offset + _CHUNK],
            progress_callback=lambda _offset, _has_error: time.monotonic() > deadline,
        )
    except ValueError:
        raise Unreadable(f"parsing it takes over {limits.PARSE_SECONDS:g} seconds") from None
    return tree.root_node


def _is_too_deep(source: bytes) -> bool:
    # Deep nesting needs one line of each width, so it takes many bytes or a run of tabs.
    if b"\t" not in source and b" " * limits.PYTHON_INDENTATION not in source:
        return False
    return any(_DEEP_INDENT.match(line) for line in source.split(b"\n"))


class Parsed:
    """A syntax tree with the bytes that it came from."""

    def __init__(self, grammar: Grammar, source: bytes) -> None:
        self.source = source
        self.root = parse(grammar, source)

    def text(self, node: Node | None) -> str:
        if node is None:
            return ""
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")

    def field(self, node: Node, name: str) -> str:
        return self.text(node.child_by_field_name(name))

    def at(self, offset: int) -> Node | None:
        return self.root.named_descendant_for_byte_range(offset, offset + 1)


def descendants(node: Node, *types: str) -> Iterator[Node]:
    """Nodes of these types in source order. No recursion, since trees can be deep."""
    pending = [node]
    while pending:
        current = pending.pop()
        if current.type in types:
            yield current
        pending += current.named_children[::-1]


def ancestors(node: Node | None) -> Iterator[Node]:
    """The node itself, then each of its parents."""
    while node is not None:
        yield node
        node = node.parent


def first_line(node: Node) -> int:
    return node.start_point[0] + 1


def last_line(node: Node) -> int:
    row, column = node.end_point
    return row + 1 if column else row
