"""A passage as reviews know it: by its words, and not by its line."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from textwrap import shorten

from skillcheck.instructions.document import Document
from skillcheck.instructions.references import Token
from skillcheck.model import Edit
from skillcheck.plumbing.agent_json import is_configuration
from skillcheck.review.spans import Span
from skillcheck.verdicts.record import Verdict

# An id is a digest of the passage's words, followed by a shorter one of its place.
_WORDS_DIGITS, _PLACE_DIGITS = 8, 6
_SHOWN_CHARACTERS, _OPENING_CHARACTERS = 240, 48
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?![a-z\s])")
_LINE_END = re.compile(r"\n")
# No change to the words mends these.
NOT_ABOUT_WORDS = ("unused-ignore", "foreign-file", "changed-since-pin")


@dataclass(frozen=True, eq=False)
class JudgedPassage:
    """`verdicts` are the rules' on its text. `leads` introduce it: nearest first, headings last."""

    id: str
    document: Document
    span: Span
    verdicts: Sequence[Verdict]
    leads: list[JudgedPassage] = field(default_factory=list)

    @property
    def file(self) -> str:
        return self.document.path

    @property
    def start(self) -> int:
        return self.span.start

    @property
    def key(self) -> tuple[str, int]:
        return self.file, self.start

    @property
    def text(self) -> str:
        return self.document.text[self.span.start : self.span.end]

    @property
    def line(self) -> int:
        return self.document.position(self.span.start)[0]

    @property
    def end_line(self) -> int:
        return self.document.position(self.span.end)[0]

    @property
    def near_leads(self) -> list[JudgedPassage]:
        """What gives the words their meaning: a table's header, a lead-in, and one heading."""
        return self.leads[: sum(lead.span.kind != "heading" for lead in self.leads) + 1]

    @cached_property
    def context(self) -> str:
        return digest("\n".join(wording(lead.text) for lead in self.near_leads), _PLACE_DIGITS)

    @cached_property
    def findings(self) -> list[Verdict]:
        return [v for v in self.verdicts if v.is_refuted and v.rule not in NOT_ABOUT_WORDS]

    def findings_at(self, words: Token) -> list[Verdict]:
        """A wrong value is reported at its name, and so is found by its fix."""
        return [
            verdict
            for verdict in self.findings
            if any(at.start < words.end and words.start < at.end for at in _spans(verdict))
        ]

    @property
    def unfixed(self) -> tuple[str, ...]:
        """The subjects of the findings that need a replacement."""
        if is_configuration(self.file):
            return ()
        return tuple(dict.fromkeys(v.subject.text for v in self.findings if not has_safe_fix(v)))

    def find(self, words: str) -> list[Token]:
        """Each place where these words stand whole, whatever the wrapping.

        If there is none, emphasis and backticks are left aside too.
        """
        return list(self._places(words, "")) or list(self._places(words, "`*"))

    def _places(self, words: str, markup: str) -> Iterator[Token]:
        text = without_comments(self.text)
        kept = [at for at, mark in enumerate(text) if not (mark.isspace() or mark in markup)]
        bare = "".join(text[at] for at in kept)
        wanted = "".join(mark for mark in words if not (mark.isspace() or mark in markup))
        at = bare.find(wanted) if wanted else -1
        while at >= 0:
            start, end = kept[at], kept[at + len(wanted) - 1] + 1
            is_whole = not (_splits_a_word(text, start) or _splits_a_word(text, end))
            if is_whole:
                if markup and text.count("`", start, end) % 2:  # a code span is not cut in half
                    is_opened = text[:start].endswith("`") and text.count("`", 0, start) % 2
                    start, end = start - is_opened, end + (not is_opened and text[end:][:1] == "`")
                yield Token(self.text[start:end], self.start + start)
            at = bare.find(wanted, at + (len(wanted) if is_whole else 1))

    def find_around(self, words: str, inner: Token) -> Token | None:
        """The place of these words that holds `inner`."""
        found = self.find(words)
        return next((t for t in found if t.start <= inner.start and inner.end <= t.end), None)

    def sentence_around(self, token: Token) -> str:
        """In an example, its line. Stored answers depend on this, so it must not change."""
        text = without_comments(self.text)
        start, end = 0, len(text)
        ends = _SENTENCE_END if self.span.kind in ("paragraph", "field") else _LINE_END
        for gap in ends.finditer(text):
            if gap.end() <= token.start - self.start:
                start = gap.end()
            elif gap.start() >= token.end - self.start:
                end = gap.start()
                break
        return " ".join(text[start:end].split())


def opening_of(passage: JudgedPassage) -> str:
    return cut(wording(passage.text), _OPENING_CHARACTERS)


def _spans(verdict: Verdict) -> list[Token | Edit]:
    return [verdict.subject, *verdict.edits]


def has_safe_fix(verdict: Verdict) -> bool:
    return bool(verdict.edits) and all(edit.safe for edit in verdict.edits)


def overlap(first: Token, second: Token) -> bool:
    return first.start < second.end and second.start < first.end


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


def cut(text: str, most: int = _SHOWN_CHARACTERS) -> str:
    """One line. It ends at a word if that loses little."""
    line = " ".join(text.split())
    if len(line) <= most:
        return line
    short = shorten(line, most, placeholder="…")
    return short if len(short) > most // 2 else f"{line[: most - 1]}…"


def digest(text: str, digits: int) -> str:
    return sha256(text.encode("utf-8", "replace")).hexdigest()[:digits]


def words_digest(text: str) -> str:
    return digest(wording(text), _WORDS_DIGITS)


def words_digest_in(passage_id: str) -> str:
    return passage_id[:_WORDS_DIGITS]


def document_id(document: Document) -> str:
    """It changes with the text, so that a line number is never read against another version."""
    return digest(f"{document.path}\n{document.text}", _PLACE_DIGITS)


def passages_in(
    document: Document, spans: Iterable[Span], verdicts: Sequence[Verdict]
) -> list[JudgedPassage]:
    """The same words in another file or section may mean something else, so their ids differ."""
    starts = [verdict.subject.start for verdict in verdicts]
    seen: Counter[tuple[str, str]] = Counter()
    by_start: dict[int, JudgedPassage] = {}
    for span in spans:
        words, title = (
            words_digest(document.text[span.start : span.end]),
            "".join(span.headings[-1:]),
        )
        title += f"\n{span.kind}" * (span.kind in ("heading", "header", "field"))
        seen[words, title] += 1
        place = digest(f"{document.path}\n{title}\n{seen[words, title]}", _PLACE_DIGITS)
        inside = verdicts[bisect_left(starts, span.start) : bisect_left(starts, span.end)]
        leads = [by_start[start] for start in span.leads if start in by_start]
        by_start[span.start] = JudgedPassage(words + place, document, span, inside, leads)
    return list(by_start.values())
