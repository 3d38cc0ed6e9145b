"""What the code does with a string: prints or raises it, or only searches for it."""

from __future__ import annotations

from enum import Enum, auto
from itertools import islice

from skillcheck.codebase.source import Occurrence
from skillcheck.codebase.tree import is_test
from skillcheck.codebase.words import words_in
from skillcheck.packs import Packs

_COMPARISONS = (b"==", b"!=", b"=~", b"case")
_OPENERS = (b"(", b"[", b"{")
_LINES_BACK = 30
_USES_OF_A_CONSTANT = 10


class Purpose(Enum):
    EMITTED = auto()
    MATCHED = auto()
    UNCLEAR = auto()


def purpose_of(packs: Packs, use: Occurrence) -> Purpose:
    """A string that is given a name is judged by what the file does with that name."""
    if is_test(use.file.path):
        return Purpose.MATCHED
    line, rest = use.rest_of_line
    quote = max(line.rfind(b'"'), 0) or max(line.rfind(b"'"), 0) or len(line)
    lead, trail = (
        line[:quote].rstrip(b"rfb \t"),
        rest.partition(line[quote : quote + 1] or b"\n")[2],
    )
    lead = lead if lead.strip() else _opening_line(use)
    target, equals, value = lead.rpartition(b"=")
    if equals and not value.strip(b" ([{") and target.endswith(b" ") and words_in(target):
        name = words_in(target.partition(b": ")[0])[-1].decode()
        others = (other for other in use.file.uses(name) if other.line != use.line)
        reads = (o for o in islice(others, _USES_OF_A_CONSTANT) if o.after[:2] != b" =")
        purposes = {_by_statement(packs, *read.rest_of_line) for read in reads}
        if Purpose.EMITTED in purposes:
            return Purpose.EMITTED
        is_listed = bool(value.strip()) and trail.lstrip()[:1] in (b",", b"]", b"}")
        if is_listed or Purpose.MATCHED in purposes:
            return Purpose.MATCHED
    return _by_statement(packs, lead, trail)


def _opening_line(use: Occurrence) -> bytes:
    """The line that opens the call or list in which a string stands on a line of its own."""
    earlier = use.file.data[max(0, use.offset - 4000) : use.offset].split(b"\n")[-_LINES_BACK:-1]
    for line in map(bytes.strip, reversed(earlier)):
        if line.endswith(_OPENERS) or not line.lstrip(b"rf").startswith((b'"', b"'")):
            return line
    return b""


def _by_statement(packs: Packs, lead: bytes, trail: bytes) -> Purpose:
    words = [word.decode().lower() for word in words_in(lead)]
    is_compared = lead.rstrip().endswith(_COMPARISONS) or trail.lstrip().startswith(
        (b"in ", b"not in ", b"==", b"!=")
    )
    nearest = (part for word in words[-2:] for part in word.split("_"))
    if is_compared or "grep" in words or any(p in packs["messages.matchers"] for p in nearest):
        return Purpose.MATCHED
    is_emitted = any(stem in word for word in words for stem in packs["messages.emitters"])
    return Purpose.EMITTED if is_emitted else Purpose.UNCLEAR
