"""Statements about whole groups of files: what is generated, and index tables."""

from __future__ import annotations

import re

from skillcheck.instructions.claims import GeneratedClaim, RowClaim
from skillcheck.instructions.document import Block, Mention
from skillcheck.instructions.extract.reading import Reading

_PATTERN = re.compile(r"(?:[\w.-]+/|\*\*?/)*\*[\w.-]*\.\w+|\.[a-z]{2,5}")
_IS_GENERATED = re.compile(
    r"^(?:[ ,/]|§|and|or)*(?:files? )?(?:(?:are|is) (?:all |always |auto-?)*"
    r"(?:generated|build (?:artifact|output))"
    r"|[^§]{0,40}\bgenerates them)"
)
_LABELLED = re.compile(
    r"\bgenerated(?: files| sources| artifacts)?(?: \([^()]*\))? ?[:(—](?:[ ,/]|§|and|or)*$"
)
_QUALIFIED = re.compile(
    r"\b(?:some|most|many|usually|except|unless|not all|if|when)\b|§ (?:files )?(?:in|under)\b"
)


def extract(reading: Reading) -> None:
    for mention in reading.mentions:
        if _PATTERN.fullmatch(mention.text):
            _read_generated(reading, mention)
    for block in reading.document.blocks:
        if block.kind == "row" and block is block.table[0]:
            _read_index(reading, block.table)


def _read_generated(reading: Reading, mention: Mention) -> None:
    is_said = _IS_GENERATED.match(mention.after) or _LABELLED.search(mention.before)
    if not is_said or _QUALIFIED.search(mention.sentence.words):
        return
    block = mention.sentence.block
    pattern = f"*{mention.text}" if mention.text[0] == "." else mention.text
    claim = GeneratedClaim(block=block, start=mention.start, end=mention.end, pattern=pattern)
    claim.exceptions = tuple(other.text for other in block.mentions[:40] if other in reading.paths)
    reading.add(claim)


def _read_index(reading: Reading, table: list[Block]) -> None:
    """A table is an index when nearly every row starts with a path of its own."""
    keyed = []
    for row in table[1:]:
        cell = row.sentences[0] if row.sentences else None
        if cell and cell.words == "§" and cell.mentions and cell.mentions[0] in reading.paths:
            keyed.append(cell.mentions[0])
    first: dict[str, Block] = {}
    repeats = [
        m for m in keyed if first.setdefault(m.text, m.sentence.block) is not m.sentence.block
    ]
    if len(keyed) == len(table) - 1 and len(repeats) <= max(1, len(keyed) // 10):
        for mention in repeats:
            block, twin = mention.sentence.block, first[mention.text]
            reading.add(RowClaim(block=block, start=mention.start, end=mention.end, twin=twin))
