"""A cited line or range no longer holds what it held, or never held what the sentence names.

The cited lines are mapped through the file's changes since the citation was written. Rewording the
paragraph does not reset that date; only a new number does. Apart from history, the line must be in
the file, and at or within a symbol that the sentence names. "Around line 90" may be off by ten
lines, and each end of a range by a tenth of its length, five lines at most.

Wrong, after a commit added 47 lines above it:

    Other layouts are refused at `press.py:78`.

Right, as `--fix` writes it:

    Other layouts are refused at `press.py:125`.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from skillcheck.codebase.history.lines import LineMap
from skillcheck.codebase.source import SourceFile
from skillcheck.codebase.tree import Tree
from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.outcome import Outcome, Proof, changed, refuted, seen, unknown, verified
from skillcheck.inquiry.places import find_files
from skillcheck.instructions.claims import CitationClaim
from skillcheck.model import Edit, Evidence
from skillcheck.plumbing.phrases import short

_ABOUT = 10
_NEAR = 3


class _Lines(NamedTuple):
    first: int
    last: int

    def __str__(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}-{self.last}"


def citation(claim: CitationClaim, inquiry: Inquiry) -> Iterator[Outcome]:
    tree, files = find_files(inquiry, claim.block, claim.path, claim.link) or (inquiry.main, [])
    if len(files) > 1:
        files = [file for file in files if any(map(file.has, claim.names))] or files
    if len(files) != 1 or not files[0].data:
        yield unknown("several files have this name" if len(files) > 1 else "its file is not here")
        return
    first = int(claim.first.text)
    cited = _Lines(first, max(first, int(claim.last.text)) if claim.last else first)
    file, history = files[0], None
    with inquiry.asking_history():
        history = _by_history(claim, inquiry, tree, file, cited)
    if history and history.verdict == "refuted":
        yield history
    elif claim.file_is_guessed:
        yield history or unknown("it is not clear which file is meant")
    elif cited.last > len(file.lines) + (_ABOUT if claim.approximate else bool(claim.last)):
        evidence = seen(tree, "the last line", file.path, len(file.lines) or None)
        yield refuted(Proof.CLOSED_SET, f"{file.path} has only {len(file.lines)} lines.", evidence)
    else:
        yield (
            _by_symbol(claim, tree, file, cited)
            or history
            or unknown("the line exists, but nothing says what it should hold")
        )


def _edits(claim: CitationClaim, lines: _Lines, safe: bool) -> list[Edit]:
    pairs = ((claim.first, lines.first), (claim.last, lines.last))
    return [
        Edit(old.start, old.end, str(new), safe)
        for old, new in pairs
        if old and old.text != str(new)
    ]


def _follow(mapping: LineMap, cited: _Lines) -> tuple[_Lines | None, bool]:
    """Where the lines are now, and whether both ends are certain. None if all are gone."""
    first, last = mapping[cited.first], mapping[cited.last]
    # A line that was edited in place, among as many lines as before, has not lost its place.
    hunks = [mapping.hunk(line) for line in (cited.first, cited.last) if mapping[line] is None]
    is_exact = all(len(old) == len(new) <= _NEAR for old, new in hunks)
    if first is None:
        old, new = mapping.hunk(cited.first)
        if not new and cited.last < old.stop:
            return None, False
        first = new.start + min(cited.first - old.start, max(0, len(new) - 1))
    if last is None:
        old, new = mapping.hunk(cited.last)
        last = new.start + min(cited.last - old.start, len(new) - 1)
    return _Lines(first, max(first, last)), is_exact


def _holds(claim: CitationClaim, cited: _Lines, now: _Lines | None) -> bool:
    slack = _ABOUT if claim.approximate else min(5, (cited.last - cited.first) // 10)
    return (
        now is not None and max(abs(now.first - cited.first), abs(now.last - cited.last)) <= slack
    )


def _by_history(
    claim: CitationClaim, inquiry: Inquiry, tree: Tree, file: SourceFile, cited: _Lines
) -> Outcome | None:
    history = tree.history
    origin = inquiry.origin(claim, tree, claim.first.text, claim.first.start)
    if origin and claim.last:
        # Whichever number is newer dates the range.
        other = inquiry.origin(claim, tree, claim.last.text, claim.last.start)
        origin = other and (
            origin if other == origin or history.repo.merge_base(origin, other) == other else other
        )
    old_path = history.earlier_name(origin, file.path) if origin else None
    old = history.file_at(origin, old_path) if origin and old_path else None
    if origin is None or old is None or not 1 <= cited.first <= len(old.lines):
        return None
    written = Evidence("the citation was written here", commit=short(origin), root=tree.name)
    within = _Lines(cited.first, min(cited.last, len(old.lines)))
    now, is_exact = _follow(history.line_map(old, file), within)
    if _holds(claim, within, now):
        return (
            None
            if history.is_cut_off(origin)
            else verified(seen(tree, "not moved since", file.path, cited.first), written)
        )
    at_birth = _by_symbol(claim, tree, old, within)
    was_right = at_birth is None or at_birth.verdict != "refuted"
    if not was_right and _by_symbol(claim, tree, file, cited):
        return None
    commit = _first_move(claim, tree, origin, old, file.path, within)
    what = "line" if claim.last is None else "lines"
    if now is None:
        return refuted(
            Proof.HISTORY,
            f"The cited code was removed from {file.path}.",
            changed(tree, "changed", commit),
            written,
        )
    safe = is_exact and was_right and not claim.file_is_guessed and not history.is_cut_off(origin)
    message = (
        f"The cited {what} moved to {now}."
        if is_exact
        else f"The cited code changed, and is now near {what} {now}."
    )
    evidence = changed(tree, "moved", commit, file.path, now.first)
    return refuted(
        Proof.HISTORY,
        message,
        evidence,
        written,
        edits=_edits(claim, now, safe),
        doubtful=claim.file_is_guessed,
    )


def _first_move(
    claim: CitationClaim, tree: Tree, origin: str, old: SourceFile, path: str, cited: _Lines
) -> str | None:
    history = tree.history
    commits = history.commits_touching(origin, old.path, path)

    def is_broken(commit: str) -> bool:
        then = history.file_at(commit, old.path) or history.file_at(commit, path)
        return then is None or not _holds(
            claim, cited, _follow(history.line_map(old, then), cited)[0]
        )

    index = bisect_left(commits, True, key=is_broken)
    return commits[index] if index < len(commits) else None


def _by_symbol(claim: CitationClaim, tree: Tree, file: SourceFile, cited: _Lines) -> Outcome | None:
    slack = _ABOUT + _NEAR if claim.approximate else _NEAR
    near = range(cited.first - slack, cited.last + slack + 1)
    if claim.quoted:
        wanted = "".join(claim.quoted.split())
        lines = [at for at, text in enumerate(file.lines, 1) if wanted in "".join(text.split())]
        if any(line in near for line in lines):
            return verified(seen(tree, "the quoted code", file.path, cited.first))
        if len(lines) == 1:
            evidence = seen(tree, "the quoted code", file.path, lines[0])
            edits = _edits(claim, _Lines(lines[0], lines[0] + cited.last - cited.first), False)
            return refuted(
                Proof.CLOSED_SET, f"The quoted code is at line {lines[0]}.", evidence, edits=edits
            )
    names = [name for name in claim.names if file.has(name)]
    if not names:
        return None
    places = {name: [use.line for use in islice(file.mentions(name), 500)] for name in names}
    for name, lines in places.items():
        if any(line in near for line in lines):
            return verified(seen(tree, f"{name} is there", file.path, cited.first))
    around = file.outline.function_around(file.offset_of(cited.first))
    for name, lines in places.items():
        bodies = [(d.line, d.end_line) for d in islice(file.definitions(name), 50)]
        is_inside = any(first <= near[-1] and near[0] <= last for first, last in bodies)
        is_called = around and any(around.line <= line <= around.end_line for line in lines)
        if is_inside or is_called:
            return verified(seen(tree, f"{name} is there", file.path, cited.first))
    there = seen(tree, f"line {cited.first} is in {around.name}") if around else None
    for name in names:
        for definition in file.definitions(name):
            if definition.kind in ("function", "class", "macro"):
                line = file.line_at(definition.offset)
                real = (
                    _Lines(definition.line, definition.end_line)
                    if claim.last
                    else _Lines(line, line)
                )
                evidence = seen(tree, f"{name} is defined here", file.path, line)
                message = f"In {file.path}, {name} is at {real}, not at {cited}."
                return refuted(
                    Proof.CLOSED_SET, message, evidence, there, edits=_edits(claim, real, False)
                )
    if not claim.name_is_adjacent:
        return None
    nearest = min(
        (use.line for use in islice(file.uses(names[0]), 500)), key=lambda at: abs(at - cited.first)
    )
    evidence = seen(tree, "its nearest use", file.path, nearest)
    return refuted(
        Proof.CLOSED_SET, f"{names[0]} is not at line {cited}.", evidence, there, doubtful=True
    )


JUDGES = {CitationClaim: citation}
