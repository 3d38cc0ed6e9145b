"""What a check says about a claim."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from textwrap import shorten

from skillcheck.codebase.tree import Tree
from skillcheck.instructions.claims import Token
from skillcheck.model import Edit, Evidence, Severity, Verdict
from skillcheck.plumbing.phrases import short


class Proof(Enum):
    """Why a claim is false. The engine decides which proofs count under which stance."""

    HISTORY = auto()  # it held when it was written, and a later change broke it
    CLOSED_SET = auto()  # everything of its kind is known, and it is not among them
    NAMESPACE = auto()  # the repository owns its family or its folder, and lacks it
    NEAR_MISS = auto()  # something real is spelt almost the same


@dataclass(frozen=True)
class Outcome:
    """`text` is a finding's message, or why a claim is unknown. `at` narrows the subject."""

    verdict: Verdict
    text: str = ""
    evidence: tuple[Evidence, ...] = ()
    proof: Proof | None = None
    severity: Severity = "error"
    edits: tuple[Edit, ...] = ()
    at: Token | None = None


def verified(*evidence: Evidence, at: Token | None = None) -> Outcome:
    return Outcome("verified", evidence=evidence, at=at)


def unknown(reason: str, *evidence: Evidence, at: Token | None = None) -> Outcome:
    return Outcome("unknown", reason, evidence, at=at)


def refuted(
    proof: Proof,
    message: str,
    *evidence: Evidence | None,
    doubtful: bool = False,
    edits: Iterable[Edit] = (),
    at: Token | None = None,
) -> Outcome:
    """A `doubtful` refutation and a near miss are warnings."""
    severity: Severity = "warning" if doubtful or proof is Proof.NEAR_MISS else "error"
    shown = tuple(item for item in evidence if item)
    return Outcome("refuted", message, shown, proof, severity, tuple(edits), at)


def seen(tree: Tree, note: str, path: str | None = None, line: int | None = None) -> Evidence:
    return Evidence(note, path, line, root=tree.name)


def changed(
    tree: Tree, what: str, commit: str | None, path: str | None = None, line: int | None = None
) -> Evidence:
    """`what` is a participle, such as "moved". With no commit, the change is uncommitted."""
    if commit is None:
        return seen(tree, f"{what} by an uncommitted change", path, line)
    subject = shorten(tree.history.subject(commit), 72, placeholder="...")
    note = f'{what} by "{subject}"'
    return Evidence(note, path, line, short(commit), tree.name)
