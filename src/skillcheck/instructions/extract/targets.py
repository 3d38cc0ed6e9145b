"""GPU targets, where a parenthesis or a row pairs them with an architecture or a product."""

from __future__ import annotations

import re
from itertools import pairwise

from skillcheck.instructions.document import Block, Sentence
from skillcheck.instructions.reading import Reading
from skillcheck.instructions.references import Form, Token
from skillcheck.instructions.shapes import tokens

_PRODUCT = (
    r"(?:(?:AMD|Radeon|Instinct|PRO|Pro|AI) )*"
    r"(?:MI\d{2,3}[AX]?|RX ?\d{4}(?:S| ?XTX| ?XT| ?GRE)?|[RW]\d{4}|V\d{3}|\d{3}M|80\d0S)"
)
_ITEM = re.compile(rf"(?<![\w-])(?:gfx[\da-f]{{3,4}}|[CR]DNA ?\d(?:\.\d)?|{_PRODUCT})(?![\w+*-])")
_BETWEEN = frozenset(" `/,\n")


def extract(reading: Reading) -> None:
    for block in reading.document.blocks:
        if block.sentences and "gfx" in block.text:
            for sentence in block.sentences:
                _read_parentheses(reading, sentence)
            if block.table and block is not block.table[0]:
                _read_row(reading, block)


def _add(reading: Reading, block: Block, group: list[Token]) -> None:
    """The parts are the whole group, and the subject is one of its targets."""
    targets = [item for item in group if item.text.startswith("gfx")]
    for target in targets if len(targets) < len(group) <= 12 else ():
        reading.add(Form.TARGET, block, group, target)


def _is_only_items(text: str) -> bool:
    return _BETWEEN.issuperset(_ITEM.sub("", text).replace(" and ", ""))


def _read_parentheses(reading: Reading, sentence: Sentence) -> None:
    at = sentence.start
    for before, rest in pairwise(sentence.text.split("(")):
        inner, is_closed, _ = rest.partition(")")
        outside = tokens(_ITEM, before, at)
        at += len(before) + 1
        if not (is_closed and outside and _is_only_items(inner)):
            continue
        # Only a slash joins the items before it: in "a and b (c)", c may describe b alone.
        group, end = list(tokens(_ITEM, inner, at)), at - 1
        for item in reversed(outside):
            gap = sentence.text[item.end - sentence.start : end - sentence.start].strip(" `")
            is_label = not item.text.startswith("gfx")
            if gap not in (("",) if end == at - 1 else ("/", ",", "and") if is_label else ("/",)):
                break
            group.insert(0, item)
            end = item.start
        if end < at - 1:
            _add(reading, sentence.block, group)


def _kind(item: str) -> str:
    return "target" if item.startswith("gfx") else "family" if "DNA" in item else "product"


def _read_row(reading: Reading, row: Block) -> None:
    """A row that has two cells of one kind compares them, and pairs nothing."""
    cells = [tokens(_ITEM, c.text, c.start) for c in row.sentences if _is_only_items(c.text)]
    kinds = [kind for cell in cells for kind in {_kind(item.text) for item in cell}]
    if len(kinds) == len(set(kinds)) and sum(map(bool, cells)) > 1:
        _add(reading, row, [item for cell in cells for item in cell])
