"""Statements that a configuration file settles: line length, versions and submodules."""

from __future__ import annotations

import re
from typing import Literal

from skillcheck.instructions.claims import SettingClaim, Stance
from skillcheck.instructions.document import Sentence
from skillcheck.instructions.extract.reading import Reading
from skillcheck.instructions.stance import stance_at

Setting = Literal["line-length", "oldest-python", "newest-python", "version", "submodule"]

_PYTHON = r"\bPython:?\s+`?"
_CUES: tuple[tuple[Setting, str, str], ...] = (
    (
        "line-length",
        "l",
        r"(?:line[ _-](?:length|width)|column ?limit)(?: limit)?"
        r"(?:\W{1,5}|\s+(?:is|of)\s+`?)(\d{2,3})\b",
    ),
    ("line-length", "line", r"\b(\d{2,3})[- ](?:char(?:acter)?|col(?:umn)?)s?\s+(?:line|per line)"),
    ("oldest-python", "python", rf"{_PYTHON}(?:>= ?|≥ ?)(3\.\d+)"),
    (
        "oldest-python",
        "python",
        rf"{_PYTHON}(3\.\d+)`?(?:\+| or (?:newer|later|higher)| ?(?:through|to|[-–]) ?3\.\d)",
    ),
    ("newest-python", "python", rf"{_PYTHON}3\.\d+ ?(?:through|to|[-–]) ?(3\.\d+)"),
    (
        "version",
        ".",
        r"(?<![\w-])(?P<tool>[A-Za-z][\w-]{2,30})`?(?:==| v| version | \(v?)"
        r"(\d+\.\d+(?:\.\d+)?)\b(?![+.]\w|\+)",
    ),
)
_PATTERNS = [(setting, hint, re.compile(cue, re.IGNORECASE)) for setting, hint, cue in _CUES]
_SUBMODULES = re.compile(r"\bsubmodules(?: are| include)? ?[:(]?$")


def extract(reading: Reading) -> None:
    for sentence in reading.document.sentences:
        if re.search(r"\d\d|\d\.\d", sentence.text):
            _read_numbers(reading, sentence)
        if "submodules" in sentence.words:
            _read_submodules(reading, sentence)


def _read_numbers(reading: Reading, sentence: Sentence) -> None:
    lowered = sentence.text.lower()
    for setting, hint, pattern in _PATTERNS:
        for found in pattern.finditer(sentence.text) if hint in lowered else ():
            start, end = (sentence.start + offset for offset in found.span(found.lastindex or 0))
            stance = stance_at(sentence, sentence.before(start), sentence.after(end))
            tools = found["tool"].lower() if setting == "version" else lowered[:500]
            if stance is Stance.STATED:
                reading.add(
                    SettingClaim(
                        block=sentence.block, start=start, end=end, setting=setting, tools=tools
                    )
                )


def _read_submodules(reading: Reading, sentence: Sentence) -> None:
    is_listed = False
    for mention in sentence.mentions:
        continues = is_listed and re.search(r"§(?: \([^()]*\))?,? ?(?:and)?$", mention.before)
        is_listed = bool(continues or _SUBMODULES.search(mention.before))
        if is_listed and re.fullmatch(r"[\w./-]+", mention.text):
            reading.add(
                SettingClaim(
                    block=sentence.block, start=mention.start, end=mention.end, setting="submodule"
                )
            )
