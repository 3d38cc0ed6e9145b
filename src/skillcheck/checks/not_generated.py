"""Files of a pattern are called generated, but one of them is tracked and written by hand.

An agent that believes the rule will refuse to edit that file, or delete it. A tracked file counts
as hand-written when its opening has no generator's mark. It is a warning, since some generators
leave no mark.

Wrong, where `csrc/wait.hip` is written by hand:

    `*.hip` files are generated.

Right:

    `*.hip` files are generated, except `csrc/wait.hip`.
"""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from skillcheck.codebase.tree import Tree
from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.outcome import Outcome, Proof, refuted, seen, unknown, verified
from skillcheck.instructions.claims import GeneratedClaim

_OPENING = 2000


def generated(claim: GeneratedClaim, inquiry: Inquiry) -> Iterator[Outcome]:
    tree = inquiry.main
    matches = [path for path in tree.paths.ending_in(claim.pattern) if path in tree.paths.files]
    tracked = [
        path
        for path in matches
        if path not in tree.snapshot.untracked and not path.endswith(claim.exceptions)
    ]
    unmarked = [path for path in tracked if tree.is_code(path) and not _is_marked(tree, path)]
    if not unmarked:
        yield verified(seen(tree, "no hand-written source file matches"))
    elif len(unmarked) > 3 and len(unmarked) == len(tracked):
        yield unknown("none of the many matches has a mark, so the generator may leave none")
    else:
        evidence = [seen(tree, "tracked, with no generator's mark", path) for path in unmarked[:3]]
        message = (
            f"{posixpath.basename(unmarked[0])} matches {claim.pattern}, but is not generated."
        )
        yield refuted(Proof.CLOSED_SET, message, *evidence, doubtful=True)


def _is_marked(tree: Tree, path: str) -> bool:
    opening = tree.file(path).data[:_OPENING].lower()
    return not opening or any(
        mark.lower().encode() in opening for mark in tree.packs["generated.marks"]
    )


JUDGES = {GeneratedClaim: generated}
