"""Figures in plain words: versions, line lengths, ports, listed sets and GPU targets."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skillcheck.instructions.document import Block, Sentence
from skillcheck.instructions.reading import Reading
from skillcheck.instructions.references import Form, Token
from skillcheck.instructions.shapes import tokens
from skillcheck.plumbing.literals import is_literal

_VERSION = re.compile(
    r"(?:(?<![\w.$#/])|(?<=\bv))(?<![A-Za-z]-)\d{1,6}(?:\.(?:\d+|x))*(?:(?:a|b|rc)\d+|-[a-z][\w.-]*\w)?"
    r"(?![\w%]|\.\d)",
    re.ASCII,
)
_WORD = re.compile(r"@?[A-Za-z](?:[\w./@-]*[A-Za-z\d])?", re.ASCII)
_NUMBER_LIST = re.compile(
    r"\{\d+(?:, ?\d+)+\}|\d+`?(?:, `?\d+`?)*,? (?:and|or) `?\d+(?=`?\s?(?:[.(;]|$))"
)
_WORDS_BACK = 4
_REACH = 80


def extract(reading: Reading) -> None:
    for block in reading.document.blocks:
        if block.kind == "fence":
            _read_numbers(reading, block, Token(block.text, block.start), None)
        for sentence in block.sentences:
            _read_numbers(reading, block, Token(sentence.text, sentence.start), sentence)
            _read_sets(reading, sentence)
            if sentence.column and block is not block.table[0]:
                _read_cell(reading, sentence)


def _read_numbers(reading: Reading, block: Block, text: Token, sentence: Sentence | None) -> None:
    """A version's parts are the words that may name its tool, and then the version itself."""
    since, names = 0, []
    for found in _VERSION.finditer(text.text):
        number = Token(found[0], text.start + found.start())
        start = max(since, found.start() - _REACH)
        before = text.text[start : found.start()]
        if sentence is None:
            before = before.rpartition("\n")[2]
        after = text.text[found.end() : found.end() + _REACH].partition("\n")[0]
        is_range_end = since > 0 and before.strip("` ") in ("-", "–", "to", "through")
        since = found.end()
        label = _label(sentence) if sentence and not any(map(str.isalpha, before)) else None
        if topic := _topic(reading, f"{label.text if label else ''}{before}", number, after):
            reading.add(topic, block, Token(number.text.partition("-")[0], number.start))
            continue
        if not is_range_end:
            lead = label or Token(before.removesuffix("v"), number.start - len(before))
            names = list(tokens(_WORD, *lead)[-_WORDS_BACK:])
        if names and (is_range_end or _may_be_version(number, names[-1], before, sentence)):
            reading.add(Form.VERSION, block, (*names, number), number)


def _label(cell: Sentence) -> Token | None:
    """The first cell of the row, for a number that opens a later cell."""
    first = cell.block.sentences[0]
    return Token(first.text[:_REACH], first.start) if cell.column else None


def _topic(reading: Reading, before: str, number: Token, after: str) -> Form | None:
    digits = number.text.partition("-")[0]
    if not digits.isdigit() or not 2 <= len(digits) <= 5:
        return None
    before, after = before.lower(), (number.text[len(digits) :] + after).lower().replace("-", " ")
    cues = reading.cues
    if len(digits) > 3:
        is_port = cues["port"].ends(before, 1) or cues["port"].starts(after)
        return Form.PORT if is_port else None
    is_length = cues["line-length"].ends(before.replace("-", " ").replace("_", " "), 1)
    return Form.LINE_LENGTH if is_length or cues["line-length"].starts(after) else None


def _may_be_version(number: Token, name: Token, before: str, sentence: Sentence | None) -> bool:
    """A whole number needs a name right before it. Code must mark a version as one."""
    is_marked = before.endswith(("==", ">=", "~=", "@", "v")) or before[-2:].rstrip(":").isalnum()
    if sentence is None:
        return is_marked or ("." in number.text and "#" in before)
    is_named = name.text[0].isupper() or name.text == "version" or before.endswith(("` ", "= "))
    return "." in number.text or is_marked or (is_named and number.start - name.end < 8)


def _read_cell(reading: Reading, cell: Sentence) -> None:
    label, number = (_stripped(sentence) for sentence in (cell.block.sentences[0], cell))
    is_named = len(label.text) < _REACH and any(map(str.isalpha, label.text))
    if number.text[:1].isdigit() and is_literal(number.text) and is_named:
        reading.add(Form.CELL, cell.block, (label, number), number)


def _stripped(cell: Sentence) -> Token:
    text = cell.text.strip(" `")
    return Token(text, cell.start + cell.text.index(text))


def _read_sets(reading: Reading, sentence: Sentence) -> None:
    for mention in sentence.mentions:
        opening = min((at for at in map(mention.text.find, "{[(") if at >= 0), default=-1)
        if opening < 0 or mention.text[-1] not in ")]}":
            continue
        topic, written = mention.text[:opening].split(), mention.text[opening:]
        is_assigned = len(topic) == 2 and topic[1] in ("∈", "in", "=")
        # (M, N) is a shape and [0, 1] a range, unless a constant is said to equal it.
        if (is_assigned or not topic) and (written[0] == "{" or (topic or [""])[0].isupper()):
            members = list(_members(Token(written[1:-1], mention.start + opening + 1)))
            if members[1:] and all(m.text.isidentifier() or is_literal(m.text) for m in members):
                reading.add(Form.SET, mention, members, Token(written, mention.start + opening))
    if reading.cues["whole-set"].is_in(sentence.words):
        found = _NUMBER_LIST.search(sentence.text[:1000])
        if found and sentence.masked[found.start()] in "{§0123456789\0":
            whole = Token(found[0], sentence.start + found.start())
            before = sentence.before(whole.start).rstrip("§ ")
            is_new = not any(
                m.start <= whole.start and whole.end <= m.end for m in sentence.mentions
            )
            if is_new and before.endswith(("are", "one of", ":")):
                reading.add(Form.SET, sentence.block, tokens(_VERSION, *whole), whole)


def _members(listing: Token) -> Iterator[Token]:
    at = listing.start
    for part in listing.text.split(","):
        yield Token(part.strip(), at + len(part) - len(part.lstrip()))
        at += len(part) + 1
