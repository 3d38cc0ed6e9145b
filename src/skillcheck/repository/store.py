"""Answers kept between runs. Each key names the content that decides its answer."""

from __future__ import annotations

import hashlib
import os
import zlib
from collections import OrderedDict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from skillcheck import limits
from skillcheck.version import __version__

if TYPE_CHECKING:
    from sqlite3 import Connection

_KEYS_A_QUERY = 900
# For this many keys, one pass over the table is quicker than the index.
_KEYS_FOR_A_SCAN = 20_000
_LOCK_SECONDS = 0.5


def cache_folder() -> Path | None:
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(home, "skillcheck") if os.path.isabs(home) else None


class Store:
    """One SQLite file for each repository. Whatever is wrong with that file, it counts as empty.

    Any thread may use it, but only one at a time.
    """

    def __init__(self, root: Path) -> None:
        self._root = root
        self._buffer: OrderedDict[str, bytes] = OrderedDict()
        self._buffered_bytes = 0
        self._connection: Connection | None = None
        self._has_failed = False
        self.is_doubted = False

    def get(self, key: str) -> bytes | None:
        return self.get_many([key]).get(key)

    def get_many(self, keys: Iterable[str]) -> dict[str, bytes]:
        """The value of each key that has one."""
        found, wanted = {}, {}
        for key in keys:
            if key in self._buffer:
                found[key] = self._buffer[key]
            else:
                wanted[_encoded(key)] = key
        for name, sealed in self._rows(wanted):
            if name in wanted and isinstance(sealed, bytes):
                value = sealed[4:]
                if sealed[:4] == _checksum(name, value):
                    found[wanted[name]] = value
        return found

    def put(self, key: str, value: bytes) -> None:
        """Held in memory until `save`. Past the limit, the oldest values make room."""
        if key in self._buffer:
            self._buffered_bytes -= _size(key, self._buffer.pop(key))
        self._buffer[key] = value
        self._buffered_bytes += _size(key, value)
        while self._buffered_bytes > limits.STORE_MEMORY_BYTES:
            self._buffered_bytes -= _size(*self._buffer.popitem(last=False))

    def recall(self, key: str, compute: Callable[[], bytes]) -> bytes:
        value = self.get(key)
        if value is None:
            self.put(key, value := compute())
        return value

    def stay_in_memory(self) -> None:
        """From now on, nothing is read from the disk or written to it."""
        self._path = None

    def doubt(self) -> None:
        """Makes every `save` drop what is new: a file changed after its id was taken."""
        self.is_doubted = True

    def save(self) -> None:
        """Moves what is new to the disk. Where that fails, it stays in memory."""
        if self.is_doubted or (self._buffer and self._write()):
            self._buffer.clear()
            self._buffered_bytes = 0
        self._has_failed = False
        # Another run may replace the file, so no connection outlives a run.
        self._disconnect()

    def close(self) -> None:
        self.save()

    @property
    def is_saved(self) -> bool:
        """Whether a later run will see what is put here."""
        return self._path is not None

    @cached_property
    def _path(self) -> Path | None:
        folder = cache_folder()
        if folder is None or os.environ.get("SKILLCHECK_NO_CACHE"):
            return None
        name = hashlib.sha256(os.fsencode(self._root)).hexdigest()[:16]
        return folder / f"{name}.sqlite"

    def _connect(self, path: Path) -> Connection:
        import sqlite3

        if self._connection is None:
            self._connection = sqlite3.connect(
                path, timeout=_LOCK_SECONDS, isolation_level=None, check_same_thread=False
            )
            # The journal undoes a killed write, and the checksums catch what a power cut leaves.
            self._connection.execute("PRAGMA synchronous = OFF")
        return self._connection

    def _disconnect(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    def _rows(self, names: Collection[bytes]) -> Iterator[tuple[bytes, object]]:
        """The rows with these names, and perhaps others."""
        if not names or self._has_failed or self._path is None:
            return
        if self._connection is None and not os.path.isfile(self._path):
            return
        import sqlite3

        try:
            connection = self._connect(self._path)
            if len(names) >= _KEYS_FOR_A_SCAN:
                yield from connection.execute("SELECT key, value FROM answers")
                return
            ordered = sorted(names)
            for start in range(0, len(ordered), _KEYS_A_QUERY):
                some = ordered[start : start + _KEYS_A_QUERY]
                query = f"SELECT key, value FROM answers WHERE key IN ({','.join('?' * len(some))})"
                yield from connection.execute(query, some)
        except (sqlite3.Error, ValueError, MemoryError):
            self._has_failed = True

    def _write(self) -> bool:
        if self._path is None:
            return False
        import sqlite3

        with suppress(OSError):
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            size = self._path.stat().st_size if self._path.exists() else 0
            if size + self._buffered_bytes > limits.STORE_FILE_BYTES:
                self._remove(self._path)
            # A damaged file is removed, and the second try starts a new one.
            for _ in range(2):
                try:
                    self._insert(self._connect(self._path))
                except (sqlite3.Error, ValueError, MemoryError) as error:
                    if "locked" in str(error):
                        break
                    self._remove(self._path)
                else:
                    _trim(self._path.parent)
                    return True
        return False

    def _insert(self, connection: Connection) -> None:
        connection.execute("BEGIN IMMEDIATE")
        if connection.execute("PRAGMA user_version").fetchone() != (_program_stamp(),):
            connection.execute("DROP TABLE IF EXISTS answers")
            connection.execute("CREATE TABLE answers (key BLOB PRIMARY KEY, value BLOB)")
            connection.execute(f"PRAGMA user_version = {_program_stamp()}")
        named = ((_encoded(key), value) for key, value in self._buffer.items())
        rows = ((name, _checksum(name, value) + value) for name, value in named)
        connection.executemany("REPLACE INTO answers (key, value) VALUES (?, ?)", rows)
        connection.execute("COMMIT")

    def _remove(self, path: Path) -> None:
        self._disconnect()
        path.unlink(missing_ok=True)


def _encoded(key: str) -> bytes:
    return key.encode("utf-8", "surrogatepass")


def _size(key: str, value: bytes) -> int:
    """About what an entry takes. On disk, its key stands in the table and in the index."""
    return 2 * len(key) + len(value) + 64


def _checksum(name: bytes, value: bytes) -> bytes:
    """It fails for a damaged value, another key's value, and another program's value."""
    return zlib.crc32(value, zlib.crc32(name, _program_stamp())).to_bytes(4, "big")


@cache
def _program_stamp() -> int:
    """Changes with the version, and with any edit to the source or the shipped packs."""
    package = Path(__file__).parents[1]
    # A wheel holds the packs inside the package; an editable install leaves them at the top.
    tops = [package] if (package / "rules").is_dir() else [package, package.parents[1] / "rules"]
    facts = [__version__]
    for top in tops:
        for parent, folders, names in os.walk(top):
            folders[:] = [name for name in folders if name != "__pycache__"]
            for name in names:
                with suppress(OSError):
                    file = os.stat(f"{parent}/{name}")
                    facts.append(f"{name} {file.st_size} {file.st_mtime_ns}")
    # SQLite's user_version is a signed 32-bit number, and 0 in a new file.
    return zlib.crc32(_encoded("\n".join(sorted(facts)))) >> 1 or 1


def _trim(folder: Path) -> None:
    """Removes the files that were written longest ago, until the folder is within its limit."""
    room = limits.STORE_FOLDER_BYTES
    with suppress(OSError):
        files = [(path.lstat(), path) for path in folder.iterdir()]
        for facts, path in sorted(files, key=lambda file: -file[0].st_mtime_ns):
            room -= facts.st_size
            if room < 0:
                path.unlink()
