"""Finding a quoted message among string literals, which may be split or hold format fields."""

from __future__ import annotations

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from skillcheck.codebase.source import SourceFile

_WORD = re.compile(r"[A-Za-z]{2,}")
_VALUE = re.compile(
    r"^\w*(?:Error|Warning|Exception):|\{[^{}\n]*\}|<[^<>\n]*>|%\w|\\[nt]|'[^' \n]*'|\w*[\d_]\w*"
)
_STRING = re.compile(rb'"((?:[^"\\\n]|\\.){12,400})"')
_REACH = 400


class Message(NamedTuple):
    """The fixed words of a quotation: what is left without values and placeholders."""

    words: tuple[str, ...]

    @classmethod
    def quoted(cls, text: str) -> Message:
        words = _WORD.findall(_VALUE.sub(" ", text))
        # The last word before the dots may be cut in half.
        return cls(
            tuple(words[:-1] if re.search(r"\w(?:\.\.|…)", text[-5:]) and len(words) > 3 else words)
        )

    @property
    def anchors(self) -> list[list[str]]:
        """Words of which a file must hold one whole group, if it is to hold the message."""
        half = len(self.words) // 2
        return (
            [list(self.words)] if half < 2 else [list(self.words[:half]), list(self.words[half:])]
        )

    def line_in(self, file: SourceFile) -> int | None:
        """Where the words stand in order. A format field may stand in for some of them."""
        for anchor in sorted(set(self.words), key=lambda word: (-len(word), word))[:3]:
            for count, use in enumerate(file.uses(anchor)):
                if count > 100:
                    break
                around = file.data[max(0, use.offset - _REACH) : use.end + _REACH]
                if self._is_in(around.decode(errors="replace")):
                    return use.line
        return None

    def _is_in(self, code: str) -> bool:
        if sum(word in code for word in self.words) * 2 < len(self.words):
            return False
        # Fields become §, and the seams between adjacent literals vanish.
        code = re.sub(
            r"\{[^{}\n\"; ]{0,60}\}|%[-\d.]*[a-z]|\$\w+"
            r"|\"\s*(?:<<|[+,])[^\"]{1,80}(?:<<|[+,])\s*\"",
            " § ",
            code,
        )
        theirs = re.findall(
            r"[A-Za-z]{2,}|§", re.sub(r"\\[nt]|\w*[\d_]\w*|\bf(?=[\"'])", " ", code)
        )
        blocks = SequenceMatcher(None, self.words, theirs, autojunk=False).get_matching_blocks()[
            :-1
        ]
        if sum(block.size for block in blocks) < max(
            min(3, len(self.words)), len(self.words) * 0.6
        ):
            return False
        ours_at, theirs_at = 0, None
        for block in blocks:
            gap = (
                theirs[theirs_at : block.b]
                if theirs_at is not None
                else theirs[max(0, block.b - 1) : block.b]
            )
            if (block.a > ours_at and "§" not in gap) or len(gap) > 6:
                return False
            ours_at, theirs_at = block.a + block.size, block.b + block.size
        return ours_at == len(self.words) or "§" in theirs[theirs_at : (theirs_at or 0) + 1]

    def reworded_in(self, file: SourceFile) -> tuple[int, str] | None:
        """A literal that shares most of a long message's words, in order."""
        for found in _STRING.finditer(file.code) if len(self.words) >= 7 else ():
            text = found[1].decode(errors="replace")
            matcher = SequenceMatcher(None, self.words, Message.quoted(text).words)
            # Words that are only added may be a prefix that the logger puts there.
            if matcher.ratio() >= 0.8 and any(op[0] == "replace" for op in matcher.get_opcodes()):
                return file.line_at(found.start()), text
        return None
