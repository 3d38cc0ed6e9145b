"""The commit at which a claim was written, looking back through rewordings of its line."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from skillcheck.codebase.history.lines import LineMap
from skillcheck.encoding import decode
from skillcheck.git import BlamedLine

if TYPE_CHECKING:
    from skillcheck.codebase.history import History

_NUMBER = re.compile(r"\d+")
_REWORDINGS = 20


@dataclass(frozen=True)
class _Version:
    """A document at some commit."""

    commit: str
    path: str


class Authorship:
    def __init__(self, history: History) -> None:
        self.history = history
        self._lines: dict[_Version, list[str]] = {}
        self._blames: dict[_Version, list[BlamedLine]] = {}
        self._maps: dict[tuple[int, int], tuple[LineMap, LineMap]] = {}

    def written_at(self, path: str, lines: list[str], line: int, token: str) -> str | None:
        """None if the token on this line of the document is not committed yet."""
        history = self.history
        version = _Version(history.head, history.committed_name(path))
        found = None
        at = self._earlier_line(lines, self._read(version), line, token)
        for _ in range(_REWORDINGS):
            if at is None:
                break
            blamed = self._blame(version, at)
            found = blamed.commit
            if blamed.previous is None:
                break
            written, version = self._read(_Version(found, blamed.path)), _Version(*blamed.previous)
            at = self._earlier_line(written, self._read(version), blamed.line, token)
        return found

    def _read(self, version: _Version) -> list[str]:
        if version not in self._lines:
            data = self.history.bytes_at(version.commit, version.path)
            self._lines[version] = [] if data is None else decode(data).text.split("\n")
        return self._lines[version]

    def _blame(self, version: _Version, line: int) -> BlamedLine:
        repo = self.history.repo
        if version not in self._blames:
            self._blames[version] = repo.blame(version.commit, version.path)
        blamed = self._blames[version]
        if len(self._read(version)) - len(blamed) in (0, 1) and line <= len(blamed):
            return blamed[line - 1]
        # Lines that end in CR alone are one line to git, so step back a commit at a time.
        commit = repo.log("-1", version.commit, paths=[version.path])[0]
        parent = self.history.parent(commit)
        return BlamedLine(commit, version.path, line, (parent, version.path) if parent else None)

    def _earlier_line(self, new: list[str], old: list[str], line: int, token: str) -> int | None:
        """The line of the older text that already made this claim."""
        if new == old:
            return line
        if line > len(new) or not any(token in text for text in old):
            return None
        # Numbers are masked, so that a corrected line number finds its own former line,
        # and not some other citation that used to have that number.
        key = id(new), id(old)
        if key not in self._maps:
            ours, theirs = ([_NUMBER.sub("#", text) for text in side] for side in (new, old))
            self._maps[key] = LineMap(ours, theirs), LineMap(theirs, ours)
        backwards, forwards = self._maps[key]
        whole = re.compile(
            rf"{'(?<![0-9])' if token[0].isdigit() else ''}{re.escape(token)}(?![0-9])"
        )
        if (same := backwards[line]) is not None:
            now, then = (_places(whole, text) for text in (new[line - 1], old[same - 1]))
            return same if now and now <= then else None
        reworded = [
            at
            for at, text in enumerate(old, 1)
            if token in text and whole.search(text) and forwards[at] is None
        ]
        near = backwards.hunk(line)[1].start
        return min(reworded, key=lambda at: abs(at - near), default=None)


def _places(token: re.Pattern[str], line: str) -> set[int]:
    """Where a token stands in a line, in a way that the length of numbers does not affect."""
    return {len(_NUMBER.sub("#", line[: found.start()])) for found in token.finditer(line)}
