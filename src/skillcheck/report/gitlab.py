"""GitLab's code quality report."""

from __future__ import annotations

from hashlib import sha256

from skillcheck.model import Finding, Result
from skillcheck.report.json_report import dump

_SEVERITIES = {"error": "major", "warning": "minor", "note": "info"}


def fingerprint(finding: Finding) -> str:
    """Without the line, so that a finding keeps its identity when the text around it moves."""
    identity = "\0".join((finding.file, finding.rule, finding.subject))
    return sha256(identity.encode("utf-8", "replace")).hexdigest()


def render(result: Result) -> str:
    return dump(
        [
            {
                "description": finding.message,
                "check_name": finding.rule,
                "fingerprint": fingerprint(finding),
                "severity": _SEVERITIES[finding.severity],
                "location": {"path": finding.file, "lines": {"begin": finding.line}},
            }
            for finding in result.findings
        ]
    )
