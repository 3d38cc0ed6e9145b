"""What the document itself makes of a reference."""

from __future__ import annotations

from skillcheck.explainers.failure import Failure
from skillcheck.instructions.references import Form
from skillcheck.instructions.stance import Stance
from skillcheck.resolve.binding import Kind
from skillcheck.resolve.results import Reason, Unknown


def _by_stance(failure: Failure, stance: Stance) -> Unknown | None:
    return Unknown(stance) if failure.stance is stance else None


def denial(failure: Failure) -> Unknown | None:
    return _by_stance(failure, Stance.DENIED)


def defined(failure: Failure) -> Unknown | None:
    is_local = failure.is_nowhere and failure.name != failure.reference.name
    if is_local and failure.name in failure.context.reading(failure.reference.document).defined:
        return Unknown(Stance.LOCAL)
    return _by_stance(failure, Stance.LOCAL)


def placeholder(failure: Failure) -> Unknown | None:
    return _by_stance(failure, Stance.PLACEHOLDER)


def written(failure: Failure) -> Unknown | None:
    wording = failure.context.wording(failure.reference.document)
    if failure.is_path and failure.verdict.is_unaccounted and wording.is_in_made(failure.reference):
        return Unknown(Stance.PLANNED)
    return _by_stance(failure, Stance.PLANNED) or _by_stance(failure, Stance.MADE)


def past(failure: Failure) -> Unknown | None:
    return _by_stance(failure, Stance.PAST)


def example(failure: Failure) -> Unknown | None:
    return _by_stance(failure, Stance.EXAMPLE)


def sample(failure: Failure) -> Unknown | None:
    """A sample of output has its own commits and headings."""
    reference = failure.reference
    is_its_own = reference.form is Form.HASH or reference.subject.text.startswith("#")
    is_sample = is_its_own and failure.context.wording(reference.document).is_sample
    return Unknown(Stance.EXAMPLE) if is_sample else None


def for_the_reader(failure: Failure) -> Unknown | None:
    """A skill may tell its agent what to do if a variable is set."""
    reference, outcome = failure.reference, failure.outcome
    if not (outcome and outcome.kind is Kind.VARIABLE and reference.mention) or reference.assigned:
        return None
    cue = failure.context.reading(reference.document).cues["conditional"]
    return Unknown(Reason.READER_DECIDES) if cue.ends(reference.mention.before, 4) else None
