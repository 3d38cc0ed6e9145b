"""Words that are shaped like code and name none: ordinary words, and the variables of a sketch."""

from __future__ import annotations

from skillcheck.explainers.failure import Failure
from skillcheck.instructions.references import Role
from skillcheck.instructions.shapes import is_telling
from skillcheck.resolve.names.qualified import chain_of
from skillcheck.resolve.results import Reason, Unknown


def ordinary_word(failure: Failure) -> Unknown | None:
    reference, name = failure.reference, failure.name
    if not failure.is_nowhere:
        return None
    is_code = is_telling(reference, name) or reference.role in (
        Role.CALL,
        Role.DECORATOR,
        Role.VARIABLE,
    )
    is_code = is_code or chain_of(failure.context, reference, failure.tree) is not None
    return None if is_code else Unknown(Reason.COMMON_WORD)


def sketch(failure: Failure) -> Unknown | None:
    return None
