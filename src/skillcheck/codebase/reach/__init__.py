"""On which platform a file is built or imported. Unknown reach proves nothing.

A file is out of a platform's reach when something leads to it, and all that does is behind a guard
or in another such file. Each question is asked of one file, and goes only as far as it must.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from skillcheck.codebase.conditions import Condition
from skillcheck.codebase.guards import OTHER, barrier, is_named_for
from skillcheck.codebase.paths import parents
from skillcheck.codebase.reach import builds, imports
from skillcheck.codebase.reach.twins import twin_by_name
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.source import Occurrence
from skillcheck.codebase.tree import Tree, is_test

# After so many files, or so long a chain of them, a search gives up, and reach is unknown.
_MOST_FILES = 150
_LONGEST_CHAIN = 40
_Filter = Callable[[Tree, str], bool]


class How(Enum):
    GUARDED = auto()  # the place itself is behind the guard
    UNREACHED = auto()  # all that leads to the file is
    FAILS = auto()  # the module imports a name that is
    REPLACED = auto()  # the platform's own branch puts another module in its place


class Bar(NamedTuple):
    """What keeps a platform out: the `condition` at `place`.

    The file or folder at `path` is out of its reach, and it uses the `twin` instead.
    """

    place: Occurrence
    condition: Condition
    how: How = How.GUARDED
    path: str = ""
    twin: str | None = None


def bar_at(tree: Tree, place: Occurrence, platform: str) -> Bar | None:
    """What keeps the platform from a place: a guard around it, or its whole file's reach."""
    if condition := barrier(tree, place, platform):
        return Bar(place, condition)
    return bar_on(tree, place.file.path, platform)


@remembered
def bar_on(tree: Tree, path: str, platform: str) -> Bar | None:
    """What keeps the platform from a file or a folder."""
    found = _Search(tree, platform).reach_of(path)
    return found if isinstance(found, Bar) else None


class _Unbarred(Enum):
    UNKNOWN = auto()
    CIRCULAR = auto()  # only what is being asked about leads to it, so it lets nobody in


_Outcome = Bar | _Unbarred


class _Search:
    def __init__(self, tree: Tree, platform: str) -> None:
        self._tree, self._platform = tree, platform
        self._found: dict[str, _Outcome] = {}
        self._steps = self._depth = 0

    def reach_of(self, path: str) -> _Outcome:
        if path not in self._found:
            self._steps += 1
            is_too_far = self._steps > _MOST_FILES or self._depth > _LONGEST_CHAIN
            if not path or self._is_its_own(path) or is_test(path) or is_too_far:
                return _Unbarred.UNKNOWN
            earlier = self._found
            self._found = {**earlier, path: _Unbarred.CIRCULAR}
            self._depth += 1
            outcome = self._find(path)
            self._depth -= 1
            if outcome is _Unbarred.UNKNOWN:  # What was found meanwhile may have counted on it.
                self._found = earlier
            self._found[path] = outcome
        return self._found[path]

    def _is_its_own(self, path: str) -> bool:
        return is_named_for(self._tree.packs, path, self._platform)

    def _twin(self, path: str) -> str | None:
        return twin_by_name(self._tree, path, self._platform)

    def _find(self, path: str) -> _Outcome:
        paths, folder = self._tree.paths, next(parents(path))
        if path.endswith(".py"):
            return self._module(path)
        if paths.is_file(package := f"{path}/__init__.py"):
            found = self.reach_of(package)
            return (
                found._replace(path=path, twin=self._twin(path))
                if isinstance(found, Bar)
                else found
            )
        is_in_package = paths.is_file(f"{folder}/__init__.py")
        if not is_in_package and isinstance(found := self.reach_of(folder), Bar):
            return found._replace(twin=self._twin(path))
        is_built = paths.is_folder(path) or builds.is_built(path)
        return self._built(path) if is_built else _Unbarred.UNKNOWN

    def _module(self, path: str) -> _Outcome:
        tree, platform = self._tree, self._platform
        if replaced := imports.replacement(tree, path, platform):
            return Bar(replaced.place, replaced.condition, How.REPLACED, path, replaced.module)
        missing = imports.missing_import(tree, path, platform)
        found = Bar(*missing, How.FAILS) if missing else self._imported(path)
        if not isinstance(found, Bar):
            return found
        return found._replace(
            path=path, twin=imports.alternative(tree, path, platform) or self._twin(path)
        )

    def _imported(self, path: str) -> _Outcome:
        tree, is_aside = self._tree, imports.is_beside_package
        # A module with a branch for this platform is meant to run there.
        has_branch = any(map(tree.file(path).has, tree.packs[f"guards.{self._platform}"]))
        if has_branch or imports.is_entry_point(tree, path):
            return _Unbarred.UNKNOWN
        found = self._led_to_by(imports.importers(tree, path), is_aside)
        # A string may load the module, or just name it, so it proves no bar.
        loaders = imports.loaders(tree, path) if found is not _Unbarred.UNKNOWN else ()
        is_loaded = _Unbarred.UNKNOWN in map(self._at, self._telling(loaders, is_aside))
        return _Unbarred.UNKNOWN if is_loaded else found

    def _built(self, path: str) -> _Outcome:
        tree, twin = self._tree, self._twin(path)
        # Beside a twin, a script that nothing is known to run may be a leftover.
        is_aside = builds.is_loose_script if twin else lambda *_: False
        found = self._led_to_by(builds.builders(tree, path), is_aside)
        if not isinstance(found, Bar):
            return found
        is_converted = self._platform == "rocm" and builds.is_hipified(tree, path)
        is_sure = not is_converted and builds.is_named_exactly(tree, path)
        return found._replace(path=path, twin=twin) if is_sure else _Unbarred.UNKNOWN

    def _at(self, place: Occurrence) -> _Outcome:
        condition = barrier(self._tree, place, self._platform)
        return Bar(place, condition) if condition else self.reach_of(place.file.path)

    def _led_to_by(self, places: Iterable[Occurrence], is_aside: _Filter) -> _Outcome:
        """The nearest of their bars, if no place is in reach."""
        outcomes = []
        for place in self._telling(places, is_aside):
            outcomes.append(self._at(place))
            if outcomes[-1] is _Unbarred.UNKNOWN:
                return _Unbarred.UNKNOWN
        bars = [
            bar
            for bar in outcomes
            if isinstance(bar, Bar)
            # What both platforms are kept from, such as the last `else`, belongs to neither.
            if bar.path or not barrier(self._tree, bar.place, OTHER[self._platform])
        ]
        if not bars:
            return _Unbarred.CIRCULAR if _Unbarred.CIRCULAR in outcomes else _Unbarred.UNKNOWN
        return min(bars, key=lambda bar: bool(bar.path))._replace(how=How.UNREACHED)

    def _telling(self, places: Iterable[Occurrence], is_aside: _Filter) -> Iterator[Occurrence]:
        """A test or a script shows that this platform uses a file only if it is for this one."""
        for place in places:
            path, other = place.file.path, OTHER[self._platform]
            is_main = not (is_test(path) or is_aside(self._tree, path))
            if is_main or self._is_its_own(path) or barrier(self._tree, place, other):
                yield place
