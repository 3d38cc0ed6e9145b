"""One state of a tree (work tree, index or commit): its files, and nothing outside them."""

from __future__ import annotations

import os
import posixpath
import stat
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from skillcheck import limits
from skillcheck.errors import SkillcheckError, Unreadable
from skillcheck.repository.git import FileChange, Repository, object_id, too_large
from skillcheck.repository.store import Store

_SYMLINK = "120000"
_SUBMODULE = "160000"
# Without O_NONBLOCK, opening a named pipe would wait for ever.
_OPEN_FLAGS = os.O_RDONLY | sum(
    getattr(os, f"O_{f}", 0) for f in ("NOFOLLOW", "NONBLOCK", "BINARY")
)


class Snapshot:
    """A commit. `head` is where its history starts, if it has any."""

    def __init__(self, root: Path, repo: Repository | None, head: str | None) -> None:
        self.root = root
        self.repo = repo
        self.head = head
        self.files: dict[str, str] = {}
        self.symlinks: set[str] = set()
        self.submodules: set[str] = set()
        self.untracked: set[str] = set()
        # Read although git ignores them. None of their text may go into a shared file.
        self.private: set[str] = set()
        # Known to be there, but read as if empty.
        self.withheld: set[str] = set()
        self.sparse: set[str] = set()
        self.overlaid: dict[str, bytes] = {}

    @cached_property
    def store(self) -> Store:
        return self.repo.store if self.repo else Store(self.root)

    def close(self) -> None:
        (self.repo or self.store).close()

    def overlay(self, files: Mapping[str, bytes]) -> None:
        """Lays unsaved text over the tree. A path may be new, and a link stands for its target."""
        for path, data in files.items():
            real = self.real_path(path) or path
            self.overlaid[real] = data
            self.symlinks.discard(real)
            if real not in self.files:
                self.files[real] = ""
                self.untracked.add(real)
        self._forget_comparisons()

    def _forget_comparisons(self) -> None:
        for name in ("contents", "uncommitted"):
            vars(self).pop(name, None)

    def _add(self, entries: Iterable[tuple[str, str, str]]) -> None:
        for path, mode, blob in entries:
            if mode == _SUBMODULE:
                self.submodules.add(path)
                continue
            self.files[path] = blob
            if mode == _SYMLINK:
                self.symlinks.add(path)

    def read(self, path: str, limit: int = limits.SEARCHED_BYTES) -> bytes:
        """A file's bytes; no link is followed. Raises Unreadable."""
        if path not in self.overlaid:
            return self._read_saved(path, limit)
        if len(self.overlaid[path]) > limit:
            raise Unreadable(too_large(limit))
        return self.overlaid[path]

    def _read_saved(self, path: str, limit: int) -> bytes:
        if self.repo is None or path not in self.files:
            raise Unreadable("there is no such file")
        return self.repo.blob(self.files[path], limit)

    def is_left_out(self, path: str) -> bool:
        """Whether a sparse, partial clone has the file neither on disk nor in git."""
        if self.repo is None or path not in self.sparse or path in self.overlaid:
            return False
        return path in self.files and not self.repo.has_fetched(self.files[path])

    def read_quickly(self, path: str) -> bytes:
        """The same content as `read` gives, though perhaps with other line ends."""
        return self.read(path)

    def link_target(self, path: str) -> str | None:
        return os.fsdecode(self.read(path)) if path in self.symlinks else None

    def real_path(self, path: str) -> str | None:
        """The path with its symlinks followed; None if that leaves the tree or loops."""
        done: list[str] = []
        pending = path.split("/")[::-1]
        hops = 0
        while pending:
            name = pending.pop()
            if name == "..":
                if not done:
                    return None
                done.pop()
            elif name not in ("", "."):
                target = self.link_target("/".join([*done, name]))
                if target is None:
                    done.append(name)
                    continue
                hops += 1
                if os.path.isabs(target):
                    done, target = [], os.path.relpath(target, self.root).replace(os.sep, "/")
                if hops > limits.SYMLINK_HOPS:
                    return None
                pending += target.split("/")[::-1]
        return "/".join(done)

    @cached_property
    def contents(self) -> Mapping[str, str]:
        """For each file, an id that changes when its content does: mostly git's blob id."""
        return self.files | {path: self._content_id(path) for path in self._unlisted()}

    def _unlisted(self) -> set[str]:
        """The files whose content may not be the blob that `files` names."""
        return set(self.overlaid)

    def _content_id(self, path: str) -> str:
        if path in self.overlaid:
            return object_id(self.overlaid[path], self.head or "")
        return self.files[path]

    @cached_property
    def uncommitted(self) -> list[FileChange]:
        """How this state differs from `head`, in content."""
        if self.head is None:
            return []
        unlisted = self._unlisted()
        before = {path: self.files[path] or None for path in unlisted} | self._committed_blobs()
        changes = []
        for path, old in sorted(before.items()):
            if path not in self.files:
                is_changed = old is not None
            else:
                is_changed = old is None or old != (
                    self._content_id(path) if path in unlisted else self.files[path]
                )
            if is_changed:
                changes.append(FileChange(path, old, path in self.files))
        return changes

    def _committed_blobs(self) -> dict[str, str | None]:
        """What `head` holds, wherever that may not be what `files` names."""
        return {}


