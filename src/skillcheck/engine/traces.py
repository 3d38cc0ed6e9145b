"""For `claims`: the commits that changed a verified name's code after its line was written."""

from __future__ import annotations

from skillcheck.instructions.references import Form, Reference
from skillcheck.plumbing.phrases import short
from skillcheck.resolve.citations.pins import changes_to, definition_subject
from skillcheck.resolve.context import Context
from skillcheck.verdicts import changed, seen
from skillcheck.verdicts.record import Verdict

_SHOWN_COMMITS = 8


def with_trace(context: Context, reference: Reference, verdict: Verdict) -> Verdict:
    """It is only evidence, so that `claims` and `verify` give the same verdicts."""
    tree, anchor = context.main, verdict.anchor
    is_named = verdict.status == "verified" and verdict.depth == "name"
    if not (is_named and reference.form is Form.NAME and anchor and anchor.name):
        return verdict
    if reference.in_fence or anchor.root != tree.name:
        return verdict
    with context.asking_history():
        if origin := context.origin(reference, tree):
            path, commits = changes_to(tree, definition_subject(origin, anchor.file, anchor.name))
            if commits:
                lead = seen(tree, f"{anchor.name} has changed since {short(origin)} wrote this")
                steps = (changed(tree, "changed", c, path) for c in commits[:_SHOWN_COMMITS])
                return verdict._replace(evidence=(*verdict.evidence, lead, *steps))
    return verdict
