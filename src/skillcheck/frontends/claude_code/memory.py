"""What the hook remembers of an agent's session, from one call to the next."""

from __future__ import annotations

import hashlib
import json
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from skillcheck.errors import SkillcheckError
from skillcheck.model import Finding, Reread, Result
from skillcheck.plumbing.files import write_atomically
from skillcheck.repository.store import cache_folder

_KEPT_SECONDS = 30 * 24 * 3600


class Key(NamedTuple):
    """What makes a finding the same finding, wherever its line has moved."""

    file: str
    rule: str
    subject: str


@dataclass
class Record:
    """One repository. `inherited` findings were there whenever the agent was set to work."""

    began: float = 0.0
    inherited: set[Key] = field(default_factory=set)
    # By occasion: after a tool, or at a stop.
    told: dict[str, set[Key]] = field(default_factory=dict)
    passages: set[str] = field(default_factory=set)

    def own_findings(self, result: Result) -> dict[Key, Finding]:
        """Those that are not inherited, even under their document's earlier name."""
        moved = {key[1:] for key in self.inherited if key.file not in result._sources}
        keyed = ((Key(f.file, f.rule, " ".join(f.subject.split())), f) for f in result.findings)
        return {key: f for key, f in keyed if key not in self.inherited and key[1:] not in moved}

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


class Memory:
    """One file for each session. If it cannot be read or written, nothing is remembered."""

    def __init__(self, session: str) -> None:
        folder = cache_folder()
        self._path = folder / f"{_digest(session)}.session" if folder and session else None
        self.records: dict[Path, Record] = {}
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            stored = json.loads(self._path.read_bytes()) if self._path else {}
            self.records = {Path(root): _record(fields) for root, fields in stored.items()}

    def save(self) -> None:
        if self._path is None or not self.records:
            return
        stored = {str(root): vars(record) for root, record in self.records.items()}
        with suppress(OSError, SkillcheckError):
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(self._path, json.dumps(stored, default=sorted).encode())
            for other in self._path.parent.glob("*.session"):
                if other.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    other.unlink()


def _record(fields: dict[str, Any]) -> Record:
    return Record(
        began=float(fields["began"]),
        inherited={Key(*key) for key in fields["inherited"]},
        told={occasion: {Key(*key) for key in keys} for occasion, keys in fields["told"].items()},
        passages=set(fields["passages"]),
    )


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:32]
