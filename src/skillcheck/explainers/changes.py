"""Text that knows of the change which history holds against it."""

from __future__ import annotations

import posixpath
from itertools import pairwise

from skillcheck.codebase.history import history_of
from skillcheck.explainers.failure import Failure
from skillcheck.instructions.document import Document
from skillcheck.instructions.references import Form, Reference, Role, Token
from skillcheck.instructions.stance import words_around
from skillcheck.instructions.structure import sentence_of
from skillcheck.model import Edit
from skillcheck.resolve.binding import Kind
from skillcheck.resolve.context import Context
from skillcheck.resolve.paths.bind import resolve_path
from skillcheck.resolve.results import Found, Proof, Reason, Unknown

_LINES_OF_A_SENTENCE = 6


def moved_to_submodule(failure: Failure) -> Unknown | None:
    gone = failure.gone
    is_skill = failure.outcome and failure.outcome.kind is Kind.SKILL
    if not (gone and gone.commit and (failure.is_nowhere or is_skill)) or gone.successor:
        return None
    is_moved = history_of(failure.tree).adds_submodule(gone.commit)
    return Unknown(Reason.MOVED_TO_SUBMODULE) if is_moved else None


def of_its_time(failure: Failure) -> Unknown | None:
    """After a commit or a pull request, a sentence quotes the code as that change had it."""
    reference = failure.reference
    is_quoted = reference.is_piece or failure.verdict.rule == "wrong-value"
    sentence = sentence_of(reference) if is_quoted else None
    if sentence is None:
        return None
    hashes = failure.context.structure(reference.document).in_block(reference.block, Form.HASH)
    numbers = sentence.text[: max(0, reference.start - sentence.start)].split("#")[1:]
    follows_a_change = any(number[:2].isdigit() for number in numbers) or any(
        sentence.start <= other.start < reference.start and other.role is Role.PLAIN
        for other in hashes
    )
    return Unknown(Reason.OF_ITS_TIME) if follows_a_change else None


def in_change_log(failure: Failure) -> Unknown | None:
    """An entry is right about its own time. A link in it must still lead somewhere."""
    reference = failure.reference
    if failure.outcome is None or reference.form is Form.LINK:
        return None
    is_logged = failure.context.wording(reference.document).is_change_log(reference.block)
    return Unknown(Reason.OF_ITS_TIME) if is_logged else None


def tells_of_change(failure: Failure) -> Unknown | None:
    # Nobody links to what they say is gone.
    is_pointer = failure.reads_wording or failure.reference.form in (Form.LINK, Form.LINES)
    return Unknown(Reason.TELLS_OF_CHANGE) if not is_pointer and _tells(failure) else None


def _tells(failure: Failure) -> bool:
    context, reference, verdict = failure.context, failure.reference, failure.verdict
    sentence, block = sentence_of(reference), reference.block
    text = sentence.text if sentence and not block.table else block.text
    if sentence and any(names_successor(text, block.document, edit) for edit in verdict.edits):
        # A sentence about a default often lists the other values too.
        return verdict.rule != "wrong-value" or _was_reworded_since(failure)
    # Whoever removes a thing and names it in the same breath is most likely saying so.
    if verdict.proof is Proof.GONE_WITH and sentence:
        before, _ = words_around(reference, sentence)
        is_offered = context.reading(block.document).cues["instructs"].ends(before)
        is_listed = any(_is_still_there(context, other) for other in context.siblings(reference))
        if not (is_offered or is_listed):
            return True
    if not context.wording(reference.document).may_tell_of_a_change(reference):
        return False
    return verdict.proof is not Proof.DRIFT or _was_reworded_since(failure)


def _is_still_there(context: Context, reference: Reference) -> bool:
    if reference.form is Form.PATH:
        return isinstance(resolve_path(context, reference).resolution, Found)
    return context.main.has(reference.name)


def _was_reworded_since(failure: Failure) -> bool:
    """Whether the sentence was edited with or after the change, and so perhaps to tell of it."""
    context, reference, evidence = failure.context, failure.reference, failure.verdict.evidence
    change, home = next((step for step in evidence if step.commit), evidence[0]), context.home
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


def names_successor(text: str, document: Document, edit: Edit) -> bool:
    """Whether a text holds the new name already, as in "`old` is now `new`"."""
    old, new = (side.rstrip("/") for side in (document.text[edit.start : edit.end], edit.text))
    if posixpath.basename(old) != posixpath.basename(new):
        new = posixpath.basename(new)
    if not any(map(str.isalpha, new)):  # a line number or a value may stand there by chance
        return False
    pieces = f" {text.replace(old, ' ') if new in old else text} ".split(new)
    edges = (left[-1:] + right[:1] for left, right in pairwise(pieces))
    return any(not any(mark.isalnum() or mark in "_-" for mark in edge) for edge in edges)
