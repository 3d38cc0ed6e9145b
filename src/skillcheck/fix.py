"""Applying fixes to a document's own bytes, as a patch or on disk."""

from __future__ import annotations

import os
import re
from bisect import bisect_left
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from difflib import diff_bytes, unified_diff
from functools import partial

from skillcheck.errors import SkillcheckError
from skillcheck.model import Edit, Result, Source
from skillcheck.plumbing.agent_json import is_configuration
from skillcheck.plumbing.encoding import decode
from skillcheck.plumbing.files import write_atomically

# A fix can uncover another: a citation is checked only once its file's new name is written.
_PASSES = 6


@dataclass
class Repair:
    """Each changed document as it was and as it should be, and what is left to report then."""

    remaining: Result
    originals: dict[str, Source] = field(default_factory=dict)
    contents: dict[str, bytes] = field(default_factory=dict)
    fixed: int = 0


def plan_repair(
    result: Result, rerun: Callable[[Mapping[str, bytes]], Result], *, unsafe: bool
) -> Repair:
    """Writes nothing. `rerun` checks again, with the given contents in place of those files."""
    repair = Repair(result)
    for _ in range(_PASSES):
        edits: dict[str, list[Edit]] = {}
        fixable = 0
        for finding in repair.remaining.findings:
            allowed = [
                edit
                for edit in finding._edits
                if (edit.safe or unsafe) and _fits(repair.remaining._sources[finding.file], edit)
            ]
            edits.setdefault(finding.file, []).extend(allowed)
            fixable += bool(allowed)
        if not fixable:
            break
        for path, wanted in edits.items():
            if wanted:
                source = repair.remaining._sources[path]
                repair.originals.setdefault(path, source)
                repair.contents[path] = apply_edits(source.data, wanted)
        repair.fixed += fixable
        repair.remaining = rerun(repair.contents)
    return repair


def _fits(source: Source, edit: Edit) -> bool:
    """Whether there is a file to write to, in an encoding that can hold the new text."""
    try:
        edit.text.isascii() or edit.text.encode(decode(source.data).codec)
    except UnicodeEncodeError:
        return False
    return source.is_checked_out


def apply_edits(data: bytes, edits: list[Edit]) -> bytes:
    """Of edits that overlap, the first is applied; the next pass sees to the rest."""
    decoded = decode(data)
    raw = decoded.raw
    # Edits count a CRLF as one character.
    doubled = [found.start() - index for index, found in enumerate(re.finditer("\r\n", raw))]
    pieces, done = [], 0
    for edit in sorted(set(edits)):
        start, end = (offset + bisect_left(doubled, offset) for offset in (edit.start, edit.end))
        if start >= done:
            pieces += [raw[done:start], edit.text]
            done = end
    return decoded.encode("".join([*pieces, raw[done:]]))


def patch(repair: Repair) -> bytes:
    """A unified diff for `git apply`. A UTF-16 file is shown as UTF-8, for reading only."""
    lines = []
    for path, new in sorted(repair.contents.items()):
        old = repair.originals[path].data
        if is_configuration(path):
            lines += _described(repair.originals[path], repair.remaining._sources[path])
            continue
        sides = (decode(data).raw.encode() if b"\0" in data else data for data in (old, new))
        before, after = (re.findall(rb"[^\n]*\n|[^\n]+", side) for side in sides)
        for line in diff_bytes(unified_diff, before, after, _header("a", path), _header("b", path)):
            lines.append(
                line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
            )
    return b"".join(lines)


def _described(old: Source, new: Source) -> list[bytes]:
    """A hunk would show the secrets beside a hook's script. `git apply` passes over these lines."""
    pairs = enumerate(zip(old.text.split("\n"), new.text.split("\n"), strict=False), 1)
    lines = [f"# {old.path!r} may hold secrets, so only --fix changes it:"]
    lines += [f"#   line {number}: {now.strip()}" for number, (was, now) in pairs if was != now]
    return [f"{line}\n".encode() for line in lines]


def _header(side: str, path: str) -> bytes:
    name = f"{side}/{path}".encode("utf-8", "surrogateescape")
    quoted = re.sub(rb'[\x00-\x1f"\\]', lambda found: b"\\%03o" % found[0][0], name)
    return name + b"\t" * (b" " in name) if quoted == name else b'"%s"' % quoted


def write(repair: Repair) -> None:
    """Every file is looked at before any is written, and again just before it is replaced."""
    on_disk = {path: _checked_out(source) for path, source in repair.originals.items()}
    for path, source in sorted(repair.originals.items()):
        new = repair.contents[path]
        new = new if on_disk[path] == source.data else _with_crlf(new)
        write_atomically(source.root / path, new, partial(_checked_out, source))


def _with_crlf(data: bytes) -> bytes:
    """As git checks a staged file out under `core.autocrlf` or `eol=crlf`."""
    return data.replace(b"\n", b"\r\n")


def _checked_out(source: Source) -> bytes:
    """The file on disk, which must still be the document that was checked."""
    path = source.root / source.path
    if os.path.realpath(path) != str(path):
        raise SkillcheckError(f"{source.path} was not fixed: its path now goes through a link")
    try:
        data = path.read_bytes()
    except OSError as error:
        raise SkillcheckError(f"{source.path} was not fixed: {error.strerror}") from None
    if data not in (source.data, _with_crlf(source.data)):
        raise SkillcheckError(
            f"{source.path} was not fixed: the file on disk is not the one that was checked"
        )
    return data
