"""One commit, or the uncommitted work: its files before and after."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property

from skillcheck.codebase.history.blocks import joiners_of
from skillcheck.codebase.history.renames import Rename, find_rename
from skillcheck.codebase.history.rewrites import Rewrite
from skillcheck.codebase.source import SourceFile
from skillcheck.errors import Unreadable
from skillcheck.packs import Packs
from skillcheck.repository.git import FileChange

_COMPARED_FILES = 200
_COMPARED_BYTES = 1 << 20

Reader = Callable[[str], SourceFile | None]


class Change:
    """`rows` is its diff, with renames paired. `is_code` picks the files that can use a name."""

    def __init__(
        self,
        rows: Sequence[FileChange],
        before: Reader,
        after: Reader,
        is_code: Callable[[str], bool],
        packs: Packs,
    ) -> None:
        self.rows, self._packs = rows, packs
        self.renames = {row.source: row for row in rows if row.source}
        self._before, self._after, self._is_code = before, after, is_code
        self._rewrites: dict[tuple[str, str], Rewrite] = {}

    def before(self, path: str) -> SourceFile:
        return self._before(path) or SourceFile(path, b"")

    def after(self, path: str) -> SourceFile:
        return self._after(path) or SourceFile(path, b"")

    def new_path(self, path: str) -> str:
        return self.renames[path].path if path in self.renames else path

    @cached_property
    def added(self) -> set[str]:
        return {row.path for row in self.rows if row.exists and (row.source or not row.old)}

    @cached_property
    def removed(self) -> set[str]:
        return {*self.renames, *(row.path for row in self.rows if not row.exists)}

    def rename_of(self, name: str, path: str) -> Rename | None:
        """What took the place of a name that this file lost."""
        joiners = joiners_of(path, name)
        home = self._rewrite(path, joiners)
        found: list[Rewrite] = []

        def whole_change() -> list[Rewrite]:
            if not found:
                found.extend([home, *self._others(path, joiners)])
            return found

        return find_rename(name, home, whole_change, self._packs)

    def new_home(self, name: str, path: str) -> str | None:
        """The file that gained a definition which this one lost."""
        for other in self._others(path, joiners_of(path, name)):
            if other.new.file.definitions(name) and not other.old.file.definitions(name):
                return other.new.file.path
        return None

    def _rewrite(self, path: str, joiners: str) -> Rewrite:
        if (path, joiners) not in self._rewrites:
            sides = self.before(path), self.after(self.new_path(path))
            self._rewrites[path, joiners] = Rewrite(*sides, joiners)
        return self._rewrites[path, joiners]

    def _others(self, home: str, joiners: str) -> list[Rewrite]:
        """Of a very large change, the files nearest to this one."""
        paths = (row.source or row.path for row in self.rows if row.similarity < 100)
        nearest = sorted(
            (path for path in paths if path != home and self._is_code(path)),
            key=lambda path: -len(posixpath.commonprefix([path, home])),
        )
        rewrites = []
        for path in nearest[:_COMPARED_FILES]:
            with suppress(Unreadable):
                rewrite = self._rewrite(path, joiners)
                if len(rewrite.old.file.data) + len(rewrite.new.file.data) <= _COMPARED_BYTES:
                    rewrites.append(rewrite)
        return rewrites
