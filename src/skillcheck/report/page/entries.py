"""A result sorted by file, with each claim beside its finding."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from skillcheck.model import CheckedClaim, Finding, Passage, Position, Reread, Result, Unaccounted

# The page's finer verdicts: "finding" is about no claim, and "name" shows only that one exists.
Outcome = Literal["refuted", "finding", "unaccounted", "unknown", "name", "statement"]
WORST_FIRST: tuple[Outcome, ...] = (
    *("refuted", "finding", "unaccounted"),
    *("unknown", "statement", "name"),
)


class Entry(NamedTuple):
    """A claim, with its finding or its question. A finding about no claim stands in for one."""

    claim: CheckedClaim
    outcome: Outcome
    finding: Finding | None = None
    question: Unaccounted | None = None


@dataclass
class File:
    """`text` is empty if it could not be read."""

    path: str
    text: str = ""
    entries: list[Entry] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)
    reread: list[Reread] = field(default_factory=list)


def files_of(result: Result) -> list[File]:
    """The worst file first."""
    files = {path: File(path, source.text) for path, source in result._sources.items()}
    for entry in sorted(_entries(result), key=lambda each: (each.claim.line, each.claim.column)):
        files.setdefault(entry.claim.file, File(entry.claim.file)).entries.append(entry)
    for passage in result._passages:
        files[passage.file].passages.append(passage)
    for changed in result.reread:
        if changed.file in files:
            files[changed.file].reread.append(changed)
    return sorted(files.values(), key=_worst_first)


def _worst_first(file: File) -> tuple[int, int, float, str]:
    counts = Counter(entry.outcome for entry in file.entries)
    unknown = counts["unknown"] / (len(file.entries) or 1)
    return -counts["refuted"] - counts["finding"], -counts["unaccounted"], -unknown, file.path


def _entries(result: Result) -> list[Entry]:
    places = [place for finding in result.findings for place in finding._places]
    findings = {(place.file, place.line, place.column, place.rule): place for place in places}
    questions = {
        (name.file, at.line, at.column): name
        for name in result.unaccounted
        for at in (Position(name.line, name.column), *name.also)
    }
    entries = []
    for claim in result.claims:
        place = (claim.file, claim.line, claim.column)
        if claim.verdict == "refuted":
            entries.append(Entry(claim, "refuted", findings.get((*place, claim.rule))))
        elif claim.unaccounted:
            finding = findings.get((*place, "unaccounted-name"))
            entries.append(Entry(claim, "unaccounted", finding, questions.get(place)))
        else:
            entries.append(Entry(claim, "unknown" if claim.verdict == "unknown" else claim.depth))
    shown = {id(entry.finding) for entry in entries}
    others = (found for found in result.findings if shown.isdisjoint(map(id, found._places)))
    return entries + [Entry(_as_claim(finding), "finding", finding) for finding in others]


def _as_claim(finding: Finding) -> CheckedClaim:
    return CheckedClaim(
        rule=finding.rule,
        file=finding.file,
        line=finding.line,
        column=finding.column,
        end_line=finding.end_line,
        end_column=finding.end_column,
        subject=finding.subject,
        verdict="refuted",
        reason=finding.message,
        evidence=finding.evidence,
    )
