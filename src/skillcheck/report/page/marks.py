"""Finds the words that the Markdown parser gives in the source again, and marks their claims."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, groupby

from skillcheck.model import CheckedClaim
from skillcheck.report.page.entries import WORST_FIRST, Entry
from skillcheck.report.page.text import as_html

# How much markup may stand between two pieces of text. It keeps a failed search short.
_MARKUP = 500
_PLAIN = -1


class Marker:
    """Takes a document's pieces of text in their order. Claims are known by their index.

    Where claims overlap, a refuted one gets the characters, or else the longest word, or else the
    shortest phrase. A claim that is left with none joins the mark that covers its start.
    """

    def __init__(self, text: str, entries: Sequence[Entry]) -> None:
        claims = [entry.claim for entry in entries]
        self._text, self._claims = text, claims
        self._outcomes = [entry.outcome for entry in entries]
        self._line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        self._cursor, self._limit = 0, len(text)
        spans = [self._span(claim) for claim in claims]

        def precedence(index: int) -> tuple[bool, int]:
            span = spans[index]
            is_phrase = " " in text[span.start : span.stop]
            return claims[index].verdict == "refuted", -len(span) if is_phrase else len(span)

        self._owners = [_PLAIN] * (len(text) + 1)
        for index in sorted(range(len(claims)), key=precedence):
            span = spans[index]
            self._owners[span.start : span.stop] = [index] * len(span)
        visible = set(self._owners)
        self._members: dict[int, list[int]] = defaultdict(list)
        for index, span in enumerate(spans):
            owner = index if index in visible or not span else self._owners[span.start]
            self._members[owner].append(index)
        self._unshown = set(self._members)
        self._waiting = sorted(self._members, key=lambda index: -claims[index].line)

    def _span(self, claim: CheckedClaim) -> range:
        start = self._offset(claim.line, claim.column)
        return range(start, self._offset(claim.end_line, claim.end_column))

    def _offset(self, line: int, column: int) -> int:
        if not 0 < line <= len(self._line_starts):
            return 0
        return min(self._line_starts[line - 1] + column - 1, len(self._text))

    def enter(self, first: int, past: int) -> None:
        """The next pieces stand on these lines, which count from 0."""
        self._cursor = max(self._cursor, self._line_starts[first])
        self._limit = self._line_starts[past]

    def mark(self, piece: str) -> str:
        """The piece as HTML."""
        start = self._text.find(
            piece, self._cursor, min(self._limit, self._cursor + len(piece) + _MARKUP)
        )
        if start < 0:
            # The parser drops indentation and quote marks, and joins the lines of a code span.
            gap = next((gap for gap in "\n |" if gap in piece), None)
            return as_html(gap).join(map(self.mark, piece.split(gap))) if gap else as_html(piece)
        self._cursor = start + len(piece)
        parts = []
        for owner, run in groupby(self._owners[start : self._cursor]):
            end = start + len(list(run))
            words = self._text[start:end]
            parts.append(as_html(words) if owner == _PLAIN else self._element(owner, words))
            start = end
        return "".join(parts)

    def line_end(self) -> str:
        """The backslash with which a line may ask for a break."""
        return self.mark("\\") if self._text.startswith("\\\n", self._cursor) else ""

    def leftovers(self, line: int | None = None) -> str:
        """Marks for the claims so far that stand in no shown text, so that none is lost."""
        marks = []
        while self._waiting and (line is None or self._claims[self._waiting[-1]].line <= line):
            index = self._waiting.pop()
            if index in self._unshown:
                marks.append(self._element(index, self._claims[index].rule))
        return f' <span class="leftovers">{" ".join(marks)}</span>' if marks else ""

    def _element(self, owner: int, words: str) -> str:
        self._unshown.discard(owner)
        members = self._members[owner]
        outcome = min((self._outcomes[index] for index in members), key=WORST_FIRST.index)
        listed = " ".join(map(str, members))
        return f'<span class="mark {outcome}" data-claims="{listed}">{as_html(words)}</span>'
