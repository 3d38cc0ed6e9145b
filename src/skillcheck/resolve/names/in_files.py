"""Resolving a token in a file or folder that is named beside it, or that its siblings share."""

from __future__ import annotations

import posixpath
from itertools import islice

from skillcheck.codebase.history import history_of
from skillcheck.codebase.history.removals import trace_removal
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.scopes import Scope, members_of
from skillcheck.codebase.source import SourceFile
from skillcheck.codebase.tree import Tree
from skillcheck.codebase.usages import find_usage, ownership
from skillcheck.instructions.references import Form, Reference, Role, Token
from skillcheck.instructions.stance import Stance
from skillcheck.instructions.structure import Nearness, words_between
from skillcheck.resolve.context import Context
from skillcheck.resolve.lookup import not_in
from skillcheck.resolve.names.named_files import Holder, holders_of, is_placed_in
from skillcheck.resolve.names.whole_tree import definition_of, excuse, is_telling, resolve_name
from skillcheck.resolve.paths.folders import folders_near
from skillcheck.resolve.results import Found, Gone, NotIn, Place, Proof, Reason, Unknown, place_at

_ENOUGH_SIBLINGS = 3
_CLOSE_WORDS = 5


def located_token(reference: Reference) -> Token:
    """The last part, unless that is so plain that only `sys.modules` as a whole says anything."""
    last, subject = reference.parts[-1], reference.subject
    is_plain = reference.parts[1:] and not is_telling(reference, last.text) and not reference.base
    return subject if is_plain and reference.parts[0].text.islower() and reference.mention else last


@remembered
def resolve_location(
    context: Context, reference: Reference
) -> Found | Gone | NotIn | Unknown | None:
    """None where structure gives the reference no narrower scope than the whole tree."""
    name = located_token(reference)
    if "*" in name.text or reference.role is Role.IMPORT or len(name.text) < 3:
        return None
    holders = holders_of(context, reference)
    stated = next((holder for holder in holders if is_placed_in(context, reference, holder)), None)
    for holder in [stated] if stated else holders:
        for file in holder.files:
            if use := next(file.uses(name.text), None):
                return (
                    _defined_there(holder.tree, file, reference)
                    or Found(place_at(holder.tree, use))
                    if stated
                    else None
                )
    if not stated and _left_the_tree(context, reference):
        return None
    with context.asking_history():
        for holder in [stated] if stated else holders:
            if gone := _left_file(context, reference, name, holder, is_stated=bool(stated)):
                return gone
        if gone := _left_folder(context, reference, name):
            return gone
    is_named = is_telling(reference, name.text) or reference.role is Role.CALL
    if reference.is_piece or not is_named or name.text != reference.name:
        return None
    if stated and reference.form is Form.NAME:
        return _never_in(context, reference, stated.tree, stated.files[0])
    return _alone_among_siblings(context, reference, holders)


def _left_the_tree(context: Context, reference: Reference) -> bool:
    """That is for the rules about names to report, or for their settings to silence."""
    result = resolve_name(context, reference) if reference.form is Form.NAME else None
    gone = result and result.resolution
    return isinstance(gone, Gone) and gone.proof is Proof.DRIFT and not gone.is_doubtful


def _defined_there(tree: Tree, file: SourceFile, reference: Reference) -> NotIn | None:
    """To import or call a name is not to define it."""
    name, mention = reference.name, reference.mention
    if mention is None or "defined in" not in mention.after[:60] or file.definitions(name):
        return None
    is_imported = any(fact.kind == "import" for fact in file.outline.named(name))
    # The files of a Go package share their names with no import.
    is_called = all(use.after[:1] == b"(" for use in file.uses(name))
    is_borrowed = is_imported or (is_called and not file.outline.open and not ownership(file, name))
    home = definition_of(tree, name) if is_borrowed else None
    if home is None:
        return None
    place = Place(tree, file.path)
    return NotIn(place, file.path, "definition of", Proof.CLOSED_SET, (), None, home.place, True)


def _left_file(
    context: Context, reference: Reference, name: Token, holder: Holder, *, is_stated: bool
) -> Gone | None:
    tree, history = holder.tree, history_of(holder.tree)
    origin = context.origin(reference, tree, name) if _is_certain(holder) else None
    # The file must have been named by then, too.
    if origin is None or (holder.path and context.origin(holder.path, tree) is None):
        return None
    for file in holder.files:
        then = history.file_at(origin, file.path) if history.change_to(origin, file.path) else None
        use = next(then.uses(name.text), None) if then else None
        if (
            then
            and use
            and (is_stated or _was_its_own(context, reference, name.text, holder, then))
        ):
            removal = trace_removal(history, origin, file.path, name.text)
            if removal is None:
                return None
            seen = find_usage(tree, removal.successor or name.text)
            home = definition_of(tree, removal.successor or name.text) if seen else None
            now = home.place if home else place_at(tree, seen.use) if seen else None
            is_doubtful = not is_stated and not removal.is_sure
            was = place_at(tree, use)
            return Gone(was, origin, Proof.DRIFT, *removal, now, file.path, is_doubtful)
    return None


def _is_certain(holder: Holder) -> bool:
    return len(holder.files) == 1 or (holder.path is not None and "{" in holder.path.name)


