"""Two places in the instructions contradict each other, and the code does not settle it.

One file recommends a name that another says does not exist; two files give one variable different
defaults; or an index table has two differing rows for one path. Where the code shows which side is
wrong, that side is reported under its own rule.

Wrong, while `AGENTS.md` says "There is no `fast_press()`":

    Call `fast_press()` first.

Right:

    Call `press()` first.
"""

from __future__ import annotations

from collections.abc import Iterator
from difflib import SequenceMatcher

from skillcheck.codebase import literals
from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.defaults import defaults_of
from skillcheck.inquiry.outcome import Outcome, Proof, refuted
from skillcheck.inquiry.places import find_files
from skillcheck.instructions.claims import DefaultClaim, DenialClaim, NameClaim, RowClaim
from skillcheck.instructions.document import Document
from skillcheck.instructions.shapes import is_distinctive
from skillcheck.model import Evidence


def _conflict(message: str, note: str, document: Document, offset: int) -> Outcome:
    evidence = Evidence(note, document.path, document.position(offset)[0])
    return refuted(Proof.NAMESPACE, message, evidence, doubtful=True)


def _denials(inquiry: Inquiry) -> dict[str, DenialClaim]:
    return {claim.name: claim for claim in inquiry.of_kind(DenialClaim)}


def recommended(claim: NameClaim, inquiry: Inquiry) -> Iterator[Outcome]:
    denial = inquiry.once(_denials).get(claim.name.text)
    if denial and not claim.loose and not inquiry.main.has(denial.name):
        message = f"{denial.document.path} says that {denial.name} does not exist."
        yield _conflict(message, "the denial", denial.document, denial.start)


def _first_defaults(inquiry: Inquiry) -> dict[str, DefaultClaim]:
    return {claim.name: claim for claim in reversed(list(inquiry.of_kind(DefaultClaim)))}


def default(claim: DefaultClaim, inquiry: Inquiry) -> Iterator[Outcome]:
    """Only variables are compared: a parameter of one name may belong to many functions."""
    first = inquiry.once(_first_defaults)[claim.name]
    is_variable = claim.name.isupper() and is_distinctive(claim.name)
    values = {literals.normal(side.value) or "0" for side in (first, claim)}
    if is_variable and first.document is not claim.document and len(values) == 2:
        found = (d for side in (first, claim) for d in inquiry.once(defaults_of, side))
        if all(default.value is None for default in found):
            message = (
                f"{first.document.path} gives {claim.name} "
                f"the default {first.value}, not {claim.value}."
            )
            yield _conflict(message, "the other default", first.document, first.start)


def row(claim: RowClaim, inquiry: Inquiry) -> Iterator[Outcome]:
    is_real = find_files(
        inquiry, claim.block, f"{claim.subject.rstrip('/')}/**", None
    ) or find_files(inquiry, claim.block, claim.subject, None)
    ours, theirs = (
        block.text.replace(claim.subject, "").split() for block in (claim.block, claim.twin)
    )
    # Rows about two sides of one file do not conflict; a row that was copied and edited does.
    is_copy = SequenceMatcher(None, ours[:200], theirs[:200]).ratio() > 0.6
    is_index = all(sentence.links for sentence in claim.block.sentences[:1])
    if is_real and ours != theirs and (is_copy or is_index):
        message = f"The table has two different rows for {claim.subject}."
        yield _conflict(message, "the other row", claim.document, claim.twin.start)


JUDGES = {NameClaim: recommended, DefaultClaim: default, RowClaim: row}
