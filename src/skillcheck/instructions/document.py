"""A document's structure. Every `start` and `end` is an offset into `Document.text`."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

BlockKind = Literal["heading", "paragraph", "row", "fence", "field"]

MENTION = "§"
FILLER = "\0"
_WINDOW = 600


@dataclass(eq=False)
class Document:
    """`plain` lines up with `text`, with comments and quote marks blanked and typography undone."""

    path: str
    text: str
    plain: str = ""
    blocks: list[Block] = field(default_factory=list)
    comments: list[tuple[int, int]] = field(default_factory=list)

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def block_at(self, offset: int) -> Block | None:
        index = bisect_right(self.blocks, offset, key=lambda block: block.start) - 1
        return self.blocks[index] if index >= 0 and offset <= self.blocks[index].end else None

    @cached_property
    def sentences(self) -> list[Sentence]:
        return [sentence for block in self.blocks for sentence in block.sentences]

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")


@dataclass(eq=False)
class Section:
    """A heading and the blocks up to the next one. Level 0 is what precedes the first."""

    level: int
    parent: Section | None = None
    heading: Block | None = None
    blocks: list[Block] = field(default_factory=list)

    def lineage(self) -> Iterator[Section]:
        section: Section | None = self
        while section is not None:
            yield section
            section = section.parent

    @cached_property
    def title(self) -> str:
        return self.heading.text if self.heading else ""


@dataclass(eq=False)
class Block:
    """`label` is a fence's language or a field's key.

    `lead` introduces a list, a table, a fence or a quotation.
    `table` has all rows of a row's table, and `items` the opening of each item of an item's list.
    """

    document: Document
    kind: BlockKind
    start: int
    end: int
    section: Section
    label: str = ""
    lead: Block | None = None
    table: list[Block] = field(default_factory=list)
    items: list[Block] = field(default_factory=list)
    sentences: list[Sentence] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.document.plain[self.start : self.end]

    @cached_property
    def mentions(self) -> list[Mention]:
        return [mention for sentence in self.sentences for mention in sentence.mentions]


@dataclass(eq=False)
class Sentence:
    """`text` is the sentence with emphasis, link targets and URLs blanked.

    In `masked`, each mention is also reduced to MENTION and FILLER. Both keep every offset.
    A table cell's sentences know their `column` and its lower-case `header`.
    """

    block: Block
    start: int
    end: int
    text: str
    masked: str
    column: int = 0
    header: str = ""
    mentions: list[Mention] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)

    @cached_property
    def words(self) -> str:
        """The whole sentence as cues see it: lower case, single spaces, § for a mention."""
        return _words(self.masked)

    def before(self, offset: int) -> str:
        at = offset - self.start
        return _words(self.masked[max(0, at - _WINDOW) : at])

    def after(self, offset: int) -> str:
        at = offset - self.start
        return _words(self.masked[at : at + _WINDOW])

    def between(self, first: Mention, second: Mention) -> str:
        at = first.outer_end - self.start
        return _words(self.masked[at : min(at + _WINDOW, second.outer_start - self.start)])


@dataclass(eq=False)
class Link:
    """`start:end` is the target; `label_start:label_end` is the text that a reader sees."""

    start: int
    end: int
    label_start: int
    label_end: int
    target: str
    style: Literal["markdown", "wiki", "url"] = "markdown"


@dataclass(eq=False)
class Mention:
    """A code span's content, or a bare word that looks like code. `outer_` includes backticks."""

    sentence: Sentence
    start: int
    end: int
    outer_start: int
    outer_end: int
    text: str
    link: Link | None = None

    @property
    def is_bare(self) -> bool:
        return self.start == self.outer_start

    @cached_property
    def before(self) -> str:
        return self.sentence.before(self.outer_start)

    @cached_property
    def after(self) -> str:
        return self.sentence.after(self.outer_end)


def _words(masked: str) -> str:
    return " ".join(masked.replace(FILLER, "").lower().replace("n't", " not").split())
