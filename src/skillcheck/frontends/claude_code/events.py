"""What Claude Code says to a hook."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from skillcheck.errors import SkillcheckError

STOPS = ("Stop", "SubagentStop")
_TRANSCRIPT_HEAD_BYTES = 1 << 20


@dataclass(frozen=True, kw_only=True)
class Event:
    """`cwd` follows the agent's `cd`; `project` is where the session was started."""

    name: str
    session: str
    cwd: Path
    project: Path
    # The file that an editing tool wrote, and its text before, if the tool reported that.
    edited: Path | None
    original: str | None
    transcript: str
    # Nothing begins or ends here: a compaction, or the stop after one that was held back.
    is_interlude: bool

    def session_start(self) -> float | None:
        """The time of the transcript's first dated entry."""
        with suppress(OSError, ValueError), open(self.transcript, "rb") as file:
            for line in file.readlines(_TRANSCRIPT_HEAD_BYTES):
                if stamp := _text(json.loads(line), "timestamp"):
                    return datetime.fromisoformat(stamp.replace("Z", "+00:00")).timestamp()
        return None


def read_event(payload: bytes) -> Event:
    try:
        fields = json.loads(payload)
    except ValueError as error:
        raise SkillcheckError(f"the hook's input is not JSON: {error}") from None
    if not isinstance(fields, dict):
        raise SkillcheckError("the hook's input is not a JSON object")
    cwd = _resolved(_text(fields, "cwd") or ".")
    edited = _text(fields.get("tool_input"), "file_path")
    return Event(
        name=_text(fields, "hook_event_name") or "",
        session=str(fields.get("session_id") or ""),
        cwd=cwd,
        project=_resolved(os.environ.get("CLAUDE_PROJECT_DIR") or cwd),
        edited=_resolved(cwd / edited) if edited else None,
        original=_text(fields.get("tool_response"), "originalFile"),
        transcript=_text(fields, "transcript_path") or "",
        is_interlude=bool(fields.get("stop_hook_active")) or fields.get("source") == "compact",
    )


def _text(fields: Any, name: str) -> str | None:
    value = fields.get(name) if isinstance(fields, dict) else None
    return value if isinstance(value, str) else None


def _resolved(path: str | Path) -> Path:
    try:
        return Path(os.path.realpath(path))
    except ValueError:
        raise SkillcheckError(f"{str(path)!r} is not a path") from None
