"""One run of `skillcheck review`: its queue, and the recording of its answers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

from skillcheck.engine.examination import Examination
from skillcheck.engine.redrafting import faults_of
from skillcheck.engine.replay import all_passages, is_gone, record_notes
from skillcheck.engine.request import Request
from skillcheck.engine.selection import changed_since
from skillcheck.engine.session import Session
from skillcheck.instructions.discovery import discover
from skillcheck.review.anchors import Locator
from skillcheck.review.answers import AnswerChecker, Outcome
from skillcheck.review.merging import merged
from skillcheck.review.names import NameQuestion, mentions_in, questions_of
from skillcheck.review.passages import JudgedPassage
from skillcheck.review.priority import Priorities
from skillcheck.review.proofs import ProofChecker
from skillcheck.review.queue import Batch, batches
from skillcheck.review.replies import Reply
from skillcheck.review.storage import update_record


@contextmanager
def open_review(
    session: Session, request: Request, *, limit: int | None = None, only_names: bool = False
) -> Iterator[ReviewRun]:
    """With `since`, the queue holds only what the change wrote or put in doubt, and what lapsed."""
    lines = None
    if request.since is not None:
        changed = changed_since(session.verify(request), request)
        lines = {(passage.file, passage.line) for passage in changed._passages}
        lines |= {(claim.file, claim.line) for claim in changed.claims}
    # Only a detailed run anchors a name at its definition.
    detailed = replace(request, since=None, detailed=True)
    with session.examining(detailed) as run, Session() as drafts:
        yield ReviewRun(run, drafts, lines, limit, only_names)


class ReviewRun:
    """`lines` are those that a change put in doubt, if only those are wanted."""

    def __init__(
        self,
        run: Examination,
        drafts: Session,
        lines: Collection[tuple[str, int]] | None,
        limit: int | None,
        only_names: bool,
    ) -> None:
        self._run, self._drafts, self._lines, self._limit = run, drafts, lines, limit
        self._only_names, self._everything = only_names, all_passages(run)
        self._private: dict[str, bool] = {}
        self.state, self.locator = run.review, Locator(run.context)
        self.root, self.home = run.workspace.main.root, run.workspace.home.root
        self.roots = {name: snapshot.root for name, snapshot in run.workspace.roots.items()}

    @cached_property
    def all_waiting(self) -> list[JudgedPassage]:
        """The passages without a standing answer, the most doubtful first."""
        if self._only_names:
            return []
        priorities = Priorities(self._run.context, self.locator, asks_history=bool(self._limit))
        waiting = (p for p in self._everything if self.state.is_waiting(p) and self._is_wanted(p))
        return sorted(waiting, key=lambda p: -priorities.of(p, has_lapsed=self.state.has_lapsed(p)))

    def _is_wanted(self, passage: JudgedPassage) -> bool:
        lines = self._lines
        return (
            lines is None or (passage.file, passage.line) in lines or self.state.has_lapsed(passage)
        )

    @property
    def passages(self) -> list[JudgedPassage]:
        return self.all_waiting[: self._limit]

    @cached_property
    def all_names(self) -> list[NameQuestion]:
        mentions = (m for m in mentions_in(self._everything) if not self.state.is_settled(m))
        return questions_of(mention for mention in mentions if self._is_wanted(mention.passage))

    @cached_property
    def names(self) -> list[NameQuestion]:
        if self._only_names or self._limit is None or len(self.all_waiting) <= self._limit:
            return self.all_names[: self._limit]
        passages = set(self.passages)
        return [name for name in self.all_names if name.first.passage in passages]

    def batches(self, only: Collection[str] | None = None) -> list[Batch]:
        """`only` has ids of passages and names."""
        passages = self.passages if only is None else [p for p in self._everything if p.id in only]
        names = [name for name in self.names if only is None or name.id in only]
        return batches(self._everything, passages, names, self._is_private)

    def record(
        self, reply: Reply, asked: Collection[str] | None = None, *, last_try: bool = False
    ) -> Outcome:
        """Saves the answers that pass, at once."""
        run, trees = self._run, self.locator.trees
        outcome = AnswerChecker(
            self.state,
            self._questions,
            self.locator,
            ProofChecker(trees, self._instructions, self._is_private),
            lambda corrections: faults_of(corrections, run, self._drafts),
            asked,
            last_try,
        ).check(reply)
        if outcome.reviews or outcome.names:
            update_record(
                run.workspace.home,
                lambda stored: merged(stored, outcome, self.state, trees, self._sees_all_of),
                self._is_private,
            )
        return outcome

    @property
    def notes(self) -> Sequence[str]:
        return list(record_notes(self._run))

    @cached_property
    def _questions(self) -> dict[str, NameQuestion]:
        """An answered name keeps its id, so that the answer can be corrected."""
        mentions, groups = mentions_in(self._everything), defaultdict(list)
        for mention in mentions:
            groups[mention.key].append(mention)
        open_ones = (mention for mention in mentions if not self.state.is_settled(mention))
        each = (question for group in groups.values() for question in questions_of(group))
        return {q.id: q for q in (*each, *questions_of(mentions), *questions_of(open_ones))}

    @cached_property
    def _instructions(self) -> set[str]:
        workspace = self._run.workspace
        return set(discover(workspace.main, workspace.packs, workspace.settings.include))

    def _is_private(self, path: str) -> bool:
        """Whether git ignores it, even if the user has named it."""
        home = self._run.workspace.home
        if home.repo is None or home.files.get(path):
            return False
        if path not in self._private:
            untracked = {path, *(p for p in self._run.judgements if not home.files.get(p))}
            ignored = home.repo.ignored(sorted(untracked))
            self._private |= {each: each in ignored or each in home.private for each in untracked}
        return self._private[path]

    def _sees_all_of(self, path: str) -> bool:
        """In a run on some files, a passage may have moved to one of the others."""
        run = self._run
        return not run.workspace.named and (path in run.judgements or is_gone(run, path))
