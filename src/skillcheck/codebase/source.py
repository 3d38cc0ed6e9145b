"""One version of one text file: where a name stands in it, and what it does there."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from hashlib import sha1
from typing import NamedTuple

from skillcheck.codebase.languages import language_of
from skillcheck.codebase.languages.base import Definition, Outline, Span, blanked, line_at
from skillcheck.errors import Unreadable
from skillcheck.plumbing.encoding import readable

WORD_BYTES = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

_WORD_BYTE = frozenset(WORD_BYTES)
_LINE_WINDOW = 160
_QUICK_LOOKS = 40
_ENV_CALL = re.compile(rb"(?i)env\w*(?:\.get|\.pop|::var\w*)?\s*[(\[]\s*[\"']$|env\.$|ENV\{$")
_ENV_TEST = re.compile(rb"[\"']\s+(?:not )?in (?:os\.)?environ")


class SourceFile:
    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.data = data
        self.language = language_of(path)
        self.unparsed: str | None = None
        self._questions = 0
        self._comments: list[Span] = []
        self._unread_comments = self.language.comments(data)

    @cached_property
    def outline(self) -> Outline:
        return self.language.outline(self.data)

    @cached_property
    def digest(self) -> str:
        return sha1(self.data, usedforsecurity=False).hexdigest()

    @cached_property
    def lines(self) -> list[str]:
        return readable(self.data).removesuffix("\n").split("\n") if self.data else []

    @cached_property
    def code(self) -> bytes:
        """The file with its comments and docstrings blanked."""
        return blanked(self.data, self.language.comments(self.data))

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer(b"\n", self.data))]

    def offset_of(self, line: int) -> int:
        """Where a line's text starts, after its indentation."""
        start = self._line_starts[min(line, len(self._line_starts)) - 1]
        head = self.data[start : start + _LINE_WINDOW]
        return start + len(head) - len(head.lstrip(b" \t"))

    def line_at(self, offset: int) -> int:
        return line_at(self.data, offset)

    def is_comment(self, offset: int) -> bool:
        # Comments are lexed only as far as the questions reach, and only if there are many.
        if not self._comments or self._comments[-1][1] <= offset:
            self._questions += 1
            if self._questions < _QUICK_LOOKS and self.language.is_plainly_code(self.data, offset):
                return False
            for span in self._unread_comments:
                self._comments.append(span)
                if span[1] > offset:
                    break
        index = bisect_right(self._comments, (offset + 1, 0)) - 1
        return index >= 0 and offset < self._comments[index][1]

    def mentions(self, name: str) -> Iterator[Occurrence]:
        """Each place where the name stands as a whole word, comments included."""
        word, data = name.encode("utf-8", "replace"), self.data
        at = data.find(word) if word else -1
        while at >= 0:
            end = at + len(word)
            starts = at == 0 or data[at - 1] not in _WORD_BYTE or data[at - 2 : at] == b"-D"
            if starts and (end == len(data) or data[end] not in _WORD_BYTE):
                yield Occurrence(self, at, end)
            at = data.find(word, end)

    def uses(self, name: str) -> Iterator[Occurrence]:
        """Each place where the name stands in code."""
        return (found for found in self.mentions(name) if not self.is_comment(found.offset))

    def has(self, name: str) -> bool:
        return next(self.uses(name), None) is not None

    def definitions(self, name: str) -> Iterator[Definition]:
        found = (mention.definition() for mention in self.mentions(name))
        return (definition for definition in found if definition)


class Occurrence(NamedTuple):
    file: SourceFile
    offset: int
    end: int

    @property
    def line(self) -> int:
        return self.file.line_at(self.offset)

    @property
    def before(self) -> bytes:
        return self.file.data[max(0, self.offset - _LINE_WINDOW) : self.offset]

    @property
    def after(self) -> bytes:
        return self.file.data[self.end : self.end + _LINE_WINDOW]

    def definition(self) -> Definition | None:
        file = self.file
        around = self.before.rpartition(b"\n")[2], self.after.partition(b"\n")[0]
        if file.unparsed or not file.language.may_define(*around) or file.is_comment(self.offset):
            return None
        try:
            return file.outline.definition_at(self.offset)
        except Unreadable as error:
            file.unparsed = str(error)
            return None

    def reads_environment(self) -> bool:
        """Whether the name is read as an environment variable here, and not set or listed."""
        before, after = self.before, self.after
        if before.endswith((b"$", b"${")):
            assigned = self.file.data[self.offset : self.end] + b"="
            if not assigned.isupper():  # templates and TableGen write $name too
                return False
            return after.startswith((b":-", b":=", b":?", b"-")) or assigned not in self.file.data
        if re.match(rb"[\"']\]\s*=[^=]", after) or b"setenv" in before[-12:].lower():
            return False
        return bool(_ENV_CALL.search(before[-80:]) or _ENV_TEST.match(after))
