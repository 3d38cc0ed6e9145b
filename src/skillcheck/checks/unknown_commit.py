"""A hash that is offered as one of this repository's commits is not in its history.

A word such as "commit", "as of" or "fixed in" must offer the hash, and no word may give it to
another project; nor may the paths beside it. Hashes of digits alone count; run numbers, dates and
addresses do not. A shallow clone proves nothing. If a pull request's number stands beside the hash,
the commit that merged it is offered in its place. Several unknown hashes in a file that has no
hash or path of ours are taken for another project's history.

Wrong, since the branch was squashed:

    Fixed in commit `4be91c7` (#812).

Right:

    Fixed in commit `77d01e3` (#812).
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from skillcheck.codebase.namespaces import words_of
from skillcheck.codebase.tree import Tree
from skillcheck.inquiry.absent_paths import UNPLACED, judge_path
from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.foreignness import ANOTHER_PROJECT, survey
from skillcheck.inquiry.outcome import Outcome, Proof, changed, refuted, seen, unknown, verified
from skillcheck.instructions.claims import CommitClaim, PathClaim
from skillcheck.instructions.document import Block, Document
from skillcheck.model import Edit, Evidence
from skillcheck.plumbing.phrases import short

# Before "commit", any other word may be a project's name.
_NAMES_NOBODY = re.compile(
    r"|\d+|the|an?|this|that|its|our|of|in|by|at|to|from|since|before|after|and|or|with|see|is|was"
    r"|until|on|per|via|main|git|fix|merge|parent|first|last|latest|later|earlier|[a-z]+ed",
    re.IGNORECASE,
)


def commit(claim: CommitClaim, inquiry: Inquiry) -> Iterator[Outcome]:
    for tree in inquiry.trees(claim.block):
        if tree.history.exists and (found := tree.history.repo.commit(claim.subject)):
            is_ancestor = tree.history.repo.merge_base(found, tree.history.head) == found
            evidence = Evidence(
                f'"{tree.history.subject(found)[:100]}"', commit=short(found), root=tree.name
            )
            yield (
                verified(evidence)
                if is_ancestor
                else unknown("a commit on another branch", evidence)
            )
            return
    tree = inquiry.main
    if not claim.offered:
        return
    around = claim.document.plain[max(claim.block.start, claim.start - 200) : claim.end].lower()
    names_submodule = any(
        path.rpartition("/")[2].lower() in around for path in tree.absences.submodules
    )
    if names_submodule or not _is_ours(claim.owner, tree) or inquiry.roots_named(claim.block):
        yield unknown("it may be another project's")
    elif _stands_among_strangers(claim, inquiry):
        yield unknown(ANOTHER_PROJECT)
    elif not tree.history.exists or tree.history.repo.is_shallow:
        yield unknown("the history is shallow" if tree.history.exists else "there is no history")
    elif any(claim.subject in tree.text(path) for path in tree.words.candidates(claim.subject)):
        yield unknown("the code pins it, so it is a dependency's")
    else:
        yield _not_in_history(claim, tree)


def _stands_among_strangers(claim: CommitClaim, inquiry: Inquiry) -> bool:
    """The paths beside the hash are not ours, or else nothing in its document is."""
    has_our_path = inquiry.once(_blocks_with_paths, claim.document).get(claim.block)
    if has_our_path is None:
        return inquiry.once(_is_unanchored, claim.document)
    return not has_our_path


def _blocks_with_paths(inquiry: Inquiry, document: Document) -> dict[Block, bool]:
    """Each block that has both a hash and paths, and whether one of those may be ours."""
    claims = inquiry.claims[document]
    with_hash = {claim.block for claim in claims if isinstance(claim, CommitClaim)}
    found: dict[Block, bool] = {}
    for claim in claims:
        if type(claim) is PathClaim and claim.block in with_hash and not found.get(claim.block):
            found[claim.block] = inquiry.once(judge_path, claim).text != UNPLACED
    return found


def _is_unanchored(inquiry: Inquiry, document: Document) -> bool:
    """One wrong hash is a slip. Several, with no hash or path of ours, are another's history."""
    history, found = inquiry.main.history, inquiry.once(survey, document)
    hashes = {c.subject for c in inquiry.claims[document] if isinstance(c, CommitClaim)}
    if len(found.known) > len(found.strangers) or len(hashes) + len(found.strangers) < 2:
        return False
    is_at_root = "/" not in document.path
    return history.exists and not is_at_root and not any(map(history.repo.commit, hashes))


def _is_ours(owner: str, tree: Tree) -> bool:
    name = re.sub(r"\W", "_", owner.rpartition("/")[2].lower())
    initials = "".join(word[0] for word in words_of(tree.snapshot.root.name))
    return bool(_NAMES_NOBODY.fullmatch(owner)) or name in (*tree.project.names, initials)


def _not_in_history(claim: CommitClaim, tree: Tree) -> Outcome:
    history = tree.history
    evidence = [seen(tree, "no commit in this clone starts with it")]
    edits = []
    if number := claim.pull_request:
        search = ("-1", "--extended-regexp", rf"--grep=\(#{number}\)$|pull request #{number} ")
        for merged in history.repo.log(*search, history.head):
            evidence.append(changed(tree, f"#{number} was merged", merged))
            edits.append(Edit(claim.start, claim.end, merged[: len(claim.subject)], safe=False))
    message = f"Commit {claim.subject} is not in this history."
    return refuted(Proof.CLOSED_SET, message, *evidence, edits=edits)


JUDGES = {CommitClaim: commit}
