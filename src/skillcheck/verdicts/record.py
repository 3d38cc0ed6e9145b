"""A verdict as plain data, so that it can be stored."""

from __future__ import annotations

from dataclasses import astuple
from typing import Any, NamedTuple

from skillcheck.instructions.references import Token
from skillcheck.model import Anchor, CodeLine, Depth, Edit, Evidence, Severity, Status
from skillcheck.resolve.results import Proof


class Verdict(NamedTuple):
    """`text` is a finding's message, or why a claim is unknown. `at` is the subject.

    `scope` tells apart two facts about one subject, such as one option that two scripts lack.
    The engine fills in `rule`, and `at` where a check leaves it out.
    """

    status: Status
    text: str
    evidence: tuple[Evidence, ...]
    at: Token | None = None
    proof: Proof | None = None
    severity: Severity = "error"
    edits: tuple[Edit, ...] = ()
    scope: str = ""
    cause: str = ""
    anchor: Anchor | None = None
    depth: Depth = "statement"
    needs_root: str = ""
    rule: str = ""
    # The kind of scope that it was bound to, and what explains an unknown one.
    bound_to: str = ""
    explainer: str = ""
    # Of an unaccounted name: how suspect it is, the nearest real names, and its sentence.
    is_unaccounted: bool = False
    suspicion: int = 0
    sentence: str = ""
    near: tuple[str, ...] = ()

    @property
    def is_refuted(self) -> bool:
        return self.status == "refuted"

    @property
    def subject(self) -> Token:
        assert self.at is not None
        return self.at


def to_json(verdict: Verdict) -> list[Any]:
    evidence = [(e.note, e.file, e.line, e.commit, e.root, e._past) for e in verdict.evidence]
    return [*verdict[:2], evidence, *verdict[3:6], list(map(astuple, verdict.edits)), *verdict[7:]]


def from_json(row: list[Any]) -> Verdict:
    status, text, evidence, at, proof, severity, edits, scope, cause, anchor, *rest, near = row
    return Verdict(
        status,
        text,
        tuple(_evidence(*step) for step in evidence),
        Token(*at),
        proof and Proof(proof),
        severity,
        tuple(Edit(*edit) for edit in edits),
        scope,
        cause,
        anchor and Anchor(*anchor),
        *rest,
    )._replace(near=tuple(near))


def _evidence(note: str, file: str, line: int, commit: str, root: str, past: Any) -> Evidence:
    return Evidence(note, file, line, commit, root, past and CodeLine(*past))
