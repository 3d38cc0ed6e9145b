"""Telling the agent's work from what was there before it."""

from __future__ import annotations

import os
import time
from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path

from skillcheck.engine import Session
from skillcheck.engine.request import Request
from skillcheck.errors import Unreadable
from skillcheck.frontends.claude_code.events import Event
from skillcheck.frontends.claude_code.memory import Record
from skillcheck.model import Result
from skillcheck.repository.git import Repository
from skillcheck.repository.snapshot import Snapshot, open_snapshot


def examine(
    session: Session, root: Path, record: Record, overlay: Mapping[str, bytes] | None = None
) -> Result:
    """What broke since the last commit that cannot be the agent's."""
    since = _last_commit_before(root, record.began)
    return session.verify(Request(repo=root, since=since, overlay=overlay or {}))


def take_stock(record: Record, result: Result) -> None:
    """Whatever is in this result, and was not put down to the agent before, is inherited."""
    record.inherited |= record.own(result) - set().union(*record.told.values())
    record.unseen_passages(result)


def recover_start(session: Session, root: Path, event: Event) -> Record:
    """For a repository that is first seen after the agent acted: takes stock with that undone."""
    began = event.session_start()
    record = Record(began=began or time.time())
    take_stock(record, examine(session, root, record, _before(root, event, began or 0.0)))
    return record


def _last_commit_before(root: Path, moment: float) -> str | None:
    """A merge counts as older, like a checkout: it brings in other people's work."""
    repo = Repository.containing(root)
    if repo is None:
        return None
    with closing(repo):
        commit = repo.commit("HEAD")
        while commit:
            made, parents, _ = repo.describe(commit)
            if made < int(moment) or len(parents) != 1:
                break
            commit = parents[0]
        return commit


def _before(root: Path, event: Event, began: float) -> dict[str, bytes]:
    """The files that the agent may have changed, as they were. A new one is empty."""
    edited = [event.edited.relative_to(root).as_posix()] if event.edited else []
    if edited and event.original is not None:
        return {edited[0]: event.original.encode("utf-8", "replace")}
    with closing(open_snapshot(root)) as tree:
        changed = [change.path for change in tree.uncommitted] if tree.head else tree.files
        paths = edited or [path for path in changed if _changed_at(root / path) >= began]
        return {path: _committed(tree, path) for path in paths}


def _committed(tree: Snapshot, path: str) -> bytes:
    with suppress(Unreadable):
        if tree.repo and tree.head and (blob := tree.repo.blob_at(tree.head, path)):
            return tree.repo.blob(blob)
    return b""


def _changed_at(path: Path) -> float:
    """Deleting a file shows in the time of its folder."""
    return next(filter(os.path.lexists, (path, *path.parents))).lstat().st_ctime
