"""The text says that something does not exist, and it does.

The repository must define the name, read the variable or hold the path. A denial with a scope
("there is no X on this path") and a ban ("never call X") are not checked. If the thing was there
already when the denial was written, the author may mean something narrower, so it is a warning.

Wrong, after a commit added the macro:

    There is no `DISPATCH_CRATE_DTYPE_FP32` macro.

Right:

    For floats, use `DISPATCH_CRATE_DTYPE_FP32`.
"""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from skillcheck.codebase.tree import Tree
from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.outcome import Outcome, Proof, changed, refuted, seen, unknown, verified
from skillcheck.instructions.claims import DenialClaim
from skillcheck.model import Evidence


def denial(claim: DenialClaim, inquiry: Inquiry) -> Iterator[Outcome]:
    tree = inquiry.main
    place = _where(claim, tree)
    if place is None:
        is_absent = not (
            tree.paths.ending_in(claim.name.strip("/")) if claim.is_path else tree.has(claim.name)
        )
        yield (
            verified(seen(tree, "it is nowhere in the tree"))
            if is_absent
            else unknown("it is here, but maybe not in the sense denied")
        )
        return
    added = None
    with inquiry.asking_history():
        added = _added_later(claim, inquiry, place[0])
    if added is None and not claim.direct:
        yield unknown("the denial may be about something else in the sentence")
    else:
        proof = Proof.HISTORY if added else Proof.CLOSED_SET
        evidence = seen(tree, "here it is", *place)
        yield refuted(proof, f"{claim.name} does exist.", evidence, added, doubtful=added is None)


def _where(claim: DenialClaim, tree: Tree) -> tuple[str, int | None] | None:
    if claim.is_path:
        # In a folder's own instructions, "there is no setup.py" is about that folder.
        folder = posixpath.dirname(claim.document.path)
        is_local = "/" not in claim.name.strip("/") and not folder.startswith(".")
        found = tree.paths.exact(
            posixpath.normpath(posixpath.join(folder if is_local else "", claim.name))
        )
        return (found[0], None) if found else None
    for read in tree.environment_reads(claim.name):
        return read.file.path, read.line
    for file, definition in tree.definitions(claim.name):
        if definition.kind != "parameter" and (not definition.scope or definition.kind == "macro"):
            return file.path, definition.line
    return None


def _added_later(claim: DenialClaim, inquiry: Inquiry, path: str) -> Evidence | None:
    tree, history = inquiry.main, inquiry.main.history
    origin = inquiry.origin(claim, tree)
    if origin is None:
        return None
    changes = history.changes_since(origin)
    if claim.is_path:
        files = [path] if path in tree.paths.files else tree.paths.inside(path)
        is_new = all(file in changes and changes[file].old is None for file in files)
        commits = history.commits_touching(origin, path)
    else:
        then = history.file_at(origin, path)
        is_new = not (then and then.has(claim.name))
        commits = history.repo.log(f"-S{claim.name}", f"{origin}..{history.head}", paths=[path])[
            ::-1
        ]
    return changed(tree, "added", commits[0] if commits else None) if is_new else None


JUDGES = {DenialClaim: denial}
