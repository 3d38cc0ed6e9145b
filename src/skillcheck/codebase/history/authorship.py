"""The commit at which a claim was written, looking back through rewordings of its line."""

from __future__ import annotations

import re
from typing import NamedTuple

from skillcheck.codebase.history import History
from skillcheck.codebase.history.lines import LineMap
from skillcheck.plumbing.encoding import decode
from skillcheck.repository.git import BlamedLine

_NUMBER = re.compile(r"(?<![\w.])L?(\d+)\b")
_REFERENCE = re.compile(r"`[^`]*`|(?<!\S)[^\s\d_/.]*[\d_/.]\S*")
_REWORDINGS = 20


class _Version(NamedTuple):
    """A document at some commit."""

    commit: str
    path: str


class _Line(NamedTuple):
    """A line of a document's text, and the version that came before that text."""

    text: list[str]
    number: int
    previous: _Version | None


class Authorship:
    def __init__(self, history: History) -> None:
        self.history = history
        self._lines: dict[_Version, list[str]] = {}
        self._blames: dict[_Version, list[BlamedLine]] = {}
        self._maps: dict[tuple[str, int, int], LineMap] = {}

    def written_at(self, path: str, lines: list[str], line: int, token: str) -> str | None:
        """None if the token on this line of the document is not committed yet."""
        commits, _ = self._trace(self._present(path, lines, line), token)
        return commits[-1] if commits else None

    def numberings(
        self, path: str, lines: list[str], line: int, columns: list[int], cited: str
    ) -> list[tuple[str | None, list[int]]]:
        """The values that the numbers at these columns have had, each with its commit.

        The oldest is first. They go back as far as the line said the same of the `cited` file.
        """
        spans = [found.span() for found in _NUMBER.finditer(lines[line - 1])]
        places = [at for c in columns for at, (start, end) in enumerate(spans) if start <= c < end]
        found: list[tuple[str | None, list[int]]] = []
        here = self._present(path, lines, line) if len(places) == len(columns) else None
        while here and len(found) < _REWORDINGS:
            numbers = _NUMBER.findall(here.text[here.number - 1])
            tokens = [numbers[place] for place in places]
            # Whichever number is newer dates a range.
            traces = [self._trace(here, token) for token in tokens]
            commits, written = min(traces, key=lambda trace: len(trace[0]))
            found.append((commits[-1] if commits else None, [int(token) for token in tokens]))
            is_comparable = len(_NUMBER.findall(written.text[written.number - 1])) == len(numbers)
            here = self._renumbered_from(written, cited) if is_comparable else None
        return found[::-1]

    def _present(self, path: str, lines: list[str], line: int) -> _Line:
        head = self.history.head
        return _Line(lines, line, _Version(head, self.history.earlier_name(head, path) or path))

    def _trace(self, line: _Line, token: str) -> tuple[list[str], _Line]:
        """The commits that wrote the line while it held the token, and its first form."""
        commits: list[str] = []
        while line.previous and len(commits) < _REWORDINGS:
            at = self._earlier_line(line.text, self._read(line.previous), line.number, token)
            if at is None:
                break
            blamed = self._blame(line.previous, at, token)
            commits.append(blamed.commit)
            previous = _Version(*blamed.previous) if blamed.previous else None
            line = _Line(self._read(_Version(blamed.commit, blamed.path)), blamed.line, previous)
        return commits, line

    def _renumbered_from(self, line: _Line, cited: str) -> _Line | None:
        """The same line in the version before, if it differs only in what a fix rewrites."""
        if line.previous is None:
            return None
        old, text = self._read(line.previous), line.text[line.number - 1]
        for mask in (_NUMBER, _REFERENCE):
            at = self._map(mask, line.text, old)[line.number]
            if at is None or (mask is _REFERENCE and cited not in old[at - 1]):
                continue
            # Among lines that look alike, one more or fewer leaves it open which was which.
            shape = mask.sub("#", text)
            alike = {sum(mask.sub("#", t) == shape for t in side) for side in (old, line.text)}
            if len(alike) == 1 and len(_NUMBER.findall(old[at - 1])) == len(_NUMBER.findall(text)):
                return _Line(old, at, line.previous)
        return None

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
