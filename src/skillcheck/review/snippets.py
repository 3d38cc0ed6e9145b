"""The code that best shows whether a passage is true, cut to a size that a model can take in."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, islice
from typing import NamedTuple

from skillcheck.codebase.source import SourceFile
from skillcheck.codebase.words import words_of_text
from skillcheck.model import Anchor
from skillcheck.review.grounds import Trees, definition_around
from skillcheck.review.passages import JudgedPassage

_PASSAGE_CHARACTERS = 6000
_MOST_SNIPPETS = 6
_WHOLE_LINES = 70
_WINDOW_LINES = 24
_HEAD_LINES = 14
_MARGIN = 5
_WIDTH = 240
_SEARCHED_NAMES = 3


class Snippet(NamedTuple):
    """Lines as the file has them, though a very long one is cut. `file` may start with `$ROOT/`."""

    file: str
    line: int
    lines: tuple[str, ...]

    @property
    def end_line(self) -> int:
        return self.line + len(self.lines) - 1


def snippets_for(passage: JudgedPassage, anchors: Iterable[Anchor], trees: Trees) -> list[Snippet]:
    """Definitions and cited lines come first, then the part of a named file that fits best."""
    words = _telling_words(passage.text)
    ordered = sorted(dict.fromkeys(anchors), key=lambda anchor: anchor.line is None)
    found: list[Snippet] = []
    room = _PASSAGE_CHARACTERS
    for anchor in islice(ordered or _searched(passage, trees), 4 * _MOST_SNIPPETS):
        tree = trees.get(anchor.root or "")
        if tree is None or not (tree.paths.is_file(anchor.file) and tree.is_evidence(anchor.file)):
            continue
        file = tree.file(anchor.file)
        label = f"${anchor.root}/{file.path}" if anchor.root else file.path
        for first, last in _ranges(file, anchor, words):
            lines = tuple(line[:_WIDTH] for line in file.lines[first - 1 : last])
            fitting = sum(size <= room for size in accumulate(len(line) + 1 for line in lines))
            is_shown = any(
                s.file == label and s.line <= first and last <= s.end_line for s in found
            )
            if not is_shown and fitting >= min(len(lines), _MARGIN) > 0:
                found.append(Snippet(label, first, lines[:fitting]))
                room -= sum(len(line) + 1 for line in found[-1].lines)
        if len(found) >= _MOST_SNIPPETS:
            break
    return found


def _searched(passage: JudgedPassage, trees: Trees) -> Iterator[Anchor]:
    """Where the code uses the names that no rule could place."""
    subjects = dict.fromkeys(verdict.subject.text for verdict in passage.verdicts)
    names = (name for name in subjects if len(name) > 5 and not name.isalpha())
    for name in islice(names, _SEARCHED_NAMES):
        if use := next(trees[""].uses(name), None):
            yield Anchor(use.file.path, use.line, use.line)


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


def _telling_words(text: str) -> set[bytes]:
    pieces = (piece for word in words_of_text(text.lower()) for piece in (word, *word.split(b"_")))
    return {piece for piece in pieces if len(piece) > 3 or piece.isdigit()}


def _best_window(file: SourceFile, first: int, last: int, words: set[bytes]) -> tuple[int, int]:
    """The lines that share most with the passage. A word counts less the more lines have it."""
    shared = [words & _telling_words(line[:_WIDTH]) for line in file.lines[first - 1 : last]]
    counts = Counter(word for line in shared for word in line)
    sums = [0, *accumulate(sum(1000 // counts[word] for word in line) for line in shared)]
    starts = range(max(1, len(shared) - _WINDOW_LINES + 1))
    scores = [sums[min(at + _WINDOW_LINES, len(shared))] - sums[at] for at in starts]
    best = scores.index(max(scores))
    if scores[best]:  # the first such window ends at a match, and what follows one matters too
        best = min(best + _MARGIN, starts[-1])
    return first + best, min(first + best + _WINDOW_LINES - 1, last)
