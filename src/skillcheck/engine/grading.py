"""The last word on whether a fix is safe, which needs all the fixes of a document side by side.

A safe fix changes where a thing is or what it is called, one to one, and never what is said of it.
"""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import replace

from skillcheck.instructions.document import Document
from skillcheck.model import Edit, Fix, bare
from skillcheck.packs import Packs
from skillcheck.plumbing.phrases import name_parts
from skillcheck.verdicts.record import Verdict

_NUMBER = re.compile(r"(?<![\w.])\d")
_TAKES_A_VALUE = re.compile(r"\s*=|: |\([^)]")
_WORD = re.compile(r"\b[A-Za-z]{2,}\b")


def graded(document: Document, verdicts: list[Verdict], packs: Packs) -> list[Verdict]:
    """A verdict's edits go together, so one that is not safe takes the others with it."""
    predecessors: dict[str, set[str]] = defaultdict(set)
    for edit in (edit for verdict in verdicts for edit in verdict.edits if edit.safe):
        predecessors[edit.text].add(_own_name(document.text[edit.start : edit.end]))

    def is_safe(edit: Edit) -> bool:
        is_shared = len(predecessors[edit.text]) > 1 and not edit.text.isdigit()
        return edit.safe and not is_shared and not _changes_a_unit(document.text, edit, packs)

    return [
        verdict
        if all(map(is_safe, verdict.edits))
        else verdict._replace(edits=tuple(replace(edit, safe=False) for edit in verdict.edits))
        for verdict in verdicts
    ]


def _own_name(written: str) -> str:
    """One file may be written with more or fewer of its folders."""
    return bare(written).replace("\\", "/").rstrip("/").rpartition("/")[2]


def _changes_a_unit(text: str, edit: Edit, packs: Packs) -> bool:
    """As `WAIT_MS=500` would become `WAIT_SECONDS=500`."""
    units = {word: unit for unit in packs["units.spellings"] for word in unit.split(":")}
    old, new = (
        {units[part] for part in name_parts(name) if part in units}
        for name in (text[edit.start : edit.end], edit.text)
    )
    if old == new:
        return False
    before = text[: edit.start].rpartition("\n\n")[2]
    after = text[edit.end :].partition("\n\n")[0]
    words = _WORD.findall(f"{before} {after}".lower())
    return bool(
        _TAKES_A_VALUE.match(after)
        or _NUMBER.search(f"{before} {after}")
        or any(units.get(word) in old for word in words)
    )


def fix_of(document: Document, verdict: Verdict) -> Fix | None:
    """What the subject should read, or else the words beside it that are to change."""
    if not verdict.edits:
        return None
    start, end = verdict.subject.start, verdict.subject.end
    edits = [edit for edit in verdict.edits if start <= edit.start and edit.end <= end]
    if not edits:
        edits = [min(verdict.edits)]
        start, end = edits[0].start, edits[0].end
    original = replacement = document.text[start:end]
    for edit in sorted(edits, reverse=True):
        replacement = (
            replacement[: edit.start - start] + edit.text + replacement[edit.end - start :]
        )
    return Fix(edits[0].safe, replacement, original, *document.position(start))
