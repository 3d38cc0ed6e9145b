"""A comparison of values in words, and its fix in the style of the literal that it replaces."""

from __future__ import annotations

from typing import Literal

from skillcheck.instructions.references import Token
from skillcheck.model import Edit
from skillcheck.plumbing.literals import restyled
from skillcheck.resolve.results import Changed, Proof
from skillcheck.resolve.values.named import Comparison, Differs
from skillcheck.verdicts import cause_of, changed, refuted, seen_at, verdict_of
from skillcheck.verdicts.record import Verdict

Fixing = Literal["restyled", "verbatim", "none"]

_BREAKS_MARKUP = frozenset("`|\n")


def value_verdict(
    result: Comparison, name: str, verb: str, at: Token, *, fix: Fixing = "restyled"
) -> Verdict:
    """The message reads "NAME VERB value, not literal"."""
    if not isinstance(result, Changed | Differs):
        return verdict_of(result, at, at=at, depth="statement")
    place, literal, value = result.place, result.literal, result.value
    message = f"{name} {verb} {value}, not {literal.text}."
    text = restyled(value, literal.text) if fix == "restyled" else value
    is_fixable = fix != "none" and text and _BREAKS_MARKUP.isdisjoint(text)
    # The text may require the old value, or reason from it, so no new one is safe.
    edits = [Edit(literal.start, literal.end, text, safe=False)] if is_fixable else []
    if isinstance(result, Differs):
        evidence = seen_at(place, f"it is {value} here")
        doubtful = result.is_doubtful
        return refuted(Proof.CLOSED_SET, message, evidence, doubtful=doubtful, edits=edits, at=at)
    evidence = changed(place.tree, "changed", result.commit, place.path, place.line)
    cause = cause_of(result.commit, name)
    return refuted(Proof.DRIFT, message, evidence, edits=edits, at=at, cause=cause)
