"""What outlives a run, within bounds: files by their content's id, and the latest word indexes."""

from __future__ import annotations

from collections import OrderedDict

from skillcheck.codebase.source import SourceFile
from skillcheck.codebase.words import WordIndex

_BYTES_IN_A_RUN = 64 << 20
# With their outlines, files take several times their size.
_BYTES_BETWEEN_RUNS = 32 << 20
_VERSIONS_OF_A_FILE = 2
_KEPT_DRAFTS = 100


class FileCache:
    def __init__(self) -> None:
        # The one that was used longest ago comes first.
        self.files: OrderedDict[tuple[str, str], SourceFile] = OrderedDict()
        self.indexes: dict[str | None, tuple[dict[str, str], WordIndex]] = {}
        # The words of the latest unsaved texts, which are not worth storing.
        self.drafts: dict[str, bytes] = {}
        self._versions: dict[str, list[str]] = {}
        self._bytes = 0

    def get(self, path: str, content: str) -> SourceFile | None:
        if file := self.files.get((path, content)):
            self.files.move_to_end((path, content))
        return file

    def keep(self, content: str, file: SourceFile) -> None:
        versions = self._versions.setdefault(file.path, [])
        if len(versions) >= _VERSIONS_OF_A_FILE:
            self._drop(file.path, versions[0])
        self._versions.setdefault(file.path, []).append(content)
        self.files[file.path, content] = file
        self._bytes += _weight(file)
        self._shrink_to(_BYTES_IN_A_RUN)

    def keep_draft(self, key: str, vocabulary: bytes) -> None:
        self.drafts.pop(key, None)
        self.drafts[key] = vocabulary
        if len(self.drafts) > _KEPT_DRAFTS:
            del self.drafts[next(iter(self.drafts))]

    def trim(self) -> None:
        """After a run."""
        self._shrink_to(_BYTES_BETWEEN_RUNS)
        for file in self.files.values():
            file.shed()

    def _shrink_to(self, limit: int) -> None:
        while self._bytes > limit:
            self._drop(*next(iter(self.files)))

    def _drop(self, path: str, content: str) -> None:
        self._bytes -= _weight(self.files.pop((path, content)))
        self._versions[path].remove(content)
        if not self._versions[path]:
            del self._versions[path]


def _weight(file: SourceFile) -> int:
    return len(file.data) + 1000
