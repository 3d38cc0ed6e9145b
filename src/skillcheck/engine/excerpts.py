"""The code behind each piece of evidence, for a reader who has no checkout."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from skillcheck.codebase.own_reports import is_own_report
from skillcheck.engine.workspace import UPSTREAM, Workspace
from skillcheck.errors import GitError, Unreadable
from skillcheck.model import CodeLine, Excerpt, Result, State, code_behind
from skillcheck.plumbing.agent_json import is_configuration, without_values
from skillcheck.plumbing.encoding import readable, source_bytes
from skillcheck.repository.snapshot import Snapshot

_BEFORE, _AFTER, _LONGEST = 3, 7, 60
# Only generated code has longer lines.
_WIDTH = 400
_ALIKE = 60


def with_code(result: Result, workspace: Workspace) -> Result:
    """The result, with the state that it describes and the code that its evidence points to."""
    main = workspace.main
    trees: dict[str | None, Snapshot] = {None: main}
    trees.update(workspace.roots.items())
    trees.update({UPSTREAM: workspace.upstream} if workspace.upstream else {})
    state = State(main.head, any(not _is_report(main, change.path) for change in main.uncommitted))
    return replace(result, _state=state, _excerpts=_excerpts(result, trees))


def _is_report(snapshot: Snapshot, path: str) -> bool:
    """Such as the page of an earlier run."""
    with suppress(GitError, Unreadable):
        return is_own_report(snapshot.read(path))
    return False


def _excerpts(result: Result, trees: Mapping[str | None, Snapshot]) -> dict[CodeLine, Excerpt]:
    """Each file is read once. A line that is not there gets no excerpt."""
    wanted: dict[tuple[str | None, str, str], set[CodeLine]] = defaultdict(set)
    for place in filter(None, _places(result)):
        wanted[place.root, place.file, place.commit].add(place)
    found = {}
    for (root, file, commit), places in wanted.items():
        lines = _lines(trees[root], file, commit) if root in trees else []
        for place in places:
            number = place.line or _line_most_like(place.like, lines)
            if 0 < number <= len(lines):
                first = max(1, number - _BEFORE)
                last = max(number + _AFTER, _end_of_brackets(lines, number))
                found[place] = Excerpt(first, tuple(map(_cut, lines[first - 1 : last])), number)
    return found


def _places(result: Result) -> Iterator[CodeLine | None]:
    for claim in result.claims:
        lacking = claim.subject if claim.verdict == "refuted" or claim.unaccounted else ""
        yield from (code_behind(step, lacking) for step in claim.evidence)
    for finding in result.findings:
        yield from (code_behind(step, finding.subject) for step in finding.evidence)
    for passage in result._passages:
        yield from map(code_behind, passage.evidence)
        yield from (code_behind(step) for each in passage.objections for step in each.evidence)


def _lines(snapshot: Snapshot, file: str, commit: str) -> list[str]:
    data = None
    with suppress(GitError, Unreadable):
        if not commit and file not in snapshot.private:
            data = source_bytes(snapshot.read(file))
        elif commit and snapshot.repo and (blob := snapshot.repo.blob_at(commit, file)):
            data = source_bytes(snapshot.repo.blob(blob))
    if not data:
        return []
    text = without_values(readable(data)) if is_configuration(file) else readable(data)
    return text.removesuffix("\n").split("\n")


def _line_most_like(subject: str, lines: list[str]) -> int:
    """Where a file that lacks a name first has the most similar one, or 0."""
    from rapidfuzz import fuzz, process

    name = "".join(re.findall(r"\w[\w-]*", subject)[-1:])
    first_lines: dict[str, int] = {}
    for number, line in enumerate(lines, 1):
        for word in re.findall(r"\w[\w-]*", line):
            first_lines.setdefault(word, number)
    best = process.extractOne(
        name, list(first_lines), scorer=fuzz.ratio, processor=str.lower, score_cutoff=_ALIKE
    )
    return first_lines[best[0]] if best else 0


def _end_of_brackets(lines: list[str], number: int) -> int:
    """The line that closes what this line opens, so that a list of parameters is shown whole."""
    depth = 0
    for last, line in enumerate(lines[number - 1 : number - 1 + _LONGEST], number):
        depth += sum(map(line.count, "([")) - sum(map(line.count, ")]"))
        if depth <= 0 and not line.lstrip().startswith("@"):
            return last
    return number + _LONGEST


def _cut(line: str) -> str:
    return line if len(line) <= _WIDTH else f"{line[:_WIDTH]}…"
