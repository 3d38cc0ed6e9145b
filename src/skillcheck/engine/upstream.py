"""What fails in a fork is judged once more, by the same rules, in its upstream project."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from enum import Enum

from skillcheck.codebase.history import history_of
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Reference
from skillcheck.model import Anchor, Evidence, bare
from skillcheck.resolve.context import Context
from skillcheck.resolve.results import Proof
from skillcheck.resolve.upstream import added_by, definition_of, speaks_of_upstream
from skillcheck.verdicts import changed, refuted, seen, unknown
from skillcheck.verdicts.record import Verdict

RULE = "upstream-only"

Judge = Callable[[Context, Reference, Collection[str]], Iterable[Verdict]]

# A mere use of a name verifies these, so upstream must also be seen to define it.
_OF_NAMES = frozenset({"missing-symbol", "missing-macro", "missing-env-var"})
_OF_PLACES = frozenset({"missing-path", "broken-link", "missing-skill", "missing-page"})
_COMPARED = (
    _OF_NAMES
    | _OF_PLACES
    | {
        *("wrong-location", "wrong-value", "wrong-call"),
        *("broken-import", "broken-command", "missing-message"),
    }
)
_BY_HISTORY = (Proof.DRIFT, Proof.GONE_WITH, Proof.GONE_BEFORE)


class UpstreamReason(Enum):
    SAID = "upstream's, as the text says"


def with_upstream(
    judge: Judge, context: Context, reference: Reference, rules: Collection[str]
) -> Iterator[Verdict]:
    if context.upstream is None or RULE not in rules:
        yield from judge(context, reference, rules)
        return
    ours = list(judge(context, reference, {*rules, *_COMPARED}))
    in_doubt = [verdict for verdict in ours if _may_be_upstreams(verdict)]
    there = _as_upstream(context, context.upstream)
    theirs = list(judge(there, reference, _COMPARED)) if in_doubt else []
    for verdict in ours:
        anchor = _where_it_holds(there.main, verdict, theirs) if verdict in in_doubt else None
        if anchor:
            yield _upstream_only(context, reference, verdict, anchor)._replace(rule=RULE)
        elif verdict.rule in rules:
            yield verdict


def _may_be_upstreams(verdict: Verdict) -> bool:
    is_unproved = verdict.is_refuted and verdict.proof not in _BY_HISTORY
    is_ours = not any(step.root for step in verdict.evidence)
    return (is_unproved or verdict.is_unaccounted) and verdict.rule in _COMPARED and is_ours


@remembered
def _as_upstream(context: Context, upstream: Tree) -> Context:
    """As if the documents lay there."""
    return Context(upstream, upstream, context.library)


def _where_it_holds(upstream: Tree, verdict: Verdict, theirs: list[Verdict]) -> Anchor | None:
    ours = verdict.subject
    same = [v for v in theirs if v.subject.start < ours.end and ours.start < v.subject.end]
    if verdict.rule == "wrong-call":  # A call that fits is verified as a whole.
        same = theirs
    kin = _OF_NAMES if verdict.rule in _OF_NAMES else {verdict.rule}
    held = next((v for v in same if v.status == "verified" and v.rule in kin), None)
    if held is None or any(v.is_refuted and v.rule in kin for v in same):
        return None
    if verdict.rule in _OF_NAMES and not verdict.scope:
        return definition_of(upstream, bare(ours.text))
    return held.anchor


def _upstream_only(
    context: Context, reference: Reference, verdict: Verdict, anchor: Anchor
) -> Verdict:
    assert context.upstream is not None
    upstream, at = context.upstream, verdict.subject
    if speaks_of_upstream(context, reference):
        return unknown(UpstreamReason.SAID, at=at)
    is_absent = verdict.rule in _OF_NAMES | _OF_PLACES or verdict.is_unaccounted
    # A value was set by whichever commit last touched it, and not by the one that added its name.
    commit, word = None, "" if verdict.rule in _OF_PLACES else bare(at.text)
    with context.asking_history():
        if history_of(upstream).exists and verdict.rule != "wrong-value":
            commit = added_by(upstream, anchor.file, word)
    there: Evidence = (
        changed(upstream, "added upstream", commit, anchor.file, anchor.line)
        if commit
        else seen(upstream, "upstream has it here", anchor.file, anchor.line)
    )
    return refuted(
        Proof.CLOSED_SET,
        f"{at.text} exists only upstream."
        if is_absent
        else f"{verdict.text} It holds only upstream.",
        there,
        *verdict.evidence,
        edits=[replace(edit, safe=False) for edit in verdict.edits],
        at=at,
        scope=verdict.scope,
    )
