"""Finding a quoted message among string literals, which may be split or hold format fields."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import islice, pairwise
from math import ceil
from typing import NamedTuple

from skillcheck.codebase.source import Occurrence, SourceFile

# What stands for a value, in a quotation and in code alike.
_ANY = "§"
_WORD = re.compile(rf"(?<!\w)[A-Za-z_]{{2,}}(?!\w)|{_ANY}", re.ASCII)
_PLACEHOLDER = re.compile(r"\{[^{}\n]*\}|<[^<>\n]*>|%\w|'[^' \n]*'|\.\.+|…|\b[A-Z]\b")
_FIELD = re.compile(
    r"""\$?\{[^{}\n"; ]{0,60}\}|\{\w+\([^{}\n]{0,60}\}|%[-\d.]*l*[a-z]|\$\w+"""
    r"""|"\s*(?:<<|[+,])|(?:<<|[+,])\s*(?=")"""
)
_LITERAL = re.compile(rb'"((?:[^"\\\n]|\\.){12,400})"')

_REACH = 400
_MOST_USES = 100
_LONGEST_GAP = 8
_LONG_MESSAGE = 7
# The share of a message's words that the code must spell out, and not leave to fields.
_SPELT_OUT = 0.6


class Message(NamedTuple):
    """The words of a quotation, and a mark wherever it leaves a value out."""

    pieces: tuple[str, ...]
    # Even a message that is split or formatted keeps some two of its words side by side.
    pairs: tuple[bytes, ...]

    @classmethod
    def quoted(cls, text: str) -> Message:
        # The last word before closing dots may be cut in half.
        whole = text.rstrip(".…")
        if text.endswith(("..", "…")) and whole.count(" ") > 2:
            text = whole.rpartition(" ")[0]
        pairs = (f"{first} {second}".encode() for first, second in pairwise(text.split()))
        return cls(tuple(_WORD.findall(_PLACEHOLDER.sub(f" {_ANY} ", text))), tuple(pairs))

    @property
    def words(self) -> list[str]:
        return [piece for piece in self.pieces if piece != _ANY]

    @property
    def halves(self) -> list[str]:
        """A file must hold all words of one of these, if it is to hold the message."""
        words, half = self.words, len(self.words) // 2
        return [" ".join(part) for part in ([words] if half < 2 else [words[:half], words[half:]])]

    @property
    def _enough(self) -> int:
        count = len(self.words)
        return max(min(3, count), ceil(_SPELT_OUT * count))

    def likely(self, files: Iterable[SourceFile]) -> Iterator[SourceFile]:
        return (file for file in files if any(pair in file.data for pair in self.pairs))

    def places_in(self, file: SourceFile) -> Iterator[Occurrence]:
        """Where the words stand in order, in a string. A field may stand in for some of them."""
        words, enough = [word.encode() for word in self.words], self._enough
        longest_first = sorted(set(self.words), key=lambda word: (-len(word), word))
        for anchor in longest_first[: min(3, len(words) - enough + 1)]:
            for use in islice(file.mentions(anchor), _MOST_USES):
                near = file.data[max(0, use.offset - _REACH) : use.end + _REACH]
                # The cheapest test comes first, and lexing the file last.
                if (
                    any(pair in near for pair in self.pairs)
                    and sum(word in near for word in words) >= enough
                    and self._fits(_template(use), anchor)
                    and _is_in_text(use)
                ):
                    yield use

    def _fits(self, template: tuple[list[str], int], anchor: str) -> bool:
        """From the anchor outwards, so that a neighbouring message is not taken for this one."""
        theirs, at = template
        ours = self.pieces.index(anchor)
        after = _shared(self.pieces[ours + 1 :], theirs[at + 1 :])
        before = _shared(self.pieces[:ours][::-1], theirs[:at][::-1])
        return min(before, after) >= 0 and 1 + before + after >= self._enough

    def reworded_in(self, file: SourceFile) -> tuple[int, str] | None:
        """The line and text of a literal that shares most of a long message's words, in order."""
        for found in _LITERAL.finditer(file.code) if len(self.words) >= _LONG_MESSAGE else ():
            text = found[1].decode(errors="replace")
            matcher = SequenceMatcher(None, self.words, Message.quoted(text).words)
            # Words that are only added may be a prefix that the logger puts there.
            if matcher.ratio() >= 0.8 and any(op[0] == "replace" for op in matcher.get_opcodes()):
                return file.line_at(found.start()), text
        return None


def _is_in_text(use: Occurrence) -> bool:
    """Scripts and data have strings that no lexer marks."""
    region, line = use.file.region(use.offset), use.rest_of_line[0]
    # Code that a message quotes is not that message.
    if line.count(b"`") % 2 == 1 and any(quote in line.rpartition(b"`")[0] for quote in b"\"'"):
        return False
    is_quoted = b"echo " in line or line.count(b'"') % 2 == 1 or line.count(b"'") % 2 == 1
    return region == "string" or (region == "code" and is_quoted)


def _template(use: Occurrence) -> tuple[list[str], int]:
    """The words and fields around a use, and its own index among them."""

    def pieces(code: bytes) -> list[str]:
        text = code.decode(errors="replace").replace("\\n", " ").replace("\\t", " ")
        return _WORD.findall(_FIELD.sub(f" {_ANY} ", text))

    data = use.file.data
    before = pieces(data[max(0, use.offset - _REACH) : use.offset])
    return [*before, "", *pieces(data[use.end : use.end + _REACH])], len(before)


def _shared(ours: tuple[str, ...], theirs: list[str]) -> int:
    """How many words a template spells out if it can start with this text, and -1 if it cannot."""
    # For each place in the template that the words so far can lead to, the most that it spelt out.
    reached = {0: 0}
    for word in ours:
        onward: dict[int, int] = {}
        for at, count in _past_fields(reached, theirs).items():
            for skipped, gain in _steps(word, theirs[at] if at < len(theirs) else ""):
                onward[at + skipped] = max(onward.get(at + skipped, 0), count + gain)
        reached = onward
    return max(reached.values(), default=-1)


def _past_fields(reached: dict[int, int], theirs: list[str]) -> dict[int, int]:
    """A field may end at any time, and its expression may go on for a few words."""
    found = dict(reached)
    for at in range(min(reached, default=len(theirs)), len(theirs)):
        if at in found and theirs[at] == _ANY:
            for later in range(at + 1, at + _LONGEST_GAP):
                found[later] = max(found.get(later, 0), found[at])
    return found


def _steps(ours: str, theirs: str) -> list[tuple[int, int]]:
    """How far one word may move on in the template, and whether it is then spelt out."""
    if ours == _ANY:
        return [(skipped, 0) for skipped in range(_LONGEST_GAP)]
    if theirs == _ANY:
        return [(0, 0)]
    return [(1, 1)] if ours == theirs else []
