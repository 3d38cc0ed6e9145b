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
from skillcheck.instructions.references import Reference, Role
from skillcheck.instructions.shapes import is_telling
from skillcheck.instructions.stance import Stance
from skillcheck.resolve.binding import Time
from skillcheck.resolve.context import Context
from skillcheck.resolve.results import Gone, Place, Proof, Unknown, place_at

_WORDS_OF_A_RARE_NAME = 3
_ENOUGH_SIBLINGS = 2
_MOST_FILES = 10


def is_rare(name: str) -> bool:
    """Whether another project is unlikely to have the same name."""
    return len(words_of(name)) >= _WORDS_OF_A_RARE_NAME


def noun_at(use: Occurrence) -> str:
    """What the code makes of a name, if that is a macro or a variable of the environment."""
    if use.is_macro_head:
        return "macro"
    is_upper = use.file.data[use.offset : use.end].isupper()
    return "variable" if use.reads_environment() or (is_upper and use.is_held_in_constant) else ""


def removed(
    context: Context, reference: Reference, name: str, tree: Tree, time: Time
) -> Gone | Unknown | None:
    is_drift = time.proof is Proof.DRIFT
    if not is_drift and (find_usage(tree, name) or not is_telling(reference, name)):
        return None
    owner = _owner(tree, time.commit, name)
    if owner is None:
        return None
    if _is_meant(context, reference, name, owner):
        gone = _traced(tree, time, owner, name)
        # A dropped string may have been a dependency's key; a renamed one was ours.
        is_ours = owner.is_defined or gone.successor or _was_listed(context, reference, tree, owner)
        # What was gone before the text came may as well be another program's namesake.
        is_ours = is_ours and (is_drift or is_rare(name) or time.proof is Proof.GONE_WITH)
        return gone if is_ours else None
    # A short name in an example may be anyone's, but hardly one that we went on to rename.
    is_borrowed = not reference.assigned and context.stance(reference) is Stance.STATED
    if is_drift and is_borrowed and is_telling(reference, name):
        gone = _traced(tree, time, owner, name)
        return gone if gone.is_sure and is_product(tree, gone.was.path) else None
    return None


def removed_file(reference: Reference, tree: Tree, time: Time) -> Gone | None:
    """A module, a script or a workflow that prose names without its extension."""
    name, history = reference.name, history_of(tree)
    is_alone = reference.role is Role.PLAIN and not (reference.is_piece or reference.parts[1:])
    if not is_alone or reference.in_fence or time.proof is not Proof.DRIFT:
        return None
    if not is_telling(reference, name) or find_usage(tree, name):
        return None
    for path in history.vanished_since(time.commit).with_stem(name)[:_MOST_FILES]:
        is_program = tree.is_code(path) or path.startswith(".github/workflows/")
        is_named = is_program and _stem(path) == name and not why_absent(tree, path)
        if is_named and (departure := history.departure(path)):
            gone, new = Gone(Place(tree, path), *time, departure.commit), departure.successor
            if new is None or _stem(new) == "__init__":
                return gone._replace(is_doubtful=True)
            now = Place(tree, new)
            return gone._replace(successor=_stem(new), is_sure=departure.is_sure, now=now)
    return None


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def _was_listed(context: Context, reference: Reference, tree: Tree, owner: Ownership) -> bool:
    """Whether the file that had the string still has those that the text lists beside it."""
    file = tree.file(owner.use.file.path)
    siblings = {other.name for other in context.siblings(reference)}
    kept = [name for name in siblings if any(use.is_quoted for use in file.uses(name))]
    return len(kept) >= max(_ENOUGH_SIBLINGS, len(siblings) / 2)


def _is_meant(context: Context, reference: Reference, name: str, owner: Ownership) -> bool:
    """Whether what the file had is more than a namesake."""
    if is_rare(name):
        return True
    # Tests define their own versions of a library's fixtures and helpers.
    if is_test(owner.use.file.path) and not name.lower().startswith(("test", "--")):
        return False
    is_local = name in context.reading(reference.document).defined
    if owner.is_defined and not owner.is_variable:
        return not (is_local and reference.is_piece)
    # In an example, HEAD_SIZE is the example's own, even if some file once had one too.
    is_example = reference.is_piece or is_local or reference.assigned
    return is_telling(reference, name) and not is_example


@remembered
def _owner(tree: Tree, commit: str, name: str) -> Ownership | None:
    """Data makes a name ours only while its file lasts: a deleted sample may be another tool's."""
    files = files_that_had(history_of(tree), commit, name)
    usage = find_usage(tree, name)
    is_spelt = usage is not None and is_product(tree, usage.use.file.path)
    if usage and files:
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
def _traced(tree: Tree, time: Time, owner: Ownership, name: str) -> Gone:
    history, path = history_of(tree), owner.use.file.path
    gone = Gone(place_at(tree, owner.use), *time, None, noun=noun_at(owner.use))
    removal = trace_removal(history, time.commit, path, name, from_tree=True)
    if removal is None:  # its file still holds it, but no longer as its own
        commits = history.commits_touching(time.commit, path)
        commit = None if history.change_to(history.head, path) or not commits else commits[-1]
        return gone._replace(commit=commit, is_doubtful=True)
    usage = find_usage(tree, removal.successor) if removal.successor else None
    return gone._replace(
        commit=removal.commit,
        successor=removal.successor,
        is_sure=removal.is_sure,
        now=place_at(tree, usage.use) if usage else None,
        is_doubtful=not owner.is_defined and not removal.is_sure,
    )
