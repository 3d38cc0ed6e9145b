"""Code of any language as tokens and blocks, found by indentation and brackets alone."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from skillcheck.codebase.source import SourceFile
from skillcheck.plumbing.encoding import readable

_WITH_HYPHENS = ("yml", "yaml", "toml", "json", "ini", "cfg", "mk", "makefile", "justfile")
_WITH_TABLES = (".toml", ".ini", ".cfg")
_CONTINUATIONS = (")", "]", "}", "{", "else", "elif", "public:", "private:", "protected:")
_LINE_CHARACTERS = 2_000
_BLOCK_LINES = 1_000


def joiners_of(path: str, name: str) -> str:
    """The marks that are part of a name here. In `a-b`, YAML sees one name and C sees two."""
    marks = {mark for mark in name if not is_word(mark)}
    if path.rpartition("/")[2].rpartition(".")[2].lower() in _WITH_HYPHENS:
        marks.add("-")
    return "".join(sorted(marks))


def is_word(token: str) -> bool:
    return token[-1:].isalnum() or token[-1:] == "_"


class Code:
    """A file without its comments. Lines count from 0."""

    def __init__(self, file: SourceFile, joiners: str) -> None:
        self.file = file
        flag = r"(?:--|(?<![\w)\]])-(?=[A-Za-z]))?" if "-" in joiners else ""
        rest = rf"(?:[{re.escape(joiners)}]\w+)*" if joiners else ""
        self._token = re.compile(rf"-D(?=[A-Z_])|{flag}\w+{rest}|[^\s,]")

    @cached_property
    def text(self) -> str:
        return readable(self.file.code)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(filter(is_word, set(self._token.findall(self.text))))

    def tokens(self, line: int) -> list[str]:
        """Commas are left out, since a formatter adds one when it wraps a line."""
        return self._token.findall(self.lines[line][:_LINE_CHARACTERS])

    def tokens_in(self, lines: range) -> list[str]:
        return [token for line in lines for token in self.tokens(line)]

    def lines_with(self, name: str) -> Iterator[int]:
        return (
            at for at, text in enumerate(self.lines) if name in text and name in self.tokens(at)
        )

    def _indent(self, line: int) -> int:
        return len(self.lines[line]) - len(self.lines[line].lstrip())

    def parent(self, line: int) -> int | None:
        """The nearest line above that is indented less."""
        indent = self._indent(line)
        above = range(line - 1, max(-1, line - _BLOCK_LINES), -1) if indent else ()
        return next((at for at in above if self.tokens(at) and self._indent(at) < indent), None)

    def block(self, line: int) -> range:
        """The statement that a line is part of, with all that is nested in it."""
        while (parent := self.parent(line)) is not None and open_brackets(self.tokens(parent)) > 0:
            line = parent
        indent, last = self._indent(line), line
        is_table = self.lines[line].startswith("[") and self.file.path.endswith(_WITH_TABLES)
        for at in range(line + 1, min(len(self.lines), line + _BLOCK_LINES)):
            text = self.lines[at].strip()
            depth = self._indent(at) - indent
            is_inside = depth > 0 or (depth == 0 and text.startswith(_CONTINUATIONS))
            if text and (is_inside or (is_table and not text.startswith("["))):
                last = at
            elif text and not text.startswith("#"):  # the preprocessor ignores indentation
                break
        return range(line, last + 1)


def open_brackets(tokens: list[str]) -> int:
    return tokens.count("(") - tokens.count(")")


def holds(file: SourceFile | None, name: str) -> bool:
    """Like `SourceFile.has`, but `--fast-path` does not hold `--fast`."""
    if file is None or not file.has(name):
        return False
    joiners = joiners_of(file.path, name)
    return not joiners or name in Code(file, joiners).words
