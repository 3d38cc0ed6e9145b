"""`review --fix`: the recorded replacements and the safe fixes as one repair, with the reasons."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from skillcheck import fix
from skillcheck.engine.request import Request
from skillcheck.model import Edit, Finding, Result
from skillcheck.plumbing.encoding import decode
from skillcheck.report.wording import describe, printable
from skillcheck.review.replacements import disjoint


class Corrections(NamedTuple):
    """`mended` are the findings that the repair sets out to mend."""

    repair: fix.Repair
    mended: list[Finding]


def plan_corrections(
    request: Request, verify: Callable[[Request], Result], *, replacements: bool = True
) -> Corrections:
    """Writes nothing. A replacement goes before a safe fix of the same words."""
    result = verify(request)
    proposed: dict[str, list[Edit]] = defaultdict(list)
    for finding in result.findings if replacements else ():
        proposed[finding.file] += (replacement.edit for replacement in finding._replacements)
    chosen = {path: disjoint(edits) for path, edits in proposed.items()}
    findings = [
        _with_edits(finding, chosen.get(finding.file, []), result) for finding in result.findings
    ]
    repair = fix.plan_repair(
        replace(result, findings=tuple(findings)),
        lambda contents: verify(replace(request, overlay={**request.overlay, **contents})),
        unsafe=False,
    )
    return Corrections(repair, [f for f in findings if f._edits and f.file in repair.contents])


def _with_edits(finding: Finding, chosen: list[Edit], result: Result) -> Finding:
    def covering(edit: Edit) -> list[Edit]:
        return [other for other in chosen if other.start < edit.end and edit.start < other.end]

    own = [e for e in finding._edits if e.safe and not covering(e)]
    if wanted := [other for r in finding._replacements for other in covering(r.edit)]:
        line_end = "\r\n" if "\r\n" in decode(result._sources[finding.file].data).raw else "\n"
        own += [replace(e, text=e.text.replace("\n", line_end), safe=True) for e in wanted]
    return replace(finding, _edits=tuple(own))


def reasons_of(finding: Finding) -> list[str]:
    """Its place and message, and then its evidence."""
    whys = (r.why for r in finding._replacements if r.why not in finding.message)
    lines = ", ".join(map(str, dict.fromkeys([finding.line, *(p.line for p in finding.also)])))
    opening = " ".join([f"{finding.file}:{lines}: {finding.message}", *dict.fromkeys(whys)])
    return [printable(line) for line in (opening, *map(describe, finding.evidence))]


def annotated_patch(corrections: Corrections) -> bytes:
    """`git apply` skips what stands before the first file."""
    lines = [
        f"#{'   ' if number else ' '}{line}\n"
        for finding in corrections.mended
        for number, line in enumerate(reasons_of(finding))
    ]
    return "".join([*lines, "\n" * bool(lines)]).encode() + fix.patch(corrections.repair)
