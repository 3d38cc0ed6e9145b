"""The commit that took a name out of the code, and the name that took its place."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

from skillcheck.codebase.history import History
from skillcheck.codebase.source import SourceFile

_TOKEN = re.compile(r"\w+|\S")
_HOPS = 5


class Removal(NamedTuple):
    """`commit` is None for an uncommitted change."""

    commit: str | None
    successor: str | None = None
    is_sure: bool = False


def trace_removal(history: History, since: str, path: str, name: str) -> Removal | None:
    """Follows a name that `path` held at `since` through moves of the file, and renames."""
    first: Removal | None = None
    is_sure = True
    for _ in range(_HOPS):
        step = last_change(history, since, path, name)
        if step is None:
            break
        commit, before = step
        moved = history.renames_in(commit).get(path) if not history.file_at(commit, path) else None
        path = moved.path if moved else path
        after = history.file_at(commit, path)
        if not (after and after.has(name)):
            first = first or Removal(commit)
            successor, is_clear = (
                _replacement(history, before, after, name) if after else (None, False)
            )
            if successor is None:
                break
            name, is_sure = successor, is_sure and is_clear
            if history.tree.has(name):
                return Removal(first.commit, name, is_sure)
        if commit is None:
            break
        since = commit
    return first


def last_change(
    history: History, since: str, path: str, name: str
) -> tuple[str | None, SourceFile] | None:
    """The change that took the name out of this file, and the file just before it."""
    at_head = history.file_at(history.head, path)
    if at_head and at_head.has(name):
        return None, at_head
    for commit in history.repo.log(f"-S{name}", f"{since}..{history.head}", paths=[path])[:20]:
        parent = history.parent(commit)
        before = history.file_at(parent, path) if parent else None
        if before and before.has(name):
            return commit, before
    # A name that was commented out leaves its count unchanged, which -S cannot see.
    for commit in history.commits_touching(since, path)[::-1][:20]:
        parent = history.parent(commit)
        before = history.file_at(parent, path) if parent else None
        if before and before.has(name):
            return commit, before
    return None


def _replacement(
    history: History, before: SourceFile, after: SourceFile, name: str
) -> tuple[str | None, bool]:
    """The new word that stands where the name stood, in lines that are otherwise the same."""
    mapping = history.line_map(before, after)
    votes: Counter[str] = Counter()
    is_corroborated = False
    for line in sorted({use.line for use in before.uses(name)})[:30]:
        ours = _TOKEN.findall(before.lines[line - 1][:500])
        old, new = mapping.hunk(line)
        aligned = new.start + line - old.start
        for other in sorted(new, key=lambda at: abs(at - aligned))[:40]:
            theirs = _TOKEN.findall(after.lines[other - 1][:500])
            word = _substitute(ours, theirs, name)
            if word and not before.has(word):
                votes[word] += 1
                # One matching `def f(self):` could be any function, so what follows must match
                # too. And a line in which other names changed as well may do something else now.
                is_exact = [word if token == name else token for token in ours] == theirs
                is_long = len(ours) > 9 or _continues_alike(
                    before.lines[line:], after.lines[other:]
                )
                is_corroborated |= is_exact and is_long
                break
    if not votes:
        return None, False
    word, count = votes.most_common(1)[0]
    return word, len(votes) == 1 and (is_corroborated or count > 1)


def _substitute(ours: list[str], theirs: list[str], name: str) -> str | None:
    if len(ours) != len(theirs):
        return None
    pairs = list(zip(ours, theirs, strict=True))
    words = {new for old, new in pairs if old == name}
    others = [(old, new) for old, new in pairs if old not in (name, new)]
    is_alike = len(others) * 4 < len(ours) and all(
        o.isidentifier() and n.isidentifier() for o, n in others
    )
    return words.pop() if len(words) == 1 and is_alike and min(words).isidentifier() else None


def _continues_alike(old: list[str], new: list[str]) -> bool:
    ours, theirs = (_TOKEN.findall(" ".join(lines[:3])[:1000]) for lines in (old, new))
    same = sum(a == b for a, b in zip(ours, theirs, strict=False))
    return same >= 0.8 * max(len(ours), len(theirs))
