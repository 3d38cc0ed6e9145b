"""The code that best shows whether a passage is true, cut to a size that a model can take in."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, islice
from typing import NamedTuple

from skillcheck.codebase.source import SourceFile
from skillcheck.model import Anchor
from skillcheck.review.anchors import telling_words
from skillcheck.review.grounds import Trees, code_of, definition_around

_PASSAGE_CHARACTERS = 6000
_MOST_SNIPPETS = 6
_WHOLE_LINES = 70
_WINDOW_LINES = 24
_HEAD_LINES = 14
_MARGIN = 5
_WIDTH = 240


class Snippet(NamedTuple):
    """Lines as the file has them, though a very long one is cut. `file` may start with `$ROOT/`."""

    file: str
    line: int
    lines: tuple[str, ...]

    @property
    def end_line(self) -> int:
        return self.line + len(self.lines) - 1


def snippets_for(words: set[bytes], anchors: Iterable[Anchor], trees: Trees) -> list[Snippet]:
    """In the anchors' order. Of a long definition or a file, the part that has most `words`."""
    found: list[Snippet] = []
    room = _PASSAGE_CHARACTERS
    for anchor in islice(dict.fromkeys(anchors), 4 * _MOST_SNIPPETS):
        tree = trees.get(anchor.root or "")
        if tree is None or not (tree.paths.is_file(anchor.file) and tree.is_evidence(anchor.file)):
            continue
        file = tree.file(anchor.file)
        label = f"${anchor.root}/{file.path}" if anchor.root else file.path
        for first, last in _ranges(file, anchor, words):
            lines = tuple(line[:_WIDTH] for line in file.lines[first - 1 : last])
            fitting = sum(size <= room for size in accumulate(len(line) + 1 for line in lines))
            middle = (first + last) // 2
            is_shown = last - first <= 2 * _MARGIN and any(
                s.file == label and s.line < middle < s.end_line for s in found
            )
            is_shown |= any(
                s.file == label and s.line <= first <= last <= s.end_line for s in found
            )
            if not is_shown and fitting >= min(len(lines), _MARGIN) > 0:
                found.append(Snippet(label, first, lines[:fitting]))
                room -= sum(len(line) + 1 for line in found[-1].lines)
        if len(found) >= _MOST_SNIPPETS:
            break
    return found


def _ranges(file: SourceFile, anchor: Anchor, words: set[bytes]) -> list[tuple[int, int]]:
    count = len(file.lines)
    if anchor.line is None:
        return [(1, count)] if count <= _WINDOW_LINES else [_best_window(file, 1, count, words)]
    first, last = anchor.line, min(anchor.end_line or anchor.line, count)
    if last - first < _MARGIN:
        around = definition_around(file, first, last)
        fact = around[1] if around else None
        if fact and fact.kind == "function" and fact.end_line - fact.line < _WINDOW_LINES:
            return [(fact.line, min(fact.end_line, count))]
        return [(max(1, first - _MARGIN), min(last + _MARGIN, count))]
    if last - first < _WHOLE_LINES:
        return [(first, last)]
    body = first + _HEAD_LINES
    return [(first, body - 1), _best_window(file, body, last, words)]


def _best_window(file: SourceFile, first: int, last: int, words: set[bytes]) -> tuple[int, int]:
    """The lines that share most with the passage. A word counts less the more lines have it."""
    code = code_of(file).lines[first - 1 : last]
    shared = [words & telling_words(line[:_WIDTH]) for line in code]
    counts = Counter(word for line in shared for word in line)
    # A bare number is often a chance match.
    weights = {word: (500 if word.isdigit() else 1000) // count for word, count in counts.items()}
    sums = [0, *accumulate(sum(weights[word] for word in line) for line in shared)]
    starts = range(max(1, len(shared) - _WINDOW_LINES + 1))
    scores = [sums[min(at + _WINDOW_LINES, len(shared))] - sums[at] for at in starts]
    best = scores.index(max(scores))
    if scores[best]:  # the first such window ends at a match, and what follows one matters too
        best = min(best + _MARGIN, starts[-1])
    return first + best, min(first + best + _WINDOW_LINES - 1, last)