class WorkTree(Snapshot):
    """The files on disk. Those that a sparse checkout leaves out come from the index."""

    def __init__(self, root: Path, repo: Repository | None, head: str | None) -> None:
        super().__init__(root, repo, head)
        self.shows_untracked = True
        self._plain_folders = {"": True}
        self._suspect: set[str] = set()
        self._deleted: dict[str, str | None] = {}
        self._opened = time.time_ns()

    def add_listed(self, repo: Repository, *, untracked: bool) -> None:
        listing = repo.listing(compare=True, untracked=untracked)
        self._add(listing.entries)
        self.sparse, self._suspect = listing.sparse, listing.suspect
        for path in (listing.deleted - self.sparse) & self.files.keys():
            self._deleted[path] = self.files.pop(path)
            self.symlinks.discard(path)
        self.shows_untracked = untracked
        self.add_untracked(listing.untracked)

    def add_untracked(self, paths: Iterable[str]) -> None:
        for path in paths:
            if path.endswith("/"):  # git lists a nested repository as one folder
                self.submodules.add(path[:-1])
            elif path not in self.files:
                self.files[path] = ""
                self.untracked.add(path)
                if os.path.islink(self.root / path):
                    self.symlinks.add(path)
        self._forget_comparisons()

    def _is_plain_folder(self, folder: str) -> bool:
        if folder not in self._plain_folders:
            parent, name = posixpath.split(folder)
            plain = name not in ("", "..") and not os.path.islink(f"{self.root}/{folder}")
            self._plain_folders[folder] = plain and self._is_plain_folder(parent)
        return self._plain_folders[folder]

    def _read_saved(self, path: str, limit: int) -> bytes:
        if path in self.sparse:
            return super()._read_saved(path, limit)
        if path not in self.files:
            raise Unreadable("there is no such file")
        if path in self.withheld:
            return b""
        if not self._is_plain_folder(path.rpartition("/")[0]):
            raise Unreadable("its folder is a symbolic link")
        try:
            with open(os.open(f"{self.root}/{path}", _OPEN_FLAGS), "rb", buffering=0) as file:
                facts = os.fstat(file.fileno())
                if not stat.S_ISREG(facts.st_mode):
                    raise Unreadable("it is not a regular file")
                if facts.st_size > limit:
                    raise Unreadable(too_large(limit))
                if self._opened < facts.st_ctime_ns <= time.time_ns():
                    self.store.doubt()
                return file.readall()
        except OSError as error:
            raise Unreadable(str(error.strerror).lower()) from None

    def link_target(self, path: str) -> str | None:
        if path not in self.files or path in self.overlaid:
            return None
        try:
            return os.readlink(self.root / path)
        except OSError:
            # Where symlinks are off, git checks one out as a file that holds its target.
            return super().link_target(path)

    def _unlisted(self) -> set[str]:
        # git looks through a folder that has become a link, but `read` does not.
        folders = {path.rpartition("/")[0] for path in self.files}
        linked = tuple(f"{folder}/" for folder in folders if not self._is_plain_folder(folder))
        behind_links = [path for path in self.files if path.startswith(linked)] if linked else []
        unknown = self._suspect & self.files.keys() if self.repo else self.files
        return {*self.overlaid, *self.untracked, *unknown, *behind_links}

    def _content_id(self, path: str) -> str:
        if path in self.overlaid or path in self.sparse:
            return super()._content_id(path)
        try:
            facts = os.lstat(f"{self.root}/{path}")
            if stat.S_ISLNK(facts.st_mode):
                return object_id(os.fsencode(os.readlink(self.root / path)), self.head or "")
            if facts.st_size > limits.HASHED_BYTES:
                return f"large:{facts.st_size}:{facts.st_mtime_ns}:{facts.st_ctime_ns}:{path}"
            return object_id(self.read(path), self.head or "")
        except (OSError, Unreadable):
            return f"unreadable:{path}"

    def _committed_blobs(self) -> dict[str, str | None]:
        staged = self.repo.staged(self.head) if self.repo and self.head else []
        return self._deleted | {change.path: change.old for change in staged}


