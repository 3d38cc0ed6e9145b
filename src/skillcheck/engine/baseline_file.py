"""The format of a baseline."""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from skillcheck.errors import SkillcheckError, Unreadable
from skillcheck.model import bare
from skillcheck.plumbing.encoding import decode
from skillcheck.plumbing.files import write_atomically

FORMAT = "skillcheck-baseline"
VERSION = 1


class Entry(NamedTuple):
    """`scope` is the script, function or folder that lacks the subject, if there is one."""

    file: str
    rule: str
    subject: str
    scope: str = ""


def write_entries(path: Path, entries: Iterable[Entry]) -> None:
    """One sorted entry a line, so that the file diffs and merges well."""
    fields = (entry._asdict().items() for entry in sorted(entries))
    rows = ",\n".join(
        f"    {json.dumps({k: v for k, v in row if v or k != 'scope'})}" for row in fields
    )
    head = f'{{\n  "format": "{FORMAT}",\n  "version": {VERSION},\n  "findings": [\n'
    write_atomically(path, f"{head}{rows}{chr(10) * bool(rows)}  ]\n}}\n".encode())


def parse_entries(path: Path, data: bytes) -> set[Entry]:
    try:
        content = json.loads(decode(data).text)
    except (ValueError, Unreadable, RecursionError) as error:
        raise SkillcheckError(f"the baseline {path} is not valid JSON: {error}") from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise SkillcheckError(f"{path} is not a skillcheck baseline")
    if content.get("version") != VERSION:
        raise SkillcheckError(
            f"the baseline {path} has version {content.get('version')!r}, "
            f"which needs a newer skillcheck"
        )
    rows = content.get("findings")
    if not isinstance(rows, list) or not all(map(_is_entry, rows)):
        raise SkillcheckError(
            f"in the baseline {path}, each of findings needs a file, a rule and a subject"
        )
    return {Entry(r["file"], r["rule"], bare(r["subject"]), r.get("scope", "")) for r in rows}


def _is_entry(row: object) -> bool:
    return isinstance(row, dict) and all(
        isinstance({"scope": "", **row}.get(name), str) for name in Entry._fields
    )
