"""The one policy step: from a document's references to the verdicts that stand.

Each reference is judged alone. Repeated mentions, overlaps and ignore comments are weighed here.
"""

from __future__ import annotations

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import partial

from skillcheck.checks import RULES
from skillcheck.engine.checkpoints import Earlier
from skillcheck.engine.ignores import Ignores
from skillcheck.engine.judgement import WHOLE, Judgement, Reads, groups_of
from skillcheck.engine.judging import judge_reference
from skillcheck.engine.upstream import with_upstream
from skillcheck.errors import Unreadable
from skillcheck.instructions.document import Document
from skillcheck.instructions.reading import Reading
from skillcheck.instructions.references import Form, Reference, Token
from skillcheck.instructions.stance import Stance
from skillcheck.model import Edit
from skillcheck.plumbing.phrases import listed
from skillcheck.resolve.context import Context
from skillcheck.resolve.paths.other_projects import survey
from skillcheck.resolve.results import Proof
from skillcheck.review.spans import spans_of
from skillcheck.verdicts import refuted, seen
from skillcheck.verdicts.record import Verdict


def judge_document(
    context: Context, path: str, rules: Collection[str], earlier: Earlier | None
) -> Judgement:
    try:
        reading = context.library.reading(path)
    except Unreadable as error:
        return Judgement([], [], [], (0, "file", str(error)))
    document = reading.document
    checked, reads = _check_groups(context, reading, rules, earlier)
    verdicts = _with_other_mentions(context, [(reading.references[n], v) for n, v in checked])
    verdicts = _without_answered_questions(verdicts)
    ignores = Ignores(document)
    verdicts = [ignores.apply(verdict, others) for verdict, others in _without_overlaps(verdicts)]
    if "unused-ignore" in rules:
        repo = context.main.snapshot.repo
        has_history = repo is not None and not repo.is_shallow and not repo.is_partial
        is_complete = has_history and not any(verdict.needs_root for verdict in verdicts)
        verdicts += ignores.unused(rules, is_complete=is_complete)
    verdicts.sort(key=lambda verdict: (verdict.subject.start, verdict.subject.end, verdict.rule))
    unread = next(((block.start, "example", why) for block, why in reading.skipped), None)
    return Judgement(verdicts, checked, list(spans_of(document)), unread, reads)


def _check_groups(
    context: Context, reading: Reading, rules: Collection[str], earlier: Earlier | None
) -> tuple[list[tuple[int, Verdict]], Reads]:
    """Runs the checks on each group of references that is new or stale, and notes what it reads."""
    numbers = groups_of(len(reading.references))

    def check(group: list[int]) -> list[tuple[int, Verdict]]:
        if group != [WHOLE]:
            judge = partial(with_upstream, judge_reference, context)
            return [(n, v) for n in group for v in judge(reading.references[n], rules)]
        is_foreign = "foreign-file" in rules and survey(context, reading.document).is_foreign
        return [(WHOLE, _foreign_file(context, reading.document))] if is_foreign else []

    stale = earlier.stale if earlier else -1
    groups = {bit: group for bit, group in enumerate(numbers) if stale >> bit & 1}
    redone = {number for group in groups.values() for number in group}
    checked = (
        [entry for entry in earlier.judgement.checked if entry[0] not in redone] if earlier else []
    )
    kept = earlier.judgement.reads.by_name().items() if earlier else ()
    masks = defaultdict(int, {read: mask & ~stale for read, mask in kept if mask & ~stale})
    for bit, group in groups.items():
        verdicts, reads = context.memory.recording(check, group)
        checked += verdicts
        for read in reads:
            masks[read] |= 1 << bit
    return sorted(checked, key=lambda entry: entry[0]), Reads.of(masks)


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


def _without_answered_questions(verdicts: list[Verdict]) -> list[Verdict]:
    """Another rule may know the same words as something else: an option, a message, a denial."""
    known = {verdict.subject.end for verdict in verdicts if verdict.status == "verified"}
    return [v for v in verdicts if not (v.is_unaccounted and v.subject.end in known)]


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
            # A pin only adds warnings, so ignoring it must not silence another rule.
            others[span] += [verdict.rule] if verdict.rule != "changed-since-pin" else []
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
