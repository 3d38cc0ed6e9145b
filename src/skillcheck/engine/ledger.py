"""The judgements of an earlier run with what each one read, and which of them still stand."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from skillcheck.codebase import reads
from skillcheck.codebase.paths import parents, stem_key
from skillcheck.codebase.tree import Tree
from skillcheck.errors import GitError
from skillcheck.repository.store import Store
from skillcheck.verdicts.record import Verdict, from_json, to_json

_KEPT = 4
# Past this many changed files, judging again is quicker than finding out what they touch.
_MOST_CHANGES = 2000


class Span(NamedTuple):
    """Where a passage stands in its document."""

    start: int
    end: int
    headings: tuple[str, ...]


class Judgement(NamedTuple):
    """Of one document. `unread` gives the offset, kind and reason of a part that was skipped."""

    verdicts: list[Verdict]
    passages: list[Span]
    unread: tuple[int, str, str] | None
    # Joined, since most runs never look at them.
    reads: str = ""


class State(NamedTuple):
    """All that a tree's answers depend on."""

    head: str | None
    contents: Mapping[str, str]
    documents: list[str]
    untracked: list[str]
    links: list[str]


def state_of(tree: Tree) -> State:
    snapshot = tree.snapshot
    links = [f"{path} {snapshot.contents[path]}" for path in snapshot.symlinks]
    documents, untracked = sorted(tree.documents), sorted(snapshot.untracked)
    return State(
        snapshot.head,
        snapshot.contents,
        documents,
        untracked,
        sorted([*links, *snapshot.submodules]),
    )


@dataclass
class Ledger:
    """`key` covers the settings and all else that is the same for every document."""

    key: str
    states: list[State]
    judgements: dict[str, Judgement]

    def standing(self, trees: list[Tree]) -> dict[str, Judgement]:
        """The judgements that would come out the same for these trees."""
        try:
            changes = [
                _touched(tree, state) for tree, state in zip(trees, self.states, strict=True)
            ]
        except GitError:  # the earlier HEAD is gone
            return {}
        if None in changes:
            return {}
        touched = {read for change in changes for read in change or ()}
        if not touched:
            return self.judgements
        words = [read[1:] for read in touched if read[0] == reads.WORD]
        vocabulary = "\n".join(["", *words, ""])

        def stands(judgement: Judgement) -> bool:
            recorded = judgement.reads.split("\0")
            openings = (f"\n{read[1:]}" for read in recorded if read[:1] == reads.PREFIX)
            endings = (f"{read[1:]}\n" for read in recorded if read[:1] == reads.SUFFIX)
            is_reached = words and any(piece in vocabulary for piece in (*openings, *endings))
            return touched.isdisjoint(recorded) and not is_reached

        return {path: judgement for path, judgement in self.judgements.items() if stands(judgement)}


def _touched(tree: Tree, old: State) -> set[str] | None:
    """The reads whose answers may differ since that state; None if any may."""
    new, repo = state_of(tree), tree.snapshot.repo
    if new == old:
        return set()
    changed = {path for path, _ in old.contents.items() ^ new.contents.items()}
    recast = set(old.documents) ^ set(new.documents) | set(old.untracked) ^ set(new.untracked)
    is_too_much = len(changed) + len(recast) > _MOST_CHANGES
    if old.links != new.links or is_too_much or (old.head is None) != (new.head is None):
        return None
    touched = {reads.ANYTHING}
    listed = {path for path in changed if path not in old.contents or path not in new.contents}
    if repo and old.head and new.head and old.head != new.head:
        history = repo.touched_between(old.head, new.head)
        listed.update(path for status, path in history if status in "AD")
        touched.update([reads.HEAD, *(reads.FILE + path for _, path in history)])
        # What a folder's own history holds changes with each commit to it.
        touched.update(reads.FILE + above for _, path in history for above in parents(path))
    for path in listed | recast:
        touched.update(_listing_reads(path))
    for path in changed | recast:
        touched.add(reads.FILE + path)
        if not (tree.may_be_evidence(path) or path in tree.documents or path in old.documents):
            continue
        words = _changed_words(tree, path, old, is_recast=path in recast)
        if words is None:
            return None
        touched.update(reads.WORD + word.decode() for word in words)
    return touched


def _listing_reads(path: str) -> Iterator[str]:
    yield reads.NAME + stem_key(path)
    for above in parents(path):
        yield from (reads.FOLDER + above, reads.NAME + stem_key(above))


def _changed_words(tree: Tree, path: str, old: State, *, is_recast: bool) -> set[bytes] | None:
    """The words that a file gained or lost; all of them, if it came to count in another way."""
    after = tree.vocabularies([path])[0] if path in tree.snapshot.contents else b""
    before = tree.stored_vocabulary(path, old.contents[path]) if path in old.contents else b""
    if before is None:
        # Each run stores the words of its documents, and of all evidence if it asked for any.
        was_searched = path not in old.untracked or tree.is_code(path)
        if path in old.documents or (was_searched and tree.may_be_evidence(path)):
            return None
        before = b""
    ours, theirs = set(before.split()), set(after.split())
    return ours | theirs if is_recast else ours ^ theirs


class Ledgers:
    """The latest ledger for each of a few kinds of run. The store carries it to the next process."""

    def __init__(self) -> None:
        self._ledgers: dict[str, Ledger] = {}

    def latest(self, key: str, store: Store) -> Ledger | None:
        if key not in self._ledgers and (stored := store.get(f"ledger {key}")):
            states, rows = json.loads(stored)
            judgements = {
                path: Judgement(
                    list(map(from_json, verdicts)),
                    [Span(start, end, tuple(headings)) for start, end, headings in passages],
                    unread and tuple(unread),
                    recorded,
                )
                for path, (verdicts, passages, unread, recorded) in rows.items()
            }
            self._ledgers[key] = Ledger(key, [State(*state) for state in states], judgements)
        return self._ledgers.get(key)

    def keep(self, ledger: Ledger, store: Store | None) -> None:
        earlier = self._ledgers.pop(ledger.key, None)
        self._ledgers[ledger.key] = ledger
        if len(self._ledgers) > _KEPT:
            del self._ledgers[next(iter(self._ledgers))]
        is_same = earlier and earlier.states == ledger.states
        if store and not (
            earlier and is_same and earlier.judgements.keys() == ledger.judgements.keys()
        ):
            rows = {
                path: [list(map(to_json, judgement.verdicts)), *judgement[1:]]
                for path, judgement in ledger.judgements.items()
            }
            text = json.dumps([ledger.states, rows], separators=(",", ":"))
            store.put(f"ledger {ledger.key}", text.encode())
