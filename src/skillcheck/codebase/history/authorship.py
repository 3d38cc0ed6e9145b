"""The commit at which a claim was written, looking back through rewordings of its line."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from skillcheck.codebase.history.lines import LineMap
from skillcheck.plumbing.encoding import decode
from skillcheck.repository.git import BlamedLine

if TYPE_CHECKING:
    from skillcheck.codebase.history import History

_NUMBER = re.compile(r"(?<![\w.])L?(\d+)\b")
_REFERENCE = re.compile(r"`[^`]*`|(?<!\S)[^\s\d_/.]*[\d_/.]\S*")
_REWORDINGS = 20


class _Version(NamedTuple):
    """A document at some commit."""

    commit: str
    path: str


class Authorship:
    def __init__(self, history: History) -> None:
        self.history = history
        self._lines: dict[_Version, list[str]] = {}
        self._blames: dict[_Version, list[BlamedLine]] = {}
        self._maps: dict[tuple[str, int, int], LineMap] = {}

    def written_at(self, path: str, lines: list[str], line: int, token: str) -> str | None:
        """None if the token on this line of the document is not committed yet."""
        history = self.history
        version = _Version(history.head, history.committed_name(path))
        found = None
        at = self._earlier_line(lines, self._read(version), line, token)
        for _ in range(_REWORDINGS):
            if at is None:
                break
            blamed = self._blame(version, at, token)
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

    def _blame(self, version: _Version, line: int, token: str) -> BlamedLine:
        repo = self.history.repo
        if version not in self._blames:
            self._blames[version] = repo.blame(version.commit, version.path)
        blamed = self._blames[version]
        lines = self._read(version)
        if len(lines) - len(blamed) in (0, 1) and line <= len(blamed):
            then = _Version(blamed[line - 1].commit, blamed[line - 1].path)
            if not token.isdigit() or self._earlier_line(lines, self._read(then), line, token):
                return blamed[line - 1]
        # git takes lines that end in CR alone for one line, and a corrected citation for the
        # neighbour that used to have its number. So step back a commit at a time.
        commit = repo.log("-1", version.commit, paths=[version.path])[0]
        parent = self.history.parent(commit)
        return BlamedLine(commit, version.path, line, (parent, version.path) if parent else None)

    def _earlier_line(self, new: list[str], old: list[str], line: int, token: str) -> int | None:
        """The line of the older text that already made this claim."""
        if new == old:
            return line
        whole = re.compile(rf"{re.escape(token)}(?![0-9A-Za-z_])")
        holders = [at for at, text in enumerate(old, 1) if token in text and whole.search(text)]
        holders = [at for at in holders if not token.isdigit() or _places(token, old[at - 1])]
        if line > len(new) or not holders:
            return None
        # A corrected number must find its own former line, and not some other citation that
        # used to have that number. So lines are paired with what a fix rewrites masked out.
        for mask in (_NUMBER, _REFERENCE) if token.isdigit() else ():
            if (same := self._map(mask, new, old)[line]) is not None:
                now, then = (_places(token, text) for text in (new[line - 1], old[same - 1]))
                return same if now and now <= then else None
            holders = [at for at in holders if self._map(mask, old, new)[at] is None]
        return min(
            holders, key=lambda at: (old[at - 1] != new[line - 1], abs(at - line)), default=None
        )

    def _map(self, mask: re.Pattern[str], ours: list[str], theirs: list[str]) -> LineMap:
        key = mask.pattern, id(ours), id(theirs)
        if key not in self._maps:
            self._maps[key] = LineMap(
                *([mask.sub("#", text) for text in side] for side in (ours, theirs))
            )
        return self._maps[key]


def _places(number: str, line: str) -> set[int]:
    """Which of the line's numbers are this one."""
    return {index for index, found in enumerate(_NUMBER.findall(line)) if found == number}
