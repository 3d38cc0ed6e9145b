"""One version of one text file: where a token stands in it, and what it defines."""

from __future__ import annotations

import json
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from hashlib import sha1
from typing import NamedTuple

from skillcheck.codebase import providers
from skillcheck.codebase.facts import Fact, file_fact, from_json
from skillcheck.codebase.lexing import Region, Span, blanked, lexer_of
from skillcheck.codebase.providers.trees import normalised
from skillcheck.codebase.words import WORD_BYTES
from skillcheck.errors import Unreadable
from skillcheck.plumbing.agent_json import is_configuration, without_values
from skillcheck.plumbing.encoding import readable
from skillcheck.plumbing.syntax import Parsed
from skillcheck.repository.store import Store

_WORD_BYTE = frozenset(WORD_BYTES)
_HYPHENATED_BYTE = _WORD_BYTE | {ord("-")}
_LINE_WINDOW = 160
_LEXED_BYTES = 8000
_OPENINGS = frozenset(b"\"'`/#")
_QUOTES = (b'"', b"'")
# Each starts with a literal, which is searched for ten times as quickly as a choice.
_PYTHON_HEADS = [
    re.compile(rb"%s +([\w\x80-\xff]+)" % word) for word in (b"def", b"class", b"type")
]
_ASSIGNED_ENUM = re.compile(rb"(?m)^ *(\w+)(?=[ :=].*(?:Enum|Flag)\()")
_ENV_CALL = re.compile(rb"(?i)env\w*(?:\.get|\.pop|::var\w*)?\s*[(\[]\s*[\"']$|env\.$|ENV\{$")
_ENV_TEST = re.compile(rb"[\"']\s+(?:not )?in (?:os\.)?environ")


class SourceFile:
    """`unparsed` says why its outline is empty, if that is for a limit."""

    def __init__(self, path: str, data: bytes, store: Store | None = None) -> None:
        self.path = path
        self.data = data
        self.unparsed: str | None = None
        self.store = store
        self._lexer = lexer_of(path)

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    def shed(self) -> None:
        """Frees what is large and quick to make again, and lets go of the last run's store."""
        self.store = None
        for name in ("python_syntax", "text", "lines", "code", "_spans"):
            vars(self).pop(name, None)

    @cached_property
    def outline(self) -> Fact:
        """What the file's provider says of it."""
        if is_configuration(self.path):
            return _keys_of(providers.outline(self.name, self.data))
        provider = providers.provider_of(self.name)
        try:
            if self.store is None or provider is None or not self.store.is_saved:
                return providers.outline(self.name, self.data)
            key = f"outline {provider} {sha1(self.data, usedforsecurity=False).hexdigest()}"
            if stored := self.store.get(key):
                return from_json(json.loads(stored))
            found = providers.outline(self.name, self.data)
            self.store.put(key, json.dumps(found, separators=(",", ":")).encode())
            return found
        except (Unreadable, RecursionError) as error:
            self.unparsed = str(error) if isinstance(error, Unreadable) else "it is nested deeply"
            return file_fact(self.data, [], f"it was not parsed: {self.unparsed}")

    @cached_property
    def python_syntax(self) -> Parsed:
        """A tree is some fifty times the size of its source, so prefer the outline."""
        return Parsed("python", normalised(self.data))

    @cached_property
    def python_heads(self) -> set[bytes]:
        """The names that look like those of functions, classes and enums. Nothing is parsed."""
        has_enums = b"Enum(" in self.data or b"Flag(" in self.data
        patterns = (*_PYTHON_HEADS, _ASSIGNED_ENUM) if has_enums else _PYTHON_HEADS
        return {name for pattern in patterns for name in pattern.findall(self.data)}

    @cached_property
    def text(self) -> str:
        """Like `code` and `outline`, it holds no value of an agent's configuration."""
        text = readable(self.data)
        return without_values(text) if is_configuration(self.path) else text

    @cached_property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n") if self.data else []

    @cached_property
    def code(self) -> bytes:
        """The file with its comments and docstrings blanked."""
        if is_configuration(self.path):
            return self.text.encode("ascii", "replace")
        return blanked(self.data, (s for s in self._lexer.spans(self.data, 0) if s[2] == "comment"))

    def line_at(self, offset: int) -> int:
        return self.data.count(b"\n", 0, offset) + 1

    def region(self, offset: int) -> Region:
        """Only the text just before the offset is lexed, where that is enough."""
        start = self.data.rfind(b"\n", 0, offset) + 1
        while start and (index := bisect_left(self._long_spans, start)) % 2:
            start = self.data.rfind(b"\n", 0, self._long_spans[index - 1]) + 1
        if offset - start > _LEXED_BYTES:
            index = bisect_right(self._spans, (offset + 1,))
            spans: Iterable[Span] = self._spans[max(0, index - 1) : index]
        elif _OPENINGS.isdisjoint(self.data[start:offset]):
            return "code"
        else:
            spans = self._lexer.spans(self.data, start)
        first, _, region = next((s for s in spans if s[1] > offset), (offset + 1, 0, "code"))
        return region if first <= offset else "code"

    @cached_property
    def _long_spans(self) -> list[int]:
        return self._lexer.long_spans(self.data)

    @cached_property
    def _spans(self) -> list[Span]:
        return list(self._lexer.spans(self.data, 0))

    def is_comment(self, offset: int) -> bool:
        return self.region(offset) == "comment"

    def mentions(self, token: str) -> Iterator[Occurrence]:
        """Each place where a token stands whole, comments included."""
        word, data = token.encode("utf-8", "replace"), self.data
        joins = _HYPHENATED_BYTE if b"-" in word else _WORD_BYTE
        at = data.find(word) if word else -1
        while at >= 0:
            end = at + len(word)
            starts = at == 0 or data[at - 1] not in joins or word[0] not in joins
            ends = end == len(data) or data[end] not in joins or word[-1] not in joins
            if ends and (starts or data[at - 2 : at] == b"-D"):
                yield Occurrence(self, at, end)
            at = data.find(word, end)

    def uses(self, token: str) -> Iterator[Occurrence]:
        """Each place where a token stands outside comments and docstrings."""
        return (found for found in self.mentions(token) if not self.is_comment(found.offset))

    def has(self, token: str) -> bool:
        return next(self.uses(token), None) is not None

    @cached_property
    def _by_name(self) -> dict[str, list[Definition]]:
        found: dict[str, list[Definition]] = defaultdict(list)
        for fact, owner in self.outline.walk():
            if fact.kind != "import" and "extension" not in fact.traits:
                found[fact.name].append(Definition(self, fact, owner))
        return found

    def definitions(self, name: str) -> list[Definition]:
        """At any depth, parameters too. The file is parsed only if a line looks like one."""
        may_define = self._lexer.may_define
        is_likely = any(may_define(*found.rest_of_line) for found in self.mentions(name))
        return self._by_name.get(name, []) if is_likely else []

    def definition_around(self, line: int) -> Definition | None:
        """The innermost function or class that holds a line."""
        around = (
            Definition(self, fact, owner)
            for fact, owner in self.outline.walk()
            if fact.kind in ("function", "class") and fact.line <= line <= fact.end_line
        )
        return max(around, key=lambda found: found.fact.line, default=None)


