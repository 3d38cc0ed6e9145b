"""Quick results while someone types: only what an edit touched is judged again."""

from __future__ import annotations

from bisect import bisect_left
from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import NamedTuple

from skillcheck.codebase.history import History
from skillcheck.codebase.reads import ANYTHING, FILE
from skillcheck.codebase.tree import Tree
from skillcheck.codebase.words import words_of_text
from skillcheck.engine.baseline import open_baseline
from skillcheck.engine.checkpoints import Earlier
from skillcheck.engine.documents import read_documents
from skillcheck.engine.examination import Examination
from skillcheck.engine.judgement import WHOLE, Judgement, groups_of
from skillcheck.engine.policy import judge_document
from skillcheck.engine.replay import replay
from skillcheck.engine.request import Request
from skillcheck.engine.session import Session
from skillcheck.engine.workspace import Workspace
from skillcheck.errors import Unreadable
from skillcheck.instructions.document import Block
from skillcheck.instructions.library import Library
from skillcheck.instructions.reading import Reading
from skillcheck.instructions.references import Reference
from skillcheck.model import Result, Source
from skillcheck.plumbing.agent_json import is_configuration
from skillcheck.review.state import ReviewState
from skillcheck.verdicts.record import Verdict


class EditorSession(Session):
    """It also keeps its last run's trees, and all that was learnt of them."""

    def __init__(self) -> None:
        super().__init__()
        self._latest: Examination | None = None

    def verify_edit(self, request: Request) -> Result:
        """As `verify`, but after an edit to one document nothing else is looked at again.

        So it may lag behind the disk, and behind what the edit means for far parts of the text.
        No later `verify` rests on it.
        """
        with self._running() as cleanup:
            latest = self._latest
            if latest and (path := _edited_document(latest, request)):
                self._latest = None  # its trees are about to change
                for tree in latest.trees:
                    cleanup.callback(tree.snapshot.close)
                with suppress(Unreadable):
                    run = self._latest = _after_edit(latest, request, path)
                    replay(run)
                    return self._result(run, open_baseline(request, run.workspace))
        return self.verify(request)

    def close(self) -> None:
        super().close()
        self._latest = None

    def _examine(self, request: Request, workspace: Workspace) -> Examination:
        if request.detailed:
            return super()._examine(request, workspace)
        self._latest = None
        self._latest = super()._examine(request, workspace)
        return self._latest


def _edited_document(latest: Examination, request: Request) -> str | None:
    before, after = latest.request.overlay, request.overlay
    changed = [path for path in {*before, *after} if before.get(path) != after.get(path)]
    if len(changed) != 1 or replace(latest.request, overlay=after) != request:
        return None
    path = changed[0]
    is_prose = path in latest.documents.sources and not is_configuration(path)
    return path if is_prose and path in after and not latest.workspace.base else None


def _after_edit(latest: Examination, request: Request, path: str) -> Examination:
    """Raises Unreadable for a document that is past a limit."""
    home, packs = latest.workspace.home, latest.workspace.packs
    old = latest.context.library.reading(path)
    home.overlay({path: request.overlay[path]})
    source = read_documents(home, packs, [path], set()).sources.get(path)
    if source is None:
        raise Unreadable("it is no text")
    run = _with_source(latest, request, source)
    earlier = _carried_over(latest.own_judgements[path], old, run.context.library.reading(path))
    judgement = judge_document(run.context, path, run.workspace.rules, earlier)
    run.judgements = run.own_judgements = latest.own_judgements | {path: judgement}
    return run


def _with_source(latest: Examination, request: Request, source: Source) -> Examination:
    run, memory = copy(latest), latest.context.memory
    sources = {**latest.documents.sources, source.path: source}
    run.request, run.documents = request, replace(latest.documents, sources=sources)
    run.review = ReviewState()
    library = Library(run.workspace.packs, sources, latest.context.library.readings)
    run.context = replace(latest.context, library=library)
    memory.forget(
        lambda owner, reads: (
            not isinstance(owner, Tree | History)
            or ANYTHING in reads
            or FILE + source.path in reads
        )
    )
    return run


class _Change(NamedTuple):
    """The new text's `start:end` took the place of text that was `growth` shorter."""

    start: int
    end: int
    growth: int

    @classmethod
    def between(cls, old: str, new: str) -> _Change:
        start = _shared_start(old, new)
        same_end = _shared_start(old[start:][::-1], new[start:][::-1])
        return cls(start, len(new) - same_end, len(new) - len(old))

    def moved(self, offset: int) -> int:
        return offset if offset < self.start else offset + self.growth

    def touches(self, block: Block) -> bool:
        return block.start <= self.end and self.start <= block.end + 2


def _shared_start(old: str, new: str) -> int:
    lengths = range(1, min(len(old), len(new)) + 1)
    return bisect_left(lengths, True, key=lambda length: old[:length] != new[:length])


def _carried_over(judgement: Judgement, old: Reading, new: Reading) -> Earlier:
    """Stale are the edited blocks, what they introduce, and names that the edit adds or drops."""
    change = _Change.between(old.document.text, new.document.text)
    words = _words_around(old.document.text, change.start, change.end - change.growth)
    words ^= _words_around(new.document.text, change.start, change.end)
    edited = {block for block in new.document.blocks if change.touches(block)}
    blocks = {b for b in new.document.blocks if not edited.isdisjoint(_with_introductions(b))}

    numbers: dict[tuple[object, ...], int | None] = {}
    for number, reference in enumerate(new.references):
        place = _place(reference, reference.start)
        numbers[place] = None if place in numbers else number  # twins cannot be told apart
    renumbered = {WHOLE: WHOLE}
    for number, reference in enumerate(old.references):
        now = numbers.get(_place(reference, change.moved(reference.start)))
        if now is not None and not _is_touched(new.references[now], blocks, words):
            renumbered[number] = now
    kept = set(renumbered.values())
    groups = enumerate(groups_of(len(new.references)))
    stale = sum(1 << bit for bit, group in groups if not kept.issuperset(group))
    checked = [
        (renumbered[number], _moved(verdict, change))
        for number, verdict in judgement.checked
        if number in renumbered
    ]
    return Earlier(Judgement([], checked, [], None), stale)


def _words_around(text: str, start: int, end: int) -> set[bytes]:
    first, last = text.rfind("\n", 0, start) + 1, text.find("\n", end)
    return set(words_of_text(text[first : last if last >= 0 else None]))


def _place(reference: Reference, start: int) -> tuple[object, ...]:
    return start, reference.subject.text, reference.form, reference.role, reference.block.kind


def _with_introductions(block: Block) -> list[Block | None]:
    headings = (section.heading for section in block.section.lineage())
    return [block, block.lead, *block.table[:1], *headings]


def _is_touched(reference: Reference, blocks: set[Block], words: set[bytes]) -> bool:
    is_named = reference.name.encode("utf-8", "replace") in words
    # A link may lead to a heading of its own document.
    return is_named or reference.block in blocks or reference.subject.text.startswith("#")


def _moved(verdict: Verdict, change: _Change) -> Verdict:
    at = verdict.subject
    if at.start < change.start and not verdict.edits:
        return verdict
    edits = tuple(
        replace(edit, start=(start := change.moved(edit.start)), end=start + edit.end - edit.start)
        for edit in verdict.edits
    )
    return verdict._replace(at=at._replace(start=change.moved(at.start)), edits=edits)
