"""Where the lines of one version of a text stand in another."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from difflib import SequenceMatcher

from skillcheck import limits
from skillcheck.errors import PastLimit


class LineMap:
    """Lines count from 1. git's diff is not used, since either side may be uncommitted."""

    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        if max(len(old), len(new)) > limits.MAPPED_LINES:
            raise PastLimit(f"a file has more than {limits.MAPPED_LINES} lines")
        shortest = min(len(old), len(new))
        head = next((at for at in range(shortest) if old[at] != new[at]), shortest)
        rest = shortest - head
        tail = next((at for at in range(rest) if old[-1 - at] != new[-1 - at]), rest)
        middle = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail])
        runs = [(head + a, head + b, size) for a, b, size in middle.get_matching_blocks()]
        runs = [(0, 0, head), *runs, (len(old) - tail, len(new) - tail, tail)]
        self._runs = [run for run in runs if run[2]]
        self._sizes = len(old), len(new)

    def _run_before(self, line: int) -> int:
        return bisect_right(self._runs, line - 1, key=lambda run: run[0]) - 1

    def __getitem__(self, line: int) -> int | None:
        """The new number of an old line; None if the line was changed or removed."""
        index = self._run_before(line)
        if index < 0:
            return None
        old, new, size = self._runs[index]
        return new + line - old if line <= old + size else None

    def hunk(self, line: int) -> tuple[range, range]:
        """The changed old lines around a changed line, and the new lines that replace them."""
        index = self._run_before(line)
        old, new, size = self._runs[index] if index >= 0 else (0, 0, 0)
        following = self._runs[index + 1][:2] if index + 1 < len(self._runs) else self._sizes
        return range(old + size + 1, following[0] + 1), range(new + size + 1, following[1] + 1)
