"""A snapshot as the checks see it: its paths, its files and its words. Every read is recorded."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from skillcheck import limits
from skillcheck.codebase.cache import FileCache
from skillcheck.codebase.own_reports import is_own_report
from skillcheck.codebase.paths import PathIndex
from skillcheck.codebase.reads import FILE, PREFIX, SUFFIX, UNSTEADY, WORDS, Memory, remembered
from skillcheck.codebase.source import Definition, Occurrence, SourceFile
from skillcheck.codebase.words import Expected, WordIndex, vocabulary_of, words_of_text
from skillcheck.errors import Unreadable
from skillcheck.packs import Packs
from skillcheck.plumbing.encoding import source_bytes
from skillcheck.plumbing.parallel import shared
from skillcheck.repository.snapshot import Snapshot

_DATA_FILES = 10
_FILES_AT_ONCE = 500


def is_test(path: str) -> bool:
    *folders, name = path.lower().split("/")
    words = name.replace(".", "_").replace("-", "_").split("_")
    is_in_tests = any(f.strip("_").endswith(("test", "tests", "testdata")) for f in folders)
    return is_in_tests or not {"test", "tests", "conftest"}.isdisjoint(words) or ".spec." in name


class Skipped(NamedTuple):
    """Files with the reason for each."""

    unreadable: dict[str, str]
    unparsed: dict[str, str]


class Tree:
    """`name` is set for another root. `documents` never count as evidence."""

    def __init__(
        self,
        snapshot: Snapshot,
        packs: Packs,
        memory: Memory,
        cache: FileCache,
        documents: Collection[str] = (),
        name: str | None = None,
    ) -> None:
        self.snapshot = snapshot
        self.packs = packs
        self.memory = memory
        self.cache = cache
        self.documents = documents
        self.name = name
        self.paths = PathIndex(snapshot.files, memory, snapshot.submodules)
        self._sources = packs["files.code"]
        self._unsearched = {*packs["files.prose"], *packs["files.binary"]}
        self.unreadable: dict[str, str] = {}
        self._unparsed: dict[str, str] = {}
        self.processes = 1
        # The words that are about to be asked for, so that one pass answers for all.
        self.expected: Expected | None = None

    def file(self, path: str) -> SourceFile:
        """An absent or binary file is empty. So is an unreadable one, which is also noted."""
        self.memory.record(FILE, path)
        if path in self.snapshot.symlinks:
            real = self.snapshot.real_path(path)
            return SourceFile(path, self.file(real).data if real else b"", self.snapshot.store)
        content = self.snapshot.contents.get(path)
        file = self.cache.get(path, content or "")
        if file is None:
            file = SourceFile(path, self._read(path) if content else b"", self.snapshot.store)
            if path in self.unreadable:
                self.memory.record(UNSTEADY)
            elif content and not self.snapshot.store.is_doubted:
                self.cache.keep(content, file)
        file.store = self.snapshot.store
        return file

    def unrecorded(self, path: str) -> bytes:
        """A file's bytes, for an index whose every answer is recorded when it is asked for."""
        return self._read(path) if path in self.snapshot.files else b""

    def _read(self, path: str) -> bytes:
        try:
            data = self.snapshot.read_quickly(path)
        except Unreadable as error:
            self.unreadable[path] = str(error)
            return b""
        return self.searchable(path, data)

    def searchable(self, path: str, data: bytes) -> bytes:
        """Nothing is left of a binary file, or of a report that skillcheck wrote."""
        is_report = not self.is_code(path) and path not in self.documents and is_own_report(data)
        return b"" if is_report else source_bytes(data) or b""

    def text(self, path: str) -> str:
        return self.file(path).text

    def is_code(self, path: str) -> bool:
        return path.rpartition(".")[2] in self._sources

    def may_be_evidence(self, path: str) -> bool:
        """Prose proves nothing."""
        return path.rpartition(".")[2].lower() not in self._unsearched

    def is_evidence(self, path: str) -> bool:
        """An untracked file that is no source or build file may be anyone's notes."""
        if (
            not self.may_be_evidence(path)
            or path in self.documents
            or path in self.snapshot.symlinks
        ):
            return False
        if path not in self.snapshot.untracked or self.is_code(path):
            return True
        name = path.rpartition("/")[2]
        return name in self.packs["files.names"] and not name.startswith(".")

    def searched_bytes(self, path: str) -> int:
        """Of a table or a recording, the opening is enough: the rest repeats its names."""
        if self.is_code(path) or path in self.documents:
            return limits.SEARCHED_BYTES
        is_table = path.endswith((".csv", ".tsv", ".jsonl"))
        return limits.SEARCHED_TABLE_BYTES if is_table else limits.SEARCHED_DATA_BYTES

    def likeliest_first(self, path: str) -> tuple[bool, bool, str]:
        return not self.is_code(path), "test" in path, path

    def _vocabulary_key(self, path: str, content: str) -> str:
        return f"words {self.searched_bytes(path) >> 10} {content}"

    def stored_vocabulary(self, path: str, content: str) -> bytes | None:
        key = self._vocabulary_key(path, content)
        return self.cache.drafts.get(key) or self.snapshot.store.get(key)

    def vocabularies(self, paths: Sequence[str]) -> list[bytes]:
        store, contents = self.snapshot.store, self.snapshot.contents
        keys = [self._vocabulary_key(path, contents[path]) for path in paths]
        stored = store.get_many(keys)
        missing = {key: path for path, key in zip(paths, keys, strict=True) if key not in stored}
        for (key, path), words in zip(
            missing.items(), self._split([*missing.values()]), strict=True
        ):
            stored[key] = words
            if path in self.snapshot.overlaid:
                self.cache.keep_draft(key, words)
            elif path not in self.unreadable:
                store.put(key, words)
        return [stored[key] for key in keys]

    def _split(self, paths: list[str]) -> Iterator[bytes]:
        store = self.snapshot.store

        def split(some: list[str]) -> tuple[list[bytes], dict[str, str], bool]:
            words = [vocabulary_of(self._read(p)[: self.searched_bytes(p)]) for p in some]
            return words, self.unreadable, store.is_doubted

        batches = [paths[at : at + _FILES_AT_ONCE] for at in range(0, len(paths), _FILES_AT_ONCE)]
        sizes = list(map(len, batches))
        for words, unreadable, is_doubted in shared(
            split, batches, sizes, self.processes, self.snapshot.close
        ):
            self.unreadable.update(unreadable)
            if is_doubted:
                store.doubt()
            yield from words

    @cached_property
    def _index(self) -> WordIndex:
        evidence = {
            p: content for p, content in self.snapshot.contents.items() if self.is_evidence(p)
        }
        earlier, index = self.cache.indexes.get(self.name, (None, None))
        if index is None or earlier != evidence:
            paths = sorted(evidence, key=self.likeliest_first)
            index = WordIndex(paths, self.vocabularies(paths))
            if not self.unreadable:
                self.cache.indexes[self.name] = evidence, index
        return index

    def vocabulary(self, path: str) -> bytes:
        """The packed words of a file that counts as evidence. The caller records what it seeks."""
        return self._index.vocabulary(path)

    def paths_with(self, *tokens: str) -> list[str]:
        """The files with all words of these tokens, if only in comments. Sources come first."""
        words = words_of_text(" ".join(tokens))
        self.memory.record(WORDS, b" ".join(words).decode())
        return self._holding(words)

    def _holding(self, words: list[bytes]) -> list[str]:
        if self.expected:
            self._index.expect(self.expected)
            self.expected = None
        return self._index.files_with(words)

    @remembered
    def words_starting(self, prefix: str) -> list[str]:
        self.memory.record(PREFIX, prefix)
        return self._index.starting_with(prefix)

    @remembered
    def words_ending(self, suffix: str) -> list[str]:
        self.memory.record(SUFFIX, suffix)
        return self._index.ending_with(suffix)

    def files_with(self, *tokens: str) -> Iterator[SourceFile]:
        """As `paths_with`. Who stops early does not depend on the files further on."""
        words = words_of_text(" ".join(tokens))
        paths, asked = self._holding(words), b" ".join(words).decode()
        for number, path in enumerate(paths):
            if number & (number - 1) == 0:  # a bound is recorded each time that the count doubles
                last = paths[max(0, 2 * number - 1) :][:1]
                self.memory.record(WORDS, "\t".join([asked, *last]))
            yield self.file(path)
        self.memory.record(WORDS, asked)

    def mentions(self, token: str) -> Iterator[Occurrence]:
        return (found for file in self.files_with(token) for found in file.mentions(token))

    def uses(self, token: str) -> Iterator[Occurrence]:
        """Each place where a token stands outside comments and docstrings."""
        return (found for file in self.files_with(token) for found in file.uses(token))

    @remembered
    def has(self, token: str) -> bool:
        return next(self.uses(token), None) is not None

    def definitions(self, name: str) -> Iterator[Definition]:
        """Each file is parsed as the iteration reaches it, so stop early where you can.

        A key of very many data files belongs to their format, so only the first are read.
        """
        data_files = 0
        for file in self.files_with(name):
            data_files += not self.is_code(file.path)
            if data_files > _DATA_FILES:
                return
            yield from file.definitions(name)

    def environment_reads(self, name: str) -> Iterator[Occurrence]:
        return (use for use in self.uses(name) if use.reads_environment())

    def unsearched_source(self) -> str | None:
        """A source file that could not be read, which leaves any name's absence unproved."""
        self._index  # noqa: B018
        path = next((path for path in self.unreadable if self.is_code(path)), None)
        if path:
            self.memory.record(UNSTEADY)
        return path

    def skipped(self) -> dict[str, str]:
        """Source files that were not read or not parsed, each with the reason."""
        unreadable, unparsed = self.skipped_so_far()
        return unparsed | {path: why for path, why in unreadable.items() if self.is_code(path)}

    def skipped_so_far(self) -> Skipped:
        contents = self.snapshot.contents
        for (path, content), file in self.cache.files.items():
            if file.unparsed and contents.get(path) == content:
                self._unparsed[path] = file.unparsed
        return Skipped(self.unreadable, self._unparsed)

    def add_skipped(self, files: Skipped) -> None:
        """Those that another process came upon."""
        self.unreadable.update(files.unreadable)
        self._unparsed.update(files.unparsed)
