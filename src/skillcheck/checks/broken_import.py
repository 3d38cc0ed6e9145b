"""An import, a module's attribute, an `#include` or a C++ member does not resolve.

The repository's own modules are followed through aliases, re-exports, `__all__` and lazy maps, and
nothing is imported. A module that makes names at run time, imports `*` from generated code or is
compiled leaves the claim unknown. So does a C++ class with a base or a macro in its body.

Wrong, where `orchard/testing/__init__.py` does not export it:

    from orchard.testing import time_on_cpu

Right:

    from orchard.testing.timing import time_on_cpu
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from keyword import iskeyword

from skillcheck.codebase.python.modules import BOUND, NOT_OURS, Lookup, Missing, Open
from skillcheck.codebase.python.scopes import Module, Symbol
from skillcheck.codebase.tree import Tree
from skillcheck.inquiry.absent_paths import judge_path
from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.outcome import Outcome, Proof, changed, refuted, seen, unknown, verified
from skillcheck.inquiry.python import explain_missing, label, may_be_a_namesake, resolve
from skillcheck.instructions.claims import Claim, DottedClaim, ImportClaim, IncludeClaim, Token
from skillcheck.instructions.document import Document
from skillcheck.instructions.shapes import is_distinctive
from skillcheck.model import Edit
from skillcheck.plumbing.phrases import closest, listed


def imported(claim: ImportClaim, inquiry: Inquiry) -> Iterator[Outcome]:
    for tree in inquiry.subjects(claim.block):
        module = tree.modules.import_module(claim.module.text.split("."))
        if isinstance(module, Missing):
            yield _moved(claim, inquiry, tree) or _judge(claim, inquiry, tree, module, claim.module)
        elif module is not NOT_OURS:
            found = tree.modules.follow(module, [claim.name.text] if claim.name else [])
            yield _judge(claim, inquiry, tree, found)
        else:
            continue
        return


def _moved(claim: ImportClaim, inquiry: Inquiry, tree: Tree) -> Outcome | None:
    """A module that history shows to have moved within its top-level package."""
    top, *inner = claim.module.text.split(".")
    folder = tree.modules.packages.get(top)
    if folder is None or not tree.history.exists:
        return None
    with inquiry.asking_history():
        old = "/".join([folder, *inner])
        departure = tree.history.departure(f"{old}.py") or tree.history.departure(old)
        new = (departure and departure.successor) or ""
        if departure and new.startswith(f"{folder}/"):
            rest = new[len(folder) :].removesuffix(".py").removesuffix("/__init__")
            dotted, at = top + rest.replace("/", "."), claim.module
            evidence = changed(tree, "moved", departure.commit, new)
            edit = Edit(at.start, at.end, dotted, departure.is_sure)
            return refuted(
                Proof.CLOSED_SET, f"{at.text} is now {dotted}.", evidence, edits=[edit], at=at
            )
    return None


def attribute(claim: DottedClaim, inquiry: Inquiry) -> Iterator[Outcome]:
    if claim.is_cpp:
        yield from _cpp_member(claim, inquiry.subjects(claim.block)[0])
        return
    tree, found = resolve(inquiry, claim)
    if found is NOT_OURS or (isinstance(found, Missing) and isinstance(found.container, Symbol)):
        return
    if (
        isinstance(found, Missing)
        and claim.block.kind != "fence"
        and (_may_be_something_else(claim, tree, found) or _is_stray_alias(claim, inquiry, tree))
    ):
        yield unknown("in prose, it may be an operator, a key or a loose way to name it")
    elif (
        isinstance(found, Missing)
        and claim.imported
        and found.name not in (p.text for p in claim.parts[1:])
    ):
        yield unknown("its import is broken")
    else:
        yield _judge(claim, inquiry, tree, found)


def _may_be_something_else(claim: DottedClaim, tree: Tree, missing: Missing) -> bool:
    """A dotted name that the code spells out as it is, say in a string, is no attribute path."""
    pairs = pairwise(part.text for part in claim.parts)
    endings = tuple(f"{owner}.".encode() for owner, name in pairs if name == missing.name)
    uses = islice(tree.uses(missing.name), 2000)
    return iskeyword(missing.name) or any(use.before.endswith(endings) for use in uses)


def _is_stray_alias(claim: DottedClaim, inquiry: Inquiry, tree: Tree) -> bool:
    """Some file imports a module under this short name, but the document never means it so."""
    head = claim.parts[0].text
    is_rare = not claim.imported and tree.modules.is_rare_alias(head)
    return is_rare and head not in inquiry.once(_heads_that_resolve, claim.document)


def _heads_that_resolve(inquiry: Inquiry, document: Document) -> set[str]:
    dotted = (claim for claim in inquiry.claims[document] if isinstance(claim, DottedClaim))
    return {c.parts[0].text for c in dotted if not isinstance(resolve(inquiry, c)[1], Missing)}


def _judge(
    claim: Claim, inquiry: Inquiry, tree: Tree, found: Lookup, at: Token | None = None
) -> Outcome:
    if isinstance(found, Missing):
        message = f"{label(found.container)} has no {found.name}."
        return refuted(
            Proof.CLOSED_SET, message, *explain_missing(inquiry, claim, tree, found), at=at
        )
    if isinstance(found, Open):
        return (
            verified(seen(tree, "the name is bound there"))
            if found is BOUND
            else unknown(found.reason)
        )
    if isinstance(found, Module):
        return verified(seen(tree, "the module", label(found)))
    return verified(seen(tree, "defined", found.module.file.path, found.line))


def _cpp_member(claim: DottedClaim, tree: Tree) -> Iterator[Outcome]:
    owner, name = (part.text for part in claim.parts[-2:])
    if claim.parts[0].text in tree.packs["external.modules"] or not (
        is_distinctive(owner) or owner.istitle()
    ):
        return
    # The text is looked at first, since parsing C++ is slow.
    for file in tree.files_with(owner):
        if spelt := next(file.uses(f"{owner}::{name}"), None):
            yield verified(seen(tree, "used here", file.path, spelt.line))
            return
    classes = list(islice(tree.definitions(owner), 6))
    if not 0 < len(classes) < 6 or any(
        d.kind not in ("class", "function") or f.path.endswith(".py") for f, d in classes
    ):
        return
    bodies = [
        (file, d, "\n".join(file.lines[d.line - 1 : d.end_line]))
        for file, d in classes
        if d.kind == "class"
    ]
    for file, definition, body in bodies:
        if re.search(rf"\b{name}\b", body):
            yield verified(seen(tree, f"in {owner}", file.path, definition.line))
            return
    is_closed = re.compile(
        rf"\b(?:(?:class|struct) {owner}(?: final)?|enum[\w ]* {owner}[\w :]*)\s*\{{"
    )
    is_extended = re.compile(r"^\s*(?:[A-Z_]{4,}\(|[A-Z_]{4,};?$|#\s*include)", re.MULTILINE)
    if (
        bodies
        and not may_be_a_namesake(tree, owner, name)
        and all(is_closed.search(b) and not is_extended.search(b) for _, _, b in bodies)
    ):
        file, definition, body = bodies[0]
        nearest = listed(closest(name, set(re.findall(r"\w+", body)), 3))
        evidence = seen(tree, f"the nearest names there are {nearest}", file.path, definition.line)
        yield refuted(Proof.CLOSED_SET, f"{owner} has no member {name}.", evidence)


def include(claim: IncludeClaim, inquiry: Inquiry) -> Iterator[Outcome]:
    outcome = judge_path(inquiry, claim)
    tree = inquiry.main
    folder, _, name = claim.path.rpartition("/")
    is_ours = folder.split("/")[0].lower() in tree.project.names and not name.endswith(".inc")
    homes = (
        tree.paths.ending_in(f"include/{folder}")
        if is_ours and outcome.verdict == "unknown"
        else []
    )
    if homes and not tree.absences.reason(f"{homes[0]}/{name}"):
        nearest = listed(closest(name, tree.paths.children(homes[0]), 3))
        evidence = seen(tree, f"the nearest names in that folder are {nearest}", homes[0])
        outcome = refuted(Proof.NAMESPACE, f"{homes[0]} has no {name}.", evidence)
    yield outcome


JUDGES = {ImportClaim: imported, DottedClaim: attribute, IncludeClaim: include}
