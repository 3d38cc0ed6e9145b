"""Markdown for a step summary or a comment. Text from documents stays text."""

from __future__ import annotations

import re

from skillcheck.model import Finding, Result
from skillcheck.report.wording import counts, details, printable, tally

# GitHub discards a step summary of more than 1 MiB.
_FINDING_BYTES = 600_000
_PATCH_BYTES = 200_000
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


def render(result: Result, patch: str = "") -> str:
    parts = [f"## skillcheck: {tally(result)}", f"{counts(result)}."]
    parts += [f"> {_text(note)}" for note in result.notes[:50]]
    size = 0
    for number, finding in enumerate(result.findings):
        parts.append(_finding(finding))
        size += len(parts[-1].encode())
        if size > _FINDING_BYTES:
            parts[-1] = (
                f"{len(result.findings) - number} more are left out; run `skillcheck verify`."
            )
            break
    if patch:
        parts += ["### What `skillcheck verify --fix` changes", _patch(patch)]
    return "\n\n".join(parts) + "\n"


def _text(text: str) -> str:
    """No markup, and no bare address, @mention or #number that would become a link."""
    special = r"[<>&\\`*_\[\]|~#@$!]|:(?=//)|(?<=www)\.|^[-+]|(?<=^\d)[.)]"
    return re.sub(
        special, lambda found: _ENTITIES.get(found[0], f"\\{found[0]}"), printable(text[:2000])
    )


def _finding(finding: Finding) -> str:
    place = _text(f"{finding.file}:{finding.line}:{finding.column}")
    title = f"**{finding.severity}** `{finding.rule}` at {place}: {_text(finding.message)}"
    return "\n".join([title, "", *(f"- {_text(detail)}" for detail in details(finding))])


def _patch(patch: str) -> str:
    if len(patch.encode("utf-8", "replace")) > _PATCH_BYTES:
        return "The patch is too long to show; run `skillcheck verify --diff`."
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`+", patch))])
    lines = (
        "\t".join(printable(piece) for piece in line.rstrip("\r").split("\t"))
        for line in patch.split("\n")
    )
    body = "\n".join(lines)
    return f"{fence}diff\n{body}{fence}"
