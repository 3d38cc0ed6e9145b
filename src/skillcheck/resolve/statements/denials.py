"""Sentences that say that something does not exist anywhere."""

from __future__ import annotations

from typing import Literal

from skillcheck.instructions.references import Form, Reference
from skillcheck.instructions.shapes import is_distinctive
from skillcheck.resolve.context import Context


def is_plainly_denied(context: Context, reference: Reference) -> Literal["direct", "next"] | None:
    """By its own sentence, or by the next one.

    "There is no X on this path" denies X only there, which no search can contradict.
    """
    mention = reference.mention
    if mention is None or mention.is_bare or reference.is_piece or reference.parts[1:]:
        return None
    cues, wording = context.reading(reference.document).cues, context.wording(reference.document)
    sentence = mention.sentence
    if wording.is_denied_next(sentence):
        directness: Literal["direct", "next"] = "next"
    elif wording.may_deny(sentence) and _denies_without_limit(context, reference):
        directness = "direct"
    else:
        return None
    # A compiler's own macro is defined in some builds, and not in others.
    is_ours = is_distinctive(reference.name) and not reference.name.startswith("__")
    is_checkable = reference.form is Form.PATH or is_ours
    # Migration notes may speak of a release that is still to come.
    is_timeless = not cues["conditional"].is_in(mention.before) and not wording.is_change_log(
        sentence.block
    )
    return directness if is_checkable and is_timeless else None


def _denies_without_limit(context: Context, reference: Reference) -> bool:
    assert reference.mention is not None
    cues = context.reading(reference.document).cues
    before, after = reference.mention.before, reference.mention.after
    clause = after.translate(str.maketrans(";:()—–", "......")).partition(".")[0]
    words = [word for word in clause.replace(",", " , ").split() if word not in ("§", "/")]
    if cues["denies-before"].ends(before):
        # Only a noun such as "macro" may follow.
        rest = " ".join(words).partition(" ,")[0].split()
        rest = [word for word in rest if not cues["joins"].is_word(word)]
        is_unlimited = len(rest) < 2 or cues["here"].starts(" ".join(rest), 2)
        return cues["here"].ends(before, 3) and is_unlimited and rest[:1] != ["that"]
    for cue in (cues["denies-after"], cues["gone"]):
        if cue.starts(after, 3) and len(words) > 1:
            return cue.ends(clause.partition(",")[0] or clause) or cues["here"].ends(clause)
    return False


def spellings(context: Context, reference: Reference) -> list[str]:
    """ "There is no `_FP32` variant" speaks of the names beside it, with that ending."""
    name = reference.name
    if reference.form is not Form.NAME or not (name.startswith("_") and name.isupper()):
        return [name]
    stems = (
        other.name
        for _, other in context.neighbours(reference, Form.NAME)
        if other.block is reference.block
    )
    return [name, *(stem + name for stem in stems if stem.isupper() and not stem.startswith("_"))]
