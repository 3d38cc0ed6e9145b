"""Which files hold which words. Each file's vocabulary is a fact, stored by its content's id."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import accumulate

WORD_BYTES = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

_SEPARATE = bytes(byte if byte in WORD_BYTES else 32 for byte in range(256))
# For fewer words than this, a search for each is quicker than one pass for all.
_WORTH_A_PASS = 40


def words_in(data: bytes) -> list[bytes]:
    return data.translate(_SEPARATE).split()


def words_of_text(text: str) -> list[bytes]:
    return words_in(text.encode("utf-8", "replace"))


def packed(words: Iterable[bytes]) -> bytes:
    """Distinct words, each between newlines: a tenth of the size of a set."""
    return b"\n%s\n" % b"\n".join(words)


def vocabulary_of(data: bytes) -> bytes:
    """A compiler's `-DNAME` holds the word NAME too."""
    words = set(words_in(data))
    if b"-D" in data:
        words.update(word for rest in data.split(b"-D")[1:] for word in words_in(rest[:200])[:1])
    return packed(words)


class WordIndex:
    """Answers list the files in the order given, so put the likeliest first."""

    def __init__(self, paths: Sequence[str], vocabularies: Sequence[bytes]) -> None:
        self._paths = paths
        self._text = b"".join(vocabularies)
        self._starts = [0, *accumulate(map(len, vocabularies))]
        self._numbers = {path: number for number, path in enumerate(paths)}
        self._holders: dict[bytes, list[int]] = {}

    def _vocabulary(self, number: int) -> bytes:
        return self._text[self._starts[number] : self._starts[number + 1]]

    def vocabulary(self, path: str) -> bytes:
        return self._vocabulary(self._numbers[path]) if path in self._numbers else b""

    def expect(self, words: Collection[bytes]) -> None:
        """Answers in one pass for words that are about to be asked for."""
        wanted = set(words) - self._holders.keys()
        if len(wanted) < _WORTH_A_PASS:
            return
        holders: dict[bytes, list[int]] = {word: [] for word in wanted}
        for number in range(len(self._paths)):
            for word in wanted.intersection(self._vocabulary(number).split()):
                holders[word].append(number)
        self._holders |= holders

    def _offsets(self, piece: bytes) -> Iterator[int]:
        at = self._text.find(piece)
        while at >= 0:
            yield at
            at = self._text.find(piece, at + 1)

    def _holders_of(self, word: bytes) -> list[int]:
        if word not in self._holders:
            found = self._offsets(packed([word]))
            self._holders[word] = [bisect_right(self._starts, at) - 1 for at in found]
        return self._holders[word]

    def files_with(self, words: Sequence[bytes]) -> list[str]:
        """The files that hold every one of these words."""
        if not words:
            return []
        rarest, *others = sorted(map(self._holders_of, words), key=len)
        if others:
            rarest = sorted(set(rarest).intersection(*others))
        return [self._paths[number] for number in rarest]

    def starting_with(self, prefix: str) -> list[str]:
        found = re.findall(rb"\n(%s\w*)" % re.escape(prefix.encode()), self._text)
        return sorted(word.decode() for word in set(found))

    def ending_with(self, suffix: str) -> list[str]:
        ending, text = b"%s\n" % suffix.encode(), self._text
        stems = {text[text.rfind(b"\n", 0, at) + 1 : at] for at in self._offsets(ending)}
        return sorted(stem.decode() + suffix for stem in stems)
