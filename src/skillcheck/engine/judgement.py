"""All that was decided about one document, and what each group of its references read."""

from __future__ import annotations

from collections.abc import Container, Mapping
from typing import Any, NamedTuple

from skillcheck.review.spans import Span
from skillcheck.verdicts import record
from skillcheck.verdicts.record import Verdict

# The number under which a verdict on the document as a whole is kept.
WHOLE = -1
_MOST_GROUPS = 256


def groups_of(count: int) -> list[list[int]]:
    """The numbers of the references that share one bit in the mask of every read."""
    size = max(1, count // _MOST_GROUPS)
    return [[WHOLE], *(list(range(at, min(at + size, count))) for at in range(0, count, size))]


class Reads(NamedTuple):
    """Each read, and the groups that made it as a bit mask. Joined, as most runs need neither."""

    names: str = ""
    masks: str = ""

    @classmethod
    def of(cls, masks: Mapping[str, int]) -> Reads:
        return cls("\0".join(masks), " ".join(f"{mask:x}" for mask in masks.values()))

    def by_name(self) -> dict[str, int]:
        masks = (int(mask, 16) for mask in self.masks.split())
        return dict(zip(self.names.split("\0"), masks, strict=False))

    def groups_with(self, touched: Container[str]) -> int:
        groups = 0
        for name, mask in zip(self.names.split("\0"), self.masks.split(), strict=False):
            if name in touched:
                groups |= int(mask, 16)
        return groups


class Judgement(NamedTuple):
    """`verdicts` are those that stand. They come from `checked`: each reference's, by its number.

    `unread` gives the offset, kind and reason of a part that was skipped.
    """

    verdicts: list[Verdict]
    checked: list[tuple[int, Verdict]]
    passages: list[Span]
    unread: tuple[int, str, str] | None
    reads: Reads = Reads()


def to_json(judgement: Judgement) -> list[Any]:
    """A verdict that stands as it was checked is stored once."""
    places = {id(verdict): place for place, (_, verdict) in enumerate(judgement.checked)}
    verdicts = [places[id(v)] if id(v) in places else record.to_json(v) for v in judgement.verdicts]
    checked = [(number, record.to_json(verdict)) for number, verdict in judgement.checked]
    return [verdicts, checked, *judgement[2:]]


def from_json(row: list[Any]) -> Judgement:
    verdicts, stored, passages, unread, reads = row
    checked = [(number, record.from_json(verdict)) for number, verdict in stored]
    return Judgement(
        [checked[v][1] if isinstance(v, int) else record.from_json(v) for v in verdicts],
        checked,
        list(map(Span.from_json, passages)),
        unread and tuple(unread),
        Reads(*reads),
    )
