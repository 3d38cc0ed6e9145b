"""A name that the repository had, and has no more."""

from __future__ import annotations

import posixpath
from itertools import islice

from skillcheck.codebase.absences import why_absent
from skillcheck.codebase.history import history_of
from skillcheck.codebase.history.past import files_that_had
from skillcheck.codebase.history.removals import trace_removal
from skillcheck.codebase.namespaces import words_of
from skillcheck.codebase.project import bears_project_name
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.source import Occurrence, SourceFile
from skillcheck.codebase.tree import Tree, is_test
from skillcheck.codebase.usages import Ownership, find_usage, is_product, ownership
from skillcheck.instructions.references import Reference, Token
from skillcheck.instructions.stance import Stance
from skillcheck.resolve.context import Context
from skillcheck.resolve.lookup import times
from skillcheck.resolve.results import Gone, Place, Proof, Reason, Unknown, place_at

_WORDS_OF_A_RARE_NAME = 3
_ENOUGH_SIBLINGS = 2
_MOST_FILES = 10


def removed(
    context: Context, reference: Reference, name: Token, tree: Tree, is_telling: bool
) -> tuple[Gone | Unknown, Occurrence] | None:
    """What became of the name, and where it stood."""
    is_left_over = find_usage(tree, name.text) is not None
    for then, proof in times(context, reference, tree, name):
        owner = _owner(tree, then, name.text)
        if owner and _counts(context, reference, name.text, owner, is_telling, proof):
            gone = _traced(tree, then, proof, owner, name.text)
            # A dropped string may have been a dependency's key; a renamed one was ours.
            is_renamed = isinstance(gone, Gone) and gone.successor
            if owner.is_defined or is_renamed or _was_listed(context, reference, tree, owner):
                return gone, owner.use
        elif owner and is_telling and proof is Proof.DRIFT and _is_borrowed(context, reference):
            # A short name in an example may be anyone's, but hardly one that we went on to rename.
            gone = _traced(tree, then, proof, owner, name.text)
            if isinstance(gone, Gone) and gone.is_sure and is_product(tree, gone.was.path):
                return gone, owner.use
        if is_left_over:
            break
    return None


def removed_file(context: Context, reference: Reference, name: Token, tree: Tree) -> Gone | None:
    """A module, a script or a workflow that went by this name, without its extension."""
    history, origin = history_of(tree), context.origin(reference, tree, name)
    paths = history.vanished_since(origin).with_stem(name.text) if origin else []
    for path in paths[:_MOST_FILES]:
        is_program = tree.is_code(path) or path.startswith(".github/workflows/")
        is_named = is_program and _stem(path) == name.text and not why_absent(tree, path)
        if origin and is_named and (departure := history.departure(path)):
            commit, new = departure.commit, departure.successor
            if commit and not new and history.adds_submodule(commit):
                return None
            is_renamed = new is not None and _stem(new) != "__init__"
            successor, now = (_stem(new), Place(tree, new)) if new and is_renamed else (None, None)
            return Gone(
                Place(tree, path), origin, Proof.DRIFT, commit, successor, departure.is_sure, now
            )._replace(is_doubtful=successor is None)
    return None


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def _is_borrowed(context: Context, reference: Reference) -> bool:
    """Whether the text uses the name without giving it a meaning of its own."""
    is_own = reference.assigned or reference.name in context.reading(reference.document).defined
    return not is_own and context.stance(reference) is Stance.STATED


def _was_listed(context: Context, reference: Reference, tree: Tree, owner: Ownership) -> bool:
    """Whether the file that had the string still has those that the text lists beside it."""
    file = tree.file(owner.use.file.path)
    siblings = {other.name for other in context.siblings(reference)}
    kept = [name for name in siblings if any(use.is_quoted for use in file.uses(name))]
    return len(kept) >= max(_ENOUGH_SIBLINGS, len(siblings) / 2)


def _counts(
    context: Context,
    reference: Reference,
    name: str,
    owner: Ownership,
    is_telling: bool,
    proof: Proof,
) -> bool:
    is_rare = len(words_of(name)) >= _WORDS_OF_A_RARE_NAME
    # Tests define their own versions of a library's fixtures and helpers.
    is_its_own = is_rare or name.lower().startswith(("test", "--"))
    if is_test(owner.use.file.path) and not is_its_own:
        return False
    if reference.is_piece and name in context.reading(reference.document).defined and not is_rare:
        return False
    if owner.is_defined and not owner.is_variable:
        return is_telling or proof is Proof.DRIFT
    stance = context.stance(reference)
    if not is_telling or not (proof is Proof.DRIFT or stance is Stance.STATED):
        return False
    # In an example, HEAD_SIZE is the example's own, even if some file once had one too.
    is_example = reference.is_piece or stance is Stance.LOCAL or reference.assigned
    return not is_example or is_rare


@remembered
def _owner(tree: Tree, commit: str, name: str) -> Ownership | None:
    """Data makes a name ours only while its file lasts: a deleted sample may be another tool's."""
    files = files_that_had(history_of(tree), commit, name)
    seen = find_usage(tree, name)
    is_spelt = seen is not None and is_product(tree, seen.use.file.path)
    if seen:
        is_kept = _is_only_left_over(tree, commit, name)
        files = [file for file in files if is_kept and is_product(tree, file.path)]
    found = [
        owner
        for file in files
        if tree.is_code(file.path) or (tree.paths.is_file(file.path) and not is_test(file.path))
        if (owner := ownership(file, name) or _by_its_name(tree, file, name))
        if owner.is_defined or (is_product(tree, file.path) and not is_spelt)
    ]
    return min(found, key=lambda owner: (not owner.is_defined, owner.is_variable), default=None)


def _by_its_name(tree: Tree, file: SourceFile, name: str) -> Ownership | None:
    """A macro may define it in a way that no parser sees, but the project's name makes it ours."""
    if not (name.isupper() and is_product(tree, file.path) and bears_project_name(tree, name)):
        return None
    uses = (use for use in file.uses(name) if file.region(use.offset) == "code")
    return next((Ownership(use, True) for use in uses), None)


def _is_only_left_over(tree: Tree, commit: str, name: str) -> bool:
    """Whether each line that still holds the name did so before. A new one may be its new home.

    A test that only spells it in a string is no home: it most likely makes sure that it is gone.
    """
    for use in islice(tree.uses(name), 200):
        if is_test(use.file.path) and use.file.region(use.offset) == "string":
            continue
        then = history_of(tree).file_at(commit, use.file.path)
        before, after = use.rest_of_line
        if then is None or (before + name.encode() + after).strip() not in then.data:
            return False
    return True


@remembered
def _traced(tree: Tree, then: str, proof: Proof, owner: Ownership, name: str) -> Gone | Unknown:
    history, path = history_of(tree), owner.use.file.path
    removal = trace_removal(history, then, path, name, from_tree=True)
    if removal is None:  # its file still holds it, but no longer as its own
        commits = history.commits_touching(then, path)
        commit = None if history.change_to(history.head, path) or not commits else commits[-1]
        return Gone(place_at(tree, owner.use), then, proof, commit, is_doubtful=True)
    if removal.commit and not removal.successor and history.adds_submodule(removal.commit):
        return Unknown(Reason.MOVED_TO_SUBMODULE)
    seen = find_usage(tree, removal.successor) if removal.successor else None
    now: Place | None = place_at(tree, seen.use) if seen else None
    is_doubtful = not owner.is_defined and not removal.is_sure
    return Gone(place_at(tree, owner.use), then, proof, *removal, now, is_doubtful=is_doubtful)
