"""A cited line or range no longer holds what it held, or never held what the sentence names.

The cited lines are mapped through the file's changes since the citation was written. Rewording the
paragraph does not reset that date; only a new number does. Apart from history, the line must be in
the file, and at or within a symbol that the sentence names. "Around line 90" may be off by ten
lines, and each end of a range by a tenth of its length, five lines at most.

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

from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice

from skillcheck.codebase.history.citations import Lines, Numbering, Target, follow, possible_targets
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
_VERSIONS = 30


def citation(claim: CitationClaim, inquiry: Inquiry) -> Iterator[Outcome]:
    tree, files = find_files(inquiry, claim.block, claim.path, claim.link) or (inquiry.main, [])
    if len(files) > 1:
        files = [file for file in files if any(map(file.has, claim.names))] or files
    if len(files) != 1 or not files[0].data:
        yield unknown("several files have this name" if len(files) > 1 else "its file is not here")
        return
    first = int(claim.first.text)
    cited = Lines(first, max(first, int(claim.last.text)) if claim.last else first)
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


def _edits(claim: CitationClaim, lines: Lines, safe: bool) -> list[Edit]:
    pairs = ((claim.first, lines.first), (claim.last, lines.last))
    return [
        Edit(old.start, old.end, str(new), safe)
        for old, new in pairs
        if old and old.text != str(new)
    ]


def _slack(claim: CitationClaim, cited: Lines) -> int:
    return _ABOUT if claim.approximate else min(5, (cited.last - cited.first) // 10)


def _holds(claim: CitationClaim, cited: Lines, now: Lines | None) -> bool:
    return cited.is_within(_slack(claim, cited), now)


def _clipped(cited: Lines, file: SourceFile) -> Lines:
    """A range may run past the end of its file."""
    return Lines(cited.first, max(cited.first, min(cited.last, len(file.lines))))


def _numbers(
    claim: CitationClaim, inquiry: Inquiry, tree: Tree, cited: Lines
) -> list[tuple[str | None, Lines]]:
    """The lines that the citation has named, oldest first, each with the commit that wrote it."""
    history, document = tree.history, claim.document
    tokens = [token for token in (claim.first, claim.last) if token]
    if tree is inquiry.home and history.exists and not inquiry.is_past:
        places = [document.position(token.start) for token in tokens]
        columns = [column - 1 for _, column in places]
        lines, line = inquiry.lines_of(document), places[0][0]
        if line == places[-1][0] and (
            found := history.authorship.numberings(document.path, lines, line, columns, claim.path)
        ):
            return [(commit, Lines(numbers[0], max(numbers))) for commit, numbers in found]
    origins = [inquiry.origin(claim, tree, token.text, token.start) for token in tokens]
    first, last = origins[0], origins[-1]
    if first is None or last is None:
        return []
    # Whichever number is newer dates the range.
    return [(first if first == last or history.is_ancestor(last, first) else last, cited)]


def _version(tree: Tree, commit: str | None, file: SourceFile) -> SourceFile | None:
    path = tree.history.earlier_name(commit, file.path) if commit else file.path
    return tree.history.file_at(commit, path) if path else None


def _is_vouched_for(claim: CitationClaim, tree: Tree, target: Target) -> bool | None:
    """True only if the very line holds what the sentence names."""
    text = "".join(target.file.lines[target.lines.first - 1 : target.lines.first])
    if any(name and name in text for name in (*claim.names, claim.quoted)):
        return True
    outcome = _by_symbol(claim, tree, target.file, target.lines)
    return False if outcome and outcome.verdict == "refuted" else None


def _targets(
    claim: CitationClaim, inquiry: Inquiry, tree: Tree, file: SourceFile, cited: Lines
) -> list[Target]:
    history, numbers = tree.history, _numbers(claim, inquiry, tree, cited)
    numberings: list[Numbering] = []
    for commit, lines in numbers:
        then = _version(tree, commit, file)
        if then is None:
            numberings = []
            continue
        target = Target(commit, then, _clipped(lines, then))
        if len(numbers) == 1:
            return [target] if 1 <= lines.first <= len(then.lines) else []
        numberings.append(Numbering(target, _is_vouched_for(claim, tree, target)))

    def versions(target: Target) -> list[SourceFile]:
        commits = history.commits_touching(target.commit or history.head, file.path)
        files = (history.file_at(commit, file.path) for commit in commits[-_VERSIONS:])
        return [*filter(None, files), file]

    def locate(target: Target, version: SourceFile) -> Lines | None:
        lines, is_exact = follow(history.line_map(target.file, version), target.lines)
        return lines if is_exact else None

    return possible_targets(numberings, versions, locate)


def _by_history(
    claim: CitationClaim, inquiry: Inquiry, tree: Tree, file: SourceFile, cited: Lines
) -> Outcome | None:
    history = tree.history
    targets = _targets(claim, inquiry, tree, file, cited)
    places = [follow(history.line_map(target.file, file), target.lines) for target in targets]
    # A range that ran past the end from the start is held to the lines that it had.
    is_unchanged = len(targets) == 1 and targets[0].lines == _clipped(cited, targets[0].file)
    meant = targets[0].lines if is_unchanged else cited
    broken = [at for at, (now, _) in enumerate(places) if not _holds(claim, meant, now)]
    if not targets:
        return None
    chosen = broken[0] if broken else 0
    (origin, old, within), (now, is_exact) = targets[chosen], places[chosen]
    if origin is None:
        return None
    is_clear = all(place == now for place, _ in places)
    written = Evidence("the citation was written here", commit=short(origin), root=tree.name)
    if not broken:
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
    is_known = not claim.file_is_guessed and not history.is_cut_off(origin)
    safe = is_exact and is_clear and was_right and is_known
    message = (
        f"The cited {what} moved to {now}."
        if is_exact
        else f"The cited code changed, and is now near {what} {now}."
    )
    if not is_clear:
        message += f" If {cited} is meant, name what is there or reword the sentence."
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
    claim: CitationClaim, tree: Tree, origin: str, old: SourceFile, path: str, cited: Lines
) -> str | None:
    history = tree.history
    commits = history.commits_touching(origin, old.path, path)

    def is_broken(commit: str) -> bool:
        then = history.file_at(commit, old.path) or history.file_at(commit, path)
        return then is None or not _holds(
            claim, cited, follow(history.line_map(old, then), cited)[0]
        )

    index = bisect_left(commits, True, key=is_broken)
    return commits[index] if index < len(commits) else None


def _by_symbol(claim: CitationClaim, tree: Tree, file: SourceFile, cited: Lines) -> Outcome | None:
    slack = _ABOUT + _NEAR if claim.approximate else _NEAR
    near = range(cited.first - slack, cited.last + slack + 1)
    if claim.quoted:
        wanted = "".join(claim.quoted.split())
        lines = [at for at, text in enumerate(file.lines, 1) if wanted in "".join(text.split())]
        if any(line in near for line in lines):
            return verified(seen(tree, "the quoted code", file.path, cited.first))
        if len(lines) == 1:
            evidence = seen(tree, "the quoted code", file.path, lines[0])
            edits = _edits(claim, Lines(lines[0], lines[0] + cited.last - cited.first), False)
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
                    Lines(definition.line, definition.end_line) if claim.last else Lines(line, line)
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
