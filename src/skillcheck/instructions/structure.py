"""How a document's references stand to each other. This, and no wording, chooses their scopes."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum, auto
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from skillcheck.instructions.command_lines import script_of
from skillcheck.instructions.document import Block, Mention, Sentence
from skillcheck.instructions.reading import Reading
from skillcheck.instructions.references import Form, Reference, Role

_REACH = 20
_EARLIER_BLOCKS = 3
_LISTED = (Form.NAME, Form.PATH, Form.FLAG, Form.WORD)


class Nearness(IntEnum):
    SENTENCE = auto()
    BLOCK = auto()  # the same paragraph, row or fence
    LEAD = auto()  # its column's header, or what introduces its list, table or fence
    HEADING = auto()
    SECTION = auto()  # the blocks just before it


class Neighbour(NamedTuple):
    nearness: Nearness
    reference: Reference


def sentence_of(reference: Reference) -> Sentence | None:
    if reference.mention:
        return reference.mention.sentence
    sentences = reference.block.sentences
    index = bisect_left(sentences, reference.start + 1, key=lambda sentence: sentence.start)
    return sentences[index - 1] if index else None


def words_between(first: Reference, second: Reference) -> str | None:
    """None unless both are mentions of one sentence."""
    ours, theirs = first.mention, second.mention
    if ours is None or theirs is None or ours.sentence is not theirs.sentence:
        return None
    return ours.sentence.between(*sorted((ours, theirs), key=lambda mention: mention.start))


class Structure:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._of_form: dict[tuple[Block, Form], list[Reference]] = {}
        self._above: dict[tuple[Block, Form], list[Neighbour]] = {}

    def in_block(self, block: Block, form: Form) -> list[Reference]:
        if (block, form) not in self._of_form:
            references = self._reading.by_block.get(block, ())
            self._of_form[block, form] = [r for r in references if r.form is form]
        return self._of_form[block, form]

    def neighbours(self, reference: Reference, form: Form) -> list[Neighbour]:
        """The references of one form that this one may belong to, nearest first."""
        block, sentence = reference.block, sentence_of(reference)
        own = self.in_block(block, form)
        at = bisect_left(own, reference.start, key=lambda other: other.start)
        near = [other for other in own[max(0, at - _REACH) : at + _REACH] if other is not reference]
        near.sort(key=lambda other: abs(other.start - reference.start))
        found = [
            Neighbour(Nearness.SENTENCE if is_inside else Nearness.BLOCK, other)
            for other in near
            for is_inside in [sentence is not None and sentence.start <= other.start < sentence.end]
        ]
        if block.table and block is not block.table[0]:
            found += [Neighbour(Nearness.LEAD, r) for r in self.in_block(block.table[0], form)]
        if (block, form) not in self._above:
            self._above[block, form] = list(self._introductions(block, form))
        return sorted(found, key=lambda neighbour: neighbour.nearness) + self._above[block, form]

    def _introductions(self, block: Block, form: Form) -> Iterator[Neighbour]:
        blocks = [(Nearness.LEAD, lead) for lead in _leads(block)]
        headings = (section.heading for section in block.section.lineage() if section.level > 1)
        blocks += [(Nearness.HEADING, h) for h in headings if h and h is not block]
        top = blocks[-1][1] if blocks and blocks[-1][0] is Nearness.LEAD else block
        siblings = block.section.blocks
        first = (top.table or top.items or [top])[0]
        at = bisect_left(siblings, first.start, key=lambda other: other.start)
        earlier = siblings[max(0, at - _EARLIER_BLOCKS) : at][::-1]
        blocks += [(Nearness.SECTION, b) for b in earlier if b.kind == "paragraph" and not b.items]
        for nearness, other in blocks:
            yield from (Neighbour(nearness, r) for r in self.in_block(other, form)[::-1][:_REACH])

    def siblings(self, reference: Reference) -> list[Reference]:
        """The others of its enumeration, or else of its column or list."""
        group = self._runs.get(reference) or self._columns.get(reference, [])
        at = bisect_left(group, reference.start, key=lambda other: other.start)
        return [
            other for other in group[max(0, at - _REACH) : at + _REACH] if other is not reference
        ]

    def run_of(self, reference: Reference) -> list[Reference]:
        """The enumeration within a sentence that holds it, as in "`a`, `b` and `c`"."""
        return self._runs.get(reference, [reference])

    @cached_property
    def fences_by_key(self) -> dict[str, list[Block]]:
        """The samples of data that have each key."""
        found: dict[str, list[Block]] = {}
        for reference in self._reading.references:
            if reference.role is Role.KEY and reference.in_fence:
                found.setdefault(reference.name, []).append(reference.block)
        return found

    @cached_property
    def programs_by_option(self) -> dict[str, str]:
        """The program that one of the document's commands gives each option to."""
        commands = self._reading.of_form(Form.COMMAND)
        words = ((word.text, command) for command in commands for word in command.parts[1:])
        return {
            word.partition("=")[0]: (script_of(command.parts) or command.parts[0]).text
            for word, command in words
            if word.startswith("-")
        }

    @cached_property
    def _whole(self) -> dict[Mention, Reference]:
        listed = (r for r in reversed(self._reading.references) if r.form in _LISTED)
        return {r.mention: r for r in listed if r.mention and not r.is_piece}

    @cached_property
    def _runs(self) -> dict[Reference, list[Reference]]:
        runs: dict[Reference, list[Reference]] = {}
        joins = {"", *self._reading.packs["wording.joins"]}
        for first, second in pairwise(reversed(self._whole.values())):
            between = words_between(first, second)
            if between is None or (first.form is Form.PATH) != (second.form is Form.PATH):
                continue
            is_glossed = between.startswith("(") and ")" in between
            between = between.rpartition(")")[2] if is_glossed else between
            if joins.issuperset(word.strip(",/+、，") for word in between.split()):
                runs.setdefault(first, [first]).append(second)
                runs[second] = runs[first]
        return runs

    @cached_property
    def _columns(self) -> dict[Reference, list[Reference]]:
        groups: dict[tuple[Block, int], list[Reference]] = defaultdict(list)
        for mention, reference in reversed(self._whole.items()):
            block, sentence = reference.block, mention.sentence
            is_first = block.table or sentence is block.sentences[0]
            peers = block.table or block.items
            if peers and is_first and sentence.mentions[0] is mention and not mention.before:
                groups[peers[0], sentence.column].append(reference)
        return {reference: group for group in groups.values() for reference in group}


def _leads(block: Block) -> Iterator[Block]:
    while block.lead is not None:
        block = block.lead
        yield block
