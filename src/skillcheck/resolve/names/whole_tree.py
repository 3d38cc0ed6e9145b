"""Resolving a name, a flag or a word in the widest scope: the whole tree."""

from __future__ import annotations

from fnmatch import fnmatchcase
from itertools import islice
from typing import Literal, NamedTuple

from skillcheck.codebase.history import history_of
from skillcheck.codebase.history.past import tree_at
from skillcheck.codebase.namespaces import builder_of, prefixes_of, words_of
from skillcheck.codebase.project import project_names
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.source import Occurrence
from skillcheck.codebase.tree import Tree, is_test
from skillcheck.codebase.usages import find_usage
from skillcheck.instructions.references import Form, Reference, Role, Token
from skillcheck.instructions.shapes import is_distinctive
from skillcheck.instructions.stance import Stance
from skillcheck.resolve.context import Context
from skillcheck.resolve.names.invented import (
    by_family,
    invented,
    misspelt_external,
    unread_variable,
)
from skillcheck.resolve.names.removed import removed, removed_file
from skillcheck.resolve.paths.other_projects import has_foreign_names, survey
from skillcheck.resolve.results import (
    Found,
    Gone,
    NotIn,
    Place,
    Proof,
    Reason,
    Unknown,
    place_at,
    place_of,
)
from skillcheck.resolve.roots import root_not_given, roots_named, subjects, trees

Kind = Literal["symbol", "macro", "variable"]

_PARSED_FILES = 12


class NameResult(NamedTuple):
    """`part` is the piece of a dotted name that decided it."""

    resolution: Found | Gone | NotIn | Unknown
    kind: Kind
    part: Token


def kind_at(use: Occurrence) -> Kind:
    if use.is_macro_head:
        return "macro"
    is_upper = use.file.data[use.offset : use.end].isupper()
    return (
        "variable"
        if use.reads_environment() or (is_upper and use.is_held_in_constant)
        else "symbol"
    )


@remembered
def resolve_name(context: Context, reference: Reference) -> NameResult | None:
    """None for a plain word in an example, such as `print`, which claims nothing."""
    parts = [part for part in reference.parts if is_telling(reference, part.text)]
    if reference.role is Role.IMPORT or reference.on_instance:
        parts = [part for part in parts if reference.start <= part.start < reference.end]
    if not parts and reference.is_piece:
        return None
    results = [_resolve(context, reference, part) for part in parts or reference.parts[-1:]]
    result = next((r for r in results if isinstance(r.resolution, Gone | NotIn)), results[-1])
    # The reader sets the variable for another tree, and the path after it is the claim.
    is_root = reference.is_piece and reference.name in roots_named(context, reference.block)
    return None if is_root and not isinstance(result.resolution, Gone) else result


def is_telling(reference: Reference, name: str) -> bool:
    if reference.form is Form.NAME:
        return is_distinctive(name)
    return len(name) > 4 and "-" in name.removeprefix("-")


def _resolve(context: Context, reference: Reference, part: Token) -> NameResult:
    name, role = part.text, reference.role
    kind: Kind = "variable" if role is Role.VARIABLE else "symbol"
    kind = "macro" if role is Role.CALL and name.isupper() else kind
    if "*" in name:
        return _resolve_family(context, reference, part)
    leftover: Found | Unknown | None = None
    for tree in trees(context, reference.block):
        seen = find_usage(tree, name)
        if seen and not (is_telling(reference, name) or role is Role.CALL or name.istitle()):
            if seen.is_live or not name.isupper():
                return NameResult(Unknown(Reason.COMMON_WORD), kind, part)
            leftover = leftover or Unknown(Reason.COMMON_WORD)
        if seen and seen.is_live:
            unread = unread_variable(context, reference, tree) if kind == "variable" else None
            kind = kind if kind_at(seen.use) == "symbol" else kind_at(seen.use)
            return NameResult(unread or _found(context, tree, seen.use, name), kind, part)
        if seen and leftover is None:
            leftover = _found(context, tree, seen.use, name)
        elif not seen and (path := tree.paths.by_stem(name)):
            return NameResult(Found(Place(tree, path)), kind, part)
    external = _external(context, reference, part)
    if not external and (gone := _removed(context, reference, part)):
        return NameResult(gone[0], kind_at(gone[1]), part)
    if result := leftover or external:
        return NameResult(result, kind, part)
    if file := _removed_file(context, reference, part):
        return NameResult(file, kind, part)
    found, family = _never_there(context, reference, part)
    return NameResult(found, family or kind, part)


def _found(context: Context, tree: Tree, use: Occurrence, name: str) -> Found:
    return (context.detailed and definition_of(tree, name)) or Found(place_at(tree, use))


@remembered
def definition_of(tree: Tree, name: str) -> Found | None:
    """Where a variable is read, or else the likeliest definition of a name."""
    if name.isupper() and (read := next(tree.environment_reads(name), None)):
        return Found(Place(tree, read.file.path, read.line, read.line, name))
    likely = (found for file in tree.files_with(name) if (found := file.definitions(name)))
    found = [
        d for some in islice(likely, _PARSED_FILES) for d in some if d.fact.kind != "parameter"
    ]
    found.sort(key=lambda d: (is_test(d.file.path), "declaration" in d.fact.traits))
    return (
        Found(place_of(tree, found[0].file.path, found[0].fact), found[0].fact) if found else None
    )


