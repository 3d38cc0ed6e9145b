"""A cited line or range no longer holds what it held, or never held what the sentence names.

The cited lines are mapped through the file's changes since the citation was written. Rewording the
paragraph does not reset that date; only a new number does. Apart from history, the line must be in
the file, and at or within each symbol or quotation that the sentence puts there. "Around line 90"
may be off by ten lines, and each end of a range by a quarter of its length, five lines at most.
The fix of a range that has grown by more than half is not safe.

A number may have been corrected against code that changed again before it was committed. So a new
number in an unchanged sentence is compared with the lines that the old one meant. If they differ
and nothing shows which is meant, that is reported, and the fix is not safe. If the old lines
never moved in any version that git holds, the new number is taken as a person's choice.

Wrong, after a commit added 47 lines above it:

    Other layouts are refused at `press.py:78`.

Right, as `--fix` writes it:

    Other layouts are refused at `press.py:125`.
"""

from __future__ import annotations

from collections.abc import Iterator

from skillcheck.codebase.history.citations import Lines
from skillcheck.instructions.references import Form, Reference
from skillcheck.model import Anchor, Edit, Evidence
from skillcheck.plumbing.phrases import short
from skillcheck.resolve.citations.content import (
    Citation,
    CitationReason,
    Elsewhere,
    by_content,
    citation_of,
    holds_all,
)
from skillcheck.resolve.citations.moves import Moved, Unmoved, by_history
from skillcheck.resolve.context import Context
from skillcheck.resolve.results import Proof, Unknown
from skillcheck.verdicts import anchor_of, cause_of, changed, refuted, seen, unknown, verified
from skillcheck.verdicts.record import Verdict


def lines(context: Context, reference: Reference) -> Iterator[Verdict]:
    citation = citation_of(context, reference)
    if isinstance(citation, Unknown):
        yield unknown(citation.reason)
        return
    past = None
    with context.asking_history():
        past = by_history(context, citation)
    if isinstance(past, Moved):
        yield _moved(citation, past)
    elif reference.is_piece:
        yield _unmoved(citation, past) if past else unknown(CitationReason.GUESSED_FILE)
    else:
        yield _as_it_stands(citation, past)


def _as_it_stands(citation: Citation, past: Unmoved | None) -> Verdict:
    tree, file, cited = citation.tree, citation.file, citation.lines
    if citation.is_past_the_end:
        evidence = seen(tree, "the last line", file.path, len(file.lines))
        return refuted(Proof.CLOSED_SET, f"{file.path} has only {len(file.lines)} lines.", evidence)
    content = by_content(citation, file, cited)
    if isinstance(content, Elsewhere):
        return _elsewhere(citation, content)
    if content:
        is_whole = holds_all(citation)
        note = f"{'what' if is_whole else 'a part of what'} the sentence names is there"
        return verified(
            seen(tree, note, file.path, cited.first),
            anchor=anchor_of(content.place),
            depth="statement" if is_whole else "name",
        )
    return _unmoved(citation, past) if past else unknown(CitationReason.NOTHING_NAMED)


def _written(citation: Citation, origin: str) -> Evidence:
    return Evidence("the citation was written here", commit=short(origin), root=citation.tree.name)


def _unmoved(citation: Citation, past: Unmoved) -> Verdict:
    tree, path, cited = citation.tree, citation.file.path, citation.lines
    return verified(
        seen(
            tree,
            "moved only this far" if past.nearby else "not moved since",
            path,
            (past.nearby or cited).first,
        ),
        _written(citation, past.origin),
        anchor=Anchor(path, cited.first, cited.last, root=tree.name),
    )


def _moved(citation: Citation, move: Moved) -> Verdict:
    tree, path, now = citation.tree, citation.file.path, move.now
    noun = "lines" if citation.reference.parts[1:] else "line"
    if now is None:
        message = f"The cited code was removed from {path}."
    elif move.is_exact:
        message = f"The cited {noun} moved to {now}."
    else:
        message = f"The cited code changed, and is now near {noun} {now}."
    if now and not move.is_clear:
        message += f" If {citation.lines} is meant, name what is there or reword the sentence."
    return refuted(
        Proof.DRIFT,
        message,
        changed(tree, "moved" if now else "changed", move.commit, path, now.first if now else None),
        _written(citation, move.origin),
        edits=_edits(citation, now, move.is_sure) if now else (),
        doubtful=citation.reference.is_piece,
        cause=cause_of(move.commit, path),
    )


def _elsewhere(citation: Citation, found: Elsewhere) -> Verdict:
    tree, path, cited, name = citation.tree, citation.file.path, citation.lines, found.named.text
    is_only_used = not (found.named.is_quote or found.is_definition)
    if found.named.is_quote:
        message, note = f"The quoted code is at line {found.lines.first}.", "the quoted code"
    elif found.is_definition:
        message = f"In {path}, {name} is at {found.lines}, not at {cited}."
        note = f"{name} is defined here"
    else:
        message, note = f"{name} is not at line {cited}.", "its nearest use"
    return refuted(
        Proof.CLOSED_SET,
        message,
        seen(tree, note, path, found.lines.first),
        seen(tree, f"line {cited.first} is in {found.within}") if found.within else None,
        edits=() if is_only_used else _edits(citation, found.lines, False),
        doubtful=is_only_used or found.is_partly_right,
    )


def _edits(citation: Citation, now: Lines, safe: bool) -> list[Edit]:
    pairs = zip(citation.reference.parts, map(str, now), strict=False)
    return [Edit(old.start, old.end, new, safe) for old, new in pairs if old.text != new]


JUDGES = {Form.LINES: lines}
