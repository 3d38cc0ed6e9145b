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

from skillcheck.instructions.document import Block
from skillcheck.instructions.references import Form, Reference
from skillcheck.model import Evidence
from skillcheck.resolve.context import Context
from skillcheck.resolve.results import Proof
from skillcheck.resolve.statements.conflicts import denial_of, other_default, twin_row
from skillcheck.verdicts import refuted
from skillcheck.verdicts.record import Verdict


def _conflict(message: str, note: str, other: Reference | Block) -> Verdict:
    evidence = Evidence(note, other.document.path, other.document.position(other.start)[0])
    return refuted(Proof.NAMESPACE, message, evidence, doubtful=True)


def _name(context: Context, reference: Reference) -> Iterator[Verdict]:
    name = reference.name
    if denial := denial_of(context, reference):
        message = f"{denial.document.path} says that {name} does not exist."
        yield _conflict(message, "the denial", denial)._replace(at=reference.parts[-1])
    elif defaults := other_default(context, reference):
        ours, other, theirs = defaults
        message = f"{other.document.path} gives {name} the default {theirs.text}, not {ours.text}."
        yield _conflict(message, "the other default", other)


def _row(context: Context, reference: Reference) -> Iterator[Verdict]:
    if twin := twin_row(context, reference):
        message = f"The table has two different rows for {reference.name}."
        yield _conflict(message, "the other row", twin)


JUDGES = {Form.NAME: _name, Form.PATH: _row}