class Index(Snapshot):
    """What the next commit will hold."""

    def __init__(self, repo: Repository) -> None:
        super().__init__(repo.root, repo, repo.head)
        self._repo = repo
        self._reads = 0
        listing = repo.listing()
        self._add(listing.entries)
        self.sparse = listing.sparse
        self._drop_intended()

    def _drop_intended(self) -> None:
        """`git add -N` lists a file as empty, but no commit will hold it."""
        like = next(iter(self.files.values()), "")
        empty = object_id(b"", like)
        if empty not in self.files.values():
            return
        doubtful = {change.path for change in self._staged if self.files.get(change.path) == empty}
        if doubtful:
            real = self._repo.staged(self._base, intended=False)
            for path in doubtful - {change.path for change in real if change.exists}:
                del self.files[path]
                self.symlinks.discard(path)

    @cached_property
    def _base(self) -> str:
        return self.head or object_id(b"", next(iter(self.files.values()), ""), b"tree")

    @cached_property
    def _staged(self) -> list[FileChange]:
        return self._repo.staged(self._base)

    def _committed_blobs(self) -> dict[str, str | None]:
        return {change.path: change.old for change in self._staged}

    def read_quickly(self, path: str) -> bytes:
        # Asking git which files differ costs about as much as a hundred reads through git.
        self._reads += 1
        is_worth_asking = self._reads > 100 and path in self.files and path not in self.overlaid
        if is_worth_asking and self._disk.contents.get(path) == self.files[path]:
            with suppress(Unreadable):
                return self._disk.read(path)
        return self.read(path)

    @cached_property
    def _disk(self) -> WorkTree:
        disk = WorkTree(self.root, self._repo, self.head)
        disk.add_listed(self._repo, untracked=False)
        return disk


def open_snapshot(
    folder: Path,
    *,
    rev: str | None = None,
    staged: bool = False,
    tracked: bool = False,
    exactly: bool = False,
) -> Snapshot:
    """The tree around a folder. Outside git, or if asked for `exactly`, the folder is the tree."""
    if not folder.is_dir():
        raise SkillcheckError(f"{folder} is not a folder")
    folder = folder.resolve()
    repo = Repository.containing(folder)
    if repo is None or (exactly and repo.root != folder):
        if rev is not None or staged:
            raise SkillcheckError(f"{folder} is in no git repository, so it has no commit or index")
        plain = WorkTree(folder, None, None)
        plain.add_untracked(walk(folder, folder))
        plain.untracked.clear()
        return plain
    if rev is not None or repo.is_bare:
        return commit_snapshot(repo, require_commit(repo, "HEAD" if rev is None else rev))
    if staged:
        return Index(repo)
    tree = WorkTree(repo.root, repo, repo.head)
    tree.add_listed(repo, untracked=not tracked)
    return tree


def commit_snapshot(repo: Repository, commit: str) -> Snapshot:
    snapshot = Snapshot(repo.root, repo, commit)
    snapshot._add(repo.tree(commit))
    return snapshot


def require_commit(repo: Repository, revision: str) -> str:
    if commit := repo.commit(revision):
        return commit
    hint = "; this clone is shallow, so try git fetch --unshallow" if repo.is_shallow else ""
    raise SkillcheckError(f"{revision!r} names no commit in {repo.root}{hint}")


def walk(root: Path, folder: Path) -> list[str]:
    """Files and links under a folder, relative to root, without installed packages."""
    found = []
    for parent, folders, files in os.walk(folder):
        here = Path(parent)
        if "pyvenv.cfg" in files and here != folder:
            folders.clear()
            continue
        folders[:] = [name for name in folders if name not in (".git", "node_modules")]
        links = [name for name in folders if (here / name).is_symlink()]
        found += [(here / name).relative_to(root).as_posix() for name in files + links]
    return sorted(found)
