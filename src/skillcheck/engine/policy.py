"""The one step that decides which of the checks' refutations count, and which fixes are safe."""

from __future__ import annotations

import posixpath
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from enum import Enum
from itertools import pairwise

from skillcheck.checks import RULES, ignores_stance, judges_of
from skillcheck.engine.ignores import Ignores
from skillcheck.engine.ledger import Judgement, Span
from skillcheck.errors import GitError, Unreadable
from skillcheck.instructions.document import Document
from skillcheck.instructions.references import Form, Reference, Token
from skillcheck.instructions.stance import Stance
from skillcheck.instructions.structure import sentence_of
from skillcheck.model import Edit
from skillcheck.plumbing.phrases import listed
from skillcheck.resolve.context import Context
from skillcheck.resolve.foreign import is_foreign_section, survey
from skillcheck.resolve.results import Proof, Reason
from skillcheck.verdicts import refuted, seen, unknown
from skillcheck.verdicts.record import Verdict

# What was there when its line was written was meant, in whatever words. Only a denial differs.
_PROOFS_THAT_COUNT: dict[Stance, Collection[Proof]] = {
    **dict.fromkeys(Stance, frozenset({Proof.DRIFT})),
    Stance.STATED: frozenset(Proof),
    Stance.EXAMPLE: frozenset(Proof) - {Proof.NAMESPACE},
    Stance.DENIED: (),
}


def judge_document(context: Context, path: str, rules: Collection[str]) -> Judgement:
    try:
        reading = context.library.reading(path)
    except Unreadable as error:
        return Judgement([], [], (0, "file", str(error)))
    document = reading.document
    judged = [(r, verdict) for r in reading.references for verdict in _judge(context, r, rules)]
    verdicts = _with_other_mentions(context, judged)
    if "foreign-file" in rules and survey(context, document).is_foreign:
        verdicts.append(_foreign_file(context, document))
    ignores = Ignores(document)
    verdicts = [ignores.apply(verdict, others) for verdict, others in _without_overlaps(verdicts)]
    if "unused-ignore" in rules:
        repo = context.main.snapshot.repo
        has_history = repo is not None and not repo.is_shallow and not repo.is_partial
        is_complete = has_history and not any(verdict.needs_root for verdict in verdicts)
        verdicts += ignores.unused(rules, is_complete=is_complete)
    verdicts.sort(key=lambda verdict: (verdict.subject.start, verdict.subject.end, verdict.rule))
    unread = next(((block.start, "example", why) for block, why in reading.skipped), None)
    return Judgement(verdicts, list(_passages(document)), unread)


def _passages(document: Document) -> Iterator[Span]:
    for block in document.blocks:
        is_header = bool(block.table) and block is block.table[0]
        if block.kind in ("paragraph", "row", "fence") and not is_header and block.text.strip():
            titles = (
                section.title.strip() for section in block.section.lineage() if section.heading
            )
            yield Span(block.start, block.end, tuple(titles)[::-1])


def _judge(context: Context, reference: Reference, rules: Collection[str]) -> Iterator[Verdict]:
    for rule, judge in judges_of(reference.form):
        if rule not in rules:
            continue
        try:
            verdicts = [_weighed(context, reference, rule, v) for v in judge(context, reference)]
        except (GitError, Unreadable, RecursionError) as error:
            why = (
                "its code is nested too deeply" if isinstance(error, RecursionError) else str(error)
            )
            line, _ = reference.document.position(reference.start)
            context.note(f"skipped a claim at {reference.document.path}:{line}: {why}")
            verdicts = [unknown(Reason.UNREADABLE, why)]
        for verdict in verdicts:
            start, end = (
                (verdict.at.start, verdict.at.end)
                if verdict.at
                else (reference.start, reference.end)
            )
            yield verdict._replace(rule=rule, at=Token(reference.document.text[start:end], start))


def _weighed(context: Context, reference: Reference, rule: str, verdict: Verdict) -> Verdict:
    if not verdict.is_refuted:
        return verdict
    if doubt := _doubt(context, reference, rule, verdict):
        return unknown(doubt, at=verdict.at)
    if any(edit.safe for edit in verdict.edits) and not _may_rewrite(context, reference, verdict):
        return verdict._replace(edits=tuple(replace(edit, safe=False) for edit in verdict.edits))
    return verdict


