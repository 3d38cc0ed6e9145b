"""The widest scope: the whole tree. It is open, but for the families that the repository owns."""

from __future__ import annotations

from fnmatch import fnmatchcase
from itertools import islice

from skillcheck.codebase.reads import remembered
from skillcheck.codebase.source import Occurrence
from skillcheck.codebase.tree import Tree, is_test
from skillcheck.codebase.usages import find_usage
from skillcheck.instructions.references import Form, Reference, Role, Token
from skillcheck.instructions.shapes import is_telling
from skillcheck.resolve.binding import Binding, Kind, Resolved, Time
from skillcheck.resolve.context import Context
from skillcheck.resolve.names.invented import by_family, invented, unread_variable
from skillcheck.resolve.names.removed import noun_at, removed, removed_file
from skillcheck.resolve.results import (
    Found,
    Gone,
    Place,
    Reason,
    Unknown,
    absent_from,
    place_at,
    place_of,
)
from skillcheck.resolve.roots import roots_named, subjects, trees

_PARSED_FILES = 12


def bind_to_tree(context: Context, reference: Reference) -> list[Binding]:
    """One binding for each tree that the passage is about."""
    name = _part_to_look_up(context, reference)
    if name is None:
        return []
    kind = Kind.VARIABLE if reference.role is Role.VARIABLE else Kind.SYMBOL
    kind = Kind.MACRO if reference.role is Role.CALL and name.text.isupper() else kind
    scope = Family if "*" in name.text else WholeTree
    return [
        Binding(reference, name, tree, scope(context, reference, tree), kind)
        for tree in subjects(context, reference.block)
    ]


def _part_to_look_up(context: Context, reference: Reference) -> Token | None:
    """Of a dotted name, the first that the code lacks. A plain word in an example is none."""
    parts = [part for part in reference.parts if is_telling(reference, part.text)]
    if reference.role is Role.IMPORT or reference.on_instance:
        parts = [part for part in parts if reference.start <= part.start < reference.end]
    if reference.is_piece and not parts:
        return None
    if not parts[1:]:
        return (parts or reference.parts)[-1]
    # In an example, what stands before a dot is mostly one of its own variables.
    is_variable = reference.in_fence and parts[0] == reference.parts[0] and parts[0].text.islower()
    order = [*parts[1:], parts[0]] if is_variable else parts
    usages = ((part, find_usage(context.main, part.text)) for part in order)
    return next((part for part, usage in usages if not (usage and usage.is_live)), parts[-1])


class WholeTree:
    def __init__(self, context: Context, reference: Reference, tree: Tree) -> None:
        self.context, self.reference, self.tree = context, reference, tree

    def find(self, name: str) -> Resolved | None:
        context, reference = self.context, self.reference
        for tree in trees(context, reference.block):
            usage = find_usage(tree, name)
            if usage is None and (path := tree.paths.by_stem(name)):
                return Found(Place(tree, path))
            if usage and self._is_common(name) and (usage.is_live or not name.isupper()):
                return Unknown(Reason.COMMON_WORD)
            if usage and usage.is_live:
                is_variable = reference.role is Role.VARIABLE
                unread = unread_variable(reference, tree) if is_variable else None
                return unread or self._found(tree, usage.use, name)
        return None

    def find_earlier(self, name: str, time: Time) -> Gone | Unknown | None:
        context, reference, tree = self.context, self.reference, self.tree
        return removed(context, reference, name, tree, time) or removed_file(reference, tree, time)

    def lack(self, name: str) -> Resolved | None:
        context, reference = self.context, self.reference
        for tree in trees(context, reference.block):
            usage = find_usage(tree, name)
            if usage and self._is_common(name):
                return Unknown(Reason.COMMON_WORD)
            if usage and not usage.is_only_printed:
                return self._found(tree, usage.use, name)
        # The reader sets the variable for another tree, and the path after it is the claim.
        if reference.is_piece and name in roots_named(context, reference.block):
            return None
        may_be_proved = reference.form is Form.NAME and is_telling(reference, name)
        proof = invented(reference, name, self.tree) if may_be_proved else None
        return proof or absent_from(self.tree)

    def _is_common(self, name: str) -> bool:
        reference = self.reference
        return not (is_telling(reference, name) or reference.role is Role.CALL or name.istitle())

    def _found(self, tree: Tree, use: Occurrence, name: str) -> Found:
        found = (self.context.detailed and definition_of(tree, name)) or Found(place_at(tree, use))
        return found._replace(noun=noun_at(use))


class Family(WholeTree):
    """`FOO_*` holds if any name matches it."""

    def find(self, name: str) -> Resolved | None:
        for tree in trees(self.context, self.reference.block):
            for word in tree.words_starting(name.partition("*")[0]):
                if fnmatchcase(word, name) and (usage := find_usage(tree, word)):
                    return Found(place_at(tree, usage.use), noun=noun_at(usage.use))
        return None

    def find_earlier(self, name: str, time: Time) -> None:
        return None

    def lack(self, name: str) -> Resolved | None:
        proof = by_family(self.reference, name[:-1], self.tree) if name.endswith("*") else None
        return proof or absent_from(self.tree)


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
