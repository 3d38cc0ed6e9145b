"""SARIF 2.1.0, as GitHub's code scanning reads it."""

from __future__ import annotations

from typing import Any
from urllib.parse import quote

from skillcheck import checks
from skillcheck.model import Finding, Result
from skillcheck.report.gitlab import fingerprint
from skillcheck.report.json_report import dump
from skillcheck.report.wording import explanation, printable
from skillcheck.version import __version__

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_ESCAPES = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def render(result: Result) -> str:
    rules = [_rule(rule) for rule in checks.RULES]
    notes = [{"level": "note", "message": _message(printable(note))} for note in result.notes]
    run = {
        "tool": {"driver": {"name": "skillcheck", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notes}],
        "results": [_result(finding) for finding in result.findings],
    }
    return dump({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(rule: str) -> dict[str, Any]:
    text = checks.documentation(rule)
    return {
        "id": rule,
        "shortDescription": {"text": checks.summary(rule)},
        "fullDescription": {"text": " ".join(text.split("\n\n")[1].split())},
        "help": {"text": text},
    }


def _message(text: str) -> dict[str, str]:
    """In a SARIF message, brackets would make a link, and braces a placeholder."""
    return {"text": text.translate(_ESCAPES)}


def _location(path: str, region: dict[str, int]) -> dict[str, Any]:
    uri = quote(path.encode("utf-8", "surrogateescape"))
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _result(finding: Finding) -> dict[str, Any]:
    region = {
        "startLine": finding.line,
        "startColumn": finding.column,
        "endLine": finding.end_line,
        "endColumn": finding.end_column,
    }
    related = [(finding.file, place.line) for place in finding.also]
    related += [(e.file, e.line) for e in finding.evidence if e.file and e.line and not e.root]
    return {
        "ruleId": finding.rule,
        "ruleIndex": checks.RULES.index(finding.rule),
        "level": finding.severity,
        "message": _message(explanation(finding)),
        "locations": [_location(finding.file, region)],
        "relatedLocations": [
            {"id": number, **_location(path, {"startLine": line})}
            for number, (path, line) in enumerate(related[:100], 1)
        ],
        "partialFingerprints": {"skillcheck/v1": fingerprint(finding)},
        "properties": {"cause": finding.cause},
    }
