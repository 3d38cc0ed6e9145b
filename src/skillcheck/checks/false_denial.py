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
from enum import Enum

from skillcheck.codebase.history.past import first_change, tree_at
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Form, Reference, Token
from skillcheck.resolve.context import Context
from skillcheck.resolve.results import Place, Proof, place_at, place_of
from skillcheck.resolve.statements.denials import is_plainly_denied, spellings
from skillcheck.verdicts import cause_of, changed, refuted, seen, seen_at, unknown, verified
from skillcheck.verdicts.record import Verdict

# A denial is the one claim that this rule is about, so no stance holds its findings back.
IGNORES_STANCE = True


class _Doubt(Enum):
    OTHER_SENSE = "it is here, but maybe not in the sense denied"
    OTHER_THING = "the denial may be about something else in the sentence"


def denial(context: Context, reference: Reference) -> Iterator[Verdict]:
    directness = is_plainly_denied(context, reference)
    if directness is None:
        return
    tree, name = context.main, reference.name
    names = spellings(context, reference)
    place = _where(tree, reference, names)
    if place is None:
        is_path = reference.form is Form.PATH
        if tree.paths.ending_in(name.strip("/")) if is_path else tree.has(name):
            yield unknown(_Doubt.OTHER_SENSE)
        else:
            yield verified(seen(tree, "it is nowhere in the tree"), depth="statement")
        return
    at = Token(reference.mention.text, reference.mention.start) if reference.mention else None
    message, here = f"{place.name or name} does exist.", seen_at(place, "here it is")
    with context.asking_history():
        origin = context.origin(reference, tree)
        if origin and not _where(tree_at(tree, origin), reference, names):
            commit = first_change(
                tree, origin, place.path, lambda t: not _where(t, reference, names)
            )
            cause = cause_of(commit, name)
            yield refuted(
                Proof.DRIFT, message, here, changed(tree, "added", commit), cause=cause, at=at
            )
            return
    is_direct = directness == "direct"
    yield (
        refuted(Proof.CLOSED_SET, message, here, doubtful=True, at=at)
        if is_direct
        else unknown(_Doubt.OTHER_THING)
    )


def _where(tree: Tree, reference: Reference, names: list[str]) -> Place | None:
    if reference.form is Form.PATH:
        # In a folder's own instructions, "there is no setup.py" is about that folder.
        folder = posixpath.dirname(reference.document.path)
        is_local = "/" not in reference.name.strip("/") and not folder.startswith(".")
        path = posixpath.normpath(posixpath.join(folder if is_local else "", reference.name))
        return next((Place(tree, found) for found in tree.paths.exact(path)), None)
    for name in names:
        for read in tree.environment_reads(name):
            return place_at(tree, read)
        for file, fact, owner in tree.definitions(name):
            if owner.kind in ("file", "namespace") and tree.is_code(file.path):
                return place_of(tree, file.path, fact)
    return None


JUDGES = {Form.NAME: denial, Form.PATH: denial}
