"""What the providers for code share, whether they walk a syntax tree or query it."""

from __future__ import annotations

from codecs import BOM_UTF8
from collections.abc import Container, Iterable, Iterator
from typing import TYPE_CHECKING

from skillcheck import limits
from skillcheck.codebase.facts import Fact
from skillcheck.errors import Unreadable
from skillcheck.plumbing.syntax import Parsed

if TYPE_CHECKING:
    from tree_sitter import Node

HAS_ERRORS = "part of it cannot be parsed"
IS_EXTENSION = "it is defined elsewhere"
IS_ALIAS = "it is another name for a type"
USES_MACRO = "a macro may add to it"


def normalised(source: bytes) -> bytes:
    return source.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")


def deeper(depth: int) -> int:
    """Scopes are read and stored by recursion, so their nesting is bounded."""
    if depth >= limits.SCOPE_NESTING:
        raise Unreadable(f"its definitions are nested more than {limits.SCOPE_NESTING} deep")
    return depth + 1


def unwrapped(body: Node | None, wrappers: Container[str]) -> Iterator[Node]:
    """The children in source order, each wrapper followed by its own."""
    pending = body.named_children[::-1] if body else []
    while pending:
        node = pending.pop()
        yield node
        if node.type in wrappers:
            pending += node.named_children[::-1]


def parts_of(node: Node | None) -> list[Node]:
    return [part for part in node.named_children if "comment" not in part.type] if node else []


def shortened(text: str) -> str:
    return text if len(text) <= limits.VALUE_CHARACTERS else text[: limits.VALUE_CHARACTERS] + "…"


def value_of(parsed: Parsed, node: Node | None) -> str | None:
    # No character takes more than four bytes.
    return shortened(uncommented(parsed, node, 4 * limits.VALUE_CHARACTERS + 4)) if node else None


def uncommented(parsed: Parsed, node: Node, most_bytes: int = limits.PARSED_BYTES) -> str:
    source, start = parsed.source, node.start_byte
    may_have_any = any(source.find(mark, *node.byte_range) >= 0 for mark in (b"#", b"//", b"/*"))
    kept, pending = bytearray(), [node] if may_have_any else []
    while pending and len(kept) + pending[-1].start_byte - start < most_bytes:
        part = pending.pop()
        if part.type.endswith("comment"):
            kept += source[start : part.start_byte].rstrip(b" \t")
            start = part.end_byte
        else:
            pending += part.named_children[::-1]
    return (kept + source[start : node.end_byte])[:most_bytes].decode(errors="replace")


def numbered(members: Iterable[Fact], certain_before: int | None = None) -> tuple[Fact, ...]:
    """An enum's members with the numbers that they imply, where counting starts from a known one.

    From the line `certain_before` on, members may be missing or conditional.
    """
    found = []
    known: dict[str | None, int | None] = {}
    following: int | None = 0
    for member in members:
        if member.value is not None:
            following = known.get(member.value, _integer(member.value))
        elif following is None or (certain_before and member.line >= certain_before):
            following = None
        else:
            member = member._replace(value=str(following), traits=(*member.traits, "implied"))
        known[member.name] = following
        following = None if following is None else following + 1
        found.append(member)
    return tuple(found)


def _integer(literal: str) -> int | None:
    try:
        number = int(literal.rstrip("uUlL").replace("'", "_"), 0)
    except ValueError:
        return None
    return number if number.bit_length() <= 128 else None


def extension(owner: str, member: Fact) -> Fact:
    """The holder of a member that is declared outside its type."""
    lines = member.line, member.end_line
    return Fact(owner, "class", *lines, None, (member,), IS_EXTENSION, traits=("extension",))
