"""The text recommends a name for a platform that cannot reach it, or rules out one that can.

Guards are `#if` lines and Python branches on the names that the packs list, such as `USE_ROCM` and
`IS_HIP`. A variable counts where it is read, not where it is merely listed; any other name counts
where it is defined or exported. The platform comes from the sentence, its paragraph or headings,
the document's opening, or the `platform` setting. Code under no guard proves nothing.

Wrong, where only an `if IS_CUDA:` branch reads it:

    On ROCm, set `ORCHARD_JIT_DEBUG=1`.

Right:

    `ORCHARD_JIT_DEBUG` is read only on CUDA.
"""

from collections.abc import Iterator

from skillcheck.codebase.conditions import Condition
from skillcheck.codebase.guards import OTHER
from skillcheck.codebase.source import Occurrence
from skillcheck.instructions.platforms import TITLES
from skillcheck.instructions.references import Form, Reference, Role
from skillcheck.model import Evidence
from skillcheck.resolve.context import Context
from skillcheck.resolve.results import Proof, Unknown
from skillcheck.resolve.statements.platforms import (
    Reach,
    resolve_missing_feature,
    resolve_name_on_platform,
)
from skillcheck.verdicts import refuted, seen, unknown, verified
from skillcheck.verdicts.record import Verdict

IGNORES_STANCE = True


def name(context: Context, reference: Reference) -> Iterator[Verdict]:
    if reach := resolve_name_on_platform(context, reference):
        yield _verdict(reference, reach)


def feature(context: Context, reference: Reference) -> Iterator[Verdict]:
    if reference.role is Role.FEATURE and (reach := resolve_missing_feature(context, reference)):
        yield _verdict(reference, reach)


def _verdict(reference: Reference, reach: Reach | Unknown) -> Verdict:
    at = reference.parts[-1]
    if isinstance(reach, Unknown):
        return unknown(reach.reason, at=at)
    evidence = [_evidence(reach, place, guard) for place, guard in reach.guards[:3]]
    if reach.works == reach.is_said_to_work:
        return verified(evidence[0], at=at, depth="statement")
    title, other = TITLES[reach.platform], TITLES[OTHER[reach.platform]]
    where = f"on {title}" if reach.works else f"only on {other}, but the text is about {title}"
    message = f"{at.text} is {reach.verb} {where}."
    is_feature = reference.role is Role.FEATURE
    return refuted(Proof.CLOSED_SET, message, *evidence, doubtful=is_feature, at=at)


def _evidence(reach: Reach, place: Occurrence, guard: Condition | None) -> Evidence:
    note = f"no guard keeps {TITLES[reach.platform]} out"
    if guard:
        relation = "under" if guard.outcome else "unless"
        note = f"{reach.verb} {relation} {guard.test} (line {guard.line})"
    return seen(reach.tree, note, place.file.path, place.line)


JUDGES = {Form.NAME: name, Form.TEXT: feature}
