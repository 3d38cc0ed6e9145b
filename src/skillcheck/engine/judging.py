"""The verdicts on one reference: resolve it, check what is said of it, and explain what fails."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial

from skillcheck.checks import ignores_stance, judges_of, rule_for
from skillcheck.engine.traces import with_trace
from skillcheck.errors import GitError, Unreadable
from skillcheck.explainers import explain
from skillcheck.explainers.changes import names_successor
from skillcheck.explainers.failure import Failure
from skillcheck.instructions.references import Form, Reference, Token
from skillcheck.instructions.stance import Stance
from skillcheck.resolve.binding import Outcome
from skillcheck.resolve.context import Context
from skillcheck.resolve.references import resolve_reference
from skillcheck.resolve.results import Proof, Reason
from skillcheck.verdicts import unknown, verdict_of
from skillcheck.verdicts.outcomes import verdict_on
from skillcheck.verdicts.questions import as_question
from skillcheck.verdicts.record import Verdict

_USUAL_RULES = {Form.PATH: "missing-path", Form.COMMAND: "broken-command"}


def judge_reference(
    context: Context, reference: Reference, rules: Collection[str]
) -> Iterator[Verdict]:
    rule = _USUAL_RULES.get(reference.form, "missing-symbol")
    settle = partial(_settled, context, reference)
    only_asks = len(rules) == 1 and "unaccounted-name" in rules
    try:
        for outcome in resolve_reference(context, reference):
            if (rule := rule_for(outcome.kind)) in rules or only_asks:
                verdict = settle(rule, verdict_on(context, outcome), outcome)
                if verdict.is_unaccounted or not only_asks:
                    yield verdict._replace(bound_to=type(outcome.binding.scope).__name__)
        for rule, judge in judges_of(reference.form):
            for verdict in judge(context, reference) if rule in rules else ():
                yield settle(rule, verdict)
    except (GitError, Unreadable, RecursionError) as error:
        why = "its code is nested too deeply" if isinstance(error, RecursionError) else str(error)
        line, _ = reference.document.position(reference.start)
        context.note(f"skipped a claim at {reference.document.path}:{line}: {why}")
        yield settle(rule, unknown(Reason.UNREADABLE, why))


def _settled(
    context: Context,
    reference: Reference,
    rule: str,
    verdict: Verdict,
    outcome: Outcome | None = None,
) -> Verdict:
    span = verdict.at or reference
    subject = Token(reference.document.text[span.start : span.end], span.start)
    verdict = verdict._replace(rule=rule, at=subject)
    if verdict.is_refuted or verdict.is_unaccounted:
        return _weighed(Failure(context, reference, verdict, outcome, ignores_stance(rule)))
    return with_trace(context, reference, verdict) if context.traced else verdict


def _weighed(failure: Failure) -> Verdict:
    """A finding, a question, or an unknown with its reason."""
    context, reference, verdict = failure.context, failure.reference, failure.verdict
    explanation = explain(failure)
    if explanation is None:
        if verdict.is_unaccounted:
            return as_question(context, reference, verdict, failure.outcome)
        return verdict if _may_rewrite(failure) else _with_unsafe_edits(verdict)
    if explanation.settles or failure.outcome is None:
        explained = verdict_of(explanation.reason, verdict.subject, at=verdict.at)
        return explained._replace(rule=verdict.rule, explainer=explanation.explainer)
    return as_question(context, reference, verdict, failure.outcome, explanation.reason)


def _may_rewrite(failure: Failure) -> bool:
    """The old words may be meant: in a change log, of another project, or beside the new ones."""
    reference, verdict, block = failure.reference, failure.verdict, failure.reference.block
    wording = failure.context.wording(reference.document)
    if verdict.proof is not Proof.DRIFT or wording.is_change_log(block):
        return False
    is_beside_new = any(names_successor(block.text, block.document, e) for e in verdict.edits)
    return wording.stance(reference) is not Stance.FOREIGN and not is_beside_new


def _with_unsafe_edits(verdict: Verdict) -> Verdict:
    return verdict._replace(edits=tuple(replace(edit, safe=False) for edit in verdict.edits))
