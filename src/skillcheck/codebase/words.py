"""Which files hold which words. Each file's vocabulary is a fact, stored by its content's id."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

WORD_BYTES = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

_SEPARATE = bytes(byte if byte in WORD_BYTES else 32 for byte in range(256))
# So many searches for single words cost about as much as one pass for all.
_WORTH_A_PASS = 40
# Up to this size, listing every word costs no more than listing some, and little memory.
_WHOLLY_INDEXED_BYTES = 12 << 20
_WORDS_AT_ONCE = 1_000_000


def words_in(data: bytes) -> list[bytes]:
    return data.translate(_SEPARATE).split()


def words_of_text(text: str) -> list[bytes]:
    return words_in(text.encode("utf-8", "replace"))


def code_words(markdown: str) -> set[bytes]:
    """Those between backticks, and those that English lacks."""
    plain = (word for word in set(words_of_text(markdown)) if not word.istitle())
    odd = {word for word in plain if not (word.isalpha() and word.islower())}
    return odd.union(words_of_text(" ".join(markdown.split("`")[1::2])))


def packed(words: Iterable[bytes]) -> bytes:
    """Distinct words, each between newlines: a tenth of the size of a set."""
    return b"\n%s\n" % b"\n".join(words)


def vocabulary_of(data: bytes) -> bytes:
    """A compiler's `-DNAME` holds the word NAME too."""
    words = set(words_in(data))
    if b"-D" in data:
        words.update(word for rest in data.split(b"-D")[1:] for word in words_in(rest[:200])[:1])
    return packed(words)


class Expected(NamedTuple):
    """The words that may be asked for, and about how many of them will be."""

    possible: Collection[bytes]
    likely: int


class WordIndex:
    """Answers list the files in the order given, so put the likeliest first."""

    def __init__(self, paths: Sequence[str], vocabularies: Sequence[bytes]) -> None:
        self._paths = paths
        self._text = b"".join(vocabularies)
        self._starts = [0, *accumulate(map(len, vocabularies))]
        self._numbers = {path: number for number, path in enumerate(paths)}
        self._postings: dict[bytes, list[int]] = {}
        self._expected: Collection[bytes] = ()
        self._searches = 0
        self._distinct: bytes | None = None
        self._is_small, self._is_whole = len(self._text) <= _WHOLLY_INDEXED_BYTES, False

    def _vocabulary(self, number: int) -> bytes:
        return self._text[self._starts[number] : self._starts[number + 1]]

    def vocabulary(self, path: str) -> bytes:
        return self._vocabulary(self._numbers[path]) if path in self._numbers else b""

    def expect(self, words: Expected) -> None:
        """If many of these words are asked for, one pass will answer for all of them."""
        self._expected, self._searches = words.possible, words.likely - len(self._postings)

    def _pass(self) -> None:
        if not self._is_small:
            self._index_expected()
            return
        postings: dict[bytes, list[int]] = defaultdict(list)
        for number in range(len(self._paths)):
            for word in self._vocabulary(number).split():
                postings[word].append(number)
        self._postings, self._distinct, self._is_whole = postings, packed(postings), True

    def _index_expected(self) -> None:
        """Also lists each word once in each stretch of the tree, which bounds memory."""
        wanted = set(self._expected) - self._postings.keys()
        postings: dict[bytes, list[int]] = {word: [] for word in wanted}
        stretches: list[bytes] = []
        recent: set[bytes] = set()
        for number in range(len(self._paths)):
            words = self._vocabulary(number).split()
            for word in wanted.intersection(words):
                postings[word].append(number)
            if self._distinct is None:
                recent.update(words)
            if len(recent) > _WORDS_AT_ONCE:
                stretches.append(packed(recent))
                recent.clear()
        self._postings |= postings
        self._distinct = self._distinct or b"".join([*stretches, packed(recent)])

    def _numbers_with(self, word: bytes) -> list[int]:
        is_new = not self._is_whole and word not in self._postings
        if is_new and (self._is_small or word in self._expected):
            self._searches += 1
            if self._searches > _WORTH_A_PASS:
                self._pass()
        if self._is_whole:
            return self._postings.get(word, [])
        if word not in self._postings:
            line = packed([word])
            is_absent = self._distinct is not None and line not in self._distinct
            found = () if is_absent else _offsets(self._text, line)
            self._postings[word] = [bisect_right(self._starts, at) - 1 for at in found]
        return self._postings[word]

    def files_with(self, words: Sequence[bytes]) -> list[str]:
        """The files that hold every one of these words."""
        if not words:
            return []
        rarest, *others = sorted(map(self._numbers_with, words), key=len)
        if others:
            rarest = sorted(set(rarest).intersection(*others))
        return [self._paths[number] for number in rarest]

    def _all_words(self) -> bytes:
        """Each word once, as soon as that is worth the time."""
        self._searches += 1
        if self._distinct is None and self._searches > _WORTH_A_PASS:
            self._pass()
        return self._distinct or self._text

    def starting_with(self, prefix: str) -> list[str]:
        text = self._all_words()
        starts = (at + 1 for at in _offsets(text, b"\n%s" % prefix.encode()) if at + 1 < len(text))
        return _sorted({text[at : text.find(b"\n", at)] for at in starts})

    def ending_with(self, suffix: str) -> list[str]:
        text, size = self._all_words(), len(suffix.encode())
        ends = (at + size for at in _offsets(text, b"%s\n" % suffix.encode()))
        return _sorted({text[text.rfind(b"\n", 0, at) + 1 : at] for at in ends})


def _sorted(words: set[bytes]) -> list[str]:
    return sorted(word.decode() for word in words if word)


def _offsets(text: bytes, piece: bytes) -> Iterator[int]:
    at = text.find(piece)
    while at >= 0:
        yield at
        at = text.find(piece, at + 1)
