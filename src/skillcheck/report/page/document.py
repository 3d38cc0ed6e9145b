"""A document as HTML. Links, images and HTML stay as they were written, and so do nothing."""

from __future__ import annotations

from collections.abc import Iterator
from textwrap import dedent

from markdown_it import MarkdownIt
from markdown_it.token import Token

from skillcheck import limits
from skillcheck.report.page.contents import Sheet
from skillcheck.report.page.marks import Marker
from skillcheck.report.wording import printable

_RULES = ["list", "heading", "lheading", "hr", "code", "fence", "table"]
_INLINE_RULES = ["backticks", "emphasis", "escape", "newline"]


def document_html(sheet: Sheet) -> str:
    return "".join(_Writer(sheet).write())


def _parse(text: str) -> list[Token]:
    # Each level of a list nests two tokens.
    parser = MarkdownIt("zero", {"maxNesting": 2 * limits.DOCUMENT_NESTING + 4})
    return parser.enable(_RULES + _INLINE_RULES).disable("text_join").parse(text)


def _unquoted(line: str) -> str:
    """The parser's own rule for quotes takes quadratic time, so it never sees their marks."""
    indent, mark, rest = line.partition(">")
    is_quote = mark and indent in ("", " ", "  ", "   ") and rest[:1] in ("", " ")
    return indent + rest[1:] if is_quote else line


def _frontmatter_lines(lines: list[str]) -> int:
    if lines[0].rstrip() != "---":
        return 0
    return next((n for n, line in enumerate(lines[1:], 2) if line.rstrip() in ("---", "...")), 0)


class _Writer:
    def __init__(self, sheet: Sheet) -> None:
        # `printable` keeps the length of a text, so the claims' positions stay right.
        self.lines = [
            "\t".join(map(printable, line.split("\t"))) for line in sheet.text.split("\n")
        ]
        self.marker = Marker("\n".join(self.lines), [entry.claim for entry in sheet.entries])
        self.answers = {
            line: passage.answer or "unchecked"
            for passage in sheet.passages
            for line in range(passage.line, passage.end_line + 1)
        }
        self.reread = {line for p in sheet.reread for line in range(p.line, p.end_line + 1)}

    def write(self) -> Iterator[str]:
        if body := _frontmatter_lines(self.lines):
            self.marker.enter(0, body)
            fields = self.marker.mark("\n".join(self.lines[1 : body - 1]))
            yield f'<pre class="frontmatter">{fields}{self.marker.leftovers(body)}</pre>'
        read = body
        for token in _parse("\n" * body + "\n".join(map(_unquoted, self.lines[body:]))):
            if token.type == "inline" and token.map:
                read = token.map[1]
            if token.type in ("paragraph_close", "heading_close"):
                yield self.marker.leftovers(read)
            yield self._block(token)
            if token.type == "table_close":
                yield self.marker.leftovers(read)
        if leftovers := self.marker.leftovers():
            yield f"<p>{leftovers}</p>"

    def _block(self, token: Token) -> str:
        first, past = token.map or (0, 0)
        if token.type == "inline":
            self.marker.enter(first, past)
            return "".join(map(self._inline, token.children or ()))
        if token.type in ("fence", "code_block"):
            self.marker.enter(first + (token.type == "fence"), past)
            code = self.marker.mark(self._code(token, first))
            return f"<pre{self._state(first, past)}>{code}{self.marker.leftovers(past)}</pre>"
        if token.type in ("paragraph_open", "tr_open"):
            return f"<{token.tag}{self._state(first, past)}>"
        if token.type == "ordered_list_open":
            return f'<ol start="{int(token.attrs.get("start", 1))}">'
        if token.type == "table_open":
            return '<div class="table"><table>'
        if token.type == "table_close":
            return "</table></div>"
        if token.type.startswith("heading"):
            # The page's own headings are h1 and h2.
            return _tag(f"h{min(6, int(token.tag[1]) + 2)}", token)
        return _tag(token.tag, token)

    def _code(self, token: Token, first: int) -> str:
        code = token.content.removesuffix("\n")
        if token.type != "fence" or self._is_quoted(first):
            return code
        # Here a leading ">" is the example's own.
        return dedent("\n".join(self.lines[first + 1 : first + 1 + code.count("\n") + bool(code)]))

    def _is_quoted(self, index: int) -> bool:
        return _unquoted(self.lines[index]) != self.lines[index]

    def _inline(self, token: Token) -> str:
        if token.type == "code_inline":
            return f"<code>{self.marker.mark(token.content)}</code>"
        if token.type in ("softbreak", "hardbreak"):
            return " " if token.type == "softbreak" else "<br>"
        return _tag(token.tag, token) if token.nesting else self.marker.mark(token.content)

    def _state(self, first: int, past: int) -> str:
        """The attributes that give a block's line, and what has checked its prose."""
        lines = range(first + 1, past + 1)
        answer = next((self.answers[line] for line in lines if line in self.answers), None)
        state = f' data-line="{first + 1}"' + (f' data-answer="{answer}"' if answer else "")
        state += ' class="quoted"' if self._is_quoted(first) else ""
        return state if self.reread.isdisjoint(lines) else f"{state} data-reread"


def _tag(name: str, token: Token) -> str:
    return f"</{name}>" if token.nesting < 0 else f"<{name}>"
