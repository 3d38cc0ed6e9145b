"""The module or type that qualifies a name, as its scope."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum
from itertools import islice
from keyword import iskeyword

from skillcheck.codebase.declarations import (
    functions_named,
    is_borrowed,
    language_of,
    types_named,
)
from skillcheck.codebase.modules import follow, submodule, why_unlisted
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.scopes import Member, Scope
from skillcheck.codebase.source import Occurrence
from skillcheck.codebase.tree import Tree, is_test
from skillcheck.codebase.types import body_has, lineage_of
from skillcheck.instructions.document import Document
from skillcheck.instructions.references import Form, Reference, Role
from skillcheck.instructions.shapes import is_distinctive
from skillcheck.resolve.binding import Binding, Kind, Resolved, Tie, Time
from skillcheck.resolve.context import Context
from skillcheck.resolve.listed import ListedScope, Opener
from skillcheck.resolve.names.moved_modules import TopLevelModules
from skillcheck.resolve.names.qualified import Chain, Head, chain_of, reach, scope_in
from skillcheck.resolve.results import Found, Gone, Place, Proof, Reason, Unknown, place_of
from skillcheck.resolve.roots import root_not_given, subjects

_USES_SEEN = 2000
_OF_ANY_ENUM = frozenset(("name", "value", *dir(str), *dir(int)))
_GIVEN_ELSEWHERE = Unknown(Reason.OPEN_SCOPE, "other code may give it this member")


class MemberReason(Enum):
    UNLISTED = "{}"


def bind_to_qualifier(context: Context, reference: Reference) -> Iterator[Binding]:
    """The first name of a chain that leads nowhere is looked up in the one before it."""
    if not reference.parts[1:] and reference.role is not Role.IMPORT:
        return
    for tree in subjects(context, reference.block):
        chain = chain_of(context, reference, tree)
        if chain is None:
            continue
        last = len(chain.names) - 1
        index = next((at for at in range(last) if not reach(tree, chain, at + 1)), last)
        if index == 0 and reference.role is Role.IMPORT:
            scope = TopLevelModules(context, reference, tree)
            yield Binding(reference, reference.parts[0], tree, scope, Kind.EXPORT, Tie.NEARBY)
        elif index and (binding := _bind(context, reference, tree, chain, index)):
            yield binding


def _bind(
    context: Context, reference: Reference, tree: Tree, chain: Chain, index: int
) -> Binding | None:
    owner, name = reach(tree, chain, index), chain.token(index)
    listing = scope_in(tree, owner)
    # A name that an import line supplies is checked on that line.
    if listing is None or name is None:
        return None
    target = reach(tree, chain, index + 1)
    is_listed = bool(target) or name.text in listing.members
    is_last = index + 1 == len(chain.names)
    if is_listed and not is_last:  # it is bound there, but to what is not certain
        return None
    if not is_listed and chain.head is Head.STEM and listing.open:
        return None

    def opener(then: Tree) -> Scope | None:
        return scope_in(then, reach(then, chain, index))

    path, fact = owner[0]
    is_module = fact.kind == "file"
    kind = Kind.EXPORT if is_module or language_of(path) == "cpp" else Kind.MEMBER
    scope = (ModuleScope if is_module else TypeScope)(reference, tree, opener, owner, target)
    if is_listed:
        tie = Tie.STATED
    elif is_module:
        is_inner = not is_last and submodule(tree, path, name.text)
        tie = Tie.NEARBY if is_inner else _tie_to_module(context, reference, tree, chain, index)
    else:
        is_tied = chain.head not in (Head.TYPE, Head.STEM) or (
            "::" in reference.subject.text and _is_met(context, reference, tree, chain)
        )
        tie = Tie.STATED if is_tied else tie_to_type(context, reference, tree, owner, name.text)
    return Binding(reference, name, tree, scope, kind, tie)


class _OwnerScope(ListedScope):
    """`target` is what the name leads to, through imports and aliases."""

    def __init__(
        self,
        reference: Reference,
        tree: Tree,
        open_scope: Opener,
        owner: list[Member],
        target: list[Member],
    ) -> None:
        super().__init__(tree, open_scope)
        self.reference, self.owner, self._target = reference, owner, target

    def find(self, name: str) -> Resolved | None:
        if not self._target:
            return super().find(name) or self._provided(name)
        path, fact = self._target[0]
        place = Place(self.tree, path) if fact.kind == "file" else place_of(self.tree, path, fact)
        return Found(place, fact if fact.name else None)

    def _provided(self, name: str) -> Unknown | None:
        """Why it may have this one name, although no file lists it."""
        raise NotImplementedError


class ModuleScope(_OwnerScope):
    def _provided(self, name: str) -> Unknown | None:
        why = why_unlisted(self.tree, self.owner[0].path, name)
        return Unknown(MemberReason.UNLISTED, why) if why else None


class TypeScope(_OwnerScope):
    def _provided(self, name: str) -> Unknown | None:
        fact = self.owner[0].fact
        is_inbuilt = name.startswith(("__", "operator")) or name in (fact.name, "prototype")
        if is_inbuilt or (fact.kind == "enum" and name in _OF_ANY_ENUM):
            return Unknown(MemberReason.UNLISTED, "the language provides it")
        return None

    def find_earlier(self, name: str, time: Time) -> Gone | Unknown | None:
        gone = super().find_earlier(name, time)
        # A Rust trait that is implemented for every type may have taken a method over.
        may_have_moved = time.proof is not Proof.DRIFT or self._may_be_derived(name)
        return _GIVEN_ELSEWHERE if gone and may_have_moved and self._is_given(name) else gone

    def lack(self, name: str) -> Resolved | None:
        is_open = not self.listing.open and (self._may_be_derived(name) or self._is_given(name))
        return _GIVEN_ELSEWHERE if is_open else super().lack(name)

    def _is_variant(self, name: str) -> bool:
        return self.owner[0].fact.kind == "enum" and name[0].isupper()

    def _may_be_derived(self, name: str) -> bool:
        is_rust = language_of(self.owner[0].path) == "rust"
        return is_rust and (not self._is_variant(name) or name.isupper())

    def _is_given(self, name: str) -> bool:
        """Whether the code spells the member out, or adds it in a way that is not listed."""
        tree, (path, fact), written = self.tree, self.owner[0], self.reference.subject.text
        language = language_of(path)
        # A binding's `press.run` says nothing of `press::run`.
        spelt_in = (language_of(use.file.path) for use in _spellings(tree, fact.name, name))
        if any(other == language or "::" not in written for other in spelt_in):
            return True
        if self._is_variant(name) or language == "rust" or not tree.has(name):
            return False
        is_bound_anew = language == "cpp" and "." in written and not self.reference.in_fence
        return is_bound_anew or _is_added(tree, self.owner, name)


def tie_to_type(
    context: Context, reference: Reference, tree: Tree, parts: list[Member], name: str
) -> Tie:
    """Where only its name ties a type to our code, another project's may be meant."""
    path, fact = parts[0]
    is_common = not is_distinctive(fact.name) and fact.kind != "enum" and not name.isupper()
    may_be_another = (
        root_not_given(context, reference.block)
        or (is_common and tree.has(name))
        or all(is_test(part.path) for part in parts)
        or (language_of(path) == "python" and is_borrowed(tree, fact.name))
    )
    return Tie.LIKELY if may_be_another else Tie.STATED


