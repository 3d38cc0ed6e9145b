"""GitLab's code quality report."""

from __future__ import annotations

from collections.abc import Iterator
from hashlib import sha256
from typing import Any

from skillcheck.model import Finding, Position, Result
from skillcheck.report.json_report import dump
from skillcheck.report.wording import fix_lines

_SEVERITIES = {"error": "major", "warning": "minor", "note": "info"}


def fingerprint(finding: Finding, number: int = 0) -> str:
    """Without the line, so that a finding keeps its identity when the text around it moves."""
    identity = (finding.file, finding.rule, finding.subject, *[str(number)] * bool(number))
    return sha256("\0".join(identity).encode("utf-8", "replace")).hexdigest()


def render(result: Result) -> str:
    return dump([entry for finding in result.findings for entry in _entries(finding)])


def _entries(finding: Finding) -> Iterator[dict[str, Any]]:
    """One for each line, since an entry has no other places."""
    places = {place.line: finding for place in (Position(finding.line, 0), *finding.also)}
    places |= {place.line: place for place in finding._places[::-1]}
    for number, (line, place) in enumerate(places.items()):
        yield {
            "description": " ".join([place.message, *(f"({fix})" for fix in fix_lines(place))]),
            "check_name": finding.rule,
            "fingerprint": fingerprint(finding, number),
            "severity": _SEVERITIES[place.severity],
            "location": {"path": finding.file, "lines": {"begin": line}},
        }
