"""Answers about history, kept between runs. Each is keyed by the content that decides it."""

from __future__ import annotations

import json
import os
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from skillcheck.errors import SkillcheckError
from skillcheck.plumbing.files import write_atomically
from skillcheck.version import __version__

# A run that spent less than this on history is not worth a file.
WORTHWHILE_SECONDS = 0.1
_MOST_CHARACTERS = 24 << 20


class Cache:
    """One file for each repository. Whatever is wrong with that file, it counts as empty."""

    def __init__(self, repository: Path) -> None:
        self._name = f"{zlib.crc32(os.fsencode(repository)):08x}-{__version__}"
        self._used: dict[str, str] = {}
        self._seconds = 0.0

    @cached_property
    def _path(self) -> Path | None:
        home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        is_usable = os.path.isabs(home) and not os.environ.get("SKILLCHECK_NO_CACHE")
        return Path(home, "skillcheck", self._name) if is_usable else None

    @cached_property
    def _stored(self) -> dict[str, str]:
        with suppress(OSError, ValueError):
            checksum, _, data = (self._path.read_bytes() if self._path else b"").partition(b"\n")
            if int(checksum) == zlib.crc32(data):
                return dict(json.loads(data))
        return {}

    def recall(self, key: str, compute: Callable[[], str]) -> str:
        if key not in self._stored:
            started = time.monotonic()
            self._stored[key] = compute()
            self._seconds += time.monotonic() - started
        return self._used.setdefault(key, self._stored[key])

    def save(self) -> None:
        """Keeps what this run used, and then older answers while there is room."""
        if self._seconds < WORTHWHILE_SECONDS or self._path is None:
            return
        kept, room = {}, _MOST_CHARACTERS
        for key, answer in {**self._used, **self._stored}.items():
            room -= len(key) + len(answer)
            if room > 0:
                kept[key] = answer
        data = json.dumps(kept).encode()
        with suppress(OSError, SkillcheckError):
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(self._path, b"%d\n%s" % (zlib.crc32(data), data))
        self._seconds = 0.0
