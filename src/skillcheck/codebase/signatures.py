"""The parameters that a call really meets."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skillcheck.codebase.declarations import language_of
from skillcheck.codebase.facts import Fact
from skillcheck.codebase.modules import follow, real_definitions, spelt_in_full
from skillcheck.codebase.scopes import Member, Scope, members_of
from skillcheck.codebase.tree import Tree
from skillcheck.codebase.types import bases_of, decorators_of, lineage_of

_DATACLASS = "dataclasses.dataclass"


class Signature(NamedTuple):
    """`parameters` leave out the receiver. `open` says why a call may meet others instead.

    Unless it `is_ordered`, it is not known which parameter a positional argument fills.
    """

    title: str
    definition: Member
    parameters: tuple[Fact, ...] = ()
    open: str = ""
    is_ordered: bool = True

    @property
    def names(self) -> list[str]:
        return [parameter.name for parameter in self.parameters if parameter.name]

    @property
    def slots(self) -> list[Fact]:
        """Those that a positional argument can fill."""
        others = {"keyword-only", "keywords", "variadic"}
        return [parameter for parameter in self.parameters if others.isdisjoint(parameter.traits)]

    @property
    def required(self) -> list[Fact]:
        optional = {"keywords", "variadic", "optional"}
        return [p for p in self.parameters if p.value is None and optional.isdisjoint(p.traits)]

    def takes(self, trait: str) -> bool:
        return any(trait in parameter.traits for parameter in self.parameters)


def parameter_scope(signatures: Sequence[Signature]) -> Scope | None:
    """The names that any of these overloads has."""
    if not signatures:
        return None
    members: dict[str, Member] = {}
    why_open = ""
    for signature in signatures:
        named = (p for p in signature.parameters if not {"keywords", "variadic"} & set(p.traits))
        members = members_of(signature.definition.path, named) | members
        why_open = why_open or signature.open or "it takes **kwargs" * signature.takes("keywords")
    path, fact = signatures[0].definition
    return Scope(signatures[0].title, "parameter", path, fact.line, members, why_open)


def signature_of(tree: Tree, member: Member, *, is_method: bool, is_bound: bool) -> Signature:
    """`is_bound` says that a method is called on an instance."""
    path, fact = member
    if language_of(path) != "python":
        parameters = tuple(p for p in fact.members if p.name != "self")
        why_open = fact.open if fact.kind == "function" else "it is not a plain function"
        return Signature(fact.name, member, parameters, why_open)
    if fact.kind == "class":
        return _constructor(tree, member)
    if fact.kind != "function":
        return Signature(fact.name, member, open="it is not a plain function")
    signature = Signature(fact.name, member, fact.members, fact.open or _why_wrapped(tree, member))
    if not is_method or "@staticmethod" in fact.traits:
        return signature
    # Prose writes Class.method(x) for a call on an instance, so the count is not certain.
    is_ordered = is_bound or "@classmethod" in fact.traits
    has_receiver = bool(fact.members) and "variadic" not in fact.members[0].traits
    return signature._replace(parameters=fact.members[has_receiver:], is_ordered=is_ordered)


def _why_wrapped(tree: Tree, function: Member) -> str:
    for name in (t[1:].partition("(")[0] for t in function.fact.traits if t.startswith("@")):
        if spelt_in_full(tree, function.path, name) in tree.packs["python.transparent-decorators"]:
            continue
        ours = follow(tree, function.path, name)
        if ours is None or "transparent" not in ours.fact.traits:
            return f"@{name} may change its parameters"
    return ""


def _constructor(tree: Tree, cls: Member) -> Signature:
    title = cls.fact.name
    unknown = Signature(title, cls, open="its constructor is not plain to see")
    dataclasses: list[Member] = []
    for owner in lineage_of(tree, [cls])[0]:
        path, fact = owner
        decorators = decorators_of(tree, owner)
        is_plain = all(d in tree.packs["python.plain-class-decorators"] for d in decorators)
        if not is_plain or fact.named("__new__") or "metaclass" in fact.traits:
            return unknown
        if initialisers := real_definitions(fact.named("__init__")):
            if dataclasses or initialisers[1:]:
                return unknown
            initialiser = Member(path, initialisers[0])
            signature = signature_of(tree, initialiser, is_method=True, is_bound=True)
            return signature._replace(title=title)
        bases = bases_of(tree, owner)
        if None in bases or bases[1:] or fact.open:
            return unknown
        if _DATACLASS in decorators and (dataclasses or "init=False" not in str(fact.traits)):
            dataclasses.append(owner)
    fields = {field.name: field for _, fact in reversed(dataclasses) for field in _fields(fact)}
    return Signature(title, cls, tuple(fields.values()))


def _fields(dataclass: Fact) -> Iterator[Fact]:
    """Those that its constructor takes."""
    is_by_keyword = any("kw_only=True" in trait for trait in dataclass.traits)
    for field in dataclass.members:
        options = field.value or ""
        if any(trait.endswith("KW_ONLY") for trait in field.traits):
            is_by_keyword = True
        elif "annotated" in field.traits and {"classvar", "instance"}.isdisjoint(field.traits):
            is_named = "kw_only=True" in options or (is_by_keyword and "kw_only=" not in options)
            if "init=False" not in options:
                yield field._replace(kind="parameter", traits=("keyword-only",) * is_named)
