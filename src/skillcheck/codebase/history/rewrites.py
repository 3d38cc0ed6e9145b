"""Which words one change put in place of which others, on lines that are otherwise the same."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from skillcheck import limits
from skillcheck.codebase.history.blocks import Code
from skillcheck.codebase.history.lines import LineMap
from skillcheck.codebase.source import SourceFile


class Swap(NamedTuple):
    """On this old line, `word` took another word's place."""

    word: str
    path: str
    line: int


class Rewrite:
    """One file before and after a change. A side that does not exist is empty."""

    def __init__(self, old: SourceFile, new: SourceFile, joiners: str) -> None:
        self.old, self.new = Code(old, joiners), Code(new, joiners)
        self._joiners = joiners

    def reversed(self) -> Rewrite:
        return Rewrite(self.new.file, self.old.file, self._joiners)

    @cached_property
    def fresh(self) -> frozenset[str]:
        return self.new.words - self.old.words

    @cached_property
    def added_lines(self) -> list[tuple[int, list[str]]]:
        kept = set(self.old.lines)
        lines = enumerate(self.new.lines)
        return [(at, self.new.tokens(at)) for at, text in lines if text not in kept]

    @cached_property
    def swaps(self) -> dict[str, list[Swap]]:
        """By the word that went. Lines are paired with the words that came or went masked out."""
        old, new = self.old, self.new
        found: dict[str, list[Swap]] = defaultdict(list)
        if max(len(old.lines), len(new.lines)) > limits.MAPPED_LINES:
            return found
        gone = old.words - new.words
        mapping = LineMap(_masked(old, gone), _masked(new, self.fresh))
        kept = set(new.lines)
        for line, text in enumerate(old.lines):
            if text not in kept and (now := mapping[line + 1]):
                pairs = zip(old.tokens(line), new.tokens(now - 1), strict=True)
                for ours, theirs in dict.fromkeys(pairs):
                    if ours != theirs:
                        found[ours].append(Swap(theirs, old.file.path, line))
        return found


def _masked(code: Code, words: frozenset[str]) -> list[str]:
    lines = map(code.tokens, range(len(code.lines)))
    return [" ".join("," if token in words else token for token in line) for line in lines]


def swaps_of(name: str, rewrites: Iterable[Rewrite]) -> list[Swap]:
    word = name.encode("utf-8", "replace")
    holders = (rewrite for rewrite in rewrites if word in rewrite.old.file.data)
    return [swap for rewrite in holders for swap in rewrite.swaps.get(name, ())]
