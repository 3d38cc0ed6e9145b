"""What the providers of data and build files share: text, limits, and the shape of a value."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence

from skillcheck import limits
from skillcheck.codebase.facts import Fact, file_fact
from skillcheck.errors import Unreadable
from skillcheck.plumbing.encoding import decode

# A file's members, and why it may have others.
Listing = tuple[list[Fact], str]

MALFORMED = "it is not well formed"


class NotUnderstood(Exception):
    """The reason why nothing can be said of a file, or of one construct in it."""


def read(source: bytes, list_members: Callable[[str], Listing]) -> Fact:
    """The file's fact, from a function of its text. A file that it gives up on is open.

    The file's `bases` are what it includes, whose members it has too.
    """
    if len(source) > limits.PARSED_BYTES:
        raise Unreadable(f"it is larger than {limits.PARSED_BYTES >> 20} MiB")
    try:
        members, why_open = list_members(printable(decode(source).text))
    except (NotUnderstood, Unreadable) as reason:
        members, why_open = [], str(reason)
    included = (fact.name for fact in members if fact.kind == "import" and "mod" not in fact.traits)
    return file_fact(source, members, why_open)._replace(bases=tuple(included))


def printable(text: str) -> str:
    """Without the halves of surrogate pairs that a stray byte or an escape can leave."""
    return text.encode(errors="replace").decode()


def check_depth(depth: int) -> None:
    if depth > limits.DATA_NESTING:
        raise NotUnderstood(f"it is nested more than {limits.DATA_NESTING} deep")


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def untyped(text: str) -> str:
    """The value of a format without types: a number or a truth value as written, or a string."""
    is_number = text.removeprefix("-").replace(".", "", 1).isdecimal()
    return text if is_number or text.lower() in ("true", "false", "on", "off") else quoted(text)


def list_value(entries: Sequence[Fact]) -> str | None:
    """`["a", 1]`, if all the entries are scalars."""
    values = [entry.value for entry in entries if entry.value is not None and not entry.members]
    return f"[{', '.join(values)}]" if len(values) == len(entries) else None


def joined_lines(text: str) -> Iterator[tuple[int, int, str]]:
    """Each line with those that a backslash joins to it, after its first and last number."""
    parts: list[str] = []
    for number, line in enumerate([*text.split("\n"), ""], 1):
        if (len(line) - len(line.rstrip("\\"))) % 2:
            parts.append(line[:-1])
        else:
            yield number - len(parts), number, " ".join([*parts, line])
            parts = []
