"""Claude Code's hooks: tell the agent, once, what its own work broke or left unexplained."""

from __future__ import annotations

import json
import time
from collections.abc import Iterator
from pathlib import Path

from skillcheck.engine import Session
from skillcheck.engine.drafts import root_around
from skillcheck.engine.places import narrowed
from skillcheck.frontends.claude_code.events import STOPS, Event, read_event
from skillcheck.frontends.claude_code.memory import Record, key_of, name_key, session_records
from skillcheck.frontends.claude_code.own_work import examine, recover_start, take_stock
from skillcheck.frontends.claude_code.reply import News, reply
from skillcheck.frontends.console import emit
from skillcheck.model import FAILING, UNACCOUNTED, Result

# What is broken when one of these comes is not the agent's doing.
_STARTS = ("SessionStart", "UserPromptSubmit")
_AFTER_TOOLS = ("PostToolUse", "PostToolUseFailure")


def answer(payload: bytes) -> int:
    event = read_event(payload)
    if event.name not in (*_STARTS, *_AFTER_TOOLS, *STOPS) or event.is_interlude:
        return 0
    news = []
    with session_records(event.session) as records, Session() as session:
        for root in dict.fromkeys(_roots(event, records)):
            if event.name in _STARTS:
                record = records.setdefault(root, Record())
                record.began = time.time()
                take_stock(record, examine(session, root, record))
                continue
            if root not in records:
                records[root] = recover_start(session, root, event)
            record = records[root]
            news.append(_news(event, root, record, examine(session, root, record)))
    if answered := reply(event, news):
        emit(json.dumps(answered) + "\n")
    return 0


def _roots(event: Event, records: dict[Path, Record]) -> Iterator[Path]:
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
    yield from filter(Path.is_dir, list(records))


def _news(event: Event, root: Path, record: Record, result: Result) -> News:
    own = record.own(result)
    # One that was mended and then broken again is news again.
    record.told = {occasion: keys & own for occasion, keys in record.told.items()}
    is_stop = event.name in STOPS
    levels = FAILING[result.fail_on if is_stop else "warning"]
    told = record.told.setdefault(event.name if is_stop else "tool", set())
    untold = own - told
    fresh = [
        new
        for finding in result.findings
        if (new := narrowed(finding, lambda p: p.severity in levels and key_of(p) in untold))
    ]
    told.update(key_of(place) for finding in fresh for place in finding._places)
    # A name is asked about once, whatever the occasion. Under `strict` it is a finding as well.
    asked = record.told.setdefault("question", set())
    due = (own - asked) | {key_of(finding) for finding in fresh}
    names = [name for name in result.unaccounted if name_key(name) in due]
    asked.update(map(name_key, names))
    # Any answer to a stop makes the agent go on, which a passage to reread must not.
    passages = [] if is_stop else record.unseen_passages(result)
    return News(root, [f for f in fresh if f.rule != UNACCOUNTED], passages, names)
