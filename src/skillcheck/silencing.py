"""Writing the ignore comments that hide a finding."""

from __future__ import annotations

from skillcheck.instructions.document import Block, Document
from skillcheck.instructions.inline import code_spans
from skillcheck.instructions.markdown import read_blocks
from skillcheck.model import Edit, Finding, Source
from skillcheck.plumbing.agent_json import is_configuration

_BEYOND_COMMENTS = ("unreadable-file", "unused-ignore")


def ignore_edits(finding: Finding, source: Source, reason: str = "") -> list[Edit]:
    """A comment for each of the finding's places; none if one of them can take no comment."""
    if finding.rule in _BEYOND_COMMENTS or is_configuration(source.path):
        return []
    document = read_blocks(source.path, source.text)
    comment = f"<!-- skillcheck: ignore {finding.rule}{f' -- {reason}' * bool(reason)} -->"
    places = [(finding.line, finding.column), *((at.line, at.column) for at in finding.also)]
    edits = set()
    for line, column in places:
        offset = document.line_starts[line - 1] + column - 1
        block = next((b for b in document.blocks if b.start <= offset <= b.end), None)
        if block is None or block.kind == "field":
            return []
        if block.kind == "fence":
            edits.add(_above(document, max(0, block.start - 1), comment))
        elif block.kind == "heading":  # beside a heading, it would change the anchor
            edits.add(_above(document, offset, comment))
        else:
            edits.add(_beside(block, offset, comment))
    return sorted(edits)


def _line_around(text: str, offset: int) -> tuple[int, str]:
    start = text.rfind("\n", 0, offset) + 1
    end = text.find("\n", offset)
    return start, text[start:] if end < 0 else text[start:end]


def _above(document: Document, offset: int, comment: str) -> Edit:
    """On a line of its own, within the same list item or quotation."""
    start, line = _line_around(document.text, offset)
    margin = line[: len(line) - len(line.lstrip(" \t>"))]
    return Edit(start, start, f"{margin}{comment}\n")


def _beside(block: Block, offset: int, comment: str) -> Edit:
    """At the end of the line, but in a row's last cell and ahead of a line break."""
    start, line = _line_around(block.document.text, offset)
    end = start + len(line.rstrip().removesuffix("|" if block.kind == "row" else "\\").rstrip())
    for opening, closing in code_spans(block.document.plain, block.start, block.end):
        if start <= opening < end < closing:  # a code span goes on in the next line
            return Edit(opening, opening, f"{comment} ")
    return Edit(end, end, f" {comment}")
