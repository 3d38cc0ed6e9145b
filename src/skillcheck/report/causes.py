"""Groups the findings that one change or one mistake explains."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from skillcheck.model import Finding
from skillcheck.report.wording import SEVERITIES, details


def by_cause(findings: Iterable[Finding]) -> list[list[Finding]]:
    """One group for each cause, in the order of their first findings.

    A finding without a cause stands alone.
    """
    groups: dict[str | int, list[Finding]] = {}
    for index, finding in enumerate(findings):
        groups.setdefault(finding.cause or index, []).append(finding)
    return list(groups.values())


def gravest_first(group: list[Finding]) -> list[Finding]:
    """The first of a group is shown in full, so an error must not stand behind a warning."""
    return sorted(group, key=lambda finding: SEVERITIES.index(finding.severity))


def other_places(group: list[Finding]) -> Iterator[tuple[str, list[str]]]:
    """For each finding after the first: its place and subject, and what it has to add."""
    first = group[0]
    messages = {first.message}
    proofs = {(step.note, step.commit) for step in first.evidence}
    for finding in group[1:]:
        title = f"{finding.file}:{finding.line}:{finding.column} {finding.subject[:200]}"
        if (finding.severity, finding.rule) != (first.severity, first.rule):
            title += f" ({finding.severity}, {finding.rule})"
        message = [] if finding.message in messages else [finding.message]
        proof = tuple(step for step in finding.evidence if (step.note, step.commit) not in proofs)
        messages.add(finding.message)
        proofs.update((step.note, step.commit) for step in proof)
        yield title, [*message, *details(replace(finding, evidence=proof))]
