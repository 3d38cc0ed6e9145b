"""What a module lacks, in words, with the fix for an import that has moved."""

from __future__ import annotations

from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Role
from skillcheck.instructions.shapes import is_distinctive
from skillcheck.model import Edit
from skillcheck.resolve.binding import Binding
from skillcheck.resolve.context import Context
from skillcheck.resolve.names.moved_modules import (
    ModuleMove,
    defined_elsewhere,
    moved_module,
    new_source,
    written_module,
)
from skillcheck.resolve.results import Gone, NotIn, Proof
from skillcheck.verdicts import cause_of, changed, refuted, seen_at, verdict_of
from skillcheck.verdicts.record import Verdict


def module_verdict(context: Context, binding: Binding, found: Gone | NotIn) -> Verdict:
    reference, name, tree = binding[:3]
    if isinstance(found, Gone) and (move := moved_module(context, reference, tree, found.then)):
        return _move_verdict(tree, move, found.proof)
    # Of `from a.b import c`, the subject is a.b if that is what is missing.
    is_source = reference.role is Role.IMPORT and name.start < reference.start
    at = None
    if is_source:
        at = written_module(reference, sum(p.start < reference.start for p in reference.parts))
    verdict = verdict_of(found, name, at=at)
    is_last = name == reference.parts[-1]
    now = defined_elsewhere(tree, name.text) if is_last and is_distinctive(name.text) else None
    if now is None or (isinstance(found, Gone) and found.successor):
        return verdict
    verdict = verdict._replace(evidence=(*verdict.evidence, seen_at(now, "it is defined here")))
    if isinstance(found, Gone) and (source := new_source(context, reference, found, now)):
        old, new = source
        return verdict._replace(edits=(Edit(old.start, old.end, new),))
    return verdict


def _move_verdict(tree: Tree, move: ModuleMove, proof: Proof) -> Verdict:
    old, new = move.written, move.dotted
    return refuted(
        proof,
        f"{old.text} is now {new}." if new else f"{old.text} moved to {move.path}.",
        changed(tree, "moved", move.commit, move.path),
        edits=[Edit(old.start, old.end, new, move.is_sure)] if new else [],
        at=old,
        cause=cause_of(move.commit, old.text),
    )
