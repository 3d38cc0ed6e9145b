"""Groups the findings that one change or one mistake explains."""

from __future__ import annotations

from collections.abc import Iterable

from skillcheck.model import Finding


def by_cause(findings: Iterable[Finding]) -> list[list[Finding]]:
    """One group for each cause, in the order of their first findings.

    A finding without a cause stands alone.
    """
    groups: dict[str | int, list[Finding]] = {}
    for index, finding in enumerate(findings):
        groups.setdefault(finding.cause or index, []).append(finding)
    return list(groups.values())
