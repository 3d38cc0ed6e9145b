"""Running the checks, and deciding which of their refutations count."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from skillcheck.checks import RULES, judges_of
from skillcheck.engine.fix_safety import with_safety
from skillcheck.errors import GitError, Unreadable
from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.foreignness import ANOTHER_PROJECT, is_foreign_section, survey
from skillcheck.inquiry.outcome import Outcome, Proof, refuted, seen, unknown
from skillcheck.instructions.claims import (
    CitationClaim,
    Claim,
    CommitClaim,
    LinkClaim,
    NameClaim,
    PassageClaim,
    PathClaim,
    SkillClaim,
    Stance,
)
from skillcheck.instructions.document import Document
from skillcheck.plumbing.phrases import listed, short

if TYPE_CHECKING:
    from skillcheck.checks import Judge

# History shows that a thing was real when it was written, whatever the sentence seemed to mean.
_PROOFS_THAT_COUNT: dict[Stance, Collection[Proof]] = {
    Stance.STATED: set(Proof),
    Stance.EXAMPLE: {Proof.HISTORY, Proof.CLOSED_SET, Proof.NEAR_MISS},
    Stance.PLANNED: {Proof.HISTORY},
    Stance.CHANGING: {Proof.HISTORY},
    Stance.FOREIGN: {Proof.HISTORY},
    Stance.LOCAL: {Proof.HISTORY},
    Stance.ABSENT: (),
}


@dataclass(frozen=True)
class Judged:
    """An outcome at its place in a document. Housekeeping rules have no `claim`."""

    rule: str
    document: Document
    start: int
    end: int
    outcome: Outcome
    claim: Claim | None = None

    @property
    def subject(self) -> str:
        return self.document.text[self.start : self.end]

    @property
    def is_refuted(self) -> bool:
        return self.outcome.verdict == "refuted"


def judge_document(
    inquiry: Inquiry, document: Document, claims: Iterable[Claim], rules: Collection[str]
) -> list[Judged]:
    judged = [entry for claim in claims for entry in _judge(inquiry, claim, rules)]
    judged = _with_other_mentions(_without_overlaps(judged))
    has_paths = any(isinstance(entry.claim, PathClaim) for entry in judged)
    if has_paths and "foreign-file" in rules and inquiry.once(survey, document).is_foreign:
        judged.append(_foreign_file(inquiry, document))
    return sorted(judged, key=lambda entry: (entry.start, entry.end, entry.rule))


def _judge(inquiry: Inquiry, claim: Claim, rules: Collection[str]) -> Iterator[Judged]:
    kind: type = type(claim)
    judges = [(rule, judge) for rule, judge in judges_of(kind) if rule in rules]
    if not _PROOFS_THAT_COUNT[claim.stance]:
        if judges and isinstance(claim, NameClaim | PathClaim | CitationClaim):
            outcome = unknown(claim.stance.value)
            yield Judged(judges[0][0], claim.document, claim.start, claim.end, outcome, claim)
        return
    for rule, judge in judges:
        for reported_as, outcome in _pinned(inquiry, claim, rule, judge):
            where = outcome.at or claim
            if outcome.verdict == "refuted" and (doubt := _doubt(inquiry, claim, outcome)):
                outcome = unknown(doubt)
            outcome = with_safety(inquiry, claim, outcome)
            if reported_as in rules:
                yield Judged(reported_as, claim.document, where.start, where.end, outcome, claim)


def _outcomes(inquiry: Inquiry, claim: Claim, judge: Judge) -> list[Outcome]:
    try:
        return list(judge(claim, inquiry))
    except (GitError, Unreadable, RecursionError) as error:
        reason = (
            "its code is nested too deeply" if isinstance(error, RecursionError) else str(error)
        )
        line, _ = claim.document.position(claim.start)
        inquiry.notes[f"skipped a claim at {claim.document.path}:{line}: {reason}"] = None
        return [unknown(reason)]


def _pinned(
    inquiry: Inquiry, claim: Claim, rule: str, judge: Judge
) -> Iterator[tuple[str, Outcome]]:
    """A pinned claim speaks of its commit. If it held there, a later change calls for review."""
    is_timeless = isinstance(claim, LinkClaim | CommitClaim | PassageClaim | SkillClaim)
    then = None
    with inquiry.asking_history():
        then = inquiry.at(claim.pin) if claim.pin and not is_timeless else None
    if isinstance(claim, CitationClaim) and claim.pin:
        outcomes = (
            _outcomes(then, claim, judge) if then else [unknown("its commit is not in this clone")]
        )
        yield from ((rule, outcome) for outcome in outcomes)
        return
    for outcome in _outcomes(inquiry, claim, judge):
        earlier = _outcomes(then, claim, judge) if then and outcome.verdict == "refuted" else []
        if then and earlier and all(past.verdict == "verified" for past in earlier):
            text = (
                f"{outcome.text[:-1]}, since this passage "
                f"was pinned at {short(then.main.history.head)}."
            )
            yield (
                "changed-since-pin",
                replace(outcome, text=text, severity="warning", edits=(), proof=Proof.HISTORY),
            )
        else:
            yield rule, outcome


def _doubt(inquiry: Inquiry, claim: Claim, outcome: Outcome) -> str | None:
    if outcome.proof not in _PROOFS_THAT_COUNT[claim.stance]:
        return claim.stance.value
    if claim.stance is Stance.CHANGING and _names_successor(claim, outcome):
        return "the text itself tells of this change"
    is_about_root = any(evidence.root for evidence in outcome.evidence)
    if outcome.proof is Proof.HISTORY or isinstance(claim, SkillClaim) or is_about_root:
        return None
    if inquiry.once(survey, claim.document).is_foreign:
        return ANOTHER_PROJECT
    is_weak = outcome.proof in (Proof.NAMESPACE, Proof.NEAR_MISS)
    return ANOTHER_PROJECT if is_weak and is_foreign_section(inquiry, claim.block) else None


def _names_successor(claim: Claim, outcome: Outcome) -> bool:
    """As in "`old` -> `new`", which a fix would turn into nonsense."""
    successors = (f"`{edit.text}{end}" for edit in outcome.edits for end in "`(")
    return any(successor in claim.block.text for successor in successors)


def _without_overlaps(judged: list[Judged]) -> list[Judged]:
    """Of several refutations of the same words, the best one stays."""

    def rank(entry: Judged) -> tuple[bool, bool, int]:
        outcome = entry.outcome
        return (
            outcome.proof is not Proof.HISTORY,
            outcome.severity != "error",
            RULES.index(entry.rule),
        )

    kept = [entry for entry in judged if not entry.is_refuted]
    taken: list[tuple[int, int]] = []
    for entry in sorted((entry for entry in judged if entry.is_refuted), key=rank):
        index = bisect_left(taken, (entry.end, 0))
        if index == 0 or taken[index - 1][1] <= entry.start:
            insort(taken, (entry.start, entry.end))
            kept.append(entry)
    return kept


def _with_other_mentions(judged: list[Judged]) -> list[Judged]:
    """A name that one sentence proves false is as false in the file's examples."""
    proved = {
        e.claim.name.text: e
        for e in judged
        if e.is_refuted and isinstance(e.claim, NameClaim) and e.outcome.proof is Proof.NAMESPACE
    }

    def settled(entry: Judged) -> Judged:
        claim = entry.claim
        if not isinstance(claim, NameClaim) or entry.outcome.verdict != "unknown":
            return entry
        proof = (
            proved.get(claim.name.text) if claim.stance in (Stance.STATED, Stance.EXAMPLE) else None
        )
        return replace(entry, rule=proof.rule, outcome=proof.outcome) if proof else entry

    return [settled(entry) for entry in judged]


def _foreign_file(inquiry: Inquiry, document: Document) -> Judged:
    found = inquiry.once(survey, document)
    first, total = found.strangers[0], len(found.strangers) + len(found.known)
    message = (
        f"This file is about another project: "
        f"{len(found.strangers)} of its {total} paths are not here."
    )
    examples = seen(
        inquiry.main, f"among them {listed((claim.path for claim in found.strangers), 4)}"
    )
    advice = seen(inquiry.main, "name that project with --root or --repo, or exclude the file")
    outcome = refuted(Proof.NAMESPACE, message, examples, advice, doubtful=True)
    return Judged("foreign-file", document, first.start, first.end, outcome)
