"""`--since`: the passages to reread, without those that the change has already seen to."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from skillcheck.codebase.history import history_of
from skillcheck.engine.examination import Examination
from skillcheck.engine.replay import all_passages
from skillcheck.model import Evidence, Finding, Reread
from skillcheck.plumbing.encoding import decode
from skillcheck.review.passages import JudgedPassage, wording


def to_reread(run: Examination, new_findings: Sequence[Finding]) -> tuple[Reread, ...]:
    """A passage is left out if it has a new finding, was edited, or has an answer that stands."""
    base, context = run.workspace.base, run.context
    if base is None:
        return ()
    from skillcheck.review.reread import in_doubt

    history = history_of(context.main)
    reported = {(finding.file, finding.line) for finding in new_findings}
    reported |= {(finding.file, place.line) for finding in new_findings for place in finding.also}

    @cache
    def earlier_wording(path: str) -> str:
        if context.home is not context.main or not history.change_to(base, path):
            return wording(run.documents.sources[path].text)
        data = history.bytes_at(base, history.earlier_name(base, path) or path)
        return wording(decode(data or b"").text)

    def is_seen_to(passage: JudgedPassage) -> bool:
        lines = range(passage.line, passage.end_line + 1)
        return (
            bool((standing := run.review.of(passage)) and standing.answer)
            or any((passage.file, line) in reported for line in lines)
            or wording(passage.text) not in earlier_wording(passage.file)
        )

    reasons: dict[JudgedPassage, list[Evidence]] = defaultdict(list)
    with context.asking_history():
        if any(map(context.main.is_evidence, history.changes_since(base))):
            passages = [passage for passage in all_passages(run) if not passage.span.is_label]
            lapsed = {p.id: s.review for p in passages if (s := run.review.of(p)) and s.lapse}
            for passage, evidence in in_doubt(context, base, passages, lapsed):
                if evidence not in reasons.get(passage, ()) and not is_seen_to(passage):
                    reasons[passage].append(evidence)
    return tuple(
        Reread(file=p.file, line=p.line, end_line=p.end_line, evidence=tuple(reasons[p]))
        for p in sorted(reasons, key=lambda passage: (passage.file, passage.start))
    )
