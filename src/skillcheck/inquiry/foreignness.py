"""Text that is about another project, told by how many of its paths are nowhere here."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from skillcheck.errors import Unreadable
from skillcheck.inquiry.absent_paths import UNPLACED, judge_path
from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.outcome import Proof
from skillcheck.instructions.claims import PathClaim, ScriptClaim, Stance
from skillcheck.instructions.document import Block, Document, Section

ANOTHER_PROJECT = "in text about another project"

_ENOUGH_PATHS = 8
_MOSTLY = 0.75


class Survey(NamedTuple):
    """A document's distinct paths with a folder in them: those known here, and the strangers."""

    known: list[PathClaim]
    strangers: list[PathClaim]

    @property
    def is_foreign(self) -> bool:
        total = len(self.known) + len(self.strangers)
        return len(self.strangers) >= max(_ENOUGH_PATHS, _MOSTLY * total)


def survey(inquiry: Inquiry, document: Document) -> Survey:
    result = Survey([], [])
    counted = set()
    for claim in inquiry.claims[document]:
        if not isinstance(claim, PathClaim) or type(claim) not in (PathClaim, ScriptClaim):
            continue
        is_plain = claim.stance is Stance.STATED and not claim.loose and not claim.in_tree
        if not is_plain or "/" not in claim.path.strip("./") or claim.path in counted:
            continue
        counted.add(claim.path)
        try:
            outcome = inquiry.once(judge_path, claim)
        except Unreadable:
            continue
        is_ours = outcome.verdict == "verified" or outcome.proof is Proof.HISTORY
        if is_ours and not any(evidence.root for evidence in outcome.evidence):
            result.known.append(claim)
        elif outcome.verdict == "refuted" and not any(
            evidence.root for evidence in outcome.evidence
        ):
            (result.known if any(e.commit for e in outcome.evidence) else result.strangers).append(
                claim
            )
        elif outcome.text == UNPLACED:
            result.strangers.append(claim)
    return result


def _balance(inquiry: Inquiry, document: Document) -> tuple[Counter[Section], Counter[Section]]:
    found = inquiry.once(survey, document)
    known = Counter(claim.block.section for claim in found.known)
    unrooted = (c for c in found.strangers if inquiry.once(judge_path, c).verdict == "unknown")
    return known, Counter(claim.block.section for claim in unrooted)


def is_foreign_section(inquiry: Inquiry, block: Block) -> bool:
    known, strangers = inquiry.once(_balance, block.document)
    return strangers[block.section] >= max(2, known[block.section] + 1)
