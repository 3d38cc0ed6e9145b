"""The judgements of an earlier run, and which of their references must be judged again."""

from __future__ import annotations

import json
from typing import NamedTuple

from skillcheck.codebase import reads
from skillcheck.codebase.tree import Tree
from skillcheck.engine.judgement import Judgement, from_json, to_json
from skillcheck.engine.touched import State, Touched, changed_files, state_of
from skillcheck.errors import GitError
from skillcheck.repository.store import Store

_KEPT = 4


class Earlier(NamedTuple):
    """A judgement of the very same text. `stale` has a bit for each group that a change reached."""

    judgement: Judgement
    stale: int


class Ledger(NamedTuple):
    """`key` covers the settings and all else that is the same for every document."""

    key: str
    states: list[State]
    judgements: dict[str, Judgement]

    def reusable(self, trees: list[Tree]) -> dict[str, Earlier]:
        touched = Touched()
        try:
            if not all(map(touched.add, trees, self.states)):
                return {}
        except GitError:  # the earlier HEAD is gone
            return {}

        def stale(judgement: Judgement) -> int:
            is_quiet = not touched and reads.UNSTEADY not in judgement.reads.names
            return 0 if is_quiet else judgement.reads.groups_with(touched)

        same = (path for path in self.judgements if reads.FILE + path not in touched)
        return {path: Earlier(self.judgements[path], stale(self.judgements[path])) for path in same}


class Ledgers:
    """The latest ledger for each of a few kinds of run. The store keeps it for the next process."""

    def __init__(self) -> None:
        self._ledgers: dict[str, Ledger] = {}
        # The base of --since is often just the state of the run before.
        self._replaced: Ledger | None = None

    def nearest(self, key: str, home: Tree) -> Ledger | None:
        known = (self._latest(key, home.snapshot.store), self._replaced)
        ledgers = [ledger for ledger in known if ledger and ledger.key == key]
        if len(ledgers) > 1:
            now = state_of(home)
            ledgers.sort(key=lambda ledger: len(changed_files(ledger.states[0], now)))
        return next(iter(ledgers), None)

    def _latest(self, key: str, store: Store) -> Ledger | None:
        if key not in self._ledgers and (stored := store.get(f"ledger {key}")):
            states, rows = json.loads(stored)
            judgements = {path: from_json(row) for path, row in rows.items()}
            self._ledgers[key] = Ledger(key, [State(*state) for state in states], judgements)
        return self._ledgers.get(key)

    def keep(self, ledger: Ledger, store: Store | None) -> None:
        earlier = self._ledgers.pop(ledger.key, None)
        is_new = earlier != ledger
        self._replaced = earlier if is_new else self._replaced
        self._ledgers[ledger.key] = ledger
        if len(self._ledgers) > _KEPT:
            del self._ledgers[next(iter(self._ledgers))]
        if store and is_new:
            rows = {path: to_json(judgement) for path, judgement in ledger.judgements.items()}
            text = json.dumps([ledger.states, rows], separators=(",", ":"))
            store.put(f"ledger {ledger.key}", text.encode())
