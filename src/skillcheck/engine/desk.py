"""What `skillcheck review` works at: the queue of one run, and the recording of its answers."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import Any

from skillcheck.engine.examination import Examination
from skillcheck.engine.replay import all_passages, reviews_of, trees_of
from skillcheck.engine.request import Request
from skillcheck.engine.selection import changed_since
from skillcheck.engine.session import Session
from skillcheck.instructions.discovery import discover
from skillcheck.review.answers import Examiner, Outcome
from skillcheck.review.doubt import Doubts
from skillcheck.review.file import Review, update_reviews
from skillcheck.review.passages import JudgedPassage
from skillcheck.review.queue import Question, question_of


@contextmanager
def open_desk(session: Session, request: Request) -> Iterator[Desk]:
    """With `since`, the queue holds only what the change wrote or put in doubt, and what lapsed."""
    lines = None
    if request.since is not None:
        changed = changed_since(session.verify(request), request)._passages
        lines = {(passage.file, passage.line) for passage in changed}
    # Only a detailed run anchors a name at its definition.
    with session.examining(replace(request, since=None, detailed=True)) as run:
        yield Desk(run, lines)


class Desk:
    """`lines` are those of the passages that a change put in doubt, if only those are wanted."""

    def __init__(self, run: Examination, lines: Collection[tuple[str, int]] | None) -> None:
        self._run, self._trees, self._lines = run, trees_of(run), lines
        self._lapsed = run.lapsed
        self.passages = all_passages(run)
        self.root = run.workspace.main.root
        self.roots = {name: snapshot.root for name, snapshot in run.workspace.roots.items()}

    @cached_property
    def waiting(self) -> list[JudgedPassage]:
        """The passages without a standing answer, the most doubtful first."""
        doubts = Doubts(self._run.context, self._trees)
        unanswered = (
            passage
            for passage in self.passages
            if (passage.file, passage.start) not in self._run.answers
            if self._lines is None
            or (passage.file, passage.line) in self._lines
            or passage.id in self._lapsed
        )
        return sorted(unanswered, key=lambda p: -doubts.about(p, has_lapsed=p.id in self._lapsed))

    def question(self, passage: JudgedPassage) -> Question:
        verdicts, library = self._run.judgements[passage.file].verdicts, self._run.context.library
        return question_of(passage, verdicts, self._lapsed.get(passage.id), library, self._trees)

    def record(self, answers: list[Any], asked: Collection[str] | None = None) -> Outcome:
        """Saves the answers that pass, at once. If some passages were `asked`, only those count."""
        passages = {p.id: p for p in self.passages if asked is None or p.id in asked}
        outcome = Examiner(passages, self._trees, self._instructions).check(answers)
        if outcome.accepted:
            update_reviews(self._run.workspace.home.root, lambda old: self._updated(old, outcome))
        return outcome

    @cached_property
    def _instructions(self) -> set[str]:
        workspace = self._run.workspace
        return set(discover(workspace.main, workspace.packs, workspace.settings.include))

    def _updated(self, stored: list[Review], outcome: Outcome) -> Iterator[Review]:
        """An answer follows its passage, and is dropped only if this run sees that it is gone."""
        run = self._run
        found = reviews_of(run, self.passages, stored)
        kept = {p.id: review._replace(file=p.file, id=p.id) for p, review in found.items()}
        yield from (kept | outcome.accepted).values()
        taken = {review.id for review in found.values()}
        is_partial = bool(run.workspace.named)
        for review in stored:
            is_seen = review.file in run.judgements or review.file not in run.workspace.home.files
            # In a run on some files, the passage may have moved to one of the others.
            if review.id not in taken and (is_partial or not is_seen):
                yield review
