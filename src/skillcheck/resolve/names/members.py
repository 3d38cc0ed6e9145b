"""Whether a module or a type has the member that a reference names."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum
from itertools import islice
from keyword import iskeyword
from typing import NamedTuple

from skillcheck.codebase.declarations import (
    functions_named,
    is_borrowed,
    language_of,
    types_named,
)
from skillcheck.codebase.modules import follow, submodule, why_unlisted
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.scopes import Member
from skillcheck.codebase.source import Occurrence
from skillcheck.codebase.tree import Tree, is_test
from skillcheck.codebase.types import body_has, lineage_of
from skillcheck.instructions.document import Document
from skillcheck.instructions.references import Form, Reference, Role, Token
from skillcheck.instructions.shapes import is_distinctive
from skillcheck.resolve.context import Context
from skillcheck.resolve.lookup import look_up
from skillcheck.resolve.names.qualified import Chain, Tie, chain_of, reach, scope_in
from skillcheck.resolve.results import Found, Gone, NotIn, Place, Proof, Reason, Unknown, place_of
from skillcheck.resolve.roots import root_not_given, subjects

_USES_SEEN = 2000
_OF_ANY_ENUM = frozenset(("name", "value", *dir(str), *dir(int)))


class Doubt(Enum):
    BROKEN_IMPORT = "its import is broken"
    LOOSE = "it may be an operator, a key or a loose way to name it"
    NAMESAKE = "it may mean another project's type of the same name"
    GIVEN_ELSEWHERE = "other code may give it this member"


class MemberResult(NamedTuple):
    """The name at this `position` of the chain decided it. `owner` is where that was looked for."""

    resolution: Found | Gone | NotIn | Unknown
    tree: Tree
    chain: Chain
    position: int
    owner: Member

    @property
    def is_import(self) -> bool:
        """Modules and C++ types are one rule's, and all other types another's."""
        return self.owner.fact.kind == "file" or language_of(self.owner.path) == "cpp"


@remembered
def resolve_member(context: Context, reference: Reference) -> MemberResult | None:
    if not reference.parts[1:] and reference.role is not Role.IMPORT:
        return None
    for tree in subjects(context, reference.block):
        chain = chain_of(context, reference, tree)
        if chain and (result := _walk(context, reference, tree, chain)):
            return result
    return None


def _walk(context: Context, reference: Reference, tree: Tree, chain: Chain) -> MemberResult | None:
    found = owner = reach(tree, chain, 1)
    if not found:
        return None
    index = 0
    for index in range(1, len(chain.names)):
        owner, found = found, reach(tree, chain, index + 1)
        if not found:
            missed = _missed(context, reference, tree, chain, index)
            return missed and MemberResult(missed, tree, chain, index, owner[0])
    path, fact = found[0]
    place = Place(tree, path) if fact.kind == "file" else place_of(tree, path, fact)
    return MemberResult(Found(place, fact if fact.name else None), tree, chain, index, owner[0])


def _missed(
    context: Context, reference: Reference, tree: Tree, chain: Chain, index: int
) -> Found | Gone | NotIn | Unknown | None:
    name, owner = chain.token(index), reach(tree, chain, index)
    if name is None:
        scope = scope_in(tree, owner)
        is_lacking = scope and not scope.open and chain.names[index] not in scope.members
        return Unknown(Doubt.BROKEN_IMPORT) if is_lacking else None
    found = look_up(context, reference, name, tree, lambda t: scope_in(t, reach(t, chain, index)))
    if isinstance(found, Found):  # It is bound there, but to what is not certain.
        return found if index + 1 == len(chain.names) else None
    if not isinstance(found, Gone | NotIn):
        return None if chain.tie is Tie.STEM else found
    if owner[0].fact.kind != "file":
        is_tied = chain.tie not in (Tie.TYPE, Tie.STEM) or (
            "::" in reference.subject.text and _is_met(context, reference, tree, chain)
        )
        return weighed_in_type(context, reference, tree, owner, name, found, is_tied=is_tied)
    if why := why_unlisted(tree, owner[0].path, name.text):
        return Unknown(Reason.OPEN_SCOPE, why)
    if isinstance(found, Gone) and found.proof is Proof.DRIFT:
        return found
    if chain.tie is Tie.STEM:
        return None
    is_sure = chain.tie is not Tie.RARE_ALIAS or _is_met(context, reference, tree, chain)
    if not is_sure or _is_loose(reference, tree, chain, index):
        return Unknown(Doubt.LOOSE)
    if _is_mapped(reference):
        return Unknown(Reason.TELLS_OF_CHANGE)
    is_inner = index + 1 < len(chain.names) and submodule(tree, owner[0].path, name.text)
    return None if is_inner else found


def _is_loose(reference: Reference, tree: Tree, chain: Chain, index: int) -> bool:
    """A dotted name that the code spells out as it is, say in a string, is no attribute path."""
    owner, name = chain.names[index - 1 : index + 1]
    if reference.role is Role.IMPORT:
        # If the code imports it too, a build supplies it, as it does a compiled module.
        lines = (use.rest_of_line[0].split() for use in _spellings(tree, owner, name))
        return iskeyword(name) or any(words[:1] in ([b"import"], [b"from"]) for words in lines)
    if reference.block.label.startswith("py"):
        # A compiler for a language within Python may know names that its module does not.
        module = reach(tree, chain, index)[0]
        users = (use.file for use in _spellings(tree, owner, name))
        return iskeyword(name) or any(follow(tree, f.path, owner) == module for f in users)
    is_called = reference.role is Role.CALL
    is_bare = reference.mention.is_bare if reference.mention else not is_called
    is_ending = index == 1 and len(name) < 4 and name.isalpha() and not is_called
    return is_bare or is_ending or iskeyword(name) or _is_spelt(tree, owner, name)


def _is_mapped(reference: Reference) -> bool:
    """A row of nothing but two names from one package gives the old one and the new."""
    cells, head = reference.block.sentences, f"{reference.parts[0].text}."
    if not reference.block.table or [cell.words for cell in cells] != ["§", "§"]:
        return False
    old, new = reference.block.mentions
    return old is reference.mention and new.text.startswith(head)


def _is_spelt(tree: Tree, owner: str, name: str) -> bool:
    return next(_spellings(tree, owner, name), None) is not None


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


def weighed_in_type(
    context: Context,
    reference: Reference,
    tree: Tree,
    parts: list[Member],
    name: Token,
    found: Gone | NotIn,
    *,
    is_tied: bool,
) -> Gone | NotIn | Unknown:
    """A type lacks a member. `is_tied` says that the document surely means our type."""
    path, fact = parts[0]
    language, member = language_of(path), name.text
    is_value = fact.kind == "enum" and member[0].isupper()
    is_inbuilt = member.startswith(("__", "operator")) or member in (fact.name, "prototype")
    if is_inbuilt or (fact.kind == "enum" and not is_value and member in _OF_ANY_ENUM):
        return Unknown(Reason.OPEN_SCOPE, "the language provides it")
    if isinstance(found, Gone) and found.proof is Proof.DRIFT:
        # A Rust trait that is implemented for every type may have taken the method over.
        is_moved = language == "rust" and not is_value and _is_spelt(tree, fact.name, member)
        return Unknown(Doubt.GIVEN_ELSEWHERE) if is_moved else found
    # A binding's `press.run` says nothing of `press::run`.
    languages = (language_of(use.file.path) for use in _spellings(tree, fact.name, member))
    if any(other == language or "::" not in reference.subject.text for other in languages):
        return Unknown(Doubt.GIVEN_ELSEWHERE)
    if missing := not is_tied and root_not_given(context, reference.block):
        return missing
    is_used = tree.has(member)
    is_common = not is_distinctive(fact.name) and fact.kind != "enum" and not member.isupper()
    if not is_tied and (
        (is_common and is_used)
        or all(is_test(part.path) for part in parts)
        or (language == "python" and is_borrowed(tree, fact.name))
    ):
        return Unknown(Doubt.NAMESAKE)
    if language == "rust" and (not is_value or member.isupper()):  # derives add methods
        return found if isinstance(found, Gone) else Unknown(Doubt.GIVEN_ELSEWHERE)
    is_bound_anew = language == "cpp" and "." in reference.subject.text and not reference.in_fence
    if is_used and not is_value and (is_bound_anew or _is_given(tree, parts, member)):
        return Unknown(Doubt.GIVEN_ELSEWHERE)
    return found


def _is_given(tree: Tree, parts: list[Member], name: str) -> bool:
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
    holders = (
        Member(d.file.path, d.owner)
        for d in (*functions_named(tree, name), *types_named(tree, name))
    )
    return any(parts[0] in lineage_of(tree, [holder])[0] for holder in holders if holder.fact.bases)
