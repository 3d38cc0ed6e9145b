"""A snapshot with every view of it that the checks use. Each is built on first use."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from skillcheck import limits
from skillcheck.codebase.absences import Absences
from skillcheck.codebase.history import History
from skillcheck.codebase.languages.base import Definition
from skillcheck.codebase.namespaces import Namespaces
from skillcheck.codebase.paths import PathIndex
from skillcheck.codebase.project import Project
from skillcheck.codebase.python.modules import Modules
from skillcheck.codebase.source import Occurrence, SourceFile
from skillcheck.codebase.words import WordIndex
from skillcheck.errors import Unreadable
from skillcheck.packs import Packs
from skillcheck.plumbing.encoding import readable, source_bytes
from skillcheck.repository.snapshot import Snapshot

_DIRECT_SEARCHES = 12
_KEPT_BYTES = 96 << 20
# A baseline or a saved report quotes false names, and must not vouch for them.
_OWN_OUTPUT = (b'"skillcheck-baseline"', b'"name": "skillcheck"', b'"version": 1,\n  "findings"')


class Tree:
    """`name` is set for another root. `documents` never count as evidence."""

    def __init__(
        self,
        snapshot: Snapshot,
        packs: Packs,
        expected: frozenset[bytes] = frozenset(),
        documents: frozenset[str] = frozenset(),
        name: str | None = None,
    ) -> None:
        self.snapshot = snapshot
        self.packs = packs
        self.expected = expected
        self.documents = documents
        self.name = name
        self.expects_few_questions = False
        self.paths = PathIndex(snapshot.files, snapshot.submodules)
        self.absences = Absences(self)
        self.history = History(self)
        self.modules = Modules(self)
        self.namespaces = Namespaces(self)
        self.project = Project(self)
        self.unreadable: dict[str, str] = {}
        self._files: dict[str, SourceFile] = {}
        self._kept_bytes = 0

    def file(self, path: str) -> SourceFile:
        """An absent or binary file is empty. So is an unreadable one, which is also recorded."""
        if path not in self._files:
            if self._kept_bytes > _KEPT_BYTES:
                self._files.clear()
                self._kept_bytes = 0
            self._files[path] = SourceFile(path, self._read(path))
            self._kept_bytes += len(self._files[path].data)
        return self._files[path]

    def _read(self, path: str) -> bytes:
        if path not in self.snapshot.files:
            return b""
        try:
            real = self.snapshot.real_path(path) if path in self.snapshot.symlinks else path
            data = self.snapshot.read_quickly(real) if real in self.snapshot.files and real else b""
        except Unreadable as error:
            self.unreadable[path] = str(error)
            return b""
        is_report = path.endswith((".json", ".sarif")) and any(m in data[:400] for m in _OWN_OUTPUT)
        return b"" if is_report else source_bytes(data) or b""

    def _searched(self, path: str) -> bytes:
        """Of a table or a recording, the opening is enough: the rest repeats its names."""
        data = self.file(path).data
        is_table = path.endswith((".csv", ".tsv", ".jsonl"))
        return (
            data
            if self.is_code(path)
            else data[: limits.SEARCHED_TABLE_BYTES if is_table else limits.SEARCHED_DATA_BYTES]
        )

    def text(self, path: str) -> str:
        return readable(self.file(path).data)

    def is_code(self, path: str) -> bool:
        return path.rpartition(".")[2] in self.packs["files.code"]

    def is_evidence(self, path: str) -> bool:
        """Prose proves nothing, and an untracked file that is no source may be anyone's notes."""
        extension = path.rpartition(".")[2]
        if extension in self.packs["files.prose"] or extension in self.packs["files.binary"]:
            return False
        if path in self.documents or path in self.snapshot.symlinks:
            return False
        return path not in self.snapshot.untracked or self.is_code(path)

    @cached_property
    def words(self) -> WordIndex:
        paths = [path for path in self.snapshot.files if self.is_evidence(path)]
        paths.sort(key=lambda path: (not self.is_code(path), "test" in path))
        return WordIndex(
            paths, self._searched, self.expected, _DIRECT_SEARCHES * self.expects_few_questions
        )

    def unsearched_source(self) -> str | None:
        """A source file that could not be read, which leaves any name's absence unproved."""
        return next((path for path in self.unreadable if self.is_code(path)), None)

    def skipped(self) -> dict[str, str]:
        """Source files that were not read or not parsed, each with the reason."""
        unparsed = {path: file.unparsed for path, file in self._files.items() if file.unparsed}
        return unparsed | {path: why for path, why in self.unreadable.items() if self.is_code(path)}

    def mentions(self, name: str) -> Iterator[Occurrence]:
        return (found for file in self.files_with(name) for found in file.mentions(name))

    def files_with(self, name: str) -> Iterator[SourceFile]:
        """The files that hold a name, if only in a comment or as part of a longer one."""
        word = name.encode("utf-8", "replace")
        return (
            self.file(path) for path in self.words.candidates(name) if word in self._searched(path)
        )

    def uses(self, name: str) -> Iterator[Occurrence]:
        """Each place where a name stands in code, outside comments and docstrings."""
        return (found for found in self.mentions(name) if not found.file.is_comment(found.offset))

    def has(self, name: str) -> bool:
        return next(self.uses(name), None) is not None

    def definitions(self, name: str) -> Iterator[tuple[SourceFile, Definition]]:
        """Where a name is defined, leaving out local variables."""
        for mention in self.mentions(name):
            definition = mention.definition()
            if definition and (definition.scope != "()" or definition.kind != "variable"):
                yield mention.file, definition

    def environment_reads(self, name: str) -> Iterator[Occurrence]:
        return (use for use in self.uses(name) if use.reads_environment())
