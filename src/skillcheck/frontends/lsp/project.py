"""One repository that an editor has open, and its result, kept up to date."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from skillcheck.engine.editing import EditorSession
from skillcheck.engine.request import Request
from skillcheck.errors import SkillcheckError
from skillcheck.model import Result
from skillcheck.plumbing.encoding import LINE_END

# Editors differ in what they report of the disk, and none reports HEAD. So an idle server looks
# for itself, and rests ten times as long as a look took.
_SHORTEST_REST_SECONDS = 2.0
_REST_FACTOR = 10


class Project:
    """`problem` says why the last run failed.

    `opened` maps paths to the editor's text, and `unsaved` has those that differ from the disk.
    """

    def __init__(self, root: Path, on_result: Callable[[Project], None]) -> None:
        self.root = root
        self.opened: dict[str, str] = {}
        self.unsaved: dict[str, bytes] = {}
        self.result = Result()
        self.problem = ""
        self._on_result = on_result
        self._session = EditorSession()
        self._detailed: asyncio.Task[tuple[Result, str]] | None = None
        self._is_stale = asyncio.Event()
        self._is_current = asyncio.Event()
        self._watcher = asyncio.create_task(self._watch())

    def recheck(self) -> None:
        self._is_current.clear()
        self._is_stale.set()

    def close(self) -> None:
        self._watcher.cancel()
        self.result = Result()
        self._is_current.set()

    async def current(self) -> Result:
        """The result for the text as it is now."""
        await self._is_current.wait()
        return self.result

    async def detailed(self) -> Result:
        """The same with every definition looked up, which diagnostics need not wait for."""
        await self._is_current.wait()
        self._detailed = self._detailed or asyncio.create_task(self._verify(detailed=True))
        result, _ = await asyncio.shield(self._detailed)
        return result

    async def _watch(self) -> None:
        with self._session:
            while True:
                is_edit = self._is_stale.is_set()
                self._is_stale.clear()
                started = time.monotonic()
                outcome = await self._verify(is_edit=is_edit)
                if self._is_stale.is_set():  # the text has moved on, and the positions with it
                    continue
                if self._take_buffers(outcome[0]):
                    continue
                (self.result, self.problem), self._detailed = outcome, None
                self._is_current.set()
                self._on_result(self)
                rest = max(_SHORTEST_REST_SECONDS, _REST_FACTOR * (time.monotonic() - started))
                with suppress(asyncio.TimeoutError):
                    await asyncio.wait_for(self._is_stale.wait(), rest)

    def _take_buffers(self, result: Result) -> bool:
        """Whether a document changed on disk under the editor, whose text is the one to mark."""
        behind = {
            file: text.encode("utf-8", "replace")
            for file, text in self.opened.items()
            if file in result._sources and file not in self.unsaved
            if result._sources[file].text != LINE_END.sub("\n", text)
        }
        self.unsaved.update(behind)
        return bool(behind)

    async def _verify(self, *, detailed: bool = False, is_edit: bool = False) -> tuple[Result, str]:
        request = Request(repo=self.root, overlay=dict(self.unsaved), detailed=detailed)
        verify = self._session.verify_edit if is_edit else self._session.verify
        try:
            return await asyncio.to_thread(verify, request), ""
        except (SkillcheckError, OSError) as error:
            return Result(), str(error)
        except Exception as error:  # the next edit may well be fine, so the server lives on
            return Result(), f"internal error: {error!r}; please report it"
