"""What a dotted name in a document refers to in the repository's Python."""

from __future__ import annotations

import re

from skillcheck.codebase.history.removals import last_change
from skillcheck.codebase.python.modules import NOT_OURS, Lookup, Missing, Open
from skillcheck.codebase.python.scopes import Module, Symbol
from skillcheck.codebase.python.signatures import Signature, signature_of
from skillcheck.codebase.tree import Tree
from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.outcome import changed, seen
from skillcheck.instructions.claims import Claim, DottedClaim
from skillcheck.instructions.shapes import is_distinctive
from skillcheck.model import Evidence
from skillcheck.plumbing.phrases import closest, listed


def resolve(inquiry: Inquiry, claim: DottedClaim) -> tuple[Tree, Lookup]:
    names = tuple(part.text for part in claim.parts)
    for tree in inquiry.subjects(claim.block):
        found = NOT_OURS if claim.is_cpp else inquiry.once(_resolve_in, tree, names, claim.imported)
        if found is not NOT_OURS:
            return tree, found
    return inquiry.main, NOT_OURS


def _resolve_in(
    inquiry: Inquiry, tree: Tree, names: tuple[str, ...], imported: str | None
) -> Lookup:
    modules, head = tree.modules, names[0]
    if imported:
        return modules.follow(modules.resolve(imported.split(".")), names[1:])
    if head in tree.packs["external.modules"] and head not in modules.packages:
        return NOT_OURS
    start: Lookup = NOT_OURS
    if head.islower() and names[1:]:
        start = modules.customary(head)
    elif is_distinctive(head) or (head.istitle() and len(head) > 3 and names[1:]):
        start = modules.only_definition(head) or NOT_OURS
    return modules.follow(start, names[1:])


def signature_for(inquiry: Inquiry, claim: DottedClaim) -> tuple[Tree, Signature | Open]:
    tree, found = resolve(inquiry, claim)
    if isinstance(found, Symbol):
        return tree, inquiry.once(_signature, tree, found, claim.on_instance)
    return tree, found if isinstance(found, Open) else NOT_OURS


def _signature(_: Inquiry, tree: Tree, symbol: Symbol, bound: bool) -> Signature | Open:
    return signature_of(tree.modules, symbol, bound=bound)


def table_owner(
    inquiry: Inquiry, callees: tuple[DottedClaim, ...], rows: tuple[str, ...]
) -> tuple[Tree, Signature] | None:
    """The function near a table that has most of its rows as parameters."""
    best, most = None, 0
    for callee in callees:
        tree, signature = signature_for(inquiry, callee)
        if isinstance(signature, Signature):
            shared = sum(signature.parameter(row) is not None for row in rows)
            if shared > most and shared * 2 >= len(rows):
                best, most = (tree, signature), shared
    return best


def may_be_a_namesake(tree: Tree, owner: str, member: str) -> bool:
    """Libraries have a Tensor or a Block too, and code that uses theirs will hold the member."""
    return (
        owner.istitle() and not is_distinctive(owner) and not member.isupper() and tree.has(member)
    )


def label(container: Module | Symbol) -> str:
    return (
        container.name if isinstance(container, Symbol) else container.folder or container.file.path
    )


def explain_missing(
    inquiry: Inquiry, claim: Claim, tree: Tree, missing: Missing
) -> list[Evidence | None]:
    """What the container has in its place, where the name really is, and what took it out."""
    container = missing.container
    if isinstance(container, Symbol):
        file, line, names = container.module.file, container.line, list(container.members.bindings)
    else:
        file, line, names = container.file, None, list(container.scope.bindings)
        names += (
            [name.removesuffix(".py") for name in tree.paths.children(container.folder)]
            if container.folder
            else []
        )
    nearest = listed(closest(missing.name, {name for name in names if name[:2] != "__"}, 3))
    path = file.path if file.path in tree.paths.files else label(container)
    evidence: list[Evidence | None] = [
        seen(tree, f"the nearest names there are {nearest}", path, line)
    ]
    if (
        isinstance(container, Module)
        and is_distinctive(missing.name)
        and (elsewhere := tree.modules.only_definition(missing.name))
    ):
        evidence.append(
            seen(tree, "it is defined here", elsewhere.module.file.path, elsewhere.line)
        )
    return [*evidence, lost_from(inquiry, claim, tree, file.path, missing.name)]


def lost_from(inquiry: Inquiry, claim: Claim, tree: Tree, path: str, name: str) -> Evidence | None:
    """The change that took a name out of a file after the claim was written, if one did."""
    with inquiry.asking_history():
        origin = inquiry.origin(claim, tree)
        if (
            origin is None
            or path not in tree.history.changes_since(origin)
            or not re.fullmatch(r"[\w-]+", name)
        ):
            return None
        then = tree.history.file_at(origin, path)
        if then and then.has(name) and not tree.file(path).has(name):
            step = last_change(tree.history, origin, path, name)
            return changed(tree, "taken out", step[0]) if step else None
    return None
