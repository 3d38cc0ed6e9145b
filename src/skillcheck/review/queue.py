"""What is waiting, as a reader gets it: documents, or sections of long ones, in batches."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from skillcheck.review.names import NameQuestion
from skillcheck.review.passages import JudgedPassage

# With the guide and the notes, a prompt stays under the 30,000 that an agent's shell passes on.
_BATCH_CHARACTERS = 17_000
_BATCH_NAMES = 80
_LINE_NUMBER, _NOTE = 5, 140


class Section(NamedTuple):
    """Of one document. `shown` are the `passages` that wait, with their labels and `names`."""

    shown: list[JudgedPassage]
    passages: list[JudgedPassage]
    names: list[NameQuestion]

    @property
    def file(self) -> str:
        return self.shown[0].file

    @property
    def size(self) -> int:
        return sum(map(_size, self.shown))


class Batch(NamedTuple):
    """What one prompt asks. Without sections, it asks only about names."""

    sections: list[Section]
    names: list[NameQuestion]

    @property
    def passages(self) -> list[JudgedPassage]:
        return [passage for section in self.sections for passage in section.passages]

    @property
    def ids(self) -> list[str]:
        return [*(passage.id for passage in self.passages), *(name.id for name in self.names)]


def _size(passage: JudgedPassage) -> int:
    notes = sum(verdict.is_refuted or verdict.is_unaccounted for verdict in passage.verdicts)
    return len(passage.text) + _LINE_NUMBER * (passage.text.count("\n") + 1) + _NOTE * notes


def batches(
    everything: Iterable[JudgedPassage],
    waiting: Sequence[JudgedPassage],
    names: Sequence[NameQuestion],
    is_private: Callable[[str], bool],
) -> list[Batch]:
    """In the order of `waiting`. No answer for a shared file is given in sight of a private one."""
    files = dict.fromkeys(passage.file for passage in waiting)
    by_file: dict[str, list[JudgedPassage]] = defaultdict(list)
    for passage in everything:
        by_file[passage.file].append(passage)
    asked, packed = set(waiting), _Packer(is_private)
    for file in files:
        for section in _sections(by_file[file], asked, [n for n in names if n.file == file]):
            packed.add(section)
    found = [Batch(group, [n for s in group for n in s.names]) for group in packed.groups]
    for private in (False, True):
        rest = [n for n in names if n.file not in files and is_private(n.file) == private]
        found += [
            Batch([], rest[at : at + _BATCH_NAMES]) for at in range(0, len(rest), _BATCH_NAMES)
        ]
    return found


class _Packer:
    """Each section goes into the first batch that has room."""

    def __init__(self, is_private: Callable[[str], bool]) -> None:
        self.groups: list[list[Section]] = []
        self._room: list[int] = []
        self._is_private = is_private

    def add(self, section: Section) -> None:
        size, is_private = section.size, self._is_private(section.file)
        for at, group in enumerate(self.groups):
            if size <= self._room[at] and self._is_private(group[0].file) == is_private:
                group.append(section)
                self._room[at] -= size
                return
        self.groups.append([section])
        self._room.append(_BATCH_CHARACTERS - size)


def _sections(
    passages: Sequence[JudgedPassage], waiting: Collection[JudgedPassage], names: list[NameQuestion]
) -> Iterator[Section]:
    naming = {name.first.passage for name in names}
    wanted: list[JudgedPassage] = []
    labels: list[JudgedPassage] = []
    for passage in passages:
        if passage in waiting or passage in naming:
            wanted += [*labels, passage]
            labels = []
        else:
            labels = [*labels, passage] if passage.span.is_label else []
    for part in _parts(wanted):
        own = set(part)
        shown = own.union(lead for passage in part for lead in passage.leads)
        asked = [passage for passage in part if passage in waiting]
        if asked or not naming.isdisjoint(own):
            yield Section(
                sorted(shown, key=lambda passage: passage.start),
                asked,
                [name for name in names if name.first.passage in own],
            )


def _parts(passages: list[JudgedPassage]) -> Iterator[list[JudgedPassage]]:
    """Each fits a batch, and ends before the highest heading in its last third, if there is one."""
    while passages:
        size, ends = 0, []
        for at, passage in enumerate(passages):
            if passage.span.kind == "heading" and size > _BATCH_CHARACTERS * 2 // 3:
                ends.append((-len(passage.span.headings), at))
            size += _size(passage)
            if at and size > _BATCH_CHARACTERS:
                end = max(ends)[1] if ends else at
                break
        else:
            end = len(passages)
        yield passages[:end]
        passages = passages[end:]