def _tie_to_module(
    context: Context, reference: Reference, tree: Tree, chain: Chain, index: int
) -> Tie:
    if chain.head is Head.STEM or _is_loose(reference, tree, chain, index):
        return Tie.NEARBY
    is_sure = chain.head is not Head.RARE_ALIAS or _is_met(context, reference, tree, chain)
    return Tie.STATED if is_sure else Tie.LIKELY


def _is_loose(reference: Reference, tree: Tree, chain: Chain, index: int) -> bool:
    """A dotted name that the code spells out as it is, say in a string, is no attribute path."""
    owner, name = chain.names[index - 1 : index + 1]
    spellings = _spellings(tree, owner, name)
    if iskeyword(name):
        return True
    if reference.role is Role.IMPORT:
        # If the code imports it too, a build supplies it, as it does a compiled module.
        lines = (use.rest_of_line[0].split() for use in spellings)
        return any(words[:1] in ([b"import"], [b"from"]) for words in lines)
    if reference.block.label.startswith("py"):
        # A compiler for a language within Python may know names that its module does not.
        module = reach(tree, chain, index)[0]
        return any(follow(tree, use.file.path, owner) == module for use in spellings)
    is_called = reference.role is Role.CALL
    is_bare = reference.mention.is_bare if reference.mention else not is_called
    is_ending = index == 1 and len(name) < 4 and name.isalpha() and not is_called
    return is_bare or is_ending or next(spellings, None) is not None


def _spellings(tree: Tree, owner: str, name: str) -> Iterator[Occurrence]:
    endings = (f"{owner}.".encode(), f"{owner}::".encode())
    uses = (use for file in tree.files_with(owner, name) for use in file.uses(name))
    return (use for use in islice(uses, _USES_SEEN) if use.before.endswith(endings))


def _is_met(context: Context, reference: Reference, tree: Tree, chain: Chain) -> bool:
    """Whether the document names a real member of the same module or type."""
    return chain.names[0] in _heads_that_resolve(context, reference.document, tree)


@remembered
def _heads_that_resolve(context: Context, document: Document, tree: Tree) -> set[str]:
    dotted = (r for r in context.reading(document).of_form(Form.NAME) if r.parts[1:])
    chains = filter(None, (chain_of(context, reference, tree) for reference in dotted))
    return {chain.names[0] for chain in chains if chain.names[1:] and reach(tree, chain, 2)}


def _is_added(tree: Tree, parts: list[Member], name: str) -> bool:
    """By its own code in a way that is not listed, by an assignment outside, or by a subclass."""
    if language_of(parts[0].path) in ("python", "typescript"):
        if any(body_has(tree, part, name) for part in lineage_of(tree, parts)[0]):
            return True
        uses = islice(tree.uses(name), _USES_SEEN)
        if any(
            use.after[:3] == b" = " and use.before[-1:] == b"." and use.before[-5:] != b"self."
            for use in uses
        ):
            return True
    owners = (
        Member(d.file.path, d.owner)
        for d in (*functions_named(tree, name), *types_named(tree, name))
    )
    return any(parts[0] in lineage_of(tree, [owner])[0] for owner in owners if owner.fact.bases)
