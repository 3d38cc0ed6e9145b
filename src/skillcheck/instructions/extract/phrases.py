"""References that no code span marks: quotations, log lines, bold names and listed features."""

from __future__ import annotations

import re

from skillcheck.instructions.document import Sentence
from skillcheck.instructions.reading import Reading
from skillcheck.instructions.references import Form, Role, Token
from skillcheck.instructions.shapes import HYPHENATED, IDENTIFIER, tokens

_QUOTATION = re.compile(r'(?<![A-Za-z0-9])["“「](?=\S)([^"“”「」]{3,200})["”」](?![A-Za-z0-9])')
# A time stamp, a level or the name of an exception, and then the message. `[x]` is a check box.
_LOG_LINE = re.compile(
    r"^[ \t]*(?:\[[^\]\n]{2,40}\]|\w*(?:Error|Warning|Exception|ERROR|WARNING):) "
    r"([A-Za-z]+(?: [A-Za-z]+){2,})",
    re.MULTILINE,
)
_OUTPUT = ("", "text", "txt", "log", "console")


def extract(reading: Reading) -> None:
    for sentence in reading.document.sentences:
        _read_quotations(reading, sentence)
        _read_bold_names(reading, sentence)
        _read_missing_features(reading, sentence)
    for fence in reading.fences(*_OUTPUT):
        for line in _LOG_LINE.finditer(fence.text):
            message = Token(line[1], fence.start + line.start(1))
            reading.add(Form.TEXT, fence, message, role=Role.QUOTATION)


def _read_quotations(reading: Reading, sentence: Sentence) -> None:
    """A frontmatter's quotations are what a user may say, and no claim."""
    for found in _QUOTATION.finditer(sentence.masked) if sentence.block.kind != "field" else ():
        start, end = found.span(1)
        quotation = Token(sentence.text[start:end], sentence.start + start)
        if "`" not in quotation.text:
            reading.add(Form.TEXT, sentence.block, quotation, role=Role.QUOTATION)


def _read_bold_names(reading: Reading, sentence: Sentence) -> None:
    plain = reading.document.plain
    if plain.find("**", max(0, sentence.start - 2), sentence.end) < 0:
        return
    for word in tokens(HYPHENATED, sentence.masked, sentence.start):
        if plain.endswith("**", 0, word.start) and plain.startswith("**", word.end):
            reading.add(Form.WORD, sentence.block, word, is_piece=True)


def _read_missing_features(reading: Reading, sentence: Sentence) -> None:
    """As in "Not available on ROCm: paging, cascade"."""
    label, colon, listed = sentence.text.partition(":")
    if not colon or len(label.split()) > 5 or not reading.cues["no-effect"].starts(sentence.words):
        return
    at = sentence.start + len(label) + 1
    for item in listed.replace(" and ", ",    ").replace(" or ", ",   ").split(","):
        words = tokens(IDENTIFIER, item, at)
        if len(words) == 1:
            reading.add(Form.TEXT, sentence.block, words, role=Role.FEATURE)
        at += len(item) + 1
