"""The lines of code around each piece of evidence, for a reader who has no checkout."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping

from skillcheck.errors import GitError, Unreadable
from skillcheck.model import CheckedClaim, CodeLine, Excerpt
from skillcheck.plumbing.agent_json import is_configuration, without_values
from skillcheck.plumbing.encoding import readable, source_bytes
from skillcheck.repository.snapshot import Snapshot

_BEFORE, _AFTER = 3, 7
_WIDTH = 200


def excerpts(
    claims: Iterable[CheckedClaim], main: Snapshot, roots: Mapping[str, Snapshot]
) -> dict[CodeLine, Excerpt]:
    """Each file is read once. A line that is not there gets no excerpt."""
    wanted: dict[tuple[str | None, str], set[int]] = defaultdict(set)
    for claim in claims:
        for step in claim.evidence:
            if step.file and step.line:
                wanted[step.root, step.file].add(step.line)
    found = {}
    for (root, file), numbers in wanted.items():
        lines = _lines(roots[root] if root else main, file)
        for number in numbers:
            if number <= len(lines):
                first = max(1, number - _BEFORE)
                shown = tuple(map(_cut, lines[first - 1 : number + _AFTER]))
                found[CodeLine(root, file, number)] = Excerpt(first, shown)
    return found


def _lines(snapshot: Snapshot, file: str) -> list[bytes]:
    try:
        data = source_bytes(snapshot.read(file))
    except (GitError, Unreadable):
        return []
    if data and is_configuration(file):
        data = without_values(readable(data)).encode()
    return data.removesuffix(b"\n").split(b"\n") if data else []


def _cut(line: bytes) -> str:
    text = readable(line)
    return text if len(text) <= _WIDTH else f"{text[:_WIDTH]}…"
