"""What a person reads in a terminal."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from skillcheck.model import Finding, Result
from skillcheck.plumbing.phrases import plural
from skillcheck.report.causes import by_cause, gravest_first, other_places
from skillcheck.report.names import HOW_TO_ANSWER, name_lines, names_title, new_names, outcome
from skillcheck.report.wording import (
    counts,
    coverage,
    describe,
    details,
    printable,
    reread_lines,
    reread_title,
    what_holds,
)

_STYLES = {
    "error": "1;31",
    "refuted": "1;31",
    "warning": "1;33",
    "unknown": "33",
    "note": "1;36",
    "verified": "32",
    "frame": "1;34",
    "strong": "1",
}
_EXCERPT = 100


class Painter(NamedTuple):
    colour: bool

    def __call__(self, style: str, text: str) -> str:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if self.colour else text


def render(result: Result, *, colour: bool = False) -> str:
    paint = Painter(colour)
    texts = {
        path: source.text.split("\n") for path, source in result._sources.items() if result.findings
    }
    lines: list[str] = []
    for group in map(gravest_first, by_cause(result.findings)):
        lines += _cause(group, texts.get(group[0].file), paint)
    lines += [*_new_names(result, paint), *_reread(result, paint), *_notes(result, paint)]
    if result.summary.files:
        lines += [f"{counts(result)} (skillcheck claims lists them)", *coverage(result)]
        is_open = result.findings or result.unaccounted
        style = "error" if result.failed else "warning" if is_open else "verified"
        lines.append(paint(style, outcome(result)))
    return "".join(f"{line}\n" for line in lines)


def _notes(result: Result, paint: Painter) -> list[str]:
    return [f"{paint('note', 'note')}: {printable(note)}" for note in result.notes]


def _new_names(result: Result, paint: Painter) -> list[str]:
    if not (names := new_names(result)):
        return []
    lines = (f"  {printable(line)}" for line in (*name_lines(names), HOW_TO_ANSWER))
    return [f"{paint('warning', 'unaccounted')}: {names_title(names)}", *lines, ""]


def _reread(result: Result, paint: Painter) -> list[str]:
    if not result.reread:
        return []
    title = f"{paint('note', 'reread')}: {reread_title(result)}"
    return [title, *(f"  {printable(line)}" for line in reread_lines(result)), ""]


def _cause(group: list[Finding], text: list[str] | None, paint: Painter) -> Iterator[str]:
    finding = group[0]
    margin = " " * max(3, len(str(finding.line)))
    title = paint(finding.severity, f"{finding.severity}[{finding.rule}]")
    yield f"{title}: {paint('strong', printable(finding.message))}"
    place = f"{printable(finding.file)}:{finding.line}:{finding.column}"
    yield f"{margin[1:]}{paint('frame', '-->')} {place}"
    if text is not None:
        line = printable(f" {text[finding.line - 1]}")[1:]
        end = finding.end_column - 1 if finding.end_line == finding.line else len(line)
        before, subject, after = _excerpt(line, finding.column - 1, end)
        carets = paint(finding.severity, "^" * max(1, _width(subject)))
        yield margin + paint("frame", "|")
        number = paint("frame", f"{finding.line:>{len(margin)}}|")
        yield f"{number} {before}{subject}{after}".rstrip()
        yield f"{margin}{paint('frame', '|')} {' ' * _width(before)}{carets}"
    for detail in details(finding):
        yield f"{margin}{paint('frame', '=')} {printable(detail)}"
    if others := group[1:]:
        more = plural(len(others), "more place")
        yield f"{margin}{paint('frame', '=')} the same cause, in {more}:"
    for place, additions in other_places(group):
        yield f"{margin}  {paint('frame', '-->')} {printable(place)}"
        yield from (f"{margin}      {printable(addition)}" for addition in additions)
    yield ""


def _excerpt(line: str, start: int, end: int) -> tuple[str, str, str]:
    """A long line is cut to what stands around the subject."""
    before, subject, after = line[:start], line[start:end][: 2 * _EXCERPT], line[end:]
    room = max(20, _EXCERPT - len(subject))
    left = max(room // 2, room - len(after))
    before = before if len(before) <= left else f"...{before[3 - left :]}"
    right = room - len(before)
    return before, subject, after if len(after) <= right else f"{after[: max(0, right - 3)]}..."


def _width(text: str) -> int:
    visible = (c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in visible)


def render_claims(result: Result, *, colour: bool = False) -> str:
    paint = Painter(colour)
    lines = []
    for file, claims in groupby(result.claims, key=lambda claim: claim.file):
        lines.append(paint("strong", printable(file)))
        for claim in claims:
            place, verdict = (
                f"{claim.line}:{claim.column}",
                paint(claim.verdict, f"{claim.verdict:8}"),
            )
            said = what_holds(claim) if claim.verdict == "verified" else claim.reason
            said = f"unaccounted: {said}" if claim.unaccounted else said
            reason = f": {printable(said)}" if said else ""
            lines.append(
                f"  {place:8} {verdict} {printable(claim.subject[:120])} [{claim.rule}]{reason}"
            )
            lines += [f"{'':20}= {printable(describe(evidence))}" for evidence in claim.evidence]
        lines.append("")
    lines += [*_reread(result, paint), *_notes(result, paint), counts(result), *coverage(result)]
    if count := result.summary.unaccounted:
        lines.append(
            f"{plural(count, 'unaccounted name')} (skillcheck review --names asks about each)"
        )
    return "".join(f"{line}\n" for line in lines)
