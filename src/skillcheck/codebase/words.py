"""Which files hold which identifiers. One pass over the tree, and only as far as is needed."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from skillcheck.codebase.source import WORD_BYTES

_SEPARATE = bytes(byte if byte in WORD_BYTES else 32 for byte in range(256))
_BLOCK_BYTES = 256 << 10


def words_in(data: bytes) -> list[bytes]:
    return data.translate(_SEPARATE).split()


def expected_words(texts: Iterable[str]) -> frozenset[bytes]:
    """Every word of the documents, so that one pass answers for all of their claims."""
    words = {word for text in texts for word in words_in(text.encode("utf-8", "replace"))}
    return frozenset(words | {word[1:] for word in words if word[:1] == b"D"})  # as in -DNAME


@dataclass(frozen=True)
class _Block:
    """Some files, and their distinct words between newlines: a tenth of the size of a set."""

    paths: Sequence[str]
    vocabulary: bytes


class WordIndex:
    """Files are scanned in the order given, so put the likeliest first."""

    def __init__(
        self, paths: Sequence[str], read: Callable[[str], bytes], expected: frozenset[bytes]
    ) -> None:
        self._paths = paths
        self._read = read
        self._expected = expected
        self._scanned = 0
        self._blocks: list[_Block] = []
        self._postings: dict[bytes, list[_Block]] = defaultdict(list)
        self._searches: dict[bytes, list[str]] = {}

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
        block = _Block(self._paths[first : self._scanned], b"\n%s\n" % b"\n".join(words))
        self._blocks.append(block)
        for word in words & self._expected:
            self._postings[word].append(block)
        return True

    def _each(self, blocks: list[_Block]) -> Iterator[_Block]:
        """Yields from a list that scanning extends."""
        index = 0
        while index < len(blocks) or self._scan_next_block():
            if index < len(blocks):
                yield blocks[index]
                index += 1

    def candidates(self, name: str) -> Iterator[str]:
        """A superset of the files that hold this word."""
        word = name.encode("utf-8", "replace")
        if word in self._expected:
            blocks = self._each(self._postings[word])
        else:
            line = b"\n%s\n" % word
            blocks = (block for block in self._each(self._blocks) if line in block.vocabulary)
        return (path for block in blocks for path in block.paths)

    def candidates_for_all(self, names: Sequence[str]) -> Iterator[str]:
        """A superset of the files that hold every one of these words."""
        lines = [b"\n%s\n" % name.encode() for name in sorted(names, key=len, reverse=True)]
        for block in self._each(self._blocks):
            if all(line in block.vocabulary for line in lines):
                yield from block.paths

    def starting_with(self, prefix: str) -> list[str]:
        return self._search(rb"\n(%s\w*)" % re.escape(prefix.encode()))

    def ending_with(self, suffix: str) -> list[str]:
        ending = b"%s\n" % suffix.encode()
        found = set()
        for block in self._each(self._blocks):
            for piece in block.vocabulary.split(ending)[:-1]:
                found.add((piece.rpartition(b"\n")[2] + ending[:-1]).decode())
        return sorted(found)

    def _search(self, pattern: bytes) -> list[str]:
        if pattern not in self._searches:
            find = re.compile(pattern).findall
            found = {word for block in self._each(self._blocks) for word in find(block.vocabulary)}
            self._searches[pattern] = sorted(word.decode() for word in found)
        return self._searches[pattern]
