"""For which platform, ROCm or CUDA, a name is recommended or ruled out."""

from __future__ import annotations

import re
from functools import cache
from typing import Literal

from skillcheck.instructions.claims import NameClaim, PlatformClaim, Stance
from skillcheck.instructions.document import Block, Mention, Section, Sentence
from skillcheck.instructions.extract.reading import Reading
from skillcheck.instructions.shapes import is_distinctive

Assertion = Literal["works", "only", "absent"]

# In these cues, ® stands for a word that means ROCm and © for one that means CUDA.
_MARKS = {"®": "rocm", "©": "cuda"}
_ON = r"(?:on|for|under|in|with) (?:the )?([®©])"
_NO_EFFECT = (
    r"(?:not (?:available|supported|read|used|defined|exported|honou?red)|unavailable|unsupported"
    r"|ignored|a no-op|does nothing|has no effect)"
)
_SUBJECT = r"^(?:[ ,/]|§|and|or)*(?:[\w-]+ ){0,3}?"
_ONLY = re.compile(rf"{_SUBJECT}\(?(?:only {_ON}|{_ON}(?: \w+)? only|([®©])[- ]only)")
_ABSENT = re.compile(rf"{_SUBJECT}\(?{_NO_EFFECT} {_ON}")
_ABSENT_LIST = re.compile(rf"^\W*{_NO_EFFECT}(?: {_ON})? ?:")
_RECOMMENDS = re.compile(r"\b(?:use|set|call|export|enable|pass|run|try|prefer|choose|pick)\b")
_RESERVATION = re.compile(rf"{_NO_EFFECT}|\b(?:only|no|not|never|unlike|nothing|ignores)\b|n't")
_FEATURE = re.compile(r"(?:^|,|\band\b|\bor\b)\s*`?([A-Za-z]\w{2,})`?\s*(?=[,.]|\band\b|\bor\b|$)")


@cache
def _word_pattern(words: tuple[str, ...]) -> re.Pattern[str]:
    choices = (re.escape(word).replace(r"\*", r"\d\w*") for word in words)
    return re.compile(rf"(?<!\w)(?:{'|'.join(choices)})(?!\w)", re.IGNORECASE)


def extract(reading: Reading) -> None:
    platforms = _Platforms(reading)
    reserved = set()
    for mention, shape in reading.names.items():
        name = shape.parts[-1]
        if not is_distinctive(name.text) or mention.is_bare:
            continue
        if stated := platforms.stated(mention):
            reserved.add(name.text)
            block, (assertion, platform) = mention.sentence.block, stated
            reading.add(
                PlatformClaim(
                    block=block,
                    start=name.start,
                    end=name.end,
                    name=name.text,
                    platform=platform,
                    assertion=assertion,
                )
            )
        elif _RESERVATION.search(f"{mention.before} {mention.after}"):
            reserved.add(name.text)
    by_offset = {mention.start: mention for mention in reading.mentions}
    for claim in reading.of_kind(NameClaim):
        if claim.stance is Stance.STATED and claim.name.text not in reserved:
            platforms.read_recommendation(claim, by_offset.get(claim.start))
    for sentence in reading.document.sentences:
        if ":" in sentence.words:
            platforms.read_missing_features(sentence)


class _Platforms:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.words = {
            mark: _word_pattern(tuple(reading.packs[f"guards.{platform}-words"]))
            for mark, platform in _MARKS.items()
        }
        self.named_in: dict[Block | Sentence, set[str]] = {}
        opening = [s for s in reading.document.sentences[:8] if s.block.kind != "row"]
        self.target = next(filter(None, map(self.named, opening)), set())

    def marked(self, words: str) -> str:
        words = words.replace("®", "").replace("©", "")
        for mark, pattern in self.words.items():
            words = pattern.sub(mark, words)
        return words

    def named(self, where: Block | Sentence) -> set[str]:
        if where not in self.named_in:
            text = where.words if isinstance(where, Sentence) else where.text
            self.named_in[where] = {
                _MARKS[m] for m, word in self.words.items() if word.search(text)
            }
        return self.named_in[where]

    def around(self, block: Block, section: Section) -> set[str]:
        """The platforms named by the nearest text that names any."""
        scopes = [block, block.lead, *(above.heading for above in section.lineage())]
        return next(filter(None, (self.named(scope) for scope in scopes if scope)), self.target)

    def stated(self, mention: Mention) -> tuple[Assertion, str] | None:
        if not self.named(mention.sentence) or mention.before.endswith("unlike"):
            return None
        after = self.marked(mention.after)
        cues: tuple[tuple[Assertion, re.Pattern[str]], ...] = (("only", _ONLY), ("absent", _ABSENT))
        for assertion, cue in cues:
            if found := cue.match(after):
                return assertion, _MARKS[found[found.lastindex or 0]]
        return None

    def read_recommendation(self, claim: NameClaim, mention: Mention | None) -> None:
        is_advised = mention is not None and _RECOMMENDS.search(mention.before)
        if not (
            claim.role == "variable" or is_advised or (claim.role == "call" and claim.qualifier)
        ):
            return
        in_sentence = self.named(mention.sentence) if mention else set()
        platforms = in_sentence or self.around(claim.block, claim.block.section)
        if len(platforms) < 2:
            name, platform = claim.name, next(iter(platforms), None)
            self.reading.add(
                PlatformClaim(
                    block=claim.block,
                    start=name.start,
                    end=name.end,
                    name=name.text,
                    platform=platform,
                    assertion="works",
                    package=claim.qualifier,
                )
            )

    def read_missing_features(self, sentence: Sentence) -> None:
        """As in "Not available on ROCm: paging, fused sampling"."""
        if not re.match(rf"\W*{_NO_EFFECT}", sentence.words):
            return
        found = _ABSENT_LIST.match(self.marked(sentence.words))
        block = sentence.block
        platforms = {_MARKS[found[1]]} if found and found[1] else self.around(block, block.section)
        if found is None or len(platforms) != 1:
            return
        listed = sentence.text.index(":") + 1
        for feature in _FEATURE.finditer(sentence.text[listed:].rstrip()):
            start, end = (sentence.start + listed + offset for offset in feature.span(1))
            claim = PlatformClaim(
                block=block,
                start=start,
                end=end,
                name=feature[1],
                platform=min(platforms),
                assertion="absent",
            )
            self.reading.add(claim).feature = True
