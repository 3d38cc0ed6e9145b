"""Mentions of skills, slash commands and page ids."""

from __future__ import annotations

import re

from skillcheck.instructions.claims import PageClaim, SkillClaim, Stance
from skillcheck.instructions.document import Sentence
from skillcheck.instructions.extract.reading import Reading
from skillcheck.instructions.extract.shell_examples import PAGE_ID
from skillcheck.instructions.shapes import is_stand_in
from skillcheck.instructions.stance import stance_at

_SLASH = re.compile(r"/([a-z][a-z0-9]*(?:-[a-z0-9]+)*)(?: .*)?")
_NAME = r"[a-z][a-z0-9]*(?:-[a-z0-9]+)*"
_NAMED_SKILL = re.compile(
    rf"(?:`|\*\*`?)/?({_NAME})(?:`|`?\*\*)\s+skill\b|\bskill:?\s+`/?({_NAME})`(?!\s*\w)"
)


def extract(reading: Reading) -> None:
    for sentence in reading.document.sentences:
        called = _read_named(reading, sentence)
        hyphenated = [m for m in sentence.mentions[:50] if PAGE_ID.fullmatch(m.text)]
        for mention in sentence.mentions:
            slash = _SLASH.fullmatch(mention.text)
            if (
                not (slash or PAGE_ID.fullmatch(mention.text))
                or mention.start + bool(slash) in called
            ):
                continue
            name, block, stance = (
                slash[1] if slash else mention.text,
                sentence.block,
                reading.stance(mention),
            )
            if is_stand_in(name):
                continue
            start, end = mention.start, mention.start + len(name) + bool(slash)
            claim = SkillClaim(
                block=block, start=start, end=end, stance=stance, name=name, called=False
            )
            reading.add(claim)
            if not slash:
                claim.companions = tuple(m.text for m in hyphenated[:10] if m is not mention)
                reading.add(PageClaim(block=block, start=start, end=end, stance=stance))


def _read_named(reading: Reading, sentence: Sentence) -> set[int]:
    """As in "the `profile` skill". Returns where the names start."""
    starts = set()
    plain = reading.document.plain
    if "skill" not in sentence.text:
        return set()
    for found in _NAMED_SKILL.finditer(plain, sentence.start, sentence.end):
        start, end = found.span(found.lastindex or 0)
        name = plain[start:end]
        stance = stance_at(sentence, sentence.before(found.start()), sentence.after(found.end()))
        # **Bold** plain words are emphasis: "a **new** skill".
        if is_stand_in(name) or ("`" not in found[0] and "-" not in name):
            continue
        if re.search(r"'s$", sentence.before(found.start())):
            stance = Stance.FOREIGN
        starts.add(start)
        is_located = any("skills/" in where.text for where in sentence.block.mentions[:50])
        reading.add(
            SkillClaim(
                block=sentence.block,
                start=start,
                end=end,
                stance=stance,
                name=name,
                called=True,
                is_located=is_located,
            )
        )
    return starts
