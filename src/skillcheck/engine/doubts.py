"""Why a refutation may not count, and why a proved fix may still be unsafe."""

from __future__ import annotations

import posixpath
from collections.abc import Collection
from dataclasses import replace
from enum import Enum
from itertools import pairwise

from skillcheck.checks import ignores_stance
from skillcheck.codebase.history import history_of
from skillcheck.instructions.document import Document
from skillcheck.instructions.references import Form, Reference, Role, Token
from skillcheck.instructions.stance import Stance, words_around
from skillcheck.instructions.structure import sentence_of
from skillcheck.model import Edit
from skillcheck.resolve.context import Context
from skillcheck.resolve.paths.folders import resolve_path
from skillcheck.resolve.paths.other_projects import is_foreign_section, survey
from skillcheck.resolve.results import Found, Proof, Reason
from skillcheck.verdicts import unknown
from skillcheck.verdicts.record import Verdict

# What was there when its line was written was meant, in whatever words. Only a denial differs.
_PROOFS_THAT_COUNT: dict[Stance, Collection[Proof]] = {
    **dict.fromkeys(Stance, frozenset({Proof.DRIFT})),
    Stance.STATED: frozenset(Proof),
    Stance.EXAMPLE: frozenset(Proof) - {Proof.NAMESPACE},
    Stance.DENIED: (),
}
_BY_HISTORY = (Proof.DRIFT, Proof.GONE_WITH, Proof.GONE_BEFORE)
_LINES_OF_A_SENTENCE = 6


def weighed(context: Context, reference: Reference, rule: str, verdict: Verdict) -> Verdict:
    if not verdict.is_refuted:
        return verdict
    if doubt := _doubt(context, reference, rule, verdict):
        return unknown(doubt, at=verdict.at)
    if any(edit.safe for edit in verdict.edits) and not _may_rewrite(context, reference, verdict):
        return verdict._replace(edits=tuple(replace(edit, safe=False) for edit in verdict.edits))
    return verdict


def _doubt(context: Context, reference: Reference, rule: str, verdict: Verdict) -> Enum | None:
    # A sample of output has its own commits and headings.
    is_its_own = reference.form is Form.HASH or reference.subject.text.startswith("#")
    if (
        is_its_own
        and verdict.proof is not Proof.DRIFT
        and context.wording(reference.document).is_sample
    ):
        return Stance.EXAMPLE
    stance = Stance.STATED if ignores_stance(rule) else context.stance(reference)
    if verdict.proof not in _PROOFS_THAT_COUNT[stance]:
        return stance
    if verdict.proof in _BY_HISTORY:
        if (reference.is_piece or rule == "wrong-value") and _follows_a_change(context, reference):
            return Reason.OF_ITS_TIME
        if ignores_stance(rule):
            return None
        is_told = _tells_of_the_change(context, reference, verdict._replace(rule=rule))
        return Reason.TELLS_OF_CHANGE if is_told else None
    if rule == "missing-skill" or any(step.root for step in verdict.evidence):
        return None
    is_weak = verdict.proof in (Proof.NAMESPACE, Proof.NEAR_MISS)
    is_foreign = survey(context, reference.document).is_foreign or (
        is_weak and is_foreign_section(context, reference.block)
    )
    return Reason.ANOTHER_PROJECT if is_foreign else None


def _follows_a_change(context: Context, reference: Reference) -> bool:
    """After a commit or a pull request, a sentence quotes the code as that change had it."""
    sentence = sentence_of(reference)
    if sentence is None:
        return False
    hashes = context.structure(reference.document).in_block(reference.block, Form.HASH)
    numbers = sentence.text[: max(0, reference.start - sentence.start)].split("#")[1:]
    return any(number[:2].isdigit() for number in numbers) or any(
        sentence.start <= other.start < reference.start and other.role is Role.PLAIN
        for other in hashes
    )


def _tells_of_the_change(context: Context, reference: Reference, verdict: Verdict) -> bool:
    if reference.form in (Form.LINK, Form.LINES):  # nobody links to what they say is gone
        return False
    sentence, block = sentence_of(reference), reference.block
    text = sentence.text if sentence and not block.table else block.text
    if sentence and any(_names(text, block.document, edit) for edit in verdict.edits):
        # A sentence about a default often lists the other values too.
        return verdict.rule != "wrong-value" or _was_reworded_since(context, reference, verdict)
    # Whoever removes a thing and names it in the same breath is most likely saying so.
    if verdict.proof is Proof.GONE_WITH and sentence:
        before, _ = words_around(reference, sentence)
        is_offered = context.reading(block.document).cues["instructs"].ends(before)
        is_listed = any(_is_still_there(context, other) for other in context.siblings(reference))
        if not (is_offered or is_listed):
            return True
    if not context.wording(reference.document).may_tell_of_a_change(reference):
        return False
    return verdict.proof is not Proof.DRIFT or _was_reworded_since(context, reference, verdict)


def _is_still_there(context: Context, reference: Reference) -> bool:
    if reference.form is Form.PATH:
        return isinstance(resolve_path(context, reference).resolution, Found)
    return context.main.has(reference.name)


def _was_reworded_since(context: Context, reference: Reference, verdict: Verdict) -> bool:
    """Whether the sentence was edited with or after the change, and so perhaps to tell of it."""
    change = next((step for step in verdict.evidence if step.commit), verdict.evidence[0])
    home = context.home
    if change.root or home is not context.main:
        return False
    document, history = reference.document, history_of(home)
    where = sentence_of(reference) or reference
    first, last = (
        document.position(at)[0] for at in (where.start, max(where.start, where.end - 1))
    )
    with context.asking_history():
        commit = history.repo.commit(change.commit) if change.commit else None
        for number in range(first, min(last, first + _LINES_OF_A_SENTENCE) + 1):
            start = document.line_starts[number - 1]
            piece = document.text[max(start, where.start) : where.end].partition("\n")[0].strip()
            written = context.origin(reference, home, Token(piece, start)) if piece else ""
            if written is None or (written and commit and history.is_ancestor(commit, written)):
                return True
    return False


def _may_rewrite(context: Context, reference: Reference, verdict: Verdict) -> bool:
    """The old words may be meant: in a change log, of another project, or beside the new ones."""
    wording, block = context.wording(reference.document), reference.block
    if verdict.proof is not Proof.DRIFT or wording.is_change_log(block):
        return False
    is_beside_new = any(_names(block.text, block.document, edit) for edit in verdict.edits)
    return wording.stance(reference) is not Stance.FOREIGN and not is_beside_new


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
