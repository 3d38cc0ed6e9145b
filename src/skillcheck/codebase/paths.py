"""Looking up files and folders by path, ending or pattern."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property

from skillcheck.plumbing import globs


def parents(path: str) -> Iterator[str]:
    """The folders above a path, nearest first, ending with the root as an empty string."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def composed(path: str) -> str:
    """macOS writes é as two code points and Linux as one; both mean the same name."""
    return path if path.isascii() else unicodedata.normalize("NFC", path)


class PathIndex:
    def __init__(self, files: Collection[str], empty_folders: Collection[str] = ()) -> None:
        self.files = files
        self._empty_folders = empty_folders

    @cached_property
    def folders(self) -> set[str]:
        direct = {path.rpartition("/")[0] for path in self.files} | set(self._empty_folders)
        return direct | {above for folder in direct for above in parents(folder)} | {""}

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = defaultdict(list)
        for path in (*self.files, *sorted(self.folders)):
            found[composed(path.rpartition("/")[2]).lower()].append(path)
        return found

    def named(self, name: str) -> list[str]:
        """Files and folders of this base name, in any letter case."""
        return self._by_name.get(composed(name).lower(), [])

    def exact(self, path: str) -> list[str]:
        """What a path or a pattern names, starting from the root."""
        if (found := self.literal(path)) or not globs.is_glob(path):
            return found
        fixed_folder = re.split(r"[*?\[]", path)[0].rpartition("/")[0]
        if fixed_folder not in self.folders:
            return []
        return globs.select(path, self.files) or sorted(globs.select(path, self.folders))

    def literal(self, path: str) -> list[str]:
        if path in self.files or path in self.folders:
            return [path]
        others = self.named(path.rpartition("/")[2]) if not path.isascii() else ()
        return [other for other in others if composed(other) == composed(path)]

    def ending_in(self, suffix: str) -> list[str]:
        if globs.is_glob(suffix) and (found := self.exact(f"**/{suffix}")):
            return found
        ending = f"/{composed(suffix)}"
        candidates = self.named(suffix.rpartition("/")[2])
        return [path for path in candidates if f"/{composed(path)}".endswith(ending)]

    def in_other_case(self, path: str) -> str | None:
        wanted = composed(path).lower()
        candidates = self.named(path.rpartition("/")[2])
        return next((other for other in candidates if composed(other).lower() == wanted), None)

    def inside(self, folder: str) -> list[str]:
        """The files under a folder, at any depth."""
        prefix = f"{folder}/" if folder else ""
        return [path for path in self.files if path.startswith(prefix)]

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = defaultdict(list)
        for path in (*self.files, *self.folders - {""}):
            folder, _, name = path.rpartition("/")
            found[folder].append(name)
        return found

    def children(self, folder: str) -> list[str]:
        return sorted(self._children.get(folder, ()))

    @cached_property
    def by_stem(self) -> dict[str, str]:
        """A module or a program is often named without its extension."""
        paths = (*sorted(self.folders), *self.files)
        return {path.rpartition("/")[2].partition(".")[0]: path for path in paths}
