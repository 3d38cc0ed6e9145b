"""Commit hashes. Hex that no word offers as a commit is a piece: it may be any other checksum."""

from __future__ import annotations

import re
from bisect import bisect_right

from skillcheck.instructions.directives import read_directives
from skillcheck.instructions.document import Sentence
from skillcheck.instructions.reading import Reading
from skillcheck.instructions.references import Form, Role, Token

_HEX = re.compile(r"(?<![\w#.+=-])(?:[0-9a-f]{64}|[0-9a-f]{7,40})(?![\w-]|\.\w)")
_DATE = re.compile(r"20\d\d[01]\d[0-3]\d(?:\d{4}|\d{6})?")
_BETWEEN = ("hash", "sha", "id", "and", "or")
_MARKS = str.maketrans("`:=(,/", "      ")


def extract(reading: Reading) -> None:
    for sentence in reading.document.sentences:
        for found in _HEX.finditer(sentence.text):
            _read_hash(reading, sentence, Token(found[0], sentence.start + found.start()))
    _read_comments(reading)


def _read_hash(reading: Reading, sentence: Sentence, token: Token) -> None:
    at = token.start - sentence.start
    words = sentence.text[max(0, at - 200) : at].lower().translate(_MARKS).split()
    while words and (words[-1] in _BETWEEN or _HEX.fullmatch(words[-1])):
        words.pop()
    before, cues = " ".join(words), reading.cues
    label = "" if words else sentence.header or sentence.block.label
    is_pin = cues["pins"].ends(before, 3)
    is_offered = cues["commits"].is_in(label) or any(
        cues["commits"].is_word(" ".join(words[-count:])) for count in (1, 2)
    )
    is_mixed = not (token.text.isdigit() or token.text.isalpha())
    if (is_offered or is_mixed) and not _DATE.fullmatch(token.text):
        role = Role.PIN if is_pin else Role.PLAIN
        reading.add(Form.HASH, sentence.block, token, role=role, is_piece=not is_offered)


def _read_comments(reading: Reading) -> None:
    """An `as-of` comment belongs to the block that it stands in or after."""
    document = reading.document
    for directive in read_directives(document) if document.blocks else ():
        found = _HEX.search(document.text, directive.start, directive.end)
        if directive.verb == "as-of" and found:
            following = bisect_right(document.blocks, directive.end, key=lambda block: block.start)
            block = document.blocks[max(0, following - 1)]
            reading.add(Form.HASH, block, Token(found[0], found.start()), role=Role.SECTION_PIN)
