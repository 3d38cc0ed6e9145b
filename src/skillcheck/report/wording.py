"""Phrases and escapes that the formats share."""

from __future__ import annotations

import re
from collections import Counter

from skillcheck.model import (
    CheckedClaim,
    Evidence,
    Finding,
    Fix,
    Reread,
    Result,
    Severity,
    bare,
)
from skillcheck.plumbing.phrases import plural

SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")

# Control characters, the marks that reorder text, and bytes that were no character at all.
_UNPRINTABLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)


def printable(text: str) -> str:
    """One line that no terminal or CI runner takes for a command. Its length stays the same."""
    text = _UNPRINTABLE.sub(lambda found: " " if found[0] in "\t\n" else "\ufffd", text)
    return re.sub(r"^(\s*)::", r"\1∶:", text).replace("##[", "#♯[")


def describe(evidence: Evidence) -> str:
    place = f"${evidence.root}/" if evidence.root and evidence.file else ""
    if evidence.file:
        place += f"{evidence.file}:{evidence.line}: " if evidence.line else f"{evidence.file}: "
    commit = (
        f" ({' '.join(filter(None, [evidence.root, evidence.commit]))})" if evidence.commit else ""
    )
    return place + evidence.note + commit


def details(finding: Finding) -> list[str]:
    """The proof, the other places and the fix: a line each."""
    lines = [describe(evidence) for evidence in finding.evidence]
    if finding.also:
        numbers = list(dict.fromkeys(str(place.line) for place in finding.also))
        more = f" and {len(numbers) - 8} more" if numbers[8:] else ""
        lines.append(f"also at line{'s' * (len(numbers) > 1)} {', '.join(numbers[:8])}{more}")
    return lines + fix_lines(finding)


def fix_lines(finding: Finding) -> list[str]:
    lines = []
    for fix in fixes(finding):
        option = "--fix" if fix.safe else "--fix --unsafe-fixes"
        is_beside = fix.original and bare(fix.original) != bare(finding.subject)
        lines.append(
            f"{option} writes {fix.replacement}" + f" for {fix.original}" * bool(is_beside)
        )
    return lines


def fixes(finding: Finding) -> list[Fix]:
    """Each distinct one, the safe ones first. Its places may call for different words."""
    distinct: dict[tuple[str, str], Fix] = {}
    for fix in sorted(filter(None, (p.fix for p in finding._places)), key=lambda fix: not fix.safe):
        distinct.setdefault((bare(fix.original), bare(fix.replacement)), fix)
    return list(distinct.values())


def explanation(finding: Finding) -> str:
    return "\n".join(map(printable, [finding.message, *details(finding)]))


def counts(result: Result) -> str:
    summary = result.summary
    return (
        f"{plural(summary.claims, 'claim')} in {plural(summary.files, 'file')}: "
        f"{summary.verified} verified, {summary.refuted} refuted, {summary.unknown} unknown"
    )


def coverage(result: Result) -> list[str]:
    """What "verified" does not say: a sentence may be false although all its names exist."""
    summary, lines = result.summary, []
    if summary.verified:
        names = summary.verified - summary.statements
        lines.append(
            f"verified means: {plural(names, 'name')} exist{'s' * (names == 1)}, "
            f"{plural(summary.statements, 'statement')} checked"
        )
    if summary.unreviewed:
        lines.append(
            f"unchecked prose: {summary.unreviewed} of {plural(summary.passages, 'passage')} "
            "(skillcheck review reads them)"
        )
    if count := summary.unsupported:
        lines.append(
            f"said to hold, but not checked: {plural(count, 'passage')} "
            f"rest{'s' * (count == 1)} on nothing"
        )
    return lines


def what_holds(claim: CheckedClaim) -> str:
    """How much a verified claim proves."""
    return "this name exists" if claim.depth == "name" else "this statement was checked"


def reread_title(result: Result) -> str:
    return f"the code changed under {plural(len(result.reread), 'passage')}"


def reread_place(passage: Reread) -> str:
    span = f"-{passage.end_line}" if passage.end_line > passage.line else ""
    return f"{passage.file}:{passage.line}{span}"


def reread_reason(passage: Reread) -> str:
    more = f"; and {len(passage.evidence) - 2} more" if passage.evidence[2:] else ""
    return "; ".join(map(describe, passage.evidence[:2])) + more


def reread_lines(result: Result, most: int = 10) -> list[str]:
    """A line for each passage to reread. They are only advice, so a long list is cut."""
    lines = [
        ": ".join(filter(None, [reread_place(passage), reread_reason(passage)]))
        for passage in result.reread[:most]
    ]
    if rest := result.reread[most:]:
        lines.append(f"and {len(rest)} more (--format json lists them all)")
    return lines


def tally(result: Result) -> str:
    levels = Counter(finding.severity for finding in result.findings)
    found = [plural(levels[level], level) for level in SEVERITIES if levels[level]]
    return ", ".join(found) or "no findings"