def _was_its_own(
    context: Context, reference: Reference, name: str, holder: Holder, then: SourceFile
) -> bool:
    """The further away a file is named, the more it must have done than merely use the token."""
    nearness = holder.nearness
    is_odd = is_telling(reference, name) or not name.replace(" ", "").replace("_", "").isalnum()
    is_entry = holder.path is not None and holder.path.role is Role.ENTRY
    is_in_row = is_entry or (nearness <= Nearness.BLOCK and bool(reference.block.table))
    is_beside = nearness is Nearness.SENTENCE or is_in_row
    if is_odd and holder.path and (is_in_row or _stands_close(context, reference, holder.path)):
        # A file may stop calling one of our functions without making anything that is said false.
        is_plain = not context.wording(reference.document).may_tell_of_a_change(reference)
        if is_plain and definition_of(holder.tree, name) is None:
            return True
    owner = ownership(then, name)
    if owner is None or not owner.is_defined or nearness is Nearness.SECTION:
        return False
    definitions = then.definitions(name)
    if definitions and all(found.fact.kind == "parameter" for found in definitions):
        return False
    if reference.in_fence and not is_entry:
        is_shown = reference.role in (Role.KEY, Role.DECLARATION)
        return is_odd and is_shown and nearness is Nearness.LEAD
    return is_odd or is_beside or (reference.role is Role.CALL and not reference.parts[1:])


def _stands_close(context: Context, reference: Reference, path: Reference) -> bool:
    run = context.structure(reference.document).run_of(reference)
    between = words_between(run[0] if path.start < reference.start else run[-1], path)
    return between is not None and len(between.split()) <= _CLOSE_WORDS


def _left_folder(context: Context, reference: Reference, name: Token) -> Gone | None:
    """A module is often listed by its bare name, beside the folder that holds it."""
    if reference.is_piece or reference.parts[1:] or not context.siblings(reference):
        return None
    for tree, folder, *_ in folders_near(context, reference):
        history = history_of(tree)
        origin = context.origin(reference, tree, name)
        is_there = (posixpath.dirname(path) == folder for path in tree.paths.with_stem(name.text))
        gone = (
            history.vanished_since(origin).with_stem(name.text)
            if origin and not any(is_there)
            else []
        )
        for path in gone:
            departure = history.departure(path) if posixpath.dirname(path) == folder else None
            if origin and departure and not tree.file(f"{folder}/__init__.py").has(name.text):
                now = Place(tree, departure.successor) if departure.successor else None
                was, commit = Place(tree, path), departure.commit
                return Gone(
                    was, origin, Proof.DRIFT, commit, now=now, scope=folder, is_doubtful=True
                )
    return None


def _never_in(
    context: Context, reference: Reference, tree: Tree, file: SourceFile
) -> NotIn | Unknown | None:
    name = reference.name
    if name in file.path.replace(".", "/").split("/") or file.path in tree.unreadable:
        return None
    if _is_passed_on(tree, file, name):
        return Unknown(Reason.OPEN_SCOPE, "the file gets it from another")
    if file.path.rpartition(".")[2] in tree.packs["generated.inputs"]:
        return Unknown(Reason.OPEN_SCOPE, "it may be generated from that file")
    if not tree.is_code(file.path) and name.encode() in file.data:
        return Unknown(Reason.OPEN_SCOPE, "it may be part of a longer key")
    seen = find_usage(tree, name)
    if not seen and (reason := excuse(context, reference, name)):
        return reason
    home = definition_of(tree, name) if seen else None
    elsewhere = home.place if home else place_at(tree, seen.use) if seen else None
    comment = next(file.mentions(name), None)
    place = Place(tree, file.path, comment.line if comment else None)
    # If no file has the name, the path may be the end of another project's.
    return NotIn(
        place, file.path, "", Proof.CLOSED_SET if seen else Proof.NAMESPACE, elsewhere=elsewhere
    )


def _is_passed_on(tree: Tree, file: SourceFile, name: str) -> bool:
    """Through `import *` or an `#include`."""
    if b"import *" in file.data:
        return tree.has(name)
    if b"#include" not in file.data:
        return False
    homes = islice(tree.definitions(name), 10)
    return any(file.has(home.file.name) for home in homes)


def _alone_among_siblings(
    context: Context, reference: Reference, holders: list[Holder]
) -> NotIn | None:
    """One file defines nearly all names of a list, and no code at all holds this one."""
    name = reference.name
    siblings = [
        s.name for s in context.siblings(reference) if s.form is reference.form and s.name != name
    ]
    if len(siblings) < _ENOUGH_SIBLINGS or reference.parts[1:] or context.packs.prefix_owner(name):
        return None
    for holder in holders:
        tree = holder.tree
        if next(tree.mentions(name), None) or tree.paths.by_stem(name):
            return None
        for file in holder.files[:3]:
            defined = [found[0].fact for s in siblings if (found := file.definitions(s))]
            is_most = len(defined) >= max(_ENOUGH_SIBLINGS, 0.75 * len(siblings))
            if (
                is_most
                and context.stance(reference) is Stance.STATED
                and not excuse(context, reference, name)
            ):
                scope = Scope(file.path, "", file.path, None, members_of(file.path, defined), "")
                return not_in(tree, scope, name, Proof.NAMESPACE)._replace(is_doubtful=True)
    return None
