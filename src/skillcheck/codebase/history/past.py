"""A tree as it was at an earlier commit, told as its difference from the present one."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator

from skillcheck.codebase.history import History, history_of
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.source import SourceFile
from skillcheck.codebase.tree import Tree
from skillcheck.codebase.words import WordIndex, packed, words_in, words_of_text
from skillcheck.errors import Unreadable
from skillcheck.repository.snapshot import Snapshot

# Recordings and tables change all the time, and the loss of a word from one proves nothing.
_BULK_DATA = (".csv", ".tsv", ".json", ".jsonl", ".lock", ".svg", ".ipynb", ".log")
# Their names must fit in the smallest pipe, of 4 kB.
_BLOBS_AT_ONCE = 50


class PastTree(Tree):
    """Any provider's scope can be opened in it, just as in the present tree."""

    def __init__(self, present: Tree, commit: str) -> None:
        self.present, self.commit = present, commit
        self._history = history_of(present)
        self._changes = self._history.changes_since(commit)
        now = present.snapshot
        then = Snapshot(now.root, now.repo, commit)
        then.files = now.files | {path: c.old or "" for path, c in self._changes.items()}
        for path in (path for path, change in self._changes.items() if change.old is None):
            del then.files[path]
        then.symlinks, then.submodules = now.symlinks & then.files.keys(), now.submodules
        super().__init__(
            then, present.packs, present.memory, present.cache, present.documents, present.name
        )

    def file(self, path: str) -> SourceFile:
        return self._history.file_at(self.commit, path) or SourceFile(path, b"")

    def paths_with(self, *tokens: str) -> list[str]:
        kept = (path for path in self.present.paths_with(*tokens) if path not in self._changes)
        changed = changed_paths_with(self._history, self.commit, " ".join(tokens))
        return sorted({*kept, *changed}, key=self.likeliest_first)

    def files_with(self, *tokens: str) -> Iterator[SourceFile]:
        return map(self.file, self.paths_with(*tokens))

    def words_starting(self, prefix: str) -> list[str]:
        lost = _lost_words(self._history, self.commit).starting_with(prefix)
        return sorted({*self.present.words_starting(prefix), *lost})

    def words_ending(self, suffix: str) -> list[str]:
        lost = _lost_words(self._history, self.commit).ending_with(suffix)
        return sorted({*self.present.words_ending(suffix), *lost})


@remembered
def tree_at(tree: Tree, commit: str) -> PastTree:
    return PastTree(tree, commit)


def first_change(tree: Tree, since: str, path: str, holds: Callable[[Tree], bool]) -> str | None:
    """The commit to a file after which something no longer held; None for an uncommitted change."""
    history = history_of(tree)
    commits = history.commits_touching(since, path)
    index = bisect_left(commits, True, key=lambda commit: not holds(tree_at(tree, commit)))
    if index < len(commits):
        return commits[index]
    if holds(tree_at(tree, history.head)):
        return None
    # Another file was changed, such as one that declares a base.
    commits = history.log("--first-parent", f"{since}..{history.head}")[::-1]
    index = bisect_left(commits, True, key=lambda commit: not holds(tree_at(tree, commit)))
    return commits[index] if index < len(commits) else history.head


def changed_paths_with(history: History, commit: str, token: str) -> list[str]:
    """The files that have changed since a commit, and that may have held a token there."""
    tree, changes, lost = history.tree, history.changes_since(commit), _lost_words(history, commit)
    words = words_of_text(token)
    losers = {path for word in words for path in lost.files_with([word])}
    if len(words) > 1:
        losers = {
            path
            for path in losers
            if all(packed([w]) in lost.vocabulary(path) + tree.vocabulary(path) for w in words)
        }
    keepers = (path for path in tree.paths_with(token) if history.change_to(commit, path))
    return sorted({*losers, *(p for p in keepers if changes[p].old)}, key=tree.likeliest_first)


def files_that_had(history: History, commit: str, token: str) -> list[SourceFile]:
    """Those files as they were. Of a very common token, only the likeliest."""
    paths = changed_paths_with(history, commit, token)[:40]
    return [file for path in paths if (file := history.file_at(commit, path)) and file.has(token)]


@remembered
def _lost_words(history: History, commit: str) -> WordIndex:
    """For each file, the words that it had at the commit and lacks now."""
    tree, store = history.tree, history.repo.store
    pairs = {
        path: (change.old, tree.snapshot.contents.get(path, ""))
        for path, change in history.changes_since(commit).items()
        if change.old and tree.is_evidence(path) and not path.endswith(_BULK_DATA)
    }
    keys = {path: f"lost {old} {new}" for path, (old, new) in pairs.items()}
    stored = store.get_many(keys.values())
    pending = [path for path, key in keys.items() if key not in stored]
    for start in range(0, len(pending), _BLOBS_AT_ONCE):
        paths = pending[start : start + _BLOBS_AT_ONCE]
        blobs = history.repo.blobs([pairs[path][0] for path in paths])
        for path in paths:
            old = blobs.get(pairs[path][0]) or _read_alone(history, path, pairs[path][0])
            stored[keys[path]] = _lost_from(tree, path, old)
            store.put(keys[path], stored[keys[path]])
    return WordIndex(list(keys), [stored[key] for key in keys.values()])


def _read_alone(history: History, path: str, blob: str) -> bytes:
    """Raises Unreadable for source code, without which no name's past is known."""
    try:
        return history.repo.blob(blob)
    except Unreadable:
        if history.tree.is_code(path):
            raise
        return b""


def _lost_from(tree: Tree, path: str, data: bytes) -> bytes:
    """Only the lines that are gone are split. Paragraphs are compared first, being far fewer."""
    old = tree.searchable(path, data) if len(data) <= tree.searched_bytes(path) else b""
    ours, theirs = set(old.split(b"\n\n")), set(tree.unrecorded(path).split(b"\n\n"))
    lines = set(b"\n".join(ours - theirs).split(b"\n"))
    lines.difference_update(b"\n".join(theirs - ours).split(b"\n"))
    words = set(words_in(b" ".join(lines)))
    return packed(words.difference(tree.vocabulary(path).split()) if words else ())
