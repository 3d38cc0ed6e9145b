"""One state of a tree (work tree, index or commit): its files, and nothing outside them."""

from __future__ import annotations

import os
import posixpath
import stat
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from skillcheck import limits
from skillcheck.errors import SkillcheckError, Unreadable
from skillcheck.repository.git import FileChange, Repository, too_large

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
        if self.repo is None or path not in self.files:
            raise Unreadable("there is no such file")
        return self.repo.blob(self.files[path], limit)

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
    def uncommitted(self) -> list[FileChange]:
        """How this state differs from `head`."""
        return []


class WorkTree(Snapshot):
    """The files on disk. Those that a sparse checkout leaves out come from the index."""

    def __init__(self, root: Path, repo: Repository | None, head: str | None) -> None:
        super().__init__(root, repo, head)
        self.sparse: set[str] = set()
        self._plain_folders = {"": True}

    def add_untracked(self, paths: Iterable[str]) -> None:
        for path in paths:
            if path.endswith("/"):  # git lists a nested repository as one folder
                self.submodules.add(path[:-1])
            elif path not in self.files:
                self.files[path] = ""
                self.untracked.add(path)
                if os.path.islink(self.root / path):
                    self.symlinks.add(path)

    def _is_plain_folder(self, folder: str) -> bool:
        if folder not in self._plain_folders:
            parent, name = posixpath.split(folder)
            plain = name not in ("", "..") and not os.path.islink(f"{self.root}/{folder}")
            self._plain_folders[folder] = plain and self._is_plain_folder(parent)
        return self._plain_folders[folder]

    def read(self, path: str, limit: int = limits.SEARCHED_BYTES) -> bytes:
        if path in self.sparse:
            return super().read(path, limit)
        if path not in self.files:
            raise Unreadable("there is no such file")
        if not self._is_plain_folder(path.rpartition("/")[0]):
            raise Unreadable("its folder is a symbolic link")
        try:
            with open(os.open(f"{self.root}/{path}", _OPEN_FLAGS), "rb", buffering=0) as file:
                facts = os.fstat(file.fileno())
                if not stat.S_ISREG(facts.st_mode):
                    raise Unreadable("it is not a regular file")
                if facts.st_size > limit:
                    raise Unreadable(too_large(limit))
                return file.readall()
        except OSError as error:
            raise Unreadable(str(error.strerror).lower()) from None

    def link_target(self, path: str) -> str | None:
        if path not in self.files:
            return None
        try:
            return os.readlink(self.root / path)
        except OSError:
            # Where symlinks are off, git checks one out as a file that holds its target.
            return super().link_target(path)

    @cached_property
    def uncommitted(self) -> list[FileChange]:
        if not (self.repo and self.head):
            return []
        changes = {path: FileChange(path, None, True) for path in sorted(self.untracked)}
        for change in self.repo.unstaged(self.head):
            changes[change.path] = FileChange(change.path, change.old, change.path in self.files)
        return list(changes.values())


class Index(Snapshot):
    """What the next commit will hold."""

    def __init__(self, root: Path, repo: Repository | None, head: str | None) -> None:
        super().__init__(root, repo, head)
        self._reads = 0
        self._disk = WorkTree(root, repo, head)
        self._disk.files = self.files

    def read_quickly(self, path: str) -> bytes:
        # Asking git which files differ costs about as much as a hundred reads through git.
        self._reads += 1
        if self._reads > 100 and path not in self._unlike_the_disk:
            with suppress(Unreadable):
                return self._disk.read(path)
        return self.read(path)

    @cached_property
    def _unlike_the_disk(self) -> set[str]:
        return self.repo.unlike_the_index() if self.repo else set(self.files)

    @cached_property
    def uncommitted(self) -> list[FileChange]:
        return self.repo.staged(self.head) if self.repo and self.head else []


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
    head, entries = repo.commit("HEAD"), repo.index()
    if staged:
        index = Index(repo.root, repo, head)
        index._add(entry[:3] for entry in entries)
        return index
    tree = WorkTree(repo.root, repo, head)
    tree.sparse = {entry[0] for entry in entries if entry[3]}
    deleted = set(repo.deleted()) - tree.sparse
    tree._add(entry[:3] for entry in entries if entry[0] not in deleted or entry[1] == _SUBMODULE)
    if not tracked:
        tree.add_untracked(repo.untracked())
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
