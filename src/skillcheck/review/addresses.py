"""What an answer is about: a passage by its id, or lines of a document, and words in them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from skillcheck.instructions.references import Token
from skillcheck.review.passages import JudgedPassage, cut, document_id
from skillcheck.review.replies import Refused, text_in

_LINE_SLACK = 2
_RANGE = re.compile(r"\s*(\d{1,9})(?:\s*-\s*(\d{1,9}))?\s*")


class Address(NamedTuple):
    """`passages` touch these lines."""

    passages: list[JudgedPassage]
    first: int
    last: int


class Addresses:
    def __init__(self, passages: Collection[JudgedPassage]) -> None:
        self._by_id = {passage.id: passage for passage in passages}
        self._by_path: dict[str, list[JudgedPassage]] = defaultdict(list)
        for passage in passages:
            self._by_path[passage.file].append(passage)
        self._paths = {document_id(own[0].document): path for path, own in self._by_path.items()}

    def read(self, id: str, *, has_words: bool) -> Iterator[Address]:
        """A path may stand for a document's id only where words show that the line is current."""
        if passage := self._by_id.get(id):
            yield Address([passage], passage.line, passage.end_line)
            return
        document, _, ranges = id.rpartition(":")
        path = self._paths.get(document, document if has_words else "")
        if path not in self._by_path and "." in path:
            raise Refused(f"{cut(path, 120)} is not among the documents of this review")
        if path not in self._by_path:
            raise Refused(
                "no passage has this id; write the document's id and a line, as in 1a2b3c:12. "
                "Give the PATHs that the queue was given, and get it again if the file was edited"
            )
        for piece in ranges.split(","):
            if not (found := _RANGE.fullmatch(piece)):
                raise Refused("lines are written as 12, 12-30 or 12,20-30")
            first, last = int(found[1]), int(found[2] or found[1])
            passages = self._between(path, first, last)
            if has_words and not passages:
                passages = self._between(path, first - _LINE_SLACK, last + _LINE_SLACK)
            yield Address(passages, first, last)

    def _between(self, path: str, first: int, last: int) -> list[JudgedPassage]:
        return [p for p in self._by_path[path] if p.line <= last and first <= p.end_line]

    def words_of(self, id: str, answer: dict[str, Any]) -> tuple[JudgedPassage, Token]:
        """The one place of the answer's words."""
        found: list[tuple[JudgedPassage, Token]] = []
        words = text_in(answer, "words")
        for address in self.read(id, has_words=True):
            places = [
                (passage, token)
                for passage in address.passages
                for token in passage.find(text_in(answer, "words", passage.text))
            ]
            found += [place for place in places if _touches(*place, address)] or places
        if not found:
            raise Refused(
                "words must be copied exactly from the passage, as one unbroken run (try fewer); "
                f"{cut(words, 80)!r} is not in it"
            )
        number = answer.get("occurrence", 1 if len(found) == 1 else None)
        if type(number) is not int or not 0 < number <= len(found):
            raise Refused(
                f"{cut(words, 80)!r} stands there {len(found)} times; copy more words, "
                'or say which with "occurrence", counted from 1'
            )
        return found[number - 1]


def _touches(passage: JudgedPassage, token: Token, address: Address) -> bool:
    first, last = (passage.document.position(offset)[0] for offset in (token.start, token.end))
    return first <= address.last and address.first <= last
