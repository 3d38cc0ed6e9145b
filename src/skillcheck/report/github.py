"""Workflow commands that GitHub Actions shows as annotations."""

from __future__ import annotations

from collections.abc import Mapping
from hashlib import sha256

from skillcheck.model import Finding, Reread, Result, Unaccounted
from skillcheck.report.names import (
    HOW_TO_ANSWER,
    name_line,
    name_lines,
    names_title,
    new_names,
    outcome,
)
from skillcheck.report.wording import (
    counts,
    coverage,
    explanation,
    printable,
    reread_place,
    reread_reason,
    reread_title,
)

_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
# GitHub shows no more than this many notices for a step.
_NOTICES = 10


def render(result: Result) -> str:
    lines = [_annotation(finding) for finding in result.findings]
    names = new_names(result)
    lines += [*map(_unaccounted, names[:_NOTICES]), *map(_reread, result.reread[:_NOTICES])][
        :_NOTICES
    ]
    if names:
        lines.append(f"unaccounted: {names_title(names)}")
        lines += [f"- {printable(line)}" for line in name_lines(names)]
    if result.reread:
        lines.append(f"reread: {reread_title(result)}")
    lines += [f"note: {printable(note)}" for note in result.notes]
    lines += coverage(result)
    lines.append(f"{counts(result)}; {outcome(result)}")
    return "".join(f"{line}\n" for line in lines)


def escape(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def inert(patch: bytes) -> bytes:
    """A patch that a runner takes no command from. git skips the lines that are put around it."""
    if b"::" not in patch and b"##[" not in patch:
        return patch
    token = sha256(patch).hexdigest().encode()  # no text can hold its own digest
    return b"::stop-commands::%s\n%s::%s::\n" % (token, patch, token)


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


def _unaccounted(name: Unaccounted) -> str:
    properties = {
        "file": printable(name.file),
        "line": name.line,
        "title": "skillcheck unaccounted",
    }
    return _command("notice", properties, f"{printable(name_line(name))}\n{HOW_TO_ANSWER}")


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
