"""When the text around a proved change means that it must be left as it is."""

from __future__ import annotations

import posixpath
from dataclasses import replace
from itertools import pairwise

from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.outcome import Outcome
from skillcheck.instructions.claims import CitationClaim, Claim, Stance
from skillcheck.instructions.document import Block
from skillcheck.model import Edit

_CHANGE_LOGS = ("changelog", "change log", "release notes", "version history", "revision history")
_CHANGE_LOG_TITLES = ("history", "changes", "recent changes", "news", "releases", "what s new")


def with_safety(inquiry: Inquiry, claim: Claim, outcome: Outcome) -> Outcome:
    """Leaves the outcome's fix to --unsafe-fixes, if the old words may be meant."""
    if not any(edit.safe for edit in outcome.edits) or _may_rewrite(inquiry, claim, outcome):
        return outcome
    return replace(outcome, edits=tuple(replace(edit, safe=False) for edit in outcome.edits))


def _may_rewrite(inquiry: Inquiry, claim: Claim, outcome: Outcome) -> bool:
    # Our rename need not be another project's.
    if claim.stance is Stance.FOREIGN or _is_in_change_log(claim.block):
        return False
    if isinstance(claim, CitationClaim):
        return True
    if any(_names(claim.block, edit) for edit in outcome.edits):
        return False
    return _was_written_before_change(inquiry, claim, outcome)


def _is_in_change_log(block: Block) -> bool:
    name = posixpath.splitext(posixpath.basename(block.document.path))[0]
    for title in (name, *(section.title for section in block.section.lineage())):
        words = " ".join("".join(c if c.isalpha() else " " for c in title.lower()).split())
        if words in _CHANGE_LOG_TITLES or any(phrase in words for phrase in _CHANGE_LOGS):
            return True
    return False


def _names(block: Block, edit: Edit) -> bool:
    """Whether the block holds the new name already, as in "`old` is now `new`"."""
    old, new = (
        text.rstrip("/") for text in (block.document.text[edit.start : edit.end], edit.text)
    )
    if posixpath.basename(old) != posixpath.basename(new):
        new = posixpath.basename(new)
    text = block.text.replace(old, " ") if new in old else block.text
    pieces = f" {text} ".split(new)
    edges = (left[-1:] + right[:1] for left, right in pairwise(pieces))
    return any(not any(mark.isalnum() or mark == "_" for mark in edge) for edge in edges)


def _was_written_before_change(inquiry: Inquiry, claim: Claim, outcome: Outcome) -> bool:
    """Who names a thing that is gone already may be telling of just that."""
    change = next((item for item in outcome.evidence if item.commit), outcome.evidence[0])
    tree = inquiry.roots.get(change.root or "", inquiry.main)
    edit = outcome.edits[0]
    with inquiry.asking_history():
        origin = inquiry.origin(claim, tree, claim.document.text[edit.start : edit.end], edit.start)
        if origin is None or change.commit is None:
            return origin is not None
        commit = tree.history.repo.commit(change.commit)
        return commit is not None and not tree.history.is_ancestor(commit, origin)
    return False
