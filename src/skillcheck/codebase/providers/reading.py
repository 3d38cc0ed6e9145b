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
    """The file's fact, from a function of its text. A file that it gives up on is open."""
    if len(source) > limits.PARSED_BYTES:
        raise Unreadable(f"it is larger than {limits.PARSED_BYTES >> 20} MiB")
    try:
        members, why_open = list_members(decode(source).text.replace("\r\n", "\n"))
    except (NotUnderstood, Unreadable) as reason:
        members, why_open = [], str(reason)
    return file_fact(source, members, why_open)


def check_depth(depth: int) -> None:
    if depth > limits.DATA_NESTING:
        raise NotUnderstood(f"it is nested more than {limits.DATA_NESTING} deep")


def quoted(text: str) -> str:
    # JSON can spell half of a surrogate pair, which could be neither stored nor printed.
    return json.dumps(text, ensure_ascii=False).encode(errors="replace").decode()


def untyped(text: str) -> str:
    """The value of a format without types: a number or a truth value as written, or a string."""
    is_number = text.removeprefix("-").replace(".", "", 1).isdecimal()
    return text if is_number or text.lower() in ("true", "false", "on", "off") else quoted(text)


def list_value(entries: Sequence[Fact]) -> str | None:
    """`["a", 1]`, if all the entries are scalars."""
    values = [entry.value for entry in entries if entry.value is not None and not entry.members]
    return f"[{', '.join(values)}]" if len(values) == len(entries) else None


def joined_lines(text: str, glue: str = " ") -> Iterator[tuple[int, int, str]]:
    """Each line with those that a backslash joins to it, after its first and last number."""
    parts: list[str] = []
    for number, line in enumerate([*text.split("\n"), ""], 1):
        if (len(line) - len(line.rstrip("\\"))) % 2:
            parts.append(line[:-1])
        else:
            yield number - len(parts), number, glue.join([*parts, line])
            parts = []
