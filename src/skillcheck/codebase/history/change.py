"""One commit, or the uncommitted work: its files before and after."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from itertools import islice

from skillcheck.codebase.history.blocks import joiners_of
from skillcheck.codebase.history.renames import Rename, find_rename, rivals
from skillcheck.codebase.history.rewrites import Rewrite
from skillcheck.codebase.source import SourceFile
from skillcheck.errors import Unreadable
from skillcheck.packs import Packs
from skillcheck.repository.git import FileChange

_COMPARED_FILES = 200
_COMPARED_BYTES = 1 << 20
_RIVALS = 12
_CLEAR_LEAD = 0.2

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
        self._renames: dict[tuple[str, str], Rename | None] = {}

    def before(self, path: str) -> SourceFile:
        return self._before(path) or SourceFile(path, b"")

    def after(self, path: str) -> SourceFile:
        return self._after(path) or SourceFile(path, b"")

    def new_path(self, path: str) -> str:
        return self.renames[path].path if path in self.renames else path

    def old_path(self, path: str) -> str | None:
        """None unless the change renamed a file to this."""
        return next((old for old, row in self.renames.items() if row.path == path), None)

    @cached_property
    def added(self) -> set[str]:
        return {row.path for row in self.rows if row.exists and (row.source or not row.old)}

    @cached_property
    def removed(self) -> set[str]:
        return {*self.renames, *(row.path for row in self.rows if not row.exists)}

    def rename_of(self, name: str, path: str) -> Rename | None:
        """What took the place of a name that this file lost, and of no other name.

        Of several that one word may have replaced, only a clear winner was renamed.
        """
        ours = self._likeliest_rename(name, path)
        if ours is None:
            return None
        word = ours.successor
        found = rivals(word, self._rewrites_from(path, joiners_of(path, name)))
        for rival, file in islice((pair for pair in found if pair[0] != name), _RIVALS):
            theirs = self._likeliest_rename(rival, file)
            if theirs is None or theirs.successor != word or self._are_namesakes(ours, theirs):
                continue
            is_ahead = ours.is_sure or ours.kept_share > theirs.kept_share + _CLEAR_LEAD
            if theirs.is_sure or not is_ahead:
                return None
        return ours

    def _likeliest_rename(self, name: str, path: str) -> Rename | None:
        if (name, path) not in self._renames:
            joiners = joiners_of(path, name)
            whole_change = cache(partial(self._rewrites_from, path, joiners))
            home = self._rewrite(path, joiners)
            self._renames[name, path] = find_rename(name, home, whole_change, self._packs)
        return self._renames[name, path]

    def _are_namesakes(self, ours: Rename, theirs: Rename) -> bool:
        """Two files may each define a thing of their own under one new name."""
        sides = (self.after(rename.path) for rename in (ours, theirs))
        return ours.path != theirs.path and all(file.definitions(ours.successor) for file in sides)

    def new_home(self, name: str, path: str) -> str | None:
        """The file that gained a definition which this one lost."""
        for other in self._rewrites_from(path, joiners_of(path, name))[1:]:
            if other.new.file.definitions(name) and not other.old.file.definitions(name):
                return other.new.file.path
        return None

    def _rewrite(self, path: str, joiners: str) -> Rewrite:
        if (path, joiners) not in self._rewrites:
            sides = self.before(path), self.after(self.new_path(path))
            self._rewrites[path, joiners] = Rewrite(*sides, joiners)
        return self._rewrites[path, joiners]

    def _rewrites_from(self, home: str, joiners: str) -> list[Rewrite]:
        """This file's, and then the others'. Of a very large change, those of the nearest files."""
        paths = (row.source or row.path for row in self.rows if row.similarity < 100)
        nearest = sorted(
            (path for path in paths if path != home and self._is_code(path)),
            key=lambda path: -len(posixpath.commonprefix([path, home])),
        )
        rewrites = [self._rewrite(home, joiners)]
        for path in nearest[:_COMPARED_FILES]:
            with suppress(Unreadable):
                rewrite = self._rewrite(path, joiners)
                if len(rewrite.old.file.data) + len(rewrite.new.file.data) <= _COMPARED_BYTES:
                    rewrites.append(rewrite)
        return rewrites
