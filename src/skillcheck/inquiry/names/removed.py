"""A name that the repository had, and what history says of one that it never had."""

from __future__ import annotations

from itertools import islice

from skillcheck.codebase.history.removals import trace_removal
from skillcheck.codebase.source import Occurrence, SourceFile
from skillcheck.codebase.tree import Tree
from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.names.verdict import (
    NameVerdict,
    is_held_in_constant,
    kind_at,
    leftovers,
)
from skillcheck.inquiry.outcome import Proof, changed, refuted, unknown
from skillcheck.instructions.claims import Claim, NameClaim, Stance
from skillcheck.model import Edit, Evidence
from skillcheck.plumbing.phrases import short


def by_history(inquiry: Inquiry, claim: NameClaim, tree: Tree) -> NameVerdict | None:
    name = claim.name.text
    if not tree.history.exists or inquiry.is_past:
        return None
    origin = inquiry.origin(claim, tree, name) or tree.history.head
    owner = inquiry.once(_owner_then, tree, origin, name)
    if owner is None and not claim.loose and claim.stance not in (Stance.LOCAL, Stance.CHANGING):
        # The line may be older than the name's definition, or newer than its removal.
        for origin in (tree.history.head, tree.history.recent_commit):
            if owner := inquiry.once(_owner_then, tree, origin, name):
                break
    definition = owner.definition() if owner else None
    # In an example, HEAD_SIZE is the example's own, even if some file once had one too.
    is_example = claim.loose or claim.stance is not Stance.STATED
    if owner is None or (
        is_example and definition and definition.kind in ("variable", "parameter")
    ):
        return None
    removal = trace_removal(tree.history, origin, owner.file.path, name)
    deletion = removal.commit if removal and not removal.successor else None
    if deletion and tree.history.adds_submodule(deletion):
        added = changed(tree, "a submodule was added", deletion)
        return NameVerdict(kind_at(owner), unknown("it may have moved to a submodule", added))
    then = f"{owner.file.path}:{owner.line} had it at {short(origin)}"
    evidence = [Evidence(then, root=tree.name), *leftovers(tree, name)]
    edits, message = [], f"{name} was removed."
    if removal:
        what = "renamed" if removal.successor else "removed"
        place = next(tree.uses(removal.successor), None) if removal.successor else None
        where = (place.file.path, place.line) if place else ()
        evidence.insert(0, changed(tree, what, removal.commit, *where))
    if removal and removal.successor:
        message = (
            f"{name} was {'' if removal.is_sure else 'probably '}renamed to {removal.successor}."
        )
        edits.append(Edit(claim.name.start, claim.name.end, removal.successor, removal.is_sure))
    return NameVerdict(kind_at(owner), refuted(Proof.HISTORY, message, *evidence, edits=edits))


def _owner_then(_: Inquiry, tree: Tree, commit: str, name: str) -> Occurrence | None:
    files = sorted(tree.history.files_that_lost(commit, name), key=lambda file: "test" in file.path)
    return next(filter(None, (_owning_use(file, name) for file in files[:30])), None)


def _owning_use(file: SourceFile, name: str) -> Occurrence | None:
    """Where the file makes the name its own, as opposed to using a library's."""
    for use in islice(file.uses(name), 50):
        definition = use.definition()
        is_local = definition and definition.kind == "variable" and definition.scope == "()"
        if use.reads_environment() or is_held_in_constant(use) or (definition and not is_local):
            return use
    return None


def never_there(inquiry: Inquiry, claim: Claim, tree: Tree, name: str) -> Evidence | None:
    """Said only where history was read in full."""
    with inquiry.asking_history():
        origin = inquiry.origin(claim, tree, name)
        if origin and not tree.history.is_cut_off(origin):
            files = tree.history.files_that_lost(origin, name)
            if not any(file.has(name) for file in files):
                note = "it was not there either when this line was written"
                return Evidence(note, commit=short(origin), root=tree.name)
    return None
