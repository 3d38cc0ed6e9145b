"""The only caller of git: one small function a question.

No command here runs a program that a repository names, writes, or reaches the network.
"""

from __future__ import annotations

import hashlib
import os
import re
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from threading import Thread
from typing import Any, NamedTuple

from skillcheck import limits
from skillcheck.errors import GitError, Unreadable
from skillcheck.repository.process import start_git, without_filters
from skillcheck.repository.store import Store

_NO_PROGRAMS = ("--no-ext-diff", "--no-textconv")
_ABSENT = "git lacks its content"


class FileChange(NamedTuple):
    """One row of a diff. `old` is the earlier blob; `source` is set for a rename."""

    path: str
    old: str | None
    exists: bool
    source: str | None = None
    similarity: int = 0


class BlamedLine(NamedTuple):
    """The commit that last wrote a line, and where the line and its file stood there."""

    commit: str
    path: str
    line: int
    previous: tuple[str, str] | None


class Listing(NamedTuple):
    """The index's entries as path, mode and object id, and how the disk stands to them."""

    entries: list[tuple[str, str, str]]
    sparse: set[str]
    deleted: set[str]
    # Changed on disk, in conflict, or hidden from git's comparison by assume-unchanged.
    suspect: set[str]
    untracked: list[str]


class Repository:
    """A git work tree, or a bare repository."""

    def __init__(self, root: Path) -> None:
        self.root = root
        # For records that must never be committed. It lies in git's own folder.
        self.private_folder = root / ".git" / "skillcheck"
        self.is_bare = False
        self.is_shallow = False
        # HEAD's commit, when the repository was opened.
        self.head: str | None = None
        self._environment: dict[str, str] = {}
        self._blob_reader: Any = None

    @classmethod
    def containing(cls, folder: Path) -> Repository | None:
        """The repository around a folder, or None if there is none."""
        repo = cls(folder)
        facts = ("--is-bare-repository", "--is-shallow-repository", "--absolute-git-dir")
        head = ("--verify", "--quiet", "HEAD^{commit}")
        try:
            answer = repo._text("rev-parse", *facts, "--show-cdup", *head, accept=(0, 1))
        except GitError as error:
            if "not a git repository (or any" in str(error):
                return None
            raise
        bare, shallow, git_dir, *rest = answer.removesuffix("\n").split("\n")
        repo.head = rest.pop() if rest and _is_full_hash(rest[-1]) else None
        up = "".join(rest)
        repo.is_bare, repo.is_shallow = bare == "true", shallow == "true"
        repo.root = Path(git_dir) if repo.is_bare else (folder / up).resolve()
        repo.private_folder = Path(git_dir, "skillcheck")
        # `git commit -a` hands its hooks a temporary index, which is this repository's alone.
        index = os.environ.get("GIT_INDEX_FILE")
        if index and Path(index).resolve().parent == Path(git_dir).resolve():
            repo._environment["GIT_INDEX_FILE"] = str(Path(index).resolve())
        return repo

    def _text(
        self, *arguments: str, accept: Sequence[int] = (0,), options: Sequence[str] = ()
    ) -> str:
        running = start_git(self.root, [*options, *arguments], self._environment)
        try:
            output, complaint = running.proc.communicate(timeout=limits.GIT_SECONDS)
        except subprocess.TimeoutExpired:
            running.proc.kill()
            raise GitError(f"git {arguments[0]} took too long in {self.root}") from None
        if running.proc.returncode not in accept:
            cause = " ".join(complaint.decode(errors="replace").split())
            raise GitError(f"git {arguments[0]} failed in {self.root}: {cause}")
        return str(output.decode("utf-8", "surrogateescape"))

    def _records(self, *arguments: str, options: Sequence[str] = ()) -> list[str]:
        return self._text(*arguments, options=options).split("\0")[:-1]

    def ignored(self, paths: Sequence[str]) -> set[str]:
        """Those of these files that are on disk, and that git ignores and does not track."""
        return set(self._records("ls-files", "-z", "-oi", "--exclude-standard", "--", *paths))

    @cached_property
    def store(self) -> Store:
        return Store(self.root)

    def _settled(self, *arguments: str, accept: Sequence[int] = (0,)) -> str:
        """A command about given commits, whose answer can change only if history is incomplete."""
        if self.is_shallow or self.is_partial:
            return self._text(*arguments, accept=accept)
        answer = self.store.recall(
            "\0".join(("git", *arguments)),
            lambda: self._text(*arguments, accept=accept).encode("utf-8", "surrogateescape"),
        )
        return answer.decode("utf-8", "surrogateescape")

    def close(self) -> None:
        self._stop_reading()
        self.store.close()

    def _stop_reading(self) -> None:
        if self._blob_reader is not None:
            process, self._blob_reader = self._blob_reader, None
            process.proc.kill()
            process.proc.wait()

    @cached_property
    def _config(self) -> list[tuple[str, str]]:
        rows = (row.partition("\n") for row in self._records("config", "-z", "--list"))
        return [(key, value) for key, _, value in rows]

    @property
    def remote_urls(self) -> list[str]:
        """Only origin's: a fork's upstream is another project."""
        return [value for key, value in self._config if key == "remote.origin.url"]

    def has_remote(self, name: str) -> bool:
        return any(key.startswith(f"remote.{name}.") for key, _ in self._config)

    @cached_property
    def shallow_ends(self) -> list[str]:
        """The commits at which a shallow history is cut off. Deepening it moves them."""
        return self.log("--max-parents=0", self.head) if self.is_shallow and self.head else []

    @cached_property
    def is_partial(self) -> bool:
        return any(key.endswith((".promisor", ".partialclone")) for key, _ in self._config)

    @cached_property
    def _local_objects(self) -> frozenset[str]:
        listing = ("--batch-all-objects", "--unordered", "--batch-check=%(objectname)")
        return frozenset(self._text("cat-file", *listing).split())

    def has_fetched(self, name: str) -> bool:
        return not self.is_partial or name in self._local_objects

    def blob(self, name: str, limit: int = limits.SEARCHED_BYTES) -> bytes:
        """The content of an object id. Raises Unreadable if it is absent or too large."""
        if not self.has_fetched(name):
            raise Unreadable("this partial clone has not fetched it")
        return self._object(name, limit)[1]

    def blobs(self, names: Sequence[str]) -> dict[str, bytes]:
        """The content of those that can be read, for one exchange with git. Ask for a few dozen."""
        found: dict[str, bytes] = {}
        fetched = list(filter(self.has_fetched, names))
        self._ask(fetched)
        for name in fetched:
            if self._blob_reader is None:  # a file past the limit has ended the exchange
                break
            with suppress(Unreadable):
                found[name] = self._answer(limits.SEARCHED_BYTES)[1]
        return found

    def _object(self, name: str, limit: int = limits.SEARCHED_BYTES) -> tuple[list[bytes], bytes]:
        """An object's id, type and size, and its content, through one long-lived process."""
        self._ask([name])
        return self._answer(limit)

    def _ask(self, names: Sequence[str]) -> None:
        """git reads nothing while it writes, so the names must fit in the pipe."""
        if self._blob_reader is None:
            self._blob_reader = start_git(self.root, ["cat-file", "--batch"], self._environment)
            # Nothing else reads its complaints, and a full pipe would stop it.
            Thread(target=self._blob_reader.proc.stderr.read, daemon=True).start()
        questions = "".join(f"{name}\n" for name in names)
        with suppress(BrokenPipeError):  # then there is no header either
            self._blob_reader.proc.stdin.write(questions.encode("utf-8", "surrogateescape"))
            self._blob_reader.proc.stdin.flush()

    def _answer(self, limit: int) -> tuple[list[bytes], bytes]:
        process = self._blob_reader.proc
        header = process.stdout.readline().split()
        if header[-1:] in ([b"missing"], [b"ambiguous"]):
            raise Unreadable(_ABSENT)
        size = int(header[2]) if header else -1
        data = process.stdout.read(size) if 0 <= size <= limit else None
        if data is None or len(data) != size or not process.stdout.read(1):
            self._stop_reading()
            raise Unreadable(too_large(limit) if size > limit else "git cannot read its content")
        return header, data

    def blob_at(self, commit: str, path: str) -> str | None:
        """The object id of a file in a commit; None if the commit has no such file."""
        # The quick way cannot tell an absent path from an absent object, and would fetch.
        if not self.is_partial and path.isprintable():
            with suppress(Unreadable):
                name, kind, _ = self._object(f"{commit}:{path}")[0]
                return name.decode() if kind == b"blob" else None
        return next((blob for name, _, blob in self.tree(commit, path) if name == path), None)

    def commit(self, revision: str) -> str | None:
        """The full hash, or None if the revision names no commit."""
        if revision == "HEAD":
            return self.head
        if not self.is_partial and re.fullmatch(r"[0-9a-f]{7,64}", revision):
            return self._hashed_commit(revision)
        wanted = ("--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
        return self._text("rev-parse", *wanted, accept=(0, 1)).strip() or None

    def _hashed_commit(self, prefix: str) -> str | None:
        """A document may cite thousands, so no process is started for one."""
        try:
            return self._object(f"{prefix}^{{commit}}")[0][0].decode()
        except Unreadable as error:
            if str(error) == _ABSENT:
                return None
            raise GitError(f"git cat-file failed in {self.root}") from None

    def merge_base(self, first: str, second: str) -> str | None:
        ask = self._settled if _is_full_hash(first) and _is_full_hash(second) else self._text
        return ask("merge-base", first, second, accept=(0, 1)).strip() or None

    def listing(self, *, compare: bool = False, untracked: bool = False) -> Listing:
        """The index. With `compare`, git reads each file whose size or time has changed."""
        wanted = ["--stage", "-v"]
        wanted += ["--deleted", "--modified"] if compare else []
        wanted += ["--others", "--exclude-standard"] if untracked else []
        options = without_filters(key for key, _ in self._config) if compare else []
        listing = Listing([], set(), set(), set(), [])
        for row in self._records("ls-files", "-z", *wanted, options=options):
            tag = row[0]
            if tag == "?":
                listing.untracked.append(row[2:])
                continue
            facts, _, path = row.partition("\t")
            if tag in "HhSsMm":
                listing.entries.append((path, facts[2:8], facts[9:-2]))
            if tag in "Ss":
                listing.sparse.add(path)
            elif tag in "Rr":
                listing.deleted.add(path)
            elif tag != "H":
                listing.suspect.add(path)
        return listing

    def tree(self, commit: str, *paths: str) -> list[tuple[str, str, str]]:
        """Each entry's path, mode and object id."""
        listing = self._records("ls-tree", "-z", "-r", commit, "--", *paths)
        rows = (row.partition("\t") for row in listing)
        return [(path, facts[:6], facts.rpartition(" ")[2]) for facts, _, path in rows]

    def diff(self, old: str, new: str, *, renames: bool = False) -> list[FileChange]:
        exact_only = "-M100%" if self.is_partial else "-M"
        detection = (exact_only, "-l5000") if renames else ("--no-renames",)
        return self._changes("diff-tree", "-r", *detection, old, new)

    def staged(self, tree: str, *, intended: bool = True) -> list[FileChange]:
        """The index against a commit or tree. `intended` counts the files of `git add -N`."""
        shown = "--ita-visible-in-index" if intended else "--ita-invisible-in-index"
        return self._changes("diff-index", "--cached", "--no-renames", shown, tree)

    def _changes(self, command: str, *arguments: str) -> list[FileChange]:
        ask = self._settled if command == "diff-tree" else self._text
        records = iter(ask(command, "-z", *_NO_PROGRAMS, *arguments, "--").split("\0")[:-1])
        changes = []
        for record in records:
            mode, _, blob, _, status = record.split(" ")
            old = None if mode in (":000000", ":160000") else blob
            path = next(records)
            if status[0] == "R":
                changes.append(FileChange(next(records), old, True, path, int(status[1:])))
            else:
                changes.append(FileChange(path, old, status != "D"))
        return changes

    def log(self, *options: str, paths: Sequence[str] = ()) -> list[str]:
        """Hashes, newest first. Name commits by hash, and join text to its option: `-Stext`."""
        fixed = ("--format=%H", "--no-patch", "--no-renames", *_NO_PROGRAMS)
        return self._settled("log", *fixed, *options, "--", *paths).split()

    def files_with_word(self, commit: str, word: str) -> list[str]:
        options = ("-lzIwF", "--no-textconv", "--no-recurse-submodules", "--full-name")
        found = self._text("grep", *options, f"-e{word}", commit, "--", accept=(0, 1))
        return [row.partition(":")[2] for row in found.split("\0")[:-1]]

    def ever_deleted(self, commit: str) -> list[str]:
        """Every path that some commit in this history deleted."""
        listing = ("-z", "--format=", "--name-only", "--no-renames", "--diff-filter=D")
        return self._settled("log", *listing, *_NO_PROGRAMS, commit, "--").split("\0")[:-1]

    def touched_between(self, first: str, second: str) -> list[tuple[str, str]]:
        """The status and path of each change by a commit that only one of the two has."""
        listing = ("-z", "--format=", "--name-status", "--no-renames", "-m", *_NO_PROGRAMS)
        records = self._records("log", *listing, f"{first}...{second}", "--")
        return list(zip(records[::2], records[1::2], strict=True))

    def describe(self, commit: str) -> tuple[int, list[str], str]:
        """A commit's time, parents and subject."""
        # In a shallow or partial clone, the object may name parents that are not here.
        if not (self.is_shallow or self.is_partial):
            head, _, message = self._object(commit)[1].decode(errors="replace").partition("\n\n")
            when = re.search(r"(?m)^committer .*> (\d+)", head)
            title = " ".join(message.partition("\n\n")[0].split())
            return int(when[1]) if when else 0, re.findall(r"(?m)^parent (\w+)", head), title
        row = self._text("log", "-1", "--format=%ct%x00%P%x00%s", commit, "--")
        time, parents, subject = row.rstrip("\n").split("\0", 2)
        return int(time), parents.split(), subject

    def blame(self, commit: str, path: str) -> list[BlamedLine]:
        options = ("--incremental", "--no-ignore-revs-file", "--no-textconv")
        lines: dict[int, BlamedLine] = {}
        header: list[str] = []
        previous = None
        # Each stretch of lines has a header, some facts, and last the name of its file.
        for row in self._settled("blame", *options, commit, "--", path).split("\n"):
            key, _, value = row.partition(" ")
            if not header:
                header = row.split()
            elif key == "previous":
                parent, _, earlier = value.partition(" ")
                previous = parent, _unquote(earlier)
            elif key == "filename":
                name, (then, now, count) = _unquote(value), map(int, header[1:])
                for step in range(count):
                    lines[now + step] = BlamedLine(header[0], name, then + step, previous)
                header, previous = [], None
        return [lines[number] for number in sorted(lines)]


def object_id(data: bytes, like: str = "", kind: bytes = b"blob") -> str:
    """The id that git gives these bytes, by the hash function that made the id `like`."""
    function = "sha256" if len(like) == 64 else "sha1"
    content = b"%s %d\0%s" % (kind, len(data), data)
    return hashlib.new(function, content, usedforsecurity=False).hexdigest()


def _is_full_hash(text: str) -> bool:
    return len(text) in (40, 64) and not text.strip("0123456789abcdef")


def too_large(limit: int) -> str:
    return f"it is larger than {limit >> 20} MiB"


def _unquote(path: str) -> str:
    if not path.startswith('"'):
        return path
    escaped = path[1:-1].encode("utf-8", "surrogateescape").decode("unicode_escape")
    return escaped.encode("latin-1").decode("utf-8", "surrogateescape")