def qualifier_of(context: Context, reference: Reference) -> str:
    """The top-level module that a dotted name starts from, as the document's imports spell it."""
    head = reference.parts[0].text
    source = context.reading(reference.document).imports.get(head)
    return (source or head).partition(".")[0] if source or reference.parts[1:] else ""


def _external(context: Context, reference: Reference, part: Token) -> Unknown | None:
    packs = context.packs
    owner = packs["external.names"].get(part.text) or packs["agents.variables"].get(part.text)
    qualifier = qualifier_of(context, reference)
    if not owner and qualifier and qualifier not in project_names(context.main):
        owner = packs["external.modules"].get(qualifier)
    return Unknown(Reason.EXTERNAL, owner) if owner else None


def _removed(
    context: Context, reference: Reference, part: Token
) -> tuple[Gone | Unknown, Occurrence] | None:
    for tree in subjects(context, reference.block):
        with context.asking_history():
            if found := removed(context, reference, part, tree, is_telling(reference, part.text)):
                gone, owner = found
                if _is_a_namesake(context, reference, part.text, tree, found):
                    return Unknown(Reason.ANOTHER_PROJECT), owner
                # A name that is now built from parts has no successor; a renamed one has.
                if isinstance(gone, Gone) and gone.successor:
                    return gone, owner
                reason = excuse(context, reference, part.text)
                if (
                    reason
                    and isinstance(gone, Gone)
                    and _is_an_old_builder(reason, gone, part.text)
                ):
                    reason = None
                return reason or gone, owner
    return None


def _removed_file(context: Context, reference: Reference, part: Token) -> Gone | None:
    """Only for a name that stands alone in prose: in an example it may be anything's."""
    is_alone = reference.role is Role.PLAIN and not (reference.is_piece or reference.parts[1:])
    if not is_alone or reference.in_fence or not is_telling(reference, part.text):
        return None
    with context.asking_history():
        gone = removed_file(context, reference, part, subjects(context, reference.block)[0])
        return None if gone and survey(context, reference.document).is_foreign else gone
    return None


def _is_a_namesake(
    context: Context,
    reference: Reference,
    name: str,
    tree: Tree,
    found: tuple[Gone | Unknown, Occurrence],
) -> bool:
    """That we once had a function of the same name says little about another project's."""
    gone, owner = found
    if tree is context.main and survey(context, reference.document).is_foreign:
        return True
    if len(words_of(name)) >= 3 or owner.file.name in reference.document.text:
        return False
    # One change may have taken most of the names around it, too.
    times = [tree, tree_at(tree, gone.then)] if isinstance(gone, Gone) else [tree]
    return all(has_foreign_names(context, reference.block, time) for time in times)


def _is_an_old_builder(reason: Unknown, gone: Gone, name: str) -> bool:
    """Code that stood beside the whole name, and holds no more of it now, did not take it over."""
    builder = reason.place
    if builder is None or builder.line is None or gone.proof is not Proof.DRIFT:
        return False
    then = history_of(builder.tree).file_at(gone.then, builder.path)
    now = builder.tree.file(builder.path)
    if then is None or now.lines[builder.line - 1] not in then.lines:
        return False
    added = "\n".join(set(now.lines) - set(then.lines)).replace("'", '"').lower()
    pieces = (piece for p in prefixes_of(name) for piece in (p[:-1], name[len(p) :]))
    return not any(f'"{piece.lower()}"' in added for piece in pieces)


def excuse(context: Context, reference: Reference, name: str) -> Unknown | None:
    """A good reason for a name to be nowhere in the code as a whole word."""
    if owner := context.packs["external.names"].get(name):
        return Unknown(Reason.EXTERNAL, owner)
    for tree in subjects(context, reference.block):
        if builder := builder_of(tree, name):
            return Unknown(Reason.BUILT, place=place_at(tree, builder))
        if path := tree.unsearched_source():
            return Unknown(Reason.UNSEARCHED, path)
    return None


def _never_there(
    context: Context, reference: Reference, part: Token
) -> tuple[NotIn | Unknown, Kind | None]:
    stance = context.stance(reference)
    if stance not in (Stance.STATED, Stance.EXAMPLE):
        return Unknown(stance), None
    if missing := root_not_given(context, reference.block):
        return missing, None
    if misspelt := misspelt_external(context, reference, part.text):
        return misspelt, "variable"
    for tree in subjects(context, reference.block) if is_telling(reference, part.text) else ():
        found, kind = invented(context, reference, part.text, tree)
        if found:
            is_proof = isinstance(found, NotIn)
            return (is_proof and excuse(context, reference, part.text)) or found, kind
    return Unknown(Reason.UNPLACED), None


def _resolve_family(context: Context, reference: Reference, part: Token) -> NameResult:
    """`FOO_*` holds if any name matches it."""
    pattern, prefix = part.text, part.text.split("*")[0]
    for tree in trees(context, reference.block):
        for name in tree.words_starting(prefix):
            if fnmatchcase(name, pattern) and (seen := find_usage(tree, name)):
                return NameResult(Found(place_at(tree, seen.use)), kind_at(seen.use), part)
    is_judged = pattern.endswith("*") and not context.packs.prefix_owner(prefix)
    if is_judged and not root_not_given(context, reference.block):
        found, kind = by_family(context, reference, prefix, context.main)
        if found and not excuse(context, reference, prefix[:-1]):
            return NameResult(found, kind or "symbol", part)
    return NameResult(Unknown(Reason.UNPLACED), "symbol", part)
