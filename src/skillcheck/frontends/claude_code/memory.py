"""What the hook remembers of an agent's session, from one call to the next."""

from __future__ import annotations

import hashlib
import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from skillcheck.errors import SkillcheckError
from skillcheck.model import UNACCOUNTED, Finding, Reread, Result, Unaccounted, bare
from skillcheck.plumbing.files import write_atomically
from skillcheck.repository.store import cache_folder

_KEPT_SECONDS = 30 * 24 * 3600
_WAIT_SECONDS = 120


class Key(NamedTuple):
    """What makes a finding the same finding, wherever its line has moved."""

    file: str
    rule: str
    subject: str
    scope: str = ""


def key_of(place: Finding) -> Key:
    return Key(place.file, place.rule, bare(place.subject), place._scope)


def name_key(name: Unaccounted) -> Key:
    return Key(name.file, UNACCOUNTED, bare(name.subject))


@dataclass
class Record:
    """One repository. What is `inherited` was there whenever the agent was set to work."""

    began: float = 0.0
    inherited: set[Key] = field(default_factory=set)
    # By occasion: after a tool, at a stop, or as a question.
    told: dict[str, set[Key]] = field(default_factory=dict)
    passages: set[str] = field(default_factory=set)

    def own(self, result: Result) -> set[Key]:
        """The findings and names that are not inherited, even under a document's earlier name."""
        moved = {key[1:] for key in self.inherited if key.file not in result._sources}
        keys = {key_of(place) for finding in result.findings for place in finding._places}
        keys.update(map(name_key, result.unaccounted))
        return {key for key in keys - self.inherited if key[1:] not in moved}

    def unseen_passages(self, result: Result) -> list[Reread]:
        """The passages to reread that were not met before. From now on they are."""
        lines = {
            file: result._sources[file].text.split("\n")
            for file in {passage.file for passage in result.reread}
        }
        keyed = {
            _digest("\n".join([p.file, *lines[p.file][p.line - 1 : p.end_line]])): p
            for p in result.reread
        }
        unseen = [passage for key, passage in keyed.items() if key not in self.passages]
        self.passages.update(keyed)
        return unseen


@contextmanager
def session_records(session: str) -> Iterator[dict[Path, Record]]:
    """One file for each session. If it cannot be read or written, nothing is remembered.

    Claude Code runs hooks side by side, so the others wait until the block ends.
    """
    folder, records = cache_folder(), dict[Path, Record]()
    if folder is None or not session:
        yield records
        return
    path = folder / f"{_digest(session)}.session"
    with _locked(path.with_suffix(".lock")):
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            stored = json.loads(path.read_bytes())
            records = {Path(root): _record(fields) for root, fields in stored.items()}
        yield records
        with suppress(OSError, SkillcheckError):
            stored = {str(root): vars(record) for root, record in records.items()}
            write_atomically(path, json.dumps(stored, default=sorted).encode())
            _remove_old_sessions(folder)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """SQLite's lock works on every system, and ends with the process that holds it."""
    with ExitStack() as cleanup:
        with suppress(OSError, sqlite3.Error):
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            connection = sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)
            cleanup.enter_context(closing(connection)).execute("BEGIN EXCLUSIVE")
        yield


def _remove_old_sessions(folder: Path) -> None:
    for path in folder.glob("*.session"):
        if path.stat().st_mtime < time.time() - _KEPT_SECONDS:
            path.unlink()
            path.with_suffix(".lock").unlink(missing_ok=True)


def _record(fields: dict[str, Any]) -> Record:
    return Record(
        began=float(fields["began"]),
        inherited={Key(*key) for key in fields["inherited"]},
        told={occasion: {Key(*key) for key in keys} for occasion, keys in fields["told"].items()},
        passages=set(fields["passages"]),
    )


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:32]
