"""Which claims and passages of a result rest on a file, a line or a name."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from skillcheck.engine.workspace import inside
from skillcheck.model import Anchor, CheckedClaim, Result, summarise


def about(result: Result, wanted: str) -> Result:
    """The claims that name this file or name, or whose evidence lies in that file or folder."""
    is_wanted = _matcher(result, wanted)

    def depends(claim: CheckedClaim) -> bool:
        places = (Anchor(evidence.file) for evidence in claim.evidence if evidence.file)
        own = (Anchor("", name=claim.subject), claim._anchor)
        return any(is_wanted(anchor) for anchor in (*own, *places) if anchor)

    kept = tuple(filter(depends, result.claims))
    summary = summarise(len({claim.file for claim in kept}), kept)
    return replace(result, claims=kept, summary=summary)


def resting_on(result: Result, file: str, line: int, name: str = "") -> list[CheckedClaim]:
    """The claims that rest on a name as this file defines it, or else on that line of it."""
    anchored = [
        (claim, claim._anchor)
        for claim in result.claims
        if claim._anchor and claim._anchor.file == file and claim._anchor.root is None
    ]
    word = _word(name)
    named = [c for c, anchor in anchored if name and word.search(anchor.name or c.subject)]
    return named or [
        claim
        for claim, anchor in anchored
        if anchor.line is None or anchor.line <= line <= (anchor.end_line or anchor.line)
    ]


def claims_at(result: Result, file: str, line: int, column: int) -> list[CheckedClaim]:
    """The claims whose text covers a place in a document, the innermost first."""
    covering = (
        claim
        for claim in result.claims
        if claim.file == file
        and (claim.line, claim.column) <= (line, column) <= (claim.end_line, claim.end_column)
    )
    return sorted(covering, key=lambda claim: len(claim.subject))


def _word(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w.-]){re.escape(name)}(?![\w-])|\.{re.escape(name)}$")


def _matcher(result: Result, wanted: str) -> Callable[[Anchor], bool]:
    roots = {source.root for source in result._sources.values()}
    from_here = (inside(root, Path(os.path.abspath(wanted))) for root in roots)
    paths = {wanted.removeprefix("./").rstrip("/"), *filter(None, from_here)}
    word = _word(wanted)
    return lambda anchor: _lies_in(anchor.file, paths) or bool(word.search(anchor.name))


def _lies_in(file: str, paths: Iterable[str]) -> bool:
    """A path may be a folder above the file, or the end of its own path."""
    whole = f"/{file}/"
    return bool(file) and any(
        whole.startswith(f"/{path}/") or whole.endswith(f"/{path}/") for path in paths
    )
