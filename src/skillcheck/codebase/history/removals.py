"""The commit that took a name out of the code, and the name that took its place."""

from __future__ import annotations

from collections.abc import Iterator

from skillcheck.codebase.history import Departure, History
from skillcheck.codebase.history.blocks import holds
from skillcheck.plumbing.agent_json import is_configuration

_HOPS = 8
_COMMITS = 20


def trace_removal(
    history: History, since: str, path: str, name: str, *, from_tree: bool = False
) -> Departure | None:
    """Follows a name that `path` held at `since` through moves of the file, and renames.

    The name may be any token: an identifier, a `--flag`, a job's name or a key. For a removal
    `from_tree`, a definition that went to another file is followed there.
    """
    first: Departure | None = None
    original, is_sure = name, True
    for _ in range(_HOPS):
        is_uncommitted = holds(history.file_at(history.head, path), name)
        commit = None if is_uncommitted else _removing_commit(history, since, path, name)
        if commit is None and not is_uncommitted:
            break
        change = history.change(commit)
        new_path = change.new_path(path)
        if holds(change.after(new_path), name):
            path = new_path
        elif from_tree and commit and (home := change.new_home(name, path)):
            path = home
        else:
            first = first or Departure(commit)
            # What took its place in an agent's configuration may be a secret.
            rename = None if is_configuration(path) else change.rename_of(name, path)
            if rename is None:
                break
            name, path, is_sure = rename.successor, rename.path, is_sure and rename.is_sure
        if first and holds(history.file_at(None, path), name):
            return Departure(first.commit, name, is_sure)
        if commit is None:
            break
        since = commit
    # The successor may have gone on to another file under its own name.
    if first and name != original and history.tree.has(name):
        return Departure(first.commit, name, is_sure)
    return first


def _removing_commit(history: History, since: str, path: str, name: str) -> str | None:
    for commit in _suspects(history, since, path, name):
        parent = history.parent(commit)
        was_there = parent is not None and holds(history.file_at(parent, path), name)
        if was_there and not holds(history.file_at(commit, path), name):
            return commit
    return None


def _suspects(history: History, since: str, path: str, name: str) -> Iterator[str]:
    yield from history.log(f"-S{name}", f"{since}..{history.head}", paths=[path])[:_COMMITS]
    # A name that was commented out or made longer leaves its count unchanged, which -S cannot see.
    yield from history.commits_touching(since, path)[::-1][:_COMMITS]
