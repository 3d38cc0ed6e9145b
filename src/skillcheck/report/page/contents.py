"""What the page says about each file, and the JSON that its script reads."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from skillcheck.model import (
    CheckedClaim,
    CodeLine,
    Evidence,
    Finding,
    Passage,
    Position,
    Reread,
    Result,
)
from skillcheck.report.wording import printable, reread_reason


class Entry(NamedTuple):
    """A claim, with its finding if it has one. A finding about no claim stands in for one."""

    claim: CheckedClaim
    finding: Finding | None
    is_claim: bool = True


@dataclass
class Sheet:
    """One file. `text` is empty if it could not be read."""

    path: str
    text: str = ""
    entries: list[Entry] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)
    reread: list[Reread] = field(default_factory=list)


def sheets_of(result: Result) -> list[Sheet]:
    """The worst file first."""
    entries: dict[str, list[Entry]] = defaultdict(list)
    for entry in _entries(result):
        entries[entry.claim.file].append(entry)
    sheets = {path: Sheet(path, source.text) for path, source in result._sources.items()}
    for path, own in entries.items():
        own.sort(key=lambda entry: (entry.claim.line, entry.claim.column))
        sheets.setdefault(path, Sheet(path)).entries = own
    for passage in result._passages:
        sheets[passage.file].passages.append(passage)
    for changed in result.reread:
        if changed.file in sheets:
            sheets[changed.file].reread.append(changed)
    return sorted(sheets.values(), key=_worst_first)


def _worst_first(sheet: Sheet) -> tuple[int, float, str]:
    verdicts = Counter(entry.claim.verdict for entry in sheet.entries)
    return -verdicts["refuted"], -verdicts["unknown"] / (len(sheet.entries) or 1), sheet.path


def _entries(result: Result) -> list[Entry]:
    findings = {
        (finding.file, place.line, place.column): finding
        for finding in result.findings
        for place in (Position(finding.line, finding.column), *finding.also)
    }
    entries = []
    for claim in result.claims:
        place = (claim.file, claim.line, claim.column)
        entries.append(Entry(claim, findings.get(place) if claim.verdict == "refuted" else None))
    shown = {id(entry.finding) for entry in entries}
    others = (finding for finding in result.findings if id(finding) not in shown)
    return entries + [Entry(_as_claim(finding), finding, is_claim=False) for finding in others]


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


def describe_sheet(sheet: Sheet) -> dict[str, Any]:
    return {
        "path": printable(sheet.path),
        "claims": [_describe_entry(entry) for entry in sheet.entries],
        "passages": len(sheet.passages),
        "unchecked": sum(passage.answer is None for passage in sheet.passages),
        "reread": [
            {"line": passage.line, "reason": printable(reread_reason(passage))}
            for passage in sheet.reread
        ],
    }


def _describe_entry(entry: Entry) -> dict[str, Any]:
    claim, finding = entry.claim, entry.finding
    described: dict[str, Any] = {
        "rule": claim.rule,
        "line": claim.line,
        "subject": printable(claim.subject),
        "verdict": claim.verdict,
        "depth": claim.depth,
        "reason": printable(claim.reason),
        "evidence": [_describe_evidence(step) for step in _evidence(entry)],
        "isClaim": entry.is_claim,
    }
    if finding:
        described["severity"] = finding.severity
    if finding and finding.fix:
        described["fix"] = {
            "before": printable(finding.subject),
            "after": printable(finding.fix.replacement),
            "safe": finding.fix.safe,
        }
    return described


def _evidence(entry: Entry) -> tuple[Evidence, ...]:
    """A finding may add the change at fault, but its proof is that of its first place."""
    claim, finding = entry.claim, entry.finding
    is_first = finding and (finding.line, finding.column) == (claim.line, claim.column)
    return finding.evidence if finding and is_first else claim.evidence


def _describe_evidence(step: Evidence) -> dict[str, Any]:
    return {
        "note": printable(step.note),
        "place": _place(step),
        "line": step.line,
        "commit": step.commit and printable(" ".join(filter(None, [step.root, step.commit]))),
    }


def _place(step: Evidence) -> str:
    if not step.file:
        return ""
    path = f"${step.root}/{step.file}" if step.root else step.file
    return printable(f"{path}:{step.line}" if step.line else path)


def describe_excerpts(result: Result, sheets: list[Sheet]) -> dict[str, Any]:
    """Only the code that the page can show, each piece once, by its place."""
    steps = (step for sheet in sheets for entry in sheet.entries for step in _evidence(entry))
    return {
        _place(step): {
            "first": excerpt.first_line,
            "lines": [printable(line.expandtabs(4)) for line in excerpt.lines],
        }
        for step in steps
        if (excerpt := result._excerpts.get(CodeLine(step.root, step.file or "", step.line or 0)))
    }
