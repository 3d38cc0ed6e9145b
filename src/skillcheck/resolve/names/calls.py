"""Whether a call or a shown declaration fits the function's parameters."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum
from typing import NamedTuple

from skillcheck.codebase.declarations import functions_named, is_borrowed, language_of
from skillcheck.codebase.history import history_of
from skillcheck.codebase.history.past import first_change
from skillcheck.codebase.modules import real_definitions
from skillcheck.codebase.namespaces import words_of
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.scopes import Member, Scope
from skillcheck.codebase.signatures import Signature, parameter_scope, signature_of
from skillcheck.codebase.tree import Tree, is_test
from skillcheck.codebase.types import is_type, lineage_of
from skillcheck.instructions.references import Arguments, Reference, Role, Token
from skillcheck.instructions.shapes import is_distinctive
from skillcheck.resolve.context import Context
from skillcheck.resolve.lookup import look_up
from skillcheck.resolve.names.qualified import Chain, Head, chain_of, languages_meant, reach
from skillcheck.resolve.results import Found, Gone, NotIn, Proof, Unknown
from skillcheck.resolve.roots import root_not_given, subjects


class Callee(NamedTuple):
    """`overloads` gives its signatures in any tree. Unless it `is_sure`, only drift counts."""

    tree: Tree
    overloads: Callable[[Tree], list[Signature]]
    is_sure: bool

    @property
    def signatures(self) -> list[Signature]:
        return self.overloads(self.tree)

    def parameters(self, tree: Tree) -> Scope | None:
        return parameter_scope(self.overloads(tree))


class Fault(Enum):
    TOO_MANY = "too many"
    TOO_FEW = "too few"
    SWAPPED = "swapped"
    RETYPED = "retyped"


class Misfit(NamedTuple):
    """`names` are the parameters at fault. `commit` changed them, if the proof is drift."""

    fault: Fault
    signature: Signature
    names: tuple[str, ...] = ()
    proof: Proof = Proof.CLOSED_SET
    commit: str | None = None


@remembered
def callee_of(context: Context, reference: Reference) -> Callee | None:
    """The function of ours that a name means."""
    for tree in subjects(context, reference.block):
        chain = chain_of(context, reference, tree)
        callee = (chain and _by_chain(reference, tree, chain)) or None
        if callee is None and (chain is None or chain.head is Head.STEM):
            callee = _by_name(context, reference, tree)
        if callee:
            return callee
    return None


def _by_chain(reference: Reference, tree: Tree, chain: Chain) -> Callee | None:
    def overloads(then: Tree) -> list[Signature]:
        count = len(chain.names)
        found = reach(then, chain, count)
        owner = reach(then, chain, count - 1) if count > 1 else []
        is_method = bool(owner) and is_type(owner[0].fact)
        if found and is_method:
            found = _methods(then, owner, chain.names[-1])
        return [
            signature_of(then, member, is_method=is_method, is_bound=reference.on_instance)
            for member in found
            if member.fact.kind in ("function", "class")
        ]

    if not overloads(tree):
        return None
    head = chain.names[0]
    is_ours = chain.head is not Head.TYPE or (is_distinctive(head) and not is_borrowed(tree, head))
    return Callee(tree, overloads, is_ours and chain.head is not Head.STEM)


def _methods(tree: Tree, owner: list[Member], name: str) -> list[Member]:
    return [
        Member(path, method)
        for path, fact in lineage_of(tree, owner)[0]
        for method in real_definitions(fact.named(name))
    ]


def _by_name(context: Context, reference: Reference, tree: Tree) -> Callee | None:
    name, reading = reference.name, context.reading(reference.document)
    head, languages = reference.parts[0].text, languages_meant(reference)
    is_declared = reference.role is Role.DECLARATION
    if (
        not is_distinctive(name)
        or head in reading.imports
        or head in tree.packs["external.modules"]
    ):
        return None
    if name in reading.defined and not is_declared and languages == ("python",):
        return None

    def overloads(then: Tree) -> list[Signature]:
        found = functions_named(then, name)
        found = [d for d in found if not is_test(d.file.path)] or found
        found = [d for d in found if languages[1:] or language_of(d.file.path) in languages]
        kept = real_definitions([d.fact for d in found])
        return [
            signature_of(
                then, Member(d.file.path, d.fact), is_method=is_type(d.owner), is_bound=True
            )
            for d in found
            if d.fact in kept
        ]

    signatures = overloads(tree)
    if not signatures:
        return None
    path = signatures[0].definition.path
    if language_of(path) != "python":
        return Callee(tree, overloads, is_declared and not root_not_given(context, reference.block))
    every = functions_named(tree, name)
    is_plain = not (every[1:] or reference.parts[1:] or is_declared) and not is_type(every[0].owner)
    # A test may define its own version of a library's class.
    is_plain = is_plain and (not is_test(path) or path in reference.document.plain)
    is_sure = is_plain and not _may_be_a_sketch(reference, path) and not is_borrowed(tree, name)
    return Callee(tree, overloads, is_sure and not root_not_given(context, reference.block))


def _may_be_a_sketch(reference: Reference, path: str) -> bool:
    """Pseudocode calls a `get_config` of its own: a short name that nothing ties to ours."""
    name, document = reference.name, reference.document
    if not reference.in_fence or words_of(name)[2:] or path in document.plain:
        return False
    return not any(name in sentence.text for sentence in document.sentences)


def resolve_parameter(
    context: Context, reference: Reference, name: Token, callee: Callee
) -> Found | Gone | NotIn | Unknown | None:
    return look_up(context, reference, name, callee.tree, callee.parameters)


def misfit_of(context: Context, reference: Reference, callee: Callee) -> Misfit | None:
    """Why no overload takes these arguments, apart from keywords that it does not know."""
    arguments, tree, signatures = reference.arguments, callee.tree, callee.signatures
    if arguments is None or not (arguments.complete or _is_spelt_out(arguments)):
        return None
    misfit = _misfit_of_all(arguments, signatures)
    if misfit is None:
        return None

    def fits(then: Tree) -> bool:
        earlier = [s for s in callee.overloads(then) if not s.open]
        return any(_misfit(arguments, signature) is None for signature in earlier)

    path = misfit.signature.definition.path
    with context.asking_history():
        then = context.when_written(reference, tree)
        if then and history_of(tree).change_to(then.commit, path) and fits(then):
            commit = first_change(tree, then.commit, path, fits)
            return misfit._replace(proof=Proof.DRIFT, commit=commit)
    is_counted = arguments.complete and all(signature.is_ordered for signature in signatures)
    if not (callee.is_sure and is_counted) or misfit.fault is Fault.RETYPED:
        return None
    if not (arguments.positional or arguments.keywords or arguments.signature):
        return None  # A sketch leaves all arguments out.
    # A declaration with other names for its parameters may be of another function.
    shared = set(arguments.positional) & set(misfit.signature.names)
    return None if arguments.types and len(shared) * 2 <= len(arguments.positional) else misfit


def _is_spelt_out(arguments: Arguments) -> bool:
    """As in "`press(fruit, depth)`", which lists the parameters if it once had just those."""
    return bool(arguments.positional) and not arguments.is_cut


def _misfit_of_all(arguments: Arguments, signatures: list[Signature]) -> Misfit | None:
    misfits = [None if s.open else _misfit(arguments, s) for s in signatures]
    return misfits[0] if all(misfits) else None


def _misfit(arguments: Arguments, signature: Signature) -> Misfit | None:
    given, slots = arguments.positional, signature.slots
    if arguments.signature and not arguments.types:  # A table leaves private parameters out.
        slots = [slot for slot in slots if slot.value is None or not slot.name.startswith("_")]
    if len(given) > len(slots) and not signature.takes("variadic"):
        return Misfit(Fault.TOO_MANY, signature, tuple(slot.name for slot in slots))
    filled, named = slots[: len(given)], {keyword.text for keyword in arguments.keywords}
    needed = [
        parameter.name or f"argument {signature.parameters.index(parameter) + 1}"
        for parameter in signature.required
        if parameter.name not in named and not any(parameter is slot for slot in filled)
    ]
    if needed:
        return Misfit(Fault.TOO_FEW, signature, tuple(needed))
    order = [slot.name for slot in slots]
    for position, name in enumerate(given if arguments.signature else ()):
        if name and name in order and order.index(name) != position:
            return Misfit(Fault.SWAPPED, signature, (name,))
    for written, slot in zip(arguments.types, slots, strict=False):
        if f"type:{written}".replace(" ", "") not in (t.replace(" ", "") for t in slot.traits):
            return Misfit(Fault.RETYPED, signature, (slot.name,))
    return None
