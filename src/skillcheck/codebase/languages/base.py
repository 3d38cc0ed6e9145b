"""What a language module provides."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple, Protocol

Span = tuple[int, int]
Kind = Literal["function", "class", "macro", "variable", "parameter"]


class Definition(NamedTuple):
    """`offset` is where the name stands; `value` is the source text of an initialiser."""

    name: str
    kind: Kind
    offset: int
    line: int
    end_line: int
    scope: str = ""
    value: str = ""


class Condition(NamedTuple):
    """A test, in Python's syntax, and the outcome under which some code is reached."""

    test: str
    outcome: bool
    line: int


class Outline(Protocol):
    """One parsed file. Its methods raise Unreadable when the file is past a limit."""

    def definition_at(self, offset: int) -> Definition | None:
        """What the identifier that starts here defines, if anything."""

    def function_around(self, offset: int) -> Definition | None: ...

    def conditions(self, offset: int) -> list[Condition]: ...


class Language(Protocol):
    EXTENSIONS: tuple[str, ...]

    def comments(self, source: bytes) -> Iterator[Span]:
        """Comments and docstrings in order, found without parsing."""

    def is_plainly_code(self, source: bytes, offset: int) -> bool:
        """A quick look that mostly spares lexing the file; False means "look closer"."""

    def may_define(self, before: bytes, after: bytes) -> bool:
        """From the rest of an identifier's line: whether it is worth parsing the file."""

    def outline(self, source: bytes) -> Outline: ...


_C_COMMENT_OR_STRING = re.compile(
    rb"""//[^\n]*|/\*[^*]*(?:\*+[^*/][^*]*)*\**/?|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'(?:\\.|[^'\\\n])'""",
    re.DOTALL,
)


def c_comments(source: bytes) -> Iterator[Span]:
    for found in _C_COMMENT_OR_STRING.finditer(source):
        if source[found.start()] == ord("/"):
            yield found.span()


def is_plainly_c(source: bytes, offset: int) -> bool:
    line = source[source.rfind(b"\n", 0, offset) + 1 : offset]
    return b"//" not in line and source.rfind(b"/*", 0, offset) <= source.rfind(b"*/", 0, offset)


_TO_SPACES = bytes(10 if byte == 10 else 32 for byte in range(256))


def blanked(source: bytes, spans: Iterator[Span]) -> bytes:
    """The source with these spans turned to spaces, so that offsets and lines stay."""
    result = bytearray(source)
    for start, end in spans:
        result[start:end] = source[start:end].translate(_TO_SPACES)
    return bytes(result)


def line_at(source: bytes, offset: int) -> int:
    return source.count(b"\n", 0, offset) + 1
