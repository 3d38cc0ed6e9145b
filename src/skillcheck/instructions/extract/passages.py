"""Passages, what each describes, and the commit that it is pinned to, if any."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict

from skillcheck.instructions.claims import (
    CitationClaim,
    Claim,
    CommitClaim,
    NameClaim,
    PassageClaim,
    PathClaim,
    Stance,
)
from skillcheck.instructions.directives import read_directives
from skillcheck.instructions.document import Block, Section
from skillcheck.instructions.extract.reading import Reading

_AS_OF = re.compile(
    r"\b(?:as\s+of|(?:verified|checked|accurate|current)\s+(?:at|against))\s+(?:\S+\s+){0,3}?\W*$",
    re.I,
)
_HASH = re.compile(r"[0-9a-f]{7,64}")


def extract(reading: Reading) -> None:
    by_block: dict[Block, list[Claim]] = defaultdict(list)
    for claim in reading.claims:
        by_block[claim.block].append(claim)
    stated = _paragraph_pins(reading)
    pins = _section_pins(reading) | stated
    for block in reading.document.blocks:
        pin = pins.get(block) or (pins.get(block.lead) if block.lead else None)
        pin = pin or next((pins[s] for s in block.section.lineage() if s in pins), None)
        if pin:
            pins[block] = pin
        own = by_block[block]
        for claim in own:
            claim.pin = pin
        passage = _passage(block, own, pin)
        # A pinned paragraph often leaves the function's name to its heading.
        is_opening = block in stated or not (passage.names or block.lead)
        if pin and is_opening and block.section.heading and block.kind == "paragraph":
            passage.names += _passage(block, by_block[block.section.heading], pin).names
        if block.kind != "fence" and (
            passage.names or passage.citations or (pin and passage.paths)
        ):
            reading.add(passage)


def _passage(block: Block, claims: list[Claim], pin: str | None) -> PassageClaim:
    passage = PassageClaim(block=block, start=block.start, end=block.end, pin=pin)
    for claim in claims:
        if claim.stance in (Stance.ABSENT, Stance.FOREIGN, Stance.LOCAL):
            continue
        if isinstance(claim, NameClaim):
            passage.names.append(claim)
        elif isinstance(claim, CitationClaim):
            passage.citations.append(claim)
        elif isinstance(claim, PathClaim):
            passage.paths.append(claim)
    return passage


def _paragraph_pins(reading: Reading) -> dict[Block | Section, str]:
    """ "As of commit X" covers its paragraph, and the list or table that it introduces."""
    pins: dict[Block | Section, str] = {}
    for claim in reading.of_kind(CommitClaim):
        block = claim.block
        if _AS_OF.search(reading.document.plain[max(block.start, claim.start - 100) : claim.start]):
            pins[block.section if block.kind == "heading" else block] = claim.subject
    return pins


def _section_pins(reading: Reading) -> dict[Block | Section, str]:
    pins: dict[Block | Section, str] = {}
    document = reading.document
    for directive in read_directives(document):
        found = _HASH.search(document.text, directive.start, directive.end)
        if directive.verb == "as-of" and found and document.blocks:
            following = bisect_right(document.blocks, directive.end, key=lambda block: block.start)
            block = document.blocks[max(0, following - 1)]
            pins[block.section] = found[0]
            reading.add(
                CommitClaim(block=block, start=found.start(), end=found.end(), offered=True)
            )
    return pins
