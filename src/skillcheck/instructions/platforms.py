"""For which platform, ROCm or CUDA, a document recommends a name or rules it out."""

from __future__ import annotations

import re
from functools import cached_property
from typing import NamedTuple

from skillcheck.instructions.cues import Cue
from skillcheck.instructions.document import MENTION, Block
from skillcheck.instructions.reading import Reading
from skillcheck.instructions.references import Form, Reference, Role
from skillcheck.instructions.structure import sentence_of

TITLES = {"rocm": "ROCm", "cuda": "CUDA"}

_OPENING_SENTENCES = 8
_STATEMENT_WORDS = 9
_RESERVATIONS = ("only", "no-effect", "unwanted", "denies-before")


class Limit(NamedTuple):
    """The text says that a name works only on this platform, or that it does not work there."""

    platform: str
    is_only: bool


class Naming(NamedTuple):
    """Some platforms, and the text that names them."""

    platforms: set[str]
    text: str


class Platforms:
    def __init__(self, reading: Reading) -> None:
        self._reading, self._cues = reading, reading.cues
        self._words = {name: _any_of(reading, name) for name in TITLES}
        self._around: dict[tuple[Block, bool], Naming] = {}
        self._by_block: dict[Block, set[str]] = {}

    def named_in(self, text: str) -> set[str]:
        return {platform for platform, word in self._words.items() if word.search(text)}

    def named_beside(self, reference: Reference) -> set[str]:
        """The platforms that its own sentence or column names, or its line in a diagram."""
        sentence = sentence_of(reference)
        if reference.role is Role.ENTRY:
            return self.named_in(_line_of(reference).partition(reference.subject.text)[2])
        if sentence is None:
            return set()
        return self.named_in(sentence.words) or self.named_in(sentence.header)

    def is_named_only_after(self, reference: Reference) -> bool:
        """A later sentence of its paragraph may turn to another subject."""
        block = reference.block
        if block.kind != "paragraph" or not self._named_by(block):
            return False
        return not self.named_in(block.text[: reference.start - block.start])

    def meant_for(self, reference: Reference) -> set[str]:
        """The platforms named by the nearest text that names any."""
        return self.named_beside(reference) or self.named_around(reference).platforms

    def named_around(self, reference: Reference) -> Naming:
        """By its block, lead-in or headings, or else by the document's opening."""
        # Each line of a diagram speaks for itself.
        key = block, is_entry = reference.block, reference.role is Role.ENTRY
        if key not in self._around:
            headings = (above.heading for above in block.section.lineage())
            blocks = filter(
                None, [None if is_entry else block, *block.table[:1], block.lead, *headings]
            )
            namings = (Naming(self._named_by(other), other.text) for other in blocks)
            self._around[key] = next((n for n in namings if n.platforms), self._of_opening)
        return self._around[key]

    def _named_by(self, block: Block) -> set[str]:
        if block not in self._by_block:
            self._by_block[block] = self.named_in(block.text)
        return self._by_block[block]

    @cached_property
    def _of_opening(self) -> Naming:
        opening = self._reading.document.sentences[:_OPENING_SENTENCES]
        namings = (
            Naming(self.named_in(s.words), s.block.text) for s in opening if not s.block.table
        )
        return next((naming for naming in namings if naming.platforms), Naming(set(), ""))

    def limit_on(self, reference: Reference) -> Limit | None:
        """As in "`X` is read only on CUDA", "`X` is CUDA-only" and "`X` does nothing on ROCm"."""
        mention = reference.mention
        if mention is None or self._cues["unwanted"].ends(mention.before):
            return None
        words = _spaced(mention.after).split()
        while words and words[0].strip(f"{MENTION},/") in ("", "and", "or"):
            del words[0]
        statement = " ".join(words[:_STATEMENT_WORDS]).partition(MENTION)[0]
        for end in (",", ";", " and ", " but "):
            statement = statement.partition(end)[0]
        named = self.named_in(statement)
        is_only = self._cues["only"].starts(statement, 5)
        is_absent = self._cues["no-effect"].starts(statement, 3)
        if len(named) != 1 or is_only == is_absent or "not only" in statement:
            return None
        return Limit(min(named), is_only)

    def is_advised(self, reference: Reference) -> bool:
        mention = reference.mention
        return mention is not None and self._cues["instructs"].is_in(mention.before)

    def is_recommended(self, reference: Reference) -> bool:
        """Not if the document has a reservation about the name, wherever that stands."""
        is_called = reference.role is Role.CALL and len(reference.parts) > 1
        is_run = is_called or reference.role in (Role.VARIABLE, Role.IMPORT)
        is_used = is_run or self.is_advised(reference)
        return is_used and reference.name not in self._reserved

    def is_plainly_meant(self, reference: Reference) -> bool:
        """Not if its words set it apart, or name it as the model for this platform's version."""
        sentence, block = sentence_of(reference), reference.block
        words = sentence.words if sentence and not block.table else _line_of(reference).lower()
        cues = (self._cues[key] for key in ("negations", *_RESERVATIONS))
        is_set_apart = any(cue.is_in(_spaced(words)) for cue in (*cues, self._porting))
        return not is_set_apart and reference.name not in self._reserved

    @cached_property
    def _porting(self) -> Cue:
        return Cue(self._reading.packs["guards.porting"], ())

    @cached_property
    def _reserved(self) -> set[str]:
        cues = [self._cues[key] for key in _RESERVATIONS]
        wary = {
            sentence
            for sentence in self._reading.document.sentences
            if sentence.mentions and any(cue.is_in(_spaced(sentence.words)) for cue in cues)
        }
        names = (*self._reading.of_form(Form.NAME), *self._reading.of_form(Form.PATH))
        return {name.name for name in names if name.mention and name.mention.sentence in wary}


def _line_of(reference: Reference) -> str:
    document = reference.document
    return document.lines[document.position(reference.start)[0] - 1]


def _spaced(words: str) -> str:
    return words.replace("-only", " only")


def _any_of(reading: Reading, platform: str) -> re.Pattern[str]:
    words = reading.packs[f"guards.{platform}-words"]
    choices = "|".join(re.escape(word).replace(r"\*", r"\d\w*") for word in words)
    return re.compile(rf"(?<!\w)(?:{choices})(?!\w)", re.IGNORECASE | re.ASCII)
