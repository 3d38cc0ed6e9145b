"""Narrowing a result to some of its claims."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace

from skillcheck import limits
from skillcheck.engine.request import Request
from skillcheck.engine.workspace import open_workspace
from skillcheck.errors import Unreadable
from skillcheck.instructions.discovery import MARKDOWN
from skillcheck.instructions.markdown import read_blocks
from skillcheck.model import CheckedClaim, Finding, Passage, Result, Unaccounted, summarise
from skillcheck.plumbing.agent_json import is_configuration
from skillcheck.plumbing.encoding import decode
from skillcheck.plumbing.phrases import listed
from skillcheck.repository.snapshot import Snapshot, commit_snapshot


def with_claims(result: Result, claims: Sequence[CheckedClaim]) -> Result:
    """These claims, with their findings and the passages of their files."""
    places = {_place(claim) for claim in claims if claim.verdict == "refuted" or claim.unaccounted}
    findings = tuple(f for f in result.findings if not places.isdisjoint(_places(f)))
    files = {claim.file for claim in claims}
    passages = [passage for passage in result._passages if passage.file in files]
    return _narrowed(replace(result, findings=findings), claims, passages)


def with_verdicts(result: Result, verdicts: Collection[str]) -> Result:
    """The unaccounted claims are some of the unknown ones."""
    is_asked = "unaccounted" in verdicts
    claims = [c for c in result.claims if c.verdict in verdicts or (is_asked and c.unaccounted)]
    kept = with_claims(result, claims)
    return replace(kept, notes=(*kept.notes, f"only the {listed(verdicts)} claims are listed"))


def changed_since(result: Result, request: Request) -> Result:
    """The claims newly refuted or unaccounted, or whose passage is new, edited or to be reread.

    `result` answers `request`, so its findings are the new ones.
    """
    lines = set(_written_lines(result, request))
    lines.update((p.file, line) for p in result.reread for line in range(p.line, p.end_line + 1))
    refuted = {place for finding in result.findings for place in _places(finding)}
    asked = {place for name in result.unaccounted for place in _places(name)}
    claims = [
        claim
        for claim in result.claims
        if (claim.file, claim.line) in lines
        or (claim.verdict == "refuted" and _place(claim) in refuted)
        or (claim.unaccounted and _place(claim) in asked)
    ]
    lines.update((claim.file, claim.line) for claim in claims)
    passages = [
        passage
        for passage in result._passages
        if any((passage.file, line) in lines for line in range(passage.line, passage.end_line + 1))
    ]
    return _narrowed(result, claims, passages)


def _place(claim: CheckedClaim) -> tuple[str, int, int]:
    return claim.file, claim.line, claim.column


def _places(finding: Finding | Unaccounted) -> list[tuple[str, int, int]]:
    others = [(finding.file, place.line, place.column) for place in finding.also]
    return [(finding.file, finding.line, finding.column), *others]


def _narrowed(result: Result, claims: Sequence[CheckedClaim], passages: list[Passage]) -> Result:
    files = {claim.file for claim in claims} | {passage.file for passage in passages}
    files.update(finding.file for finding in result.findings)
    asked = {_place(claim) for claim in claims if claim.unaccounted}
    return replace(
        result,
        unaccounted=tuple(n for n in result.unaccounted if not asked.isdisjoint(_places(n))),
        claims=tuple(claims),
        summary=summarise(len(files), claims, passages),
        _passages=tuple(passages),
        _sources={path: source for path, source in result._sources.items() if path in files},
    )


def _written_lines(result: Result, request: Request) -> Iterator[tuple[str, int]]:
    """The lines of each block that the base lacks. Moving or rewrapping one does not write it."""
    with ExitStack() as cleanup:
        workspace = open_workspace(request, cleanup)
        now = workspace.main
        if workspace.home is not now or now.repo is None:
            return  # the documents are no part of the history that the revision names
        empty = Snapshot(now.root, None, None)
        then = commit_snapshot(now.repo, workspace.base) if workspace.base else empty
        is_any_new = not result._sources.keys() <= then.files.keys()
        gone = (path for path in then.files if path.endswith(MARKDOWN) and path not in now.files)
        renamed = _wording(then, gone) if is_any_new else set()
        for path, source in result._sources.items():
            known = _wording(then, [path]) if path in then.files else renamed
            for words, lines in _blocks(path, decode(source.data).text):
                if words not in known:
                    yield from ((path, line) for line in lines)


def _wording(snapshot: Snapshot, paths: Iterable[str]) -> set[str]:
    found: set[str] = set()
    for path in paths:
        with suppress(Unreadable):
            text = decode(snapshot.read(path, limits.DOCUMENT_BYTES)).text
            found.update(words for words, _ in _blocks(path, text))
    return found


def _blocks(path: str, text: str) -> Iterator[tuple[str, range]]:
    if is_configuration(path):
        yield from ((line.strip(), range(n, n + 1)) for n, line in enumerate(text.split("\n"), 1))
        return
    with suppress(Unreadable):
        document = read_blocks(path, text)
        for block in document.blocks:
            last = max(block.start, block.end - 1)
            first_line, last_line = document.position(block.start)[0], document.position(last)[0]
            yield " ".join(block.text.split()), range(first_line, last_line + 1)
