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


class Checkpoint(NamedTuple):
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


class Checkpoints:
    """The latest checkpoint for each of a few kinds of run, also stored for the next process."""

    def __init__(self) -> None:
        self._checkpoints: dict[str, Checkpoint] = {}
        # The base of --since is often just the state of the run before.
        self._replaced: Checkpoint | None = None

    def nearest(self, key: str, home: Tree) -> Checkpoint | None:
        known = (self._latest(key, home.snapshot.store), self._replaced)
        checkpoints = [checkpoint for checkpoint in known if checkpoint and checkpoint.key == key]
        if len(checkpoints) > 1:
            now = state_of(home)
            checkpoints.sort(key=lambda checkpoint: len(changed_files(checkpoint.states[0], now)))
        return next(iter(checkpoints), None)

    def _latest(self, key: str, store: Store) -> Checkpoint | None:
        if key not in self._checkpoints and (stored := store.get(f"checkpoint {key}")):
            states, rows = json.loads(stored)
            judgements = {path: from_json(row) for path, row in rows.items()}
            self._checkpoints[key] = Checkpoint(
                key, [State(*state) for state in states], judgements
            )
        return self._checkpoints.get(key)

    def keep(self, checkpoint: Checkpoint, store: Store | None) -> None:
        earlier = self._checkpoints.pop(checkpoint.key, None)
        is_new = earlier != checkpoint
        self._replaced = earlier if is_new else self._replaced
        self._checkpoints[checkpoint.key] = checkpoint
        if len(self._checkpoints) > _KEPT:
            del self._checkpoints[next(iter(self._checkpoints))]
        if store and is_new:
            rows = {path: to_json(judgement) for path, judgement in checkpoint.judgements.items()}
            text = json.dumps([checkpoint.states, rows], separators=(",", ":"))
            store.put(f"checkpoint {checkpoint.key}", text.encode())
