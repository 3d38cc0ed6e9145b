"""Quoted error and log messages."""

from __future__ import annotations

import re

from skillcheck.instructions.claims import MessageClaim, Stance
from skillcheck.instructions.document import Block, Mention, Sentence
from skillcheck.instructions.extract.reading import Reading
from skillcheck.instructions.stance import stance_at

_PRINTED = re.compile(
    r"\b(?:prints?|logs?|raises?|throws?|warns?|emits?|reports?|fails with|shows up as)"
    r"(?: (?:an?|the|error|warning|message|with|§))*:?$"
)
_ABOUT_ERRORS = re.compile(
    r"error|message|warning|symptom|fail|\blogs?\b|assert|troubleshoot", re.I
)
_PROSE = re.compile(r"[A-Za-z]{2,}:? [A-Za-z]+:? [A-Za-z]{2,}")
_EXCEPTION = re.compile(r"[\[\"']*(?:\w*(?:Error|Warning|Exception): )?[\"']?")
_QUOTED = re.compile(r'(?<!\w)"(?=\S)([^"§\0]{12,200})"(?!\w)')
_LOG_LINE = re.compile(r"^[ \t]*\[\d[^\]\n]{0,40}\] ([A-Za-z]+(?: [A-Za-z]+){2,})", re.MULTILINE)


def extract(reading: Reading) -> None:
    for sentence in reading.document.sentences:
        for mention in sentence.mentions:
            if mention not in reading.names and _PROSE.search(mention.text):
                _read_span(reading, mention)
        for quoted in _QUOTED.finditer(sentence.masked):
            start, end = (sentence.start + offset for offset in quoted.span(1))
            if _PROSE.search(quoted[1]) and _is_about_errors(sentence):
                before = sentence.before(start - 1)
                stance = stance_at(sentence, before, sentence.after(end + 1))
                _add(reading, sentence.block, start, end, stance, bool(_PRINTED.search(before)))
    for fence in reading.fences("", "text", "txt", "log", "console"):
        for line in _LOG_LINE.finditer(fence.text):
            start, end = (fence.start + offset for offset in line.span(1))
            _add(reading, fence, start, end, reading.fenced_stance(fence, start), True)


def _is_about_errors(sentence: Sentence) -> bool:
    context = f"{sentence.header} {sentence.words[:500]} {sentence.block.section.title}"
    return bool(_ABOUT_ERRORS.search(context))


def _read_span(reading: Reading, mention: Mention) -> None:
    attributed = bool(_PRINTED.search(mention.before))
    is_quoted = mention.text[0] in "\"'"
    if not (attributed or is_quoted or _is_about_errors(mention.sentence)):
        return
    if mention.text.split()[0] in reading.packs["programs.names"]:
        return
    opening = _EXCEPTION.match(mention.text)
    start = mention.start + (opening.end() if opening else 0)
    end = mention.start + len(mention.text.rstrip("]\"'"))
    _add(reading, mention.sentence.block, start, end, reading.stance(mention), attributed)


def _add(
    reading: Reading, block: Block, start: int, end: int, stance: Stance, attributed: bool
) -> None:
    text = " ".join(reading.document.plain[start:end].split())
    reading.add(
        MessageClaim(
            block=block, start=start, end=end, stance=stance, text=text, attributed=attributed
        )
    )
