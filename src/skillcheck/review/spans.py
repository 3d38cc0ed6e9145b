"""Where a document's passages stand, what introduces each, and which of them claim nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from skillcheck.instructions.document import Block, Document
from skillcheck.plumbing.agent_json import is_configuration

_LABEL_WORDS = 8
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")


class Span(NamedTuple):
    """`leads` are the starts of the spans that introduce this one, nearest first.

    A label claims nothing by itself, so nobody is asked about it. It may still be found false.
    """

    start: int
    end: int
    headings: tuple[str, ...]
    kind: str
    leads: tuple[int, ...]
    is_label: bool

    @classmethod
    def from_json(cls, row: list[Any]) -> Span:
        start, end, headings, kind, leads, is_label = row
        return cls(start, end, tuple(headings), kind, tuple(leads), is_label)


def spans_of(document: Document) -> Iterator[Span]:
    """The kind is `heading`, `header`, `field`, `paragraph`, `row` or `fence`."""
    leading = {block.lead for block in document.blocks}
    is_prose = not is_configuration(document.path)
    for block in document.blocks:
        if block.text.strip():
            headings = [s.heading for s in block.section.lineage() if s.heading]
            kind = "header" if block.table[:1] == [block] else block.kind
            above = (*_leads(block), *headings)
            yield Span(
                block.start,
                block.end,
                tuple(heading.text.strip() for heading in reversed(headings)),
                kind,
                tuple(lead.start for lead in above if lead is not block),
                not is_prose
                or kind in ("heading", "header", "field")
                or _is_label(block, block in leading),
            )


def _leads(block: Block) -> Iterator[Block]:
    yield from block.table[:1]
    while block.lead is not None:
        block = block.lead
        yield block


def _is_label(block: Block, is_lead: bool) -> bool:
    """Markup alone, or a few plain words that are set off or only introduce what follows."""
    if block.kind != "paragraph" or block.mentions:
        return False
    text = _TAG.sub("", block.text).strip()
    if not any(map(str.isalnum, text)):
        return True
    is_bold = text.startswith("**") and text.rstrip(":").endswith("**") and text.count("**") == 2
    is_set_off = (is_bold and not block.items) or (is_lead and text.rstrip("*_").endswith(":"))
    return is_set_off and len(text.split()) <= _LABEL_WORDS and not any(map(str.isdigit, text))
