"""The commit that took a name out of the code, and the name that took its place."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from skillcheck.codebase.history import History
from skillcheck.codebase.history.blocks import holds
from skillcheck.codebase.source import SourceFile
from skillcheck.plumbing.agent_json import is_configuration

_HOPS = 8
_COMMITS = 20


class Removal(NamedTuple):
    """`commit` is None for an uncommitted change."""

    commit: str | None
    successor: str | None = None
    is_sure: bool = False


def trace_removal(
    history: History, since: str, path: str, name: str, *, from_tree: bool = False
) -> Removal | None:
    """Follows a name that `path` held at `since` through moves of the file, and renames.

    The name may be any token: an identifier, a `--flag`, a job's name or a key. For a removal
    `from_tree`, a definition that went to another file is followed there.
    """
    first: Removal | None = None
    original, is_sure = name, True
    for _ in range(_HOPS):
        step = last_change(history, since, path, name)
        if step is None:
            break
        commit, _ = step
        change = history.change(commit)
        new_path = change.new_path(path)
        if holds(change.after(new_path), name):
            path = new_path
        elif from_tree and commit and (home := change.new_home(name, path)):
            path = home
        else:
            first = first or Removal(commit)
            # What took its place in an agent's configuration may be a secret.
            rename = None if is_configuration(path) else change.rename_of(name, path)
            if rename is None:
                break
            name, path, is_sure = rename.successor, rename.path, is_sure and rename.is_sure
        if first and holds(history.file_at(None, path), name):
            return Removal(first.commit, name, is_sure)
        if commit is None:
            break
        since = commit
    # The successor may have gone on to another file under its own name.
    if first and name != original and history.tree.has(name):
        return Removal(first.commit, name, is_sure)
    return first


def last_change(
    history: History, since: str, path: str, name: str
) -> tuple[str | None, SourceFile] | None:
    """The change that took the name out of this file, and the file just before it."""
    at_head = history.file_at(history.head, path)
    if at_head and holds(at_head, name):
        return None, at_head
    for commit in _suspects(history, since, path, name):
        parent = history.parent(commit)
        before = history.file_at(parent, path) if parent else None
        if before and holds(before, name) and not holds(history.file_at(commit, path), name):
            return commit, before
    return None


def _suspects(history: History, since: str, path: str, name: str) -> Iterator[str]:
    yield from history.log(f"-S{name}", f"{since}..{history.head}", paths=[path])[:_COMMITS]
    # A name that was commented out or made longer leaves its count unchanged, which -S cannot see.
    yield from history.commits_touching(since, path)[::-1][:_COMMITS]
