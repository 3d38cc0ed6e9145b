"""A passage as reviews know it: by its words, and not by its line."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256

from skillcheck.instructions.document import Document
from skillcheck.instructions.references import Token
from skillcheck.verdicts.record import Verdict

# An id is a digest of the passage's words, followed by a shorter one of its place.
_WORDS_DIGITS, _PLACE_DIGITS = 8, 6
_MARKUP = "`*"


@dataclass(frozen=True, eq=False)
class JudgedPassage:
    """`start:end` are offsets into the document, and `verdicts` are the rules' on that text."""

    id: str
    document: Document
    start: int
    end: int
    headings: tuple[str, ...]
    verdicts: Sequence[Verdict]

    @property
    def file(self) -> str:
        return self.document.path

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.document.position(self.start)[0]

    @property
    def end_line(self) -> int:
        return self.document.position(self.end)[0]

    def find(self, words: str) -> Token | None:
        """The first place where these words stand whole, whatever the wrapping and emphasis."""
        text = without_comments(self.text)
        kept = [at for at, mark in enumerate(text) if not (mark.isspace() or mark in _MARKUP)]
        bare = "".join(text[at] for at in kept)
        wanted = "".join(mark for mark in words if not (mark.isspace() or mark in _MARKUP))
        at = bare.find(wanted) if wanted else -1
        while at >= 0:
            start, end = kept[at], kept[at + len(wanted) - 1] + 1
            if not (_splits_a_word(text, start) or _splits_a_word(text, end)):
                if text.count("`", start, end) % 2:  # a code span is not cut in half
                    is_opened = text[:start].endswith("`") and text.count("`", 0, start) % 2
                    start, end = start - is_opened, end + (not is_opened and text[end:][:1] == "`")
                return Token(self.text[start:end], self.start + start)
            at = bare.find(wanted, at + 1)
        return None


def _splits_a_word(text: str, at: int) -> bool:
    pair = text[max(0, at - 1) : at + 1]
    return len(pair) == 2 and pair.isascii() and pair.isalnum()


def without_comments(text: str) -> str:
    """HTML comments are blanked, so that adding an ignore comment edits no passage."""
    pieces, at = [], 0
    with suppress(ValueError):
        while True:
            start = text.index("<!--", at)
            end = text.index("-->", start) + len("-->")
            pieces += [text[at:start], " " * (end - start)]
            at = end
    return "".join([*pieces, text[at:]])


def wording(text: str) -> str:
    return " ".join(without_comments(text).split())


def _digest(text: str, digits: int) -> str:
    return sha256(text.encode("utf-8", "replace")).hexdigest()[:digits]


def words_digest(text: str) -> str:
    return _digest(wording(text), _WORDS_DIGITS)


def words_digest_in(passage_id: str) -> str:
    return passage_id[:_WORDS_DIGITS]


def passages_in(
    document: Document,
    spans: Iterable[tuple[int, int, tuple[str, ...]]],
    verdicts: Sequence[Verdict],
) -> Iterator[JudgedPassage]:
    """The same words in another file or section may mean something else, so their ids differ."""
    starts = [verdict.subject.start for verdict in verdicts]
    seen: Counter[tuple[str, str]] = Counter()
    for start, end, headings in spans:
        words, title = words_digest(document.text[start:end]), "".join(headings[-1:])
        seen[words, title] += 1
        place = _digest(f"{document.path}\n{title}\n{seen[words, title]}", _PLACE_DIGITS)
        inside = verdicts[bisect_left(starts, start) : bisect_left(starts, end)]
        yield JudgedPassage(words + place, document, start, end, headings, inside)
