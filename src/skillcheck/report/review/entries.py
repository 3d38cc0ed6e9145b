"""The queue's passages and names as plain data, for programs."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from skillcheck.report.wording import describe
from skillcheck.review.anchors import Locator
from skillcheck.review.names import NameQuestion
from skillcheck.review.passages import JudgedPassage, cut
from skillcheck.review.state import ReviewState

_LEAD_CHARACTERS = 400
_MOST_PLACES, _CODE_LINES, _WIDTH = 8, 40, 240


def passage_entry(passage: JudgedPassage, state: ReviewState, locator: Locator) -> dict[str, Any]:
    standing = state.of(passage)
    leads = (lead for lead in reversed(passage.leads) if lead.span.kind != "heading")
    return {
        "id": passage.id,
        "file": passage.file,
        "line": passage.line,
        "end_line": passage.end_line,
        "text": passage.text,
        "kind": passage.span.kind,
        "headings": passage.span.headings,
        "leads": [cut(lead.text, _LEAD_CHARACTERS) for lead in leads],
        "reported": list(dict.fromkeys(verdict.subject.text for verdict in passage.findings)),
        "earlier": [f"{o.words}: {o.why}" for o in standing.review.objections] if standing else [],
        "code": list(_code(passage, locator)),
    }


def _code(passage: JudgedPassage, locator: Locator) -> Iterator[dict[str, Any]]:
    """The opening of each place where its references resolve."""
    places = {place.anchor: place for place in locator.places(passage)}
    for anchor, place in list(places.items())[:_MOST_PLACES]:
        tree = locator.trees[anchor.root or ""]
        if anchor.line and tree.is_evidence(anchor.file):
            last = min(anchor.end_line or anchor.line, anchor.line + _CODE_LINES - 1)
            lines = tree.file(anchor.file).lines[anchor.line - 1 : last]
            text = "\n".join(line[:_WIDTH] for line in lines)
            yield {"file": place.file, "line": anchor.line, "end_line": last, "text": text}


def name_entry(name: NameQuestion) -> dict[str, Any]:
    return {
        "id": name.id,
        "subject": name.first.verdict.subject.text,
        "file": name.file,
        "line": name.first.line,
        "text": name.first.sentence,
        "evidence": list(map(describe, name.best.evidence)),
        "near": name.best.near,
    }