def _keys_of(fact: Fact) -> Fact:
    return fact._replace(value=None, members=tuple(map(_keys_of, fact.members)))


class Definition(NamedTuple):
    file: SourceFile
    fact: Fact
    owner: Fact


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

    @property
    def rest_of_line(self) -> tuple[bytes, bytes]:
        return self.before.rpartition(b"\n")[2], self.after.partition(b"\n")[0]

    @property
    def is_quoted(self) -> bool:
        """Whether the token is a whole string."""
        quote = self.file.data[self.offset - 1 : self.offset]
        return quote in _QUOTES and self.file.data[self.end : self.end + 1] == quote

    @property
    def is_macro_head(self) -> bool:
        return self.rest_of_line[0].replace(b" ", b"").strip() == b"#define"

    @property
    def is_held_in_constant(self) -> bool:
        """As in `VARIABLE = "ACME_DEBUG"`, which some other line then reads."""
        return self.is_quoted and self.before[-4:-1] == b" = " and self.before[-5:-4].isupper()

    @property
    def is_looked_up(self) -> bool:
        """Whether the token is a string that a call or a subscript is given first."""
        lead = self.before[:-1].rstrip()
        is_applied = lead[-2:-1].isalnum() or lead[-2:-1] in (b"_", b"]", b")", b">", b"!")
        return self.is_quoted and is_applied and lead[-1:] in (b"(", b"[")

    @property
    def is_compared(self) -> bool:
        """Whether the token is a string that a test for equality or a `case` branches on."""
        lead, rest = self.before[:-1].rstrip(), self.after[1:].lstrip()
        is_tested = lead.endswith((b"==", b"!=", b" case", b"\tcase"))
        return self.is_quoted and (is_tested or rest.startswith((b"==", b"!=", b"=>")))

    def reads_environment(self) -> bool:
        """Whether the name is read as an environment variable here, and not set or listed."""
        before, after = self.before, self.after
        if before.endswith((b"$", b"${")):
            assigned = self.file.data[self.offset : self.end] + b"="
            if not assigned.isupper():  # templates and TableGen write $name too
                return False
            return after.startswith((b":-", b":=", b":?", b"-")) or assigned not in self.file.data
        if not before.endswith((*_QUOTES, b".", b"{")):
            return False
        is_assigned = after[1:5] == b"] = "
        if is_assigned or any(verb in before[-12:].lower() for verb in (b"setenv", b"delenv")):
            return False
        return bool(_ENV_CALL.search(before[-80:]) or _ENV_TEST.match(after))
