"""A document as HTML. Links, images and HTML stay as they were written, and so do nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from textwrap import dedent

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token

from skillcheck import limits
from skillcheck.model import Passage
from skillcheck.plumbing.agent_json import is_configuration
from skillcheck.report.page.entries import File
from skillcheck.report.page.marks import Marker
from skillcheck.report.page.text import direction, has_glob, legible

_RULES = ["list", "heading", "lheading", "hr", "code", "fence", "table"]
_INLINE_RULES = ["backticks", "emphasis", "escape", "newline"]
_OPEN_TAG = re.compile(r"\s*<[A-Za-z][^<>]*")


def document_html(file: File) -> str:
    return "".join(_Writer(file).write())


def answer_of(passage: Passage) -> str:
    if passage.answer is None:
        return "lapsed" if passage.has_lapsed else "unread"
    return "unsupported" if passage.is_unsupported else passage.answer


def _parse(text: str) -> list[Token]:
    # Each level of a list nests two tokens.
    parser = MarkdownIt("zero", {"maxNesting": 2 * limits.DOCUMENT_NESTING + 4})
    return parser.enable(_RULES + _INLINE_RULES).disable("text_join").parse(text)


def _unquoted(lines: list[str]) -> Iterator[str]:
    """The parser's own rule for quotes takes quadratic time, so it never sees their marks."""
    in_tag = False
    for line in lines:
        indent, mark, rest = line.partition(">")
        is_quote = mark and indent in ("", " ", "  ", "   ") and rest[:1] in ("", " ")
        yield indent + rest[1:] if is_quote and not in_tag else line
        in_tag = bool(_OPEN_TAG.fullmatch(line) or (in_tag and line.strip() and not mark))


def _frontmatter_lines(lines: list[str]) -> int:
    if lines[0].rstrip() != "---":
        return 0
    return next((n for n, line in enumerate(lines[1:], 2) if line.rstrip() in ("---", "...")), 0)


def _directions(tokens: list[Token]) -> list[str]:
    """For each token, that of the first text from there on."""
    directions = ["ltr"]
    for token in reversed(tokens):
        directions.append(direction(token.content) if token.type == "inline" else directions[-1])
    return directions[:0:-1]


def _cells(line: str) -> int:
    return len(escapedSplit(line.strip().removeprefix("|").removesuffix("|")))


class _Writer:
    def __init__(self, file: File) -> None:
        text = legible(file.text)
        self.is_json = is_configuration(file.path)
        self.lines = text.split("\n")
        self.unquoted = list(_unquoted(self.lines))
        self.marker = Marker(text, file.entries)
        self.answers = {
            line: answer_of(passage)
            for passage in file.passages
            for line in range(passage.line, passage.end_line + 1)
        }

    def write(self) -> Iterator[str]:
        if self.is_json:
            self.marker.enter(0, len(self.lines))
            marked = self.marker.mark("\n".join(self.lines))
            yield f'<pre class="frontmatter" data-line="1">{marked}{self.marker.leftovers()}</pre>'
            return
        if body := _frontmatter_lines(self.lines):
            self.marker.enter(0, body)
            fields = self.marker.mark("\n".join(self.lines[1 : body - 1]))
            leftovers = self.marker.leftovers(body)
            yield f'<pre class="frontmatter" data-line="2">{fields}{leftovers}</pre>'
        yield from self._blocks(_parse("\n" * body + "\n".join(self.unquoted[body:])), body)
        if leftovers := self.marker.leftovers():
            yield f"<p>{leftovers}</p>"

    def _blocks(self, tokens: list[Token], read: int) -> Iterator[str]:
        directions = _directions(tokens)
        is_mixed = "rtl" in directions
        columns, is_row_written = 0, False
        for token, way in zip(tokens, directions, strict=True):
            first, past = token.map or (0, 0)
            read = past if token.type in ("inline", "tr_open") else read
            is_row_written &= token.type != "tr_close"
            if is_row_written:
                continue
            if token.type in ("paragraph_close", "heading_close"):
                yield self.marker.leftovers(read)
            yield self._block(token, f' dir="{way}"' if is_mixed else "")
            if token.type == "table_open":
                columns = len(self.unquoted[first + 1].strip().strip("|").split("|"))
            elif token.type == "table_close":
                yield self.marker.leftovers(read)
            elif token.type == "tr_open" and _cells(self.unquoted[first]) > columns:
                # The parser drops the extra cells, which are mostly made by a pipe in code.
                self.marker.enter(first, past)
                row = self.marker.mark(self.unquoted[first].strip())
                yield f'<td colspan="{columns}">{row}</td>'
                is_row_written = True

    def _block(self, token: Token, way: str) -> str:
        first, past = token.map or (0, 0)
        if token.type == "inline":
            self.marker.enter(first, past)
            if token.content.startswith("<") and "\n" in token.content:
                return f'<span class="lines">{self.marker.mark(token.content)}</span>'
            is_plain = has_glob(token.content)
            return "".join(self._inline(child, is_plain) for child in token.children or ())
        if token.type in ("fence", "code_block"):
            self.marker.enter(first, past)
            info = token.info.strip() and f"<small>{self.marker.mark(token.info.strip())}</small>"
            self.marker.enter(first + (token.type == "fence"), past)
            code = self.marker.mark(self._code(token, first)) + self.marker.leftovers(past)
            return f"<pre{self._state(first, past)}>{info}{code}</pre>"
        # The page's own headings are h1 and h2.
        tag = f"h{min(6, int(token.tag[1]) + 2)}" if token.type.startswith("heading") else token.tag
        if token.nesting < 0:
            return "</table></div>" if tag == "table" else f"</{tag}>"
        if tag == "table":
            return f'<div class="table"{way}><table>'
        if tag == "tr":
            return f"<tr{self._state(first, past)}>"
        if token.type in ("paragraph_open", "heading_open"):
            return f"<{tag}{self._state(first, past)}{way}>"
        number = f' value="{int(token.info)}"' if tag == "li" and token.info else ""
        return f"<{tag}{number}{way}>"

    def _code(self, token: Token, first: int) -> str:
        code = token.content.removesuffix("\n")
        if token.type != "fence" or self._is_quoted(first):
            return code
        # Here a leading ">" is the example's own.
        return dedent("\n".join(self.lines[first + 1 : first + 1 + code.count("\n") + bool(code)]))

    def _is_quoted(self, index: int) -> bool:
        return self.unquoted[index] != self.lines[index]

    def _inline(self, token: Token, is_plain: bool) -> str:
        """Stars, underscores and backslashes all stay, since they may be part of a name or glob."""
        if token.type == "code_inline":
            return f"<code>{self.marker.mark(token.content)}</code>"
        if token.type == "softbreak":
            return " "
        if token.type == "hardbreak":
            return f"{self.marker.line_end()}<br>"
        written = self.marker.mark(token.markup or token.content)
        if is_plain or not token.nesting or token.markup.startswith("_"):
            return written
        stars = f'<span class="stars">{written}</span>'
        return f"{stars}<{token.tag}>" if token.nesting > 0 else f"</{token.tag}>{stars}"

    def _state(self, first: int, past: int) -> str:
        """The attributes that give a block's line, and what has checked its prose."""
        lines = range(first + 1, past + 1)
        answer = next((self.answers[line] for line in lines if line in self.answers), None)
        state = f' data-line="{first + 1}"' + (f' data-answer="{answer}"' if answer else "")
        return f'{state} class="quoted"' if self._is_quoted(first) else state
