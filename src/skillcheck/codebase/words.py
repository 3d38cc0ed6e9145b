"""Which files hold which identifiers. One pass over the tree, and only as far as is needed."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from skillcheck.codebase.source import WORD_BYTES

_SEPARATE = bytes(byte if byte in WORD_BYTES else 32 for byte in range(256))
_BLOCK_BYTES = 256 << 10
_RECENT_WORDS = 1_000_000


def words_in(data: bytes) -> list[bytes]:
    return data.translate(_SEPARATE).split()


def expected_words(texts: Iterable[str]) -> frozenset[bytes]:
    """Every word of the documents, so that one pass answers for all of their claims."""
    words = {word for text in texts for word in words_in(text.encode("utf-8", "replace"))}
    return frozenset(words | {word[1:] for word in words if word[:1] == b"D"})  # as in -DNAME


class _Block(NamedTuple):
    """Some files, and their distinct words between newlines: a tenth of the size of a set."""

    paths: Sequence[str]
    vocabulary: bytes


def _joined(words: Iterable[bytes]) -> bytes:
    return b"\n%s\n" % b"\n".join(words)


class WordIndex:
    """Files are scanned in the order given, so put the likeliest first."""

    def __init__(
        self,
        paths: Sequence[str],
        read: Callable[[str], bytes],
        expected: frozenset[bytes],
        direct_searches: int = 0,
    ) -> None:
        self._paths = paths
        self._read = read
        self._expected = expected
        # For a few questions, looking through every file is cheaper than indexing them.
        self._direct_searches = direct_searches
        self._scanned = 0
        self._blocks: list[_Block] = []
        self._postings: dict[bytes, list[_Block]] = defaultdict(list)
        # All words so far: the latest as a set, and the earlier ones packed to bound memory.
        self._recent: set[bytes] = set()
        self._packed: list[bytes] = []
        self._by_prefix: dict[str, list[str]] = {}

    def _scan_next_block(self) -> bool:
        first, size = self._scanned, 0
        words: set[bytes] = set()
        while self._scanned < len(self._paths) and size < _BLOCK_BYTES:
            data = self._read(self._paths[self._scanned])
            words.update(words_in(data))
            size += len(data)
            self._scanned += 1
        if self._scanned == first:
            return False
        block = _Block(self._paths[first : self._scanned], _joined(words))
        self._blocks.append(block)
        for word in words & self._expected:
            self._postings[word].append(block)
        if len(self._recent) > _RECENT_WORDS:
            self._packed.append(_joined(self._recent))
            self._recent.clear()
        self._recent.update(words)
        return True

    def _each(self, blocks: list[_Block]) -> Iterator[_Block]:
        """Yields from a list that scanning extends."""
        index = 0
        while index < len(blocks) or self._scan_next_block():
            if index < len(blocks):
                yield blocks[index]
                index += 1

    @cached_property
    def _vocabulary(self) -> list[bytes]:
        while self._scan_next_block():
            pass
        return [*self._packed, _joined(self._recent)]

    def _blocks_with(self, word: bytes) -> Iterator[_Block]:
        if word in self._expected:
            return self._each(self._postings[word])
        line = _joined([word])
        is_scanned = self._scanned == len(self._paths)
        if is_scanned and word not in self._recent and not any(line in p for p in self._packed):
            return iter(())
        return (block for block in self._each(self._blocks) if line in block.vocabulary)

    def candidates(self, *names: str) -> Iterator[str]:
        """A superset of the files that hold every one of these words."""
        if self._direct_searches > 0 and not self._scanned:
            self._direct_searches -= 1
            yield from self._paths
            return
        words = sorted((name.encode("utf-8", "replace") for name in names), key=len, reverse=True)
        others = [_joined([word]) for word in words[1:]]
        for block in self._blocks_with(words[0]) if words else ():
            if all(line in block.vocabulary for line in others):
                yield from block.paths

    def starting_with(self, prefix: str) -> list[str]:
        if prefix not in self._by_prefix:
            find = re.compile(rb"\n(%s\w*)" % re.escape(prefix.encode())).findall
            found = {word for words in self._vocabulary for word in find(words)}
            self._by_prefix[prefix] = sorted(word.decode() for word in found)
        return self._by_prefix[prefix]

    def ending_with(self, suffix: str) -> list[str]:
        pieces = (
            p for words in self._vocabulary for p in words.split(b"%s\n" % suffix.encode())[:-1]
        )
        return sorted({piece.rpartition(b"\n")[2].decode() + suffix for piece in pieces})
