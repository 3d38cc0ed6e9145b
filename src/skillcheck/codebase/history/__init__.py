"""The past of a tree. Questions raise GitError or Unreadable when git cannot answer them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial
from typing import NamedTuple

from skillcheck.codebase.history.change import Change
from skillcheck.codebase.history.lines import LineMap
from skillcheck.codebase.history.moves import find_move, with_renames
from skillcheck.codebase.paths import PathIndex
from skillcheck.codebase.reads import ANYTHING, FILE, FOLDER, HEAD, UNSTEADY, remembered
from skillcheck.codebase.source import SourceFile
from skillcheck.codebase.submodules import GITMODULES, settings_in, submodules
from skillcheck.codebase.tree import Tree
from skillcheck.repository.git import FileChange, Repository

_MOVES = 10
_FEW_WALKS = 5


class Departure(NamedTuple):
    """How a path or a name left: in `commit`, or else uncommitted. `successor` took its place."""

    commit: str | None
    successor: str | None = None
    is_sure: bool = False


class History:
    """What a given commit holds never changes. What depends on this tree or HEAD is recorded."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.memory = tree.memory
        self._changes: dict[str, dict[str, FileChange]] = {}
        self._vanished: dict[str, PathIndex] = {}
        self._commits: dict[str | None, Change] = {}
        self._facts: dict[str, tuple[int, list[str], str]] = {}
        self._old_files: dict[tuple[str, str], SourceFile] = {}
        self._maps: dict[tuple[SourceFile, SourceFile], LineMap] = {}
        self._walks = 0

    @property
    def exists(self) -> bool:
        return self.tree.snapshot.head is not None

    @property
    def head(self) -> str:
        assert self.tree.snapshot.head is not None
        return self.tree.snapshot.head

    @property
    def repo(self) -> Repository:
        assert self.tree.snapshot.repo is not None
        return self.tree.snapshot.repo

    def _describe(self, commit: str) -> tuple[int, list[str], str]:
        if commit not in self._facts:
            self._facts[commit] = self.repo.describe(commit)
        return self._facts[commit]

    def time(self, commit: str) -> int:
        return self._describe(commit)[0]

    def parent(self, commit: str) -> str | None:
        return next(iter(self._describe(commit)[1]), None)

    def subject(self, commit: str) -> str:
        return self._describe(commit)[2]

    def is_cut_off(self, commit: str) -> bool:
        """Whether a shallow clone ends here, so that what it seems to add may be far older."""
        return self.repo.is_shallow and self.parent(commit) is None

    def is_ancestor(self, commit: str, of: str) -> bool:
        """A commit is its own ancestor."""
        return not self.repo.log("-1", f"{of}..{commit}")

    def log(self, *options: str, paths: Sequence[str] = ()) -> list[str]:
        """Hashes, newest first, of a range that may end at HEAD."""
        for path in paths:
            self.memory.record(FILE, path)
            self.memory.record(FOLDER, path)
        if not paths:
            self.memory.record(HEAD)
        return self.repo.log(*options, paths=paths)

    def as_of(self, time: int) -> str | None:
        return next(iter(self.log("-1", "--first-parent", f"--before=@{time}", self.head)), None)

    def ancestor(self, commit: str, steps: int) -> str:
        """So many commits back, or the first one."""
        return self.repo.log("--first-parent", f"-{steps + 1}", commit)[-1]

    def upstream(self) -> tuple[str, str] | None:
        """The branch that a fork follows, and its commit, if this clone has fetched it."""
        if self.repo.is_partial or not self.repo.has_remote("upstream"):
            return None
        self.memory.record(UNSTEADY)
        branches = ("upstream/main", "upstream/master")
        tips = ((branch, self.repo.commit(f"refs/remotes/{branch}")) for branch in branches)
        return next(((branch, tip) for branch, tip in tips if tip), None)

    def change_to(self, commit: str, path: str) -> FileChange | None:
        """How a file may differ between a commit and this tree."""
        self.memory.record(FILE, path)
        return self.changes_since(commit).get(path)

    def changes_since(self, commit: str) -> dict[str, FileChange]:
        """Each file that may differ from a commit, with its blob there. This records no read."""
        if commit not in self._changes:
            committed = self.repo.diff(commit, self.head) if commit != self.head else []
            changes = (*self.tree.snapshot.uncommitted, *committed)
            self._changes[commit] = {change.path: change for change in changes}
        return self._changes[commit]

    def vanished_since(self, commit: str) -> PathIndex:
        """The files that a commit had and this tree lacks."""
        if commit not in self._vanished:
            changes = self.changes_since(commit).values()
            gone = [c.path for c in changes if c.old and c.path not in self.tree.snapshot.files]
            self._vanished[commit] = PathIndex(dict.fromkeys(gone), self.memory)
        return self._vanished[commit]

    def bytes_at(self, commit: str, path: str) -> bytes | None:
        blob = self.repo.blob_at(commit, path)
        return None if blob is None else self.repo.blob(blob)

    def _old_file(self, path: str, blob: str) -> SourceFile:
        if (path, blob) not in self._old_files:
            data = self.tree.searchable(path, self.repo.blob(blob))
            self._old_files[path, blob] = SourceFile(path, data, self.repo.store)
        return self._old_files[path, blob]

    def file_at(self, commit: str | None, path: str) -> SourceFile | None:
        """A file at a commit, or in this tree if no commit is given."""
        self.memory.record(FILE, path)
        if commit is None:
            return self.tree.file(path) if self.tree.paths.is_file(path) else None
        if commit in self._changes:
            change = self._changes[commit].get(path)
            if change is None:
                return self.file_at(None, path)
            blob = change.old
        else:
            blob = self.repo.blob_at(commit, path)
        return self._old_file(path, blob) if blob else None

    def line_map(self, old: SourceFile, new: SourceFile) -> LineMap:
        """Indentation is left out: a line that was only indented is the same line."""
        if (old, new) not in self._maps:
            sides = ([line.strip() for line in file.lines] for file in (old, new))
            self._maps[old, new] = LineMap(*sides)
        return self._maps[old, new]

    def commits_touching(self, since: str, *paths: str) -> list[str]:
        """Oldest first."""
        return self.log(f"{since}..{self.head}", paths=paths)[::-1]

    def adds_submodule(self, commit: str) -> bool:
        parent = self.parent(commit)
        if parent is None or not submodules(self.tree):
            return False
        before, after = (settings_in(self.file_at(c, GITMODULES), "path") for c in (parent, commit))
        return len(after) > len(before)

    def change(self, commit: str | None) -> Change:
        """What a commit did; with no commit, the uncommitted work."""
        if commit is None:
            self.memory.record(ANYTHING)
        if commit not in self._commits:
            parent = self._before(commit)
            before, after = partial(self.file_at, parent), partial(self.file_at, commit)
            if commit is None:
                rows = with_renames(self.tree.snapshot.uncommitted, before, after)
            else:
                rows = self.repo.diff(parent, commit, renames=True) if parent else []
            self._commits[commit] = Change(
                rows, before, after, self.tree.is_evidence, self.tree.packs
            )
        return self._commits[commit]

    def _before(self, commit: str | None) -> str | None:
        return self.parent(commit) if commit else self.head

    @cached_property
    def ever_deleted(self) -> PathIndex:
        """This walks all of history, so ask only where a finding is likely."""
        return PathIndex(dict.fromkeys(self.repo.ever_deleted(self.head)), self.memory)

    @remembered
    def _deleted_in(self, path: str) -> str | None:
        """The last commit that deleted this file, or a file in this folder."""
        # After a few walks through history, one walk that answers for all paths is cheaper.
        self._walks += 1
        if self._walks > _FEW_WALKS and not self.ever_deleted.literal(path):
            return None
        return next(iter(self.log("-1", "--diff-filter=D", self.head, paths=[path])), None)

    @remembered
    def departure(self, path: str) -> Departure | None:
        """What became of a file or folder that is no longer there; None if it never was."""
        uncommitted = self.vanished_since(self.head)
        is_uncommitted = bool(uncommitted.literal(path))
        first = commit = None if is_uncommitted else self._deleted_in(path)
        if commit is None and not is_uncommitted:
            return None
        is_sure = True
        for _ in range(_MOVES):
            move = find_move(self.change(commit), path, partial(self._files_before, commit))
            if move is None:
                break
            path, is_sure = move.path, is_sure and move.is_sure
            # A file may have moved on, and left its name to another.
            is_file = path in self.change(commit).added
            later = self._deletions_after(commit, path) if commit else []
            if self.tree.paths.literal(path) and not (is_file and later):
                return Departure(first, path, is_sure)
            if later and (is_file or not uncommitted.literal(path)):
                commit = later[-1 if is_file else 0]
            elif commit and uncommitted.literal(path):
                commit = None
            else:
                break
        return Departure(first)

    def _deletions_after(self, commit: str, path: str) -> list[str]:
        return self.log("--diff-filter=D", f"{commit}..{self.head}", paths=[path])

    def _files_before(self, commit: str | None, folder: str) -> int:
        parent = self._before(commit)
        return len(self.repo.tree(parent, folder)) if parent else 0

    def earlier_name(self, commit: str, path: str) -> str | None:
        """What a file of this tree was called at a commit."""
        change = self.change_to(commit, path)
        if change is None or change.old:
            return path
        earlier: str | None = path
        if (uncommitted := self.change_to(self.head, path)) and not uncommitted.old:
            earlier = self.change(None).old_path(path)
        for _ in range(_MOVES):
            if earlier is None or self.file_at(commit, earlier):
                return earlier
            added = self.log("-1", "--diff-filter=A", f"{commit}..{self.head}", paths=[earlier])
            earlier = self.change(added[0]).old_path(earlier) if added else None
        return None


@remembered
def history_of(tree: Tree) -> History:
    return History(tree)
