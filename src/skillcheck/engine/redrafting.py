"""Checking a reviewer's replacements as drafts, so that none brings a new false reference."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from skillcheck.engine.examination import Examination
from skillcheck.engine.session import Session
from skillcheck.model import Edit, bare
from skillcheck.plumbing.phrases import listed
from skillcheck.review.answers import Correction
from skillcheck.review.passages import NOT_ABOUT_WORDS
from skillcheck.review.record import NameAnswer
from skillcheck.review.state import CODE_RULE, RULE
from skillcheck.verdicts.record import Verdict

_Draft = list[tuple[Edit, Correction]]


def faults_of(
    corrections: Sequence[Correction], run: Examination, session: Session
) -> dict[Correction, str]:
    """`session` must be another than that of `run`, which is still open."""
    faults: dict[Correction, str] = {}
    drafts: dict[str, _Draft] = defaultdict(list)
    for correction in corrections:
        edit, draft = correction.edit, drafts[correction.passage.file]
        assert edit is not None
        met = [other for other, _ in draft if other.start < edit.end and edit.start < other.end]
        if any(other != edit and (other.text or edit.text) for other in met):
            # A name gives way to the correction of its whole statement.
            is_inside = all(other.start <= edit.start and edit.end <= other.end for other in met)
            if not (is_inside and isinstance(correction.answer, NameAnswer)):
                faults[correction] = "this replacement overlaps another one"
        else:
            draft.append((edit, correction))
    # A deletion brings no reference.
    drafts = {path: [entry for entry in draft if entry[0].text] for path, draft in drafts.items()}
    overlay = {
        path: _applied(run.documents.sources[path].text, draft).encode("utf-8", "surrogateescape")
        for path, draft in drafts.items()
        if draft
    }
    if overlay:
        with session.examining(
            replace(run.request, overlay=overlay, progress=lambda _: None)
        ) as new:
            for path in overlay.keys() & new.judgements.keys():
                faults |= _faults(drafts[path], run, new.judgements[path].verdicts)
    return faults


def _applied(text: str, draft: _Draft) -> str:
    for edit in sorted({edit for edit, _ in draft}, reverse=True):
        text = text[: edit.start] + edit.text + text[edit.end :]
    return text


def _faults(
    draft: _Draft, run: Examination, verdicts: Sequence[Verdict]
) -> Iterator[tuple[Correction, str]]:
    edits = {edit for edit, _ in draft}

    def moved(offset: int) -> int:
        return offset + sum(len(e.text) - (e.end - e.start) for e in edits if e.end <= offset)

    def touches(verdict: Verdict, edit: Edit) -> bool:
        return moved(edit.start) < verdict.subject.end and verdict.subject.start < moved(edit.end)

    file = draft[0][1].passage.file
    before = (v for p in run.review.passages.values() if p.file == file for v in p.verdicts)
    open_names = {bare(verdict.subject.text) for verdict in before if verdict.is_unaccounted}
    open_names -= {c.answer.name for _, c in draft if isinstance(c.answer, NameAnswer)}
    suspects = [
        verdict
        for verdict in verdicts
        if (verdict.is_refuted and verdict.rule not in (RULE, CODE_RULE, *NOT_ABOUT_WORDS))
        or (verdict.is_unaccounted and bare(verdict.subject.text) not in open_names)
    ]
    for edit, correction in draft:
        span = correction.passage.span
        meant = correction.passage.findings_at(correction.words)
        known = {bare(v.subject.text) for v in correction.passage.findings if v not in meant}
        for verdict in (
            v for v in suspects if moved(span.start) <= v.subject.start < moved(span.end)
        ):
            # A new value or argument is reported at its name, outside the new text.
            is_aside = verdict.is_refuted and bare(verdict.subject.text) not in known
            if touches(verdict, edit) or (is_aside and not any(touches(verdict, e) for e in edits)):
                yield correction, _described(verdict)
                break


def _described(verdict: Verdict) -> str:
    if verdict.is_refuted:
        return f"the new text would be reported as {verdict.rule}: {verdict.text.rstrip('.')}"
    near = f" (the nearest: {listed(verdict.near)})" * bool(verdict.near)
    return f"the new text names {verdict.subject.text}, which is not in the code{near}"
