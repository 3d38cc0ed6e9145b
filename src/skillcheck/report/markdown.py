"""Markdown for a step summary or a comment. Text from documents stays text."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skillcheck.model import Finding, Result
from skillcheck.plumbing.phrases import plural
from skillcheck.report.causes import by_cause, gravest_first, other_places
from skillcheck.report.names import HOW_TO_ANSWER, name_lines, names_title, new_names, outcome
from skillcheck.report.wording import (
    counts,
    coverage,
    details,
    printable,
    reread_lines,
    reread_title,
)

# GitHub discards a step summary of more than 1 MiB.
_FINDING_BYTES = 600_000
_PATCH_BYTES = 200_000
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


def render(result: Result, patch: str = "") -> str:
    parts = [f"## skillcheck: {outcome(result)}", f"{counts(result)}."]
    parts += [f"{line.capitalize()}." for line in coverage(result)]
    parts += [f"> {escaped(note)}" for note in result.notes[:50]]
    if result.findings:
        parts.append(_findings(result).strip("\n"))
    if names := new_names(result):
        lines = "\n".join(f"- {escaped(line)}" for line in name_lines(names, 100))
        parts += [f"### To account for: {names_title(names)}", lines, escaped(HOW_TO_ANSWER)]
    if result.reread:
        passages = "\n".join(f"- {escaped(line)}" for line in reread_lines(result))
        parts += [f"### To reread: {reread_title(result)}", passages]
    if patch:
        parts += ["### What `skillcheck verify --fix` changes", _patch(patch)]
    return "\n\n".join(parts) + "\n"


def escaped(text: str) -> str:
    """No markup, and no bare address, @mention or #number that would become a link."""
    special = r"[<>&\\`*_\[\]|~#@$!]|:(?=//)|(?<=www)\.|^[-+]|(?<=\d)[.)](?= )"
    return re.sub(
        special,
        lambda found: _ENTITIES.get(found[0], f"\\{found[0]}"),
        printable(text[:2000]).strip(),
    )


def _findings(result: Result) -> str:
    shown: list[str] = []
    size = 0
    for entry in _entries(result):
        size += len(entry.encode())
        if size > _FINDING_BYTES:
            left_out = len(result.findings) - len(shown)
            shown.append(f"\n{left_out} more are left out; run `skillcheck verify`.")
            break
        shown.append(entry)
    return "\n".join(shown)


def _entries(result: Result) -> Iterator[str]:
    """One piece of text for each finding, those of one cause together."""
    for group in map(gravest_first, by_cause(result.findings)):
        more = (
            f"\n- The same cause, in {plural(len(group) - 1, 'more place')}:" if group[1:] else ""
        )
        yield f"\n{_finding(group[0])}{more}"
        for place, additions in other_places(group):
            yield "\n    - ".join([f"  - {escaped(place)}", *map(escaped, additions)])


def _finding(finding: Finding) -> str:
    place = escaped(f"{finding.file}:{finding.line}:{finding.column}")
    title = f"**{finding.severity}** `{finding.rule}` at {place}: {escaped(finding.message)}"
    return "\n".join([title, "", *(f"- {escaped(detail)}" for detail in details(finding))])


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
