"""The JSON report. Its keys are spelt out here, so that no refactoring can change them."""

from __future__ import annotations

import json
from typing import Any

from skillcheck.model import CheckedClaim, Evidence, Finding, Fix, Reread, Result, Unaccounted

VERSION = 1


def dump(value: Any) -> str:
    """ASCII only, and with nothing that a CI runner would take for a command."""
    return json.dumps(value, indent=2).replace("##[", "##\\u005b") + "\n"


def render(result: Result) -> str:
    findings = [_finding(finding) for finding in result.findings]
    reread = [_reread(passage) for passage in result.reread]
    unaccounted = [_unaccounted(name) for name in result.unaccounted]
    lists = {"findings": findings, "unaccounted": unaccounted, "reread": reread}
    return dump({"version": VERSION, **lists, **_totals(result)})


def render_claims(result: Result) -> str:
    claims = [_claim(claim) for claim in result.claims]
    return dump({"version": VERSION, "claims": claims, **_totals(result)})


def _totals(result: Result) -> dict[str, Any]:
    summary = result.summary
    return {
        "summary": {
            "files": summary.files,
            "claims": summary.claims,
            "verified": summary.verified,
            "refuted": summary.refuted,
            "unknown": summary.unknown,
            "statements": summary.statements,
            "passages": summary.passages,
            "unreviewed": summary.unreviewed,
            "unsupported": summary.unsupported,
            "unaccounted": summary.unaccounted,
        },
        "notes": list(result.notes),
    }


def _finding(finding: Finding) -> dict[str, Any]:
    fix = finding.fix
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "file": finding.file,
        "line": finding.line,
        "column": finding.column,
        "end_line": finding.end_line,
        "end_column": finding.end_column,
        "subject": finding.subject,
        "message": finding.message,
        "also": [{"line": place.line, "column": place.column} for place in finding.also],
        "evidence": [_evidence(evidence) for evidence in finding.evidence],
        "fix": _fix_for(finding.subject, fix) if fix else None,
        "fixes": [_fix(place.fix) for place in finding._places if place.fix],
        "cause": finding.cause,
    }


def _fix_for(subject: str, fix: Fix) -> dict[str, Any]:
    is_beside = fix.original not in ("", subject)
    return _fix(fix) if is_beside else {"safe": fix.safe, "replacement": fix.replacement}


def _fix(fix: Fix) -> dict[str, Any]:
    return {
        "line": fix.line,
        "column": fix.column,
        "original": fix.original,
        "replacement": fix.replacement,
        "safe": fix.safe,
    }


def _unaccounted(name: Unaccounted) -> dict[str, Any]:
    return {
        "file": name.file,
        "line": name.line,
        "column": name.column,
        "subject": name.subject,
        "evidence": [_evidence(evidence) for evidence in name.evidence],
        "near": list(name.near),
    }


def _reread(passage: Reread) -> dict[str, Any]:
    return {
        "file": passage.file,
        "line": passage.line,
        "end_line": passage.end_line,
        "evidence": [_evidence(evidence) for evidence in passage.evidence],
    }


def _claim(claim: CheckedClaim) -> dict[str, Any]:
    return {
        "rule": claim.rule,
        "file": claim.file,
        "line": claim.line,
        "column": claim.column,
        "end_line": claim.end_line,
        "end_column": claim.end_column,
        "subject": claim.subject,
        "verdict": claim.verdict,
        "depth": claim.depth,
        "reason": claim.reason,
        "unaccounted": claim.unaccounted,
        "explained_by": claim.explained_by or None,
        "evidence": [_evidence(evidence) for evidence in claim.evidence],
    }


def _evidence(evidence: Evidence) -> dict[str, Any]:
    return {
        "note": evidence.note,
        "file": evidence.file,
        "line": evidence.line,
        "commit": evidence.commit,
        **({"root": evidence.root} if evidence.root else {}),
    }
