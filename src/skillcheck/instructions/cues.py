"""Matching the cues of rules/wording.toml against a sentence's words."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from skillcheck.packs import Packs

_ORDINARY_WORD = re.compile(r"[^\W_][\w'-]*")
_ENDINGS = {"*": "[a-z]*", "+": "t?(?:e|es|ed|en|ing|s|y|ies|ied)?"}
_CLAUSE_ENDS = frozenset(";—!?")


class Cue:
    """Texts are in the form of `Sentence.words`. A `gap` counts the words that may lie between."""

    def __init__(self, phrases: Iterable[str], joins: Iterable[str]) -> None:
        self._pattern = _as_pattern(list(phrases))
        self._joins = frozenset(joins)

    def is_in(self, text: str) -> bool:
        return self._pattern.search(text) is not None

    def is_word(self, word: str) -> bool:
        return self._pattern.fullmatch(word) is not None

    def ends(self, before: str, gap: int = 0) -> bool:
        """Whether the cue comes just before the end of this text, in the same clause."""
        found = list(self._pattern.finditer(before, max(0, len(before) - 160)))
        return bool(found) and self._is_short(before[found[-1].end() :], gap)

    def starts(self, after: str, gap: int = 0) -> bool:
        found = self._pattern.search(after, 0, 160)
        return found is not None and self._is_short(after[: found.start()], gap)

    def _is_short(self, between: str, gap: int) -> bool:
        words = [word for word in _ORDINARY_WORD.findall(between) if word not in self._joins]
        # A comma parts clauses, unless it only parts the members of a list.
        is_parted = bool(words) and "," in between.replace("§,", "").replace("§ ,", "").lstrip(".,")
        return len(words) <= gap and not is_parted and _CLAUSE_ENDS.isdisjoint(between)


def _as_pattern(phrases: list[str]) -> re.Pattern[str]:
    """Scripts that are written without spaces have no word boundaries to respect."""
    texts = {phrase: re.escape(phrase.lower().rstrip("*+")) for phrase in phrases}
    words = (text + _ENDINGS.get(p[-1], "") for p, text in texts.items() if p[0].isascii())
    whole = rf"(?<![a-z0-9-])(?:{'|'.join(words) or '(?!)'})(?![a-z0-9])"
    return re.compile("|".join([whole, *(text for p, text in texts.items() if not p[0].isascii())]))


class Cues(dict[str, Cue]):
    """`cues["gone"]` is the packs' `wording.gone`."""

    def __init__(self, packs: Packs) -> None:
        self._packs = packs

    def __missing__(self, key: str) -> Cue:
        self[key] = Cue(self._packs[f"wording.{key}"], self._packs["wording.joins"])
        return self[key]


@lru_cache(maxsize=4)
def cues_of(packs: Packs) -> Cues:
    return Cues(packs)
