"""A class or an enum as a scope: its own members, and those of its bases."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from itertools import islice

from skillcheck.codebase.declarations import language_of, types_named
from skillcheck.codebase.facts import Fact
from skillcheck.codebase.modules import follow, spelt_in_full
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.scopes import Member, Scope, members_of
from skillcheck.codebase.tree import Tree

_MOST_BASES = 40
_FOREIGN_BASE = "it has a base that is not here"


def is_type(fact: Fact) -> bool:
    return fact.kind in ("class", "enum")


@remembered
def type_parts(tree: Tree, name: str, languages: tuple[str, ...]) -> list[Member]:
    """Every definition that a type's bare name may mean, in these languages or else in any."""
    every = [Member(d.file.path, d.fact) for d in types_named(tree, name)]
    parts = [part for part in every if language_of(part.path) in languages] or every
    defined = [part for part in parts if is_type(part.fact) and "extension" not in part.fact.traits]
    return [*defined, *(part for part in parts if part not in defined)] if defined else []


def class_of_singleton(tree: Tree, name: str) -> str | None:
    """`Book`, for the one `BOOK = Book()` of a Python module."""
    bound = list(islice(tree.definitions(name), 2)) if name.isupper() else []
    if len(bound) != 1 or bound[0].owner.kind != "file" or not bound[0].file.path.endswith(".py"):
        return None
    maker, is_called, rest = (bound[0].fact.value or "").partition("(")
    is_plain = is_called and maker.isidentifier() and ")." not in rest
    made_by = follow(tree, bound[0].file.path, maker) if is_plain else None
    return made_by.fact.name if made_by and made_by.fact.kind == "class" else None


def type_scope(tree: Tree, parts: Sequence[Member]) -> Scope | None:
    """Namesakes and specialisations count as one type that has the members of all."""
    if not parts:
        return None
    members: dict[str, Member] = {}
    lineage, why_open = lineage_of(tree, parts)
    for path, fact in lineage:
        nested = (m for e in fact.members if _spills_over(path, e) for m in e.members)
        members = members_of(path, (*fact.members, *nested)) | members
        why_open = why_open or _why_open(tree, path, fact)
    path, fact = parts[0]
    return Scope(fact.name, "member", path, fact.line, members, why_open)


def _spills_over(path: str, fact: Fact) -> bool:
    """The values of a plain C++ enum are members of the class that holds it."""
    return fact.kind == "enum" and "scoped" not in fact.traits and language_of(path) == "cpp"


def lineage_of(tree: Tree, parts: Sequence[Member]) -> tuple[list[Member], str]:
    """The parts and then their bases, and why that may not be all."""
    lineage, why_open = list(parts), ""
    for part in lineage:
        bases = bases_of(tree, part)
        if None in bases or len(lineage) > len(parts) + _MOST_BASES:
            why_open = _FOREIGN_BASE
        if len(lineage) <= len(parts) + _MOST_BASES:
            lineage += [base for base in bases if base and base not in lineage]
    return lineage, why_open


def bases_of(tree: Tree, part: Member) -> list[Member | None]:
    """None stands for a base that is not ours to see."""
    path, fact = part
    language = language_of(path)
    found: list[Member | None] = []
    for written in fact.bases:
        if language == "python":
            found += _python_base(tree, part, written)
            continue
        *qualifiers, name = written.lstrip("*").replace("::", ".").split(".")
        ours = [p for p in type_parts(tree, name, (language,)) if language_of(p.path) == language]
        if language == "go":
            folder = posixpath.dirname(path)
            ours = [p for p in ours if not qualifiers and posixpath.dirname(p.path) == folder]
        elif language != "rust":
            ours = [
                p for p in ours if _scopes_of(tree, p.path).issuperset(filter(None, qualifiers))
            ]
        # A trait from elsewhere is why a Rust type's methods are never taken to be all listed.
        found += [base for base in ours if base != part] or [None] * (language != "rust")
    return found


def _scopes_of(tree: Tree, path: str) -> set[str]:
    return {owner.name for _, owner in tree.file(path).outline.walk()}


def _python_base(tree: Tree, part: Member, written: str) -> list[Member | None]:
    full = spelt_in_full(tree, part.path, written)
    is_of_enum = part.fact.kind == "enum" and (full.startswith("enum.") or full in ("str", "int"))
    if is_of_enum or full in tree.packs["python.plain-bases"]:
        return []
    base = follow(tree, part.path, written)
    return [base if base and is_type(base.fact) and base != part else None]


def _why_open(tree: Tree, path: str, fact: Fact) -> str:
    if not is_type(fact):
        return "something other than a type has its name too"
    if language_of(path) == "python":
        for decorator in decorators_of(tree, Member(path, fact)):
            if decorator not in tree.packs["python.plain-class-decorators"]:
                return f"@{decorator} may add to it"
    is_gathered = not {"extension", "partial"}.isdisjoint(fact.traits)
    return "" if is_gathered else fact.open


def decorators_of(tree: Tree, member: Member) -> list[str]:
    """A Python definition's, in full and without their arguments."""
    written = (trait[1:].partition("(")[0] for trait in member.fact.traits if trait[0] == "@")
    return [spelt_in_full(tree, member.path, name) for name in written]


def body_has(tree: Tree, member: Member, name: str) -> bool:
    """Whether a definition's own code holds a word."""
    lines = range(member.fact.line, member.fact.end_line + 1)
    return any(use.line in lines for use in tree.file(member.path).uses(name))
