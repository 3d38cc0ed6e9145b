"""Workflow commands that GitHub Actions shows as annotations."""

from __future__ import annotations

from skillcheck.model import Finding, Result
from skillcheck.report.wording import counts, explanation, printable, tally

_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}


def render(result: Result) -> str:
    lines = [_annotation(finding) for finding in result.findings]
    lines += [f"note: {printable(note)}" for note in result.notes]
    lines.append(f"{counts(result)}; {tally(result)}")
    return "".join(f"{line}\n" for line in lines)


def escape(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _annotation(finding: Finding) -> str:
    properties = {
        "file": printable(finding.file),
        "line": finding.line,
        "endLine": finding.end_line,
    }
    if finding.line == finding.end_line:
        properties |= {"col": finding.column, "endColumn": finding.end_column}
    properties["title"] = f"skillcheck {finding.rule}"
    listed = ",".join(
        f"{name}={escape(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
    )
    # The log shows the message alone, so it names its place too.
    message = f"{printable(finding.file)}:{finding.line}: {explanation(finding)}"
    return f"::{_LEVELS[finding.severity]} {listed}::{escape(message[:4000])}"
