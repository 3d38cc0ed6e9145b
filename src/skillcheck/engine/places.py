"""A finding is one subject in one file. It is made of its places, each with its own proof."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from skillcheck.model import Finding, Position

_FACTS_SHOWN = 5


def merged(places: Sequence[Finding]) -> Finding:
    """It stands at the first place, and tells each distinct fact with the best proof of it."""
    first = places[0]
    if not places[1:]:
        return first
    facts: dict[str, Finding] = {}
    for place in sorted(places, key=lambda place: (place.severity != "error", not place.fix)):
        facts.setdefault(place._scope, place)
    shown = list({fact.message: fact for fact in facts.values()}.values())[:_FACTS_SHOWN]
    starts = dict.fromkeys(Position(place.line, place.column) for place in places)
    fixes = [place.fix for place in places if place.fix]
    return replace(
        first,
        severity=shown[0].severity,
        message=" ".join(fact.message for fact in shown),
        also=tuple(starts)[1:],
        evidence=tuple(dict.fromkeys(step for fact in shown for step in fact.evidence)),
        fix=min(fixes, key=lambda fix: not fix.safe, default=None),
        cause=shown[0].cause,
        _edits=tuple(edit for place in places for edit in place._edits),
        _replacements=tuple(new for place in places for new in place._replacements),
        _merged=tuple(places),
    )


def narrowed(finding: Finding, is_kept: Callable[[Finding], bool]) -> Finding | None:
    """Only some of its places, such as those that are new."""
    kept = list(filter(is_kept, finding._places))
    if len(kept) == len(finding._places):
        return finding
    return merged(kept) if kept else None


def as_before(place: Finding, old_names: Mapping[str, str]) -> Finding:
    """As it was called before its document was renamed. A skill's files move with the skill."""
    file = old_names.get(place.file, place.file)
    if file == place.file:
        return place
    old, new = file, place.file
    while posixpath.basename(old) == posixpath.basename(new):
        old, new = posixpath.dirname(old), posixpath.dirname(new)

    def moved(text: str) -> str:
        return text.replace(new, old) if new else text

    subject = moved(place.subject) if f"{new}/" in place.subject else place.subject
    return replace(place, file=file, subject=subject, _scope=moved(place._scope))
