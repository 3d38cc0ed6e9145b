"""Findings as diagnostics, and unaccounted names as hints."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from lsprotocol import types
from pygls.workspace import PositionCodec

from skillcheck.engine.unaccounted import as_finding
from skillcheck.frontends.lsp.positions import Place, Text, start_of_line
from skillcheck.model import UNACCOUNTED, Finding, Result
from skillcheck.report.names import open_names
from skillcheck.report.wording import describe, fix_lines, printable

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "note": types.DiagnosticSeverity.Information,
}


def diagnose(
    result: Result, root: Path, file: str, codec: PositionCodec
) -> Iterator[tuple[Finding, types.Diagnostic]]:
    """One diagnostic for each place of each finding in a file."""
    hints = (replace(as_finding(name), severity="note") for name in open_names(result))
    findings = [finding for finding in (*result.findings, *hints) if finding.file == file]
    if not findings:
        return
    source = result._sources.get(file)
    text = Text(source.text if source else "", codec)
    ends = {
        (UNACCOUNTED if claim.unaccounted else claim.rule, claim.line, claim.column): (
            claim.end_line,
            claim.end_column,
        )
        for claim in result.claims
        if claim.file == file and claim.end_line
    }
    for finding in findings:
        spans: list[tuple[Place, Place]] = [
            ((finding.line, finding.column), (finding.end_line, finding.end_column))
        ]
        for other in finding.also:
            start = other.line, other.column
            spans.append((start, ends.get((finding.rule, *start), start)))
        for span in spans:
            yield finding, _diagnostic(finding, text.range(*span), root)


def _diagnostic(finding: Finding, span: types.Range, root: Path) -> types.Diagnostic:
    # Many editors show no related information, so the message carries the proof as well.
    lines = [finding.message, *map(describe, finding.evidence), *fix_lines(finding)]
    is_hint = (finding.rule, finding.severity) == (UNACCOUNTED, "note")
    related = [
        types.DiagnosticRelatedInformation(
            types.Location((root / evidence.file).as_uri(), start_of_line(evidence.line)),
            printable(evidence.note),
        )
        for evidence in finding.evidence
        if evidence.file and evidence.root is None and (root / evidence.file).is_file()
    ]
    return types.Diagnostic(
        range=span,
        message="\n".join(map(printable, lines)),
        severity=types.DiagnosticSeverity.Hint if is_hint else _SEVERITIES[finding.severity],
        code=finding.rule,
        source="skillcheck",
        related_information=related or None,
    )
