"""Workflow commands that GitHub Actions shows as annotations."""

from __future__ import annotations

from collections.abc import Mapping

from skillcheck.model import Finding, Reread, Result
from skillcheck.report.wording import (
    counts,
    coverage,
    explanation,
    printable,
    reread_place,
    reread_reason,
    reread_title,
    tally,
)

_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
# GitHub shows no more than this many notices for a step.
_NOTICES = 10


def render(result: Result) -> str:
    lines = [_annotation(finding) for finding in result.findings]
    lines += [_reread(passage) for passage in result.reread[:_NOTICES]]
    if result.reread:
        lines.append(f"reread: {reread_title(result)}")
    lines += [f"note: {printable(note)}" for note in result.notes]
    lines += coverage(result)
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
    # The log shows the message alone, so it names its place too.
    message = f"{printable(finding.file)}:{finding.line}: {explanation(finding)}"
    return _command(_LEVELS[finding.severity], properties, message)


def _reread(passage: Reread) -> str:
    properties = {
        "file": printable(passage.file),
        "line": passage.line,
        "endLine": passage.end_line,
        "title": "skillcheck reread",
    }
    message = f"{reread_place(passage)}: The code under this passage changed."
    return _command(
        "notice", properties, f"{printable(message)}\n{printable(reread_reason(passage))}"
    )


def _command(level: str, properties: Mapping[str, object], message: str) -> str:
    listed = ",".join(
        f"{name}={escape(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
    )
    return f"::{level} {listed}::{escape(message[:4000])}"
