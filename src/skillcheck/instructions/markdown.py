"""Text to located blocks. markdown-it-py finds the blocks; `inline` reads what is in them."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cache
from typing import TYPE_CHECKING

from skillcheck import limits
from skillcheck.errors import Unreadable
from skillcheck.instructions.document import Block, BlockKind, Document, Section
from skillcheck.instructions.inline import blank, code_spans, read_cells, read_sentences
from skillcheck.plumbing.frontmatter import read_frontmatter

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_PLAIN = dict(zip("\u00a0\u202f\u2009\u200b\ufeff\0“”„‘’§", '      """\'\'?', strict=True))
_TYPOGRAPHY = re.compile(f"[{''.join(_PLAIN)}]")
_QUOTE_MARKS = re.compile(r"^(?:[ \t]*>[ \t]?)+", re.MULTILINE)
_LEADING_MARKS = re.compile(r"[ \t]*(?:(?:[-*+]|\d{1,9}[.)]|\[[ xX]\]|#{1,6})[ \t]+)*")


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    # Each list level nests two tokens. Without html_block, Markdown inside <details> is read.
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * limits.DOCUMENT_NESTING + 4})
    unwanted = ["blockquote", "html_block", "reference", "inline", "text_join"]
    return parser.enable("table").disable(unwanted)


def read_blocks(path: str, text: str) -> Document:
    """The document with its blocks, but no sentences yet. Raises Unreadable."""
    if text.count("\n") > limits.DOCUMENT_LINES:
        raise Unreadable(f"it has more than {limits.DOCUMENT_LINES} lines")
    document = Document(path, text, _TYPOGRAPHY.sub(lambda found: _PLAIN[found[0]], text))
    fields, body = read_frontmatter(document.plain)
    # Quote marks are dropped, as they change no claim and make the parser quadratic.
    source = "\n" * text.count("\n", 0, body) + _QUOTE_MARKS.sub("", document.plain[body:])
    builder = _Builder(document)
    for field in fields:
        builder.add("field", field.start, field.end, field.key)
    builder.read(_parser().parse(source))
    _blank_markup(document)
    return document


def read_document(path: str, text: str) -> Document:
    document = read_blocks(path, text)
    for block in document.blocks:
        if block.kind == "row":
            block.sentences = read_cells(block)
        elif block.kind != "fence":
            block.sentences = read_sentences(block, block.start, block.end)
    return document


class _Builder:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.section = Section(0)
        self.starts = [*document.line_starts, len(document.text) + 1]
        self.leads: list[Block | None] = []
        self.lists: list[list[Block]] = []
        self.opens_item = False
        self.last_paragraph: Block | None = None
        self.table: list[Block] = []

    def add(self, kind: BlockKind, start: int, end: int, label: str = "") -> Block:
        block = Block(self.document, kind, start, max(start, end), self.section, label)
        self.document.blocks.append(block)
        self.section.blocks.append(block)
        return block

    def _add_text(self, kind: BlockKind, first: int, past: int) -> Block:
        marks = _LEADING_MARKS.match(self.document.plain, self.starts[first])
        start = marks.end() if marks else self.starts[first]
        return self.add(kind, start, self.starts[past] - 1)

    def _is_quoted(self, block: Block) -> bool:
        plain = self.document.plain
        return bool(_QUOTE_MARKS.match(plain, plain.rfind("\n", 0, block.start) + 1))

    def read(self, tokens: list[Token]) -> None:
        for token in tokens:
            if token.type.endswith("_list_open"):
                self.leads.append(self.last_paragraph)
                self.lists.append([])
                if len(self.leads) > limits.DOCUMENT_NESTING:
                    raise Unreadable(f"its lists are more than {limits.DOCUMENT_NESTING} deep")
            elif token.type.endswith("_list_close"):
                self.leads.pop()
                self.lists.pop()
                self.last_paragraph = None
            elif token.map:
                self._read_block(token, *token.map)
            self.opens_item = token.type == "list_item_open"

    def _read_block(self, token: Token, first: int, past: int) -> None:
        if token.type == "heading_open":
            level = int(token.tag[1])
            parent = next(above for above in self.section.lineage() if above.level < level)
            self.section = Section(level, parent)
            self.section.heading = self._add_text("heading", first, max(first + 1, past - 1))
            self.last_paragraph = None
        elif token.type == "paragraph_open":
            above, self.last_paragraph = (
                self.last_paragraph,
                self._add_text("paragraph", first, past),
            )
            self.last_paragraph.lead = self.leads[-1] if self.leads else None
            if above and self._is_quoted(self.last_paragraph) and not self._is_quoted(above):
                self.last_paragraph.lead = above
            if self.opens_item:
                self.last_paragraph.items = self.lists[-1]
                self.lists[-1].append(self.last_paragraph)
        elif token.type == "table_open":
            self.table = []
        elif token.type == "tr_open":
            row = self._add_text("row", first, past)
            row.lead, row.table = self.last_paragraph, self.table
            self.table.append(row)
        elif token.type in ("fence", "code_block"):
            first += token.type == "fence"
            lines = token.content.count("\n") + (token.content[-1:] not in ("", "\n"))
            language = "".join(token.info.lower().replace(",", " ").replace("{", " ").split()[:1])
            end = min(self.starts[first + lines] - 1, len(self.document.text))
            fence = self.add("fence", min(self.starts[first], end), end, language)
            fence.lead, self.last_paragraph = self.last_paragraph, None


def _blank_markup(document: Document) -> None:
    """Blanks quote marks and HTML comments, and notes where the comments stood."""
    plain = document.plain
    fences = [(block.start, block.end) for block in document.blocks if block.kind == "fence"]
    quoted = {start for start, _ in fences if _opens_in_quote(plain, start)}
    hidden = []
    for marks in _QUOTE_MARKS.finditer(plain):
        fence = _enclosing(fences, marks.start())
        if fence is None or fence[0] in quoted:
            hidden.append(marks.span())
    if "<!--" in plain:
        prose = (block for block in document.blocks if block.kind != "fence")
        spans = [span for block in prose for span in code_spans(plain, block.start, block.end)]
        document.comments = _comments(plain, sorted(fences + spans))
    document.plain = blank(plain, sorted(hidden + document.comments))
    for block in document.blocks:
        if block.kind != "fence":
            text = block.text
            block.start += len(text) - len(text.lstrip())


def _opens_in_quote(plain: str, start: int) -> bool:
    return bool(_QUOTE_MARKS.match(plain, plain.rfind("\n", 0, max(0, start - 1)) + 1))


def _enclosing(spans: list[tuple[int, int]], offset: int) -> tuple[int, int] | None:
    index = bisect_right(spans, offset, key=lambda span: span[0]) - 1
    return spans[index] if index >= 0 and offset < spans[index][1] else None


def _comments(plain: str, code: list[tuple[int, int]]) -> list[tuple[int, int]]:
    comments = []
    at = 0
    while (start := plain.find("<!--", at)) >= 0:
        at = start + 4
        if _enclosing(code, start) is None:
            closing = plain.find("-->", at)
            if closing < 0:
                break
            at = closing + 3
            comments.append((start, at))
    return comments
