"""Literal values in source text, in a form that can be compared with what a document says."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from skillcheck.codebase.source import Occurrence

_LITERAL = (
    r"""-?(?:0[xX][\da-fA-F]+|\d[\d_]*(?:\.\d*)?(?:e-?\d+)?)[uUlLf]*"""
    r"""|"[^"\\\n]*"|'[^'\\\n]*'|[Tt]rue|[Ff]alse|None"""
)
_MEMBER = rf"(?:{_LITERAL})"
_COLLECTION = re.compile(rf"(?<![\w\])])[{{(\[]\s*{_MEMBER}(?:\s*,\s*{_MEMBER})+[\s,]*[}})\]]")
_CALL_DEFAULT = re.compile(rf"[\"']\s*,\s*(?:default\s*=\s*)?({_LITERAL})\s*,?\s*\)(?!\s*or\b)")
_SHELL_DEFAULT = re.compile(r":?[-=]([^${}`]*)\}")
_SWITCHES = {
    **dict.fromkeys(("true", "on", "yes", "enabled"), "1"),
    **dict.fromkeys(("false", "off", "no", "disabled"), "0"),
    **dict.fromkeys(("none", "null", "unset"), ""),
}


def is_literal(text: str) -> bool:
    return bool(re.fullmatch(_LITERAL, text))


def normal(text: str) -> str:
    """`"4"`, `4.0` and `4u` are one value; so are `True`, `on` and `1`."""
    text = text.strip().strip("\"'").lower()
    with suppress(ValueError, OverflowError):
        number = int(text.rstrip("ul"), 16) if text[:2] == "0x" else float(text.rstrip("ulf"))
        return f"{number:.15g}"
    return _SWITCHES.get(text, text)


def collections(text: str) -> Iterator[tuple[str, frozenset[str]]]:
    """Each literal set, tuple or list, as written and as values."""
    for found in _COLLECTION.finditer(text):
        members = re.findall(_LITERAL, found[0][1:-1])
        yield " ".join(found[0].split()), frozenset(map(normal, members))


def environment_default(read: Occurrence) -> str | None:
    """The literal that this read of a variable falls back to."""
    pattern = _SHELL_DEFAULT if read.before.endswith(b"${") else _CALL_DEFAULT
    found = pattern.match(read.after.decode(errors="replace"))
    return found[1] if found else None
