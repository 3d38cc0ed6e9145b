"""Which lines a citation means, given every number that it has had.

A number is often corrected against code that is not committed yet, so the commit that holds the
number need not hold the code that it counted. The earlier numbers then tell what was meant.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from skillcheck.codebase.history.lines import LineMap
from skillcheck.codebase.source import SourceFile

_EDITED_IN_PLACE = 3


class Lines(NamedTuple):
    first: int
    last: int

    def __str__(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}-{self.last}"

    def is_within(self, slack: int, other: Lines | None) -> bool:
        return (
            other is not None
            and max(abs(other.first - self.first), abs(other.last - self.last)) <= slack
        )


class Target(NamedTuple):
    """Some lines of a file as it was at a commit, or as it is now."""

    commit: str | None
    file: SourceFile
    lines: Lines


class Numbering(NamedTuple):
    """One number that a citation had, read against the file of the commit that wrote it.

    `is_vouched_for` says whether the sentence shows it to be right; None if that is open.
    """

    target: Target
    is_vouched_for: bool | None


Locate = Callable[[Target, SourceFile], Lines | None]


def follow(mapping: LineMap, cited: Lines) -> tuple[Lines | None, bool]:
    """Where the lines are now, and whether both ends are certain. None if all are gone."""
    first, last = mapping[cited.first], mapping[cited.last]
    # A line that was edited in place, among as many lines as before, has not lost its place.
    hunks = [mapping.hunk(line) for line in (cited.first, cited.last) if mapping[line] is None]
    is_exact = all(len(old) == len(new) <= _EDITED_IN_PLACE for old, new in hunks)
    if first is None:
        old, new = mapping.hunk(cited.first)
        if not new and cited.last < old.stop:
            return None, False
        first = new.start + min(cited.first - old.start, max(0, len(new) - 1))
    if last is None:
        old, new = mapping.hunk(cited.last)
        last = new.start + min(cited.last - old.start, len(new) - 1)
    return Lines(first, max(first, last)), is_exact


def possible_targets(
    numberings: Sequence[Numbering],
    versions: Callable[[Target], Iterable[SourceFile]],
    locate: Locate,
) -> list[Target]:
    """What the last numbering may mean, the oldest reading first.

    `versions` gives the file as it has been since a target's commit, the present one last.
    `locate` gives a target's lines in another version, or None if they are not surely there.
    """
    targets: list[Target] = []
    for own, is_vouched_for in numberings:
        places = {old: [locate(old, file) for file in versions(old)] for old in targets}
        followed = [old for old in targets if own.lines == locate(old, own.file)]
        if followed and own.commit:  # the number was right again there, so it starts anew
            followed = [own]
        if not followed and not is_vouched_for:
            followed = [old for old in targets if own.lines in places[old]]
        if followed:
            targets = followed[:1]
            continue
        # If the old lines have stayed put, no fix wrote the new number: a person chose it.
        targets = [
            old
            for old in targets
            if not is_vouched_for
            and locate(old, own.file)
            and any(place != old.lines for place in places[old])
        ]
        is_in_file = 1 <= own.lines.first <= len(own.file.lines)
        is_last = own is numberings[-1].target
        if is_in_file and (is_vouched_for is not False or is_last):
            targets.append(own)
    return targets
