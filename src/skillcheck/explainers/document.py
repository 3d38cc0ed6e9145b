"""What the document itself makes of a reference."""

from __future__ import annotations

from skillcheck.explainers.failure import Failure
from skillcheck.instructions.references import Form, Role
from skillcheck.instructions.shapes import TEMPLATE
from skillcheck.instructions.stance import Stance
from skillcheck.instructions.structure import Nearness
from skillcheck.resolve.binding import Kind
from skillcheck.resolve.names.in_files import FileScope
from skillcheck.resolve.results import Proof, Reason, Unknown


def _by_stance(failure: Failure, stance: Stance) -> Unknown | None:
    return Unknown(stance) if failure.stance is stance else None


def denial(failure: Failure) -> Unknown | None:
    return _by_stance(failure, Stance.DENIED)


def defined(failure: Failure) -> Unknown | None:
    reference = failure.reference
    has_body = reference.role is Role.DECLARATION and reference.in_fence
    has_body = has_body and not (reference.arguments and reference.arguments.complete)
    is_local = failure.is_nowhere and (has_body or failure.name != reference.name)
    if is_local and failure.name in failure.context.reading(failure.reference.document).defined:
        return Unknown(Stance.LOCAL)
    return _by_stance(failure, Stance.LOCAL)


def placeholder(failure: Failure) -> Unknown | None:
    """Also the folders before one, if nothing shows that they are meant to be here."""
    reference = failure.reference
    is_cut = failure.is_path and reference.is_piece and reference.name.endswith("/")
    following = reference.document.plain[reference.end : reference.end + 40].split()[:1]
    is_weak = failure.proof in (Proof.ABSENT, Proof.NEAR_MISS)
    is_root = reference.role is Role.VARIABLE and reference.is_piece  # as in `$WORK_DIR/out`
    if is_weak and (is_root or (is_cut and any(map(TEMPLATE.match, following)))):
        return Unknown(Stance.PLACEHOLDER)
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


def far_file(failure: Failure) -> Unknown | None:
    """A file that only a heading or a lead-in names need not hold all that follows.

    It does hold the name that opens an item or a row, as in a list of its contents.
    """
    scope, reference = failure.outcome and failure.outcome.binding.scope, failure.reference
    is_far = isinstance(scope, FileScope) and scope.named.nearness > Nearness.BLOCK
    block, mention = reference.block, reference.mention
    is_listed = (block.items or block.table) and mention and not mention.before
    is_sure = is_listed or failure.verdict.severity == "error"
    return Unknown(Reason.FAR_FILE) if is_far and not is_sure else None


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
