"""Claude Code's hooks: tell the agent, once, what its own work broke."""

from __future__ import annotations

import json
import time
from collections.abc import Iterator
from pathlib import Path

from skillcheck.engine import Session
from skillcheck.engine.drafts import root_around
from skillcheck.frontends.claude_code.events import Event, read_event
from skillcheck.frontends.claude_code.memory import Memory, Record
from skillcheck.frontends.claude_code.own_work import examine, recover_start, take_stock
from skillcheck.frontends.claude_code.reply import News, reply
from skillcheck.frontends.console import emit
from skillcheck.model import FAILING, Result

# What is broken when one of these comes is not the agent's doing.
_STARTS = ("SessionStart", "UserPromptSubmit")
_AFTER_TOOLS = ("PostToolUse", "PostToolUseFailure")
_STOPS = ("Stop", "SubagentStop")


def answer(payload: bytes) -> int:
    event = read_event(payload)
    if event.name not in (*_STARTS, *_AFTER_TOOLS, *_STOPS) or event.is_interlude:
        return 0
    memory = Memory(event.session)
    news = []
    with Session() as session:
        for root in dict.fromkeys(_roots(event, memory)):
            if event.name in _STARTS:
                record = memory.records.setdefault(root, Record())
                record.began = time.time()
                take_stock(record, examine(session, root, record))
                continue
            if root not in memory.records:
                memory.records[root] = recover_start(session, root, event)
            record = memory.records[root]
            news.append(_news(event, root, record, examine(session, root, record)))
    memory.save()
    if answered := reply(event, news):
        emit(json.dumps(answered) + "\n")
    return 0


def _roots(event: Event, memory: Memory) -> Iterator[Path]:
    """An edit concerns its file's repository; a command may have changed any that is in use."""
    folders = [event.project, event.cwd]
    if event.edited:
        around = (folder for folder in folders if event.edited.is_relative_to(folder))
        if root := root_around(event.edited) or next(around, None):
            yield root
        return
    yield from filter(None, map(root_around, dict.fromkeys(folders)))
    # A folder outside git may be a whole home folder, so it must look like a project.
    if root_around(event.project) is None and any(
        (event.project / name).is_file() for name in ("CLAUDE.md", "AGENTS.md")
    ):
        yield event.project
    yield from filter(Path.is_dir, list(memory.records))


def _news(event: Event, root: Path, record: Record, result: Result) -> News:
    own = record.own_findings(result)
    # One that was mended and then broken again is news again.
    record.told = {occasion: keys & own.keys() for occasion, keys in record.told.items()}
    is_stop = event.name in _STOPS
    levels = FAILING[result.fail_on if is_stop else "warning"]
    told = record.told.setdefault(event.name if is_stop else "tool", set())
    fresh = {key: f for key, f in own.items() if f.severity in levels and key not in told}
    told.update(fresh)
    # Any answer to a stop makes the agent go on, which a passage to reread must not.
    passages = [] if is_stop else record.unseen_passages(result)
    return News(root, list(fresh.values()), passages)
