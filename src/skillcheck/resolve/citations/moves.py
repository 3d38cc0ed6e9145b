"""What became of the lines that a citation meant when it was written."""

from __future__ import annotations

from bisect import bisect_left
from typing import NamedTuple

from skillcheck.codebase.history import history_of
from skillcheck.codebase.history.citations import Lines, Numbering, Target, follow, possible_targets
from skillcheck.codebase.source import SourceFile
from skillcheck.resolve.citations.content import Citation, Elsewhere, by_content
from skillcheck.resolve.context import Context

_VERSIONS = 30


class Unmoved(NamedTuple):
    """The lines are as cited, or `nearby` enough."""

    origin: str
    nearby: Lines | None


class Moved(NamedTuple):
    """The lines that were cited at `origin` left in `commit`. They are `now` elsewhere, or gone.

    Both ends are known if it `is_exact`. It `is_clear` unless the number may mean other lines too.
    """

    origin: str
    commit: str | None
    now: Lines | None
    is_exact: bool
    is_clear: bool
    is_sure: bool


def by_history(context: Context, citation: Citation) -> Moved | Unmoved | None:
    history, file, cited = history_of(citation.tree), citation.file, citation.lines
    targets = _targets(context, citation) if history.exists else []
    if not targets:
        return None
    places = [follow(history.line_map(target.file, file), target.lines) for target in targets]
    # A range that ran past the end from the start is held to the lines that it had.
    is_unchanged = len(targets) == 1 and targets[0].lines == _clipped(cited, targets[0].file)
    meant = targets[0].lines if is_unchanged else cited
    broken = [at for at, (now, _) in enumerate(places) if not citation.is_held(meant, now)]
    chosen = broken[0] if broken else 0
    (origin, old, lines), (now, is_exact) = targets[chosen], places[chosen]
    if origin is None:
        return None
    if not broken:
        return (
            None if history.is_cut_off(origin) else Unmoved(origin, None if now == meant else now)
        )
    was_right = not isinstance(by_content(citation, old, lines), Elsewhere)
    if not was_right and by_content(citation, file, cited):
        return None
    is_clear = all(place == now for place, _ in places)
    is_known = not citation.reference.is_piece and not history.is_cut_off(origin)
    # A range that grew by half takes in much that the sentence never meant.
    is_alike = now is not None and now.last - now.first <= 1.5 * (lines.last - lines.first) + 3
    is_sure = is_exact and is_clear and was_right and is_known and is_alike
    commit = _breaking_commit(citation, targets[chosen], meant)
    return Moved(origin, commit, now, is_exact, is_clear, is_sure)


def _clipped(cited: Lines, file: SourceFile) -> Lines:
    """A range may run past the end of its file."""
    return Lines(cited.first, max(cited.first, min(cited.last, len(file.lines))))


def _numbers(context: Context, citation: Citation) -> list[tuple[str | None, Lines]]:
    """The lines that the citation has named, oldest first, each with the commit that wrote it."""
    reference, tree = citation.reference, citation.tree
    document = reference.document
    places = [document.position(part.start) for part in reference.parts]
    line, columns = places[0][0], [column - 1 for _, column in places]
    if tree is context.home and line == places[-1][0]:
        authorship = context.authorship
        found = authorship.numberings(document.path, document.lines, line, columns, reference.base)
        if found:
            return [(commit, Lines(numbers[0], max(numbers))) for commit, numbers in found]
    origins = [context.origin(reference, tree, part) for part in reference.parts]
    first, last = origins[0], origins[-1]
    if first is None or last is None:
        return []
    # Whichever number is newer dates the range.
    is_newer = first == last or history_of(tree).is_ancestor(last, first)
    return [(first if is_newer else last, citation.lines)]


def _is_vouched_for(citation: Citation, target: Target) -> bool | None:
    """True only if the very line holds what the sentence names."""
    text = "".join(target.file.lines[target.lines.first - 1 : target.lines.first])
    if any(named.text in text for named in citation.named):
        return True
    return False if isinstance(by_content(citation, target.file, target.lines), Elsewhere) else None


def _targets(context: Context, citation: Citation) -> list[Target]:
    history, file, numbers = history_of(citation.tree), citation.file, _numbers(context, citation)
    numberings: list[Numbering] = []
    for commit, lines in numbers:
        path = history.earlier_name(commit, file.path) if commit else file.path
        then = history.file_at(commit, path) if path else None
        if then is None:
            numberings = []
            continue
        target = Target(commit, then, _clipped(lines, then))
        if len(numbers) == 1:
            return [target] if 1 <= lines.first <= len(then.lines) else []
        numberings.append(Numbering(target, _is_vouched_for(citation, target)))

    def versions(target: Target) -> list[SourceFile]:
        commits = history.commits_touching(target.commit or history.head, file.path)
        files = (history.file_at(commit, file.path) for commit in commits[-_VERSIONS:])
        return [*filter(None, files), file]

    def locate(target: Target, version: SourceFile) -> Lines | None:
        lines, is_exact = follow(history.line_map(target.file, version), target.lines)
        return lines if is_exact else None

    return possible_targets(numberings, versions, locate)


def _breaking_commit(citation: Citation, target: Target, cited: Lines) -> str | None:
    """The commit that took the target away from the `cited` lines; None if it is uncommitted."""
    history, path, old = history_of(citation.tree), citation.file.path, target.file
    commits = history.commits_touching(target.commit or history.head, old.path, path)

    def is_broken(commit: str) -> bool:
        then = history.file_at(commit, old.path) or history.file_at(commit, path)
        now = follow(history.line_map(old, then), target.lines)[0] if then else None
        return not citation.is_held(cited, now)

    # A corrected number first became true on the way, and what moved the lines before is mended.
    recent = range(len(commits))[::-1][:_VERSIONS] if cited != target.lines else ()
    start = next((at for at in recent if not is_broken(commits[at])), 0)
    index = bisect_left(commits, True, lo=start, key=is_broken)
    return commits[index] if index < len(commits) else None