def _doubt(context: Context, reference: Reference, rule: str, verdict: Verdict) -> Enum | None:
    proof, wording = verdict.proof, context.wording(reference.document)
    stance = Stance.STATED if ignores_stance(rule) else wording.stance(reference)
    if proof not in _PROOFS_THAT_COUNT[stance]:
        return stance
    sentence = sentence_of(reference)
    text = sentence.text if sentence and not reference.block.table else reference.block.text
    is_told = (
        reference.form is not Form.LINK
        and not reference.in_fence
        and any(_names(text, reference.document, edit) for edit in verdict.edits)
    )
    if is_told and proof in (Proof.DRIFT, Proof.GONE_WITH, Proof.GONE_BEFORE):
        return Reason.TELLS_OF_CHANGE
    if proof in (Proof.GONE_WITH, Proof.GONE_BEFORE):
        # Whoever removes a thing and names it in the same breath is most likely saying so.
        is_listed = reference.in_fence or reference.form is Form.LINK or context.siblings(reference)
        is_told = proof is Proof.GONE_WITH and not is_listed
        return (
            Reason.TELLS_OF_CHANGE if is_told or wording.may_tell_of_a_change(reference) else None
        )
    if proof is Proof.DRIFT or rule == "missing-skill" or any(e.root for e in verdict.evidence):
        return None
    is_weak = proof in (Proof.NAMESPACE, Proof.NEAR_MISS)
    is_foreign = survey(context, reference.document).is_foreign
    return (
        Reason.ANOTHER_PROJECT
        if is_foreign or (is_weak and is_foreign_section(context, reference.block))
        else None
    )


def _may_rewrite(context: Context, reference: Reference, verdict: Verdict) -> bool:
    """The old words may be meant: in a change log, of another project, or beside the new ones."""
    wording, block = context.wording(reference.document), reference.block
    if verdict.proof is not Proof.DRIFT or wording.is_change_log(block):
        return False
    if wording.stance(reference) in (Stance.FOREIGN, Stance.PAST):
        return False
    return not any(_names(block.text, block.document, edit) for edit in verdict.edits)


def _names(text: str, document: Document, edit: Edit) -> bool:
    """Whether a text holds the new name already, as in "`old` is now `new`"."""
    old, new = (side.rstrip("/") for side in (document.text[edit.start : edit.end], edit.text))
    if posixpath.basename(old) != posixpath.basename(new):
        new = posixpath.basename(new)
    if not any(map(str.isalpha, new)):  # a line number or a value may stand there by chance
        return False
    pieces = f" {text.replace(old, ' ') if new in old else text} ".split(new)
    edges = (left[-1:] + right[:1] for left, right in pairwise(pieces))
    return any(not any(mark.isalnum() or mark in "_-" for mark in edge) for edge in edges)


def _with_other_mentions(
    context: Context, judged: list[tuple[Reference, Verdict]]
) -> list[Verdict]:
    """A name that one sentence proves false is as false in the file's examples and asides."""
    proved = {
        verdict.subject.text.lstrip("@"): verdict
        for reference, verdict in judged
        if verdict.is_refuted and reference.form is Form.NAME and not verdict.scope
        if verdict.rule in ("missing-symbol", "missing-macro", "missing-env-var")
    }

    def settled(reference: Reference, verdict: Verdict) -> Verdict:
        is_open = verdict.status == "unknown" and verdict.rule.startswith("missing-")
        proof = proved.get(reference.name) if is_open and reference.form is Form.NAME else None
        if proof is None or context.stance(reference) not in (Stance.STATED, Stance.EXAMPLE):
            return verdict
        name = reference.parts[-1]
        edits = (Edit(name.start, name.end, edit.text, safe=False) for edit in proof.edits[:1])
        return proof._replace(at=name, edits=tuple(edits))

    return [settled(reference, verdict) for reference, verdict in judged]


def _without_overlaps(verdicts: list[Verdict]) -> Iterator[tuple[Verdict, list[str]]]:
    """Of several refutations of the same words the best stays, with the rules of the others.

    A namesake elsewhere does not make those words verified, so no other verdict on them stays.
    """

    def rank(verdict: Verdict) -> tuple[bool, bool, bool, int]:
        is_drift, is_error = verdict.proof is Proof.DRIFT, verdict.severity == "error"
        return not is_error, not is_drift, not verdict.edits, RULES.index(verdict.rule)

    taken: list[tuple[int, int]] = []

    def overlapped(subject: Token) -> tuple[int, int] | None:
        index = bisect_left(taken, (subject.end, 0))
        return taken[index - 1] if index and taken[index - 1][1] > subject.start else None

    best: dict[tuple[int, int], Verdict] = {}
    others: dict[tuple[int, int], list[str]] = defaultdict(list)
    for verdict in sorted((verdict for verdict in verdicts if verdict.is_refuted), key=rank):
        if span := overlapped(verdict.subject):
            others[span].append(verdict.rule)
        else:
            span = verdict.subject.start, verdict.subject.end
            insort(taken, span)
            best[span] = verdict
    yield from ((verdict, others[span]) for span, verdict in best.items())
    for verdict in verdicts:
        if not verdict.is_refuted and not (taken and overlapped(verdict.subject)):
            yield verdict, []


def _foreign_file(context: Context, document: Document) -> Verdict:
    found = survey(context, document)
    strangers, total = len(found.strangers), len(found.strangers) + len(found.known)
    verdict = refuted(
        Proof.NAMESPACE,
        f"This file is about another project: {strangers} of its {total} paths are not here.",
        seen(context.main, f"among them {listed((path.name for path in found.strangers), 4)}"),
        seen(context.main, "name that project with --root or --repo, or exclude the file"),
        at=found.strangers[0].subject,
        cause=f"{document.path} is foreign",
    )
    return verdict._replace(rule="foreign-file", severity="note")
