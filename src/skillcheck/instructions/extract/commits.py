"""Commit hashes, told apart from run numbers, dates, addresses and other hex."""

from __future__ import annotations

import re

from skillcheck.instructions.claims import CommitClaim, Stance
from skillcheck.instructions.document import Sentence
from skillcheck.instructions.extract.reading import Reading

_HEX = re.compile(r"(?<![\w#.+=-])(?:[0-9a-f]{64}|[0-9a-f]{7,40})(?![\w-]|\.\w)")
_HEXES = r"(?:[ ,/]|and|or|[0-9a-f]{7,64})*"
_OFFERED = re.compile(
    r"(?:\b(?:commits?|revision|git sha|parent|bisected to|as of|branch tip"
    r"|(?:introduced|fixed|added|removed|reverted|landed|merged) (?:in|by))"
    rf"(?: (?:hash|sha|id))?\b[ :=(]*){_HEXES}$"
)
_OWNER = re.compile(
    r"([\w./-]+?)(?:'s)?(?: (?:repo|repository|main|master|v?\d+\.[\w.]+))?"
    r"(?: |(?<=\d) \()(?:commits?|revision)\b[^a-z]*$",
    re.IGNORECASE,
)
_OWNER_AFTER = re.compile(
    r"^\)? ?(?:in|of|from|on) (?:the )?(upstream|[\w.-]+/[\w.-]+|[\w.-]+(?= repo))"
    r"|^\)? ?\((?!PR|MR|pull|issue|GH)([\w./-]+) ?#\d"
)
_ELSEWHERE = re.compile(
    r"\b(?:upstream|vendor(?:ed)?|submodule|fork(?:ed)? from|(?<!this )repo\b)", re.I
)
# A project does not pin, build against or require its own commits.
_A_DEPENDENCY = re.compile(
    r"\b(?:pin(?:s|ned)?|buil[dt]\b.* (?:from|at|against)|requires?|depend\w*|install\w*"
    r"|(?:tested|compatible|works) (?:with|against))\b",
    re.IGNORECASE,
)
_PULL_REQUEST = re.compile(r"#(\d+)")
_DATE = re.compile(r"20\d\d[01]\d[0-3]\d(?:\d{4}|\d{6})?")
_RUN = "0123456789abcdef0"


def extract(reading: Reading) -> None:
    for sentence in reading.document.sentences:
        for found in _HEX.finditer(sentence.text):
            _read_hash(reading, sentence, found)


def _plain(text: str) -> str:
    return " ".join(text.replace("`", "").split())


def _read_hash(reading: Reading, sentence: Sentence, found: re.Match[str]) -> None:
    before = _plain(sentence.text[max(0, found.start() - 200) : found.start()])
    after = _plain(sentence.text[found.end() : found.end() + 80])
    label = sentence.header or sentence.block.label
    offered = bool(_OFFERED.search(before.lower()) or (not before and _OFFERED.search(label)))
    has_both = re.search(r"\d", found[0]) and re.search(r"[a-f]", found[0])
    if _DATE.fullmatch(found[0]) or not (offered or has_both):
        return
    start, end = sentence.start + found.start(), sentence.start + found.end()
    claim = CommitClaim(block=sentence.block, start=start, end=end, offered=offered)
    owner = _OWNER_AFTER.match(after) or _OWNER.search(before[-80:])
    claim.owner = owner[owner.lastindex or 0] if owner else ""
    if number := _PULL_REQUEST.search(after[:60]):
        claim.pull_request = number[1]
    lead, table = sentence.block.lead, sentence.block.table
    headers = table[0].text[:300] if table else ""
    context = f"{sentence.block.section.title} {lead.text[:300] if lead else ''} {before} {after}"
    if _is_made_up(found[0]):
        claim.stance = Stance.PLANNED
    elif (
        _A_DEPENDENCY.search(f"{headers} {before} {after}")
        or any("://" in link.target for link in sentence.links)
        or _ELSEWHERE.search(context)
    ):
        claim.stance = Stance.FOREIGN
    reading.add(claim)


def _is_made_up(text: str) -> bool:
    """abc1234, a1b2c3d and 789abcd count upwards; deadbeef and 0000000 are no better."""
    letters, digits = re.sub(r"\d", "", text), re.sub(r"\D", "", text)
    counts_up = letters in _RUN and digits in "01234567890"
    return counts_up or len(set(text)) < 3 or text.startswith("deadbee")
