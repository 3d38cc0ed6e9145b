"""Looking up files and folders by path, ending or pattern."""

from __future__ import annotations

import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import pairwise, takewhile

from skillcheck.codebase.reads import FOLDER, NAME, Memory
from skillcheck.plumbing import globs


def parents(path: str) -> Iterator[str]:
    """The folders above a path, nearest first, ending with the root as an empty string."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def folders_of(files: Iterable[str]) -> set[str]:
    direct = {path.rpartition("/")[0] for path in files}
    return direct | {above for folder in direct for above in parents(folder)} | {""}


def composed(path: str) -> str:
    """macOS writes é as two code points and Linux as one; both mean the same name."""
    return path if path.isascii() else unicodedata.normalize("NFC", path)


@lru_cache(maxsize=1 << 15)  # each earlier state of a tree has nearly the same paths
def stem_key(path: str) -> str:
    """What a path's existence is recorded under: its base name up to the first dot."""
    return composed(path.rpartition("/")[2]).lower().lstrip(".").partition(".")[0]


class PathIndex:
    def __init__(
        self, files: Collection[str], memory: Memory, empty_folders: Collection[str] = ()
    ) -> None:
        self._files = files
        self._memory = memory
        self._empty_folders = empty_folders

    @cached_property
    def _folders(self) -> set[str]:
        return folders_of([*self._files, *(f"{folder}/." for folder in self._empty_folders)])

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self._files)

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = defaultdict(list)
        for path in (*self._sorted, *sorted(self._folders - {""})):
            found[stem_key(path)].append(path)
        return found

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = defaultdict(list)
        for path in (*self._sorted, *sorted(self._folders - {""})):
            folder, _, name = path.rpartition("/")
            found[folder].append(name)
        return found

    def is_file(self, path: str) -> bool:
        self._memory.record(NAME, stem_key(path))
        return path in self._files

    def is_folder(self, path: str) -> bool:
        self._memory.record(NAME, stem_key(path))
        return path in self._folders

    def with_stem(self, stem: str) -> list[str]:
        """Files and folders of this name with any extension, in any letter case."""
        self._memory.record(NAME, stem_key(stem))
        return self._by_stem.get(stem_key(stem), [])

    def by_stem(self, stem: str) -> str | None:
        """A module or a program is often named without its extension."""
        names = ((path.rpartition("/")[2], path) for path in self.with_stem(stem))
        return next((path for name, path in names if f"{name}.".startswith(f"{stem}.")), None)

    def inside(self, folder: str) -> list[str]:
        """The files under a folder, at any depth."""
        self._memory.record(FOLDER, folder)
        if not folder:
            return self._sorted
        first, past = (bisect_left(self._sorted, folder + end) for end in "/0")
        return self._sorted[first:past]

    def children(self, folder: str) -> list[str]:
        self._memory.record(FOLDER, folder)
        return self._children.get(folder, [])

    def literal(self, path: str) -> list[str]:
        if self.is_file(path) or path in self._folders:
            return [path]
        others = self.with_stem(path) if not path.isascii() else ()
        return [other for other in others if composed(other) == composed(path)]

    def exact(self, path: str) -> list[str]:
        """What a path or a pattern names, starting from the root."""
        if (found := self.literal(path)) or not globs.is_glob(path):
            return found
        fixed = "/".join(takewhile(lambda part: not globs.is_glob(part), path.split("/")))
        files = self.inside(fixed)
        return files and (globs.select(path, files) or sorted(globs.select(path, self._folders)))

    def ending_in(self, suffix: str) -> list[str]:
        if globs.is_glob(suffix) and (found := self.exact(f"**/{suffix}")):
            return found
        ending = f"/{composed(suffix)}"
        return [path for path in self.with_stem(suffix) if f"/{composed(path)}".endswith(ending)]

    def in_other_case(self, path: str) -> str | None:
        wanted = composed(path).lower()
        return next((p for p in self.with_stem(path) if composed(p).lower() == wanted), None)


def vanished_folder(paths: PathIndex, path: str) -> str:
    """The outermost folder above a path that is gone too, or else the path itself."""
    return next(
        below for below, above in pairwise([path, *parents(path)]) if paths.is_folder(above)
    )
