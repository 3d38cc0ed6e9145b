"""How likely a passage is to be false. It decides only the order of the queue."""

from __future__ import annotations

from skillcheck.codebase.history import history_of
from skillcheck.codebase.words import words_of_text
from skillcheck.resolve.context import Context
from skillcheck.review.anchors import Locator
from skillcheck.review.grounds import locate_in
from skillcheck.review.passages import JudgedPassage

_LAPSED, _CODE_CHANGED, _NUMBER, _ABSOLUTE, _HAS_CODE = 8, 4, 2, 2, 2
_MOST_OPEN_NAMES = 3
_SENTENCE_WORDS = 8


class Priorities:
    """Asking history takes seconds, which is worth it only if the queue is to be cut short."""

    def __init__(self, context: Context, locator: Locator, *, asks_history: bool) -> None:
        self._context, self._locator, self._asks_history = context, locator, asks_history
        self._commits: dict[str, dict[str, str]] = {}

    def of(self, passage: JudgedPassage, *, has_lapsed: bool) -> int:
        words = [word.decode() for word in words_of_text(passage.text.lower())]
        absolutes = self._context.packs["wording.absolutes"]
        open_names = sum(verdict.status != "verified" for verdict in passage.verdicts)
        return (
            _LAPSED * has_lapsed
            + _CODE_CHANGED * (self._asks_history and self._has_code_changed(passage))
            + _NUMBER * any(word.isdigit() for word in words)
            + _ABSOLUTE * any(word in absolutes for word in words)
            + _HAS_CODE * any(verdict.anchor for verdict in passage.verdicts)
            + min(open_names, _MOST_OPEN_NAMES)
            + (len(words) >= _SENTENCE_WORDS)
        )

    def _has_code_changed(self, passage: JudgedPassage) -> bool:
        """Since the passage was last touched."""
        history = history_of(self._context.main)
        grounds = [ground for ground in self._locator.grounds(passage) if not ground.root]
        if not grounds or not history.exists or self._context.home is not self._context.main:
            return False
        with self._context.asking_history():
            commits = self._commits_by_line(passage.file)
            lines = passage.document.lines[passage.line - 1 : passage.end_line]
            if not all(line in commits for line in lines):
                return False
            written = max((commits[line] for line in lines), key=history.time)
            for ground in grounds:
                if history.change_to(written, ground.file):
                    old = history.file_at(written, ground.file)
                    if old and not locate_in(old, ground):
                        return True
        return False

    def _commits_by_line(self, path: str) -> dict[str, str]:
        """By each committed line's text, so that uncommitted edits shift nothing."""
        if path not in self._commits:
            self._commits[path] = {}
            history = history_of(self._context.main)
            if committed := history.file_at(history.head, path):
                commits = (line.commit for line in history.repo.blame(history.head, path))
                self._commits[path] = dict(zip(committed.lines, commits, strict=False))
        return self._commits[path]
