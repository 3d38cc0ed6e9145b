"""A name that never existed, told by its family or by a real name close to it."""

from __future__ import annotations

import re
from itertools import islice

from skillcheck.codebase.namespaces import Sibling, prefixes_of, words_of
from skillcheck.codebase.tree import Tree
from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.names.removed import never_there
from skillcheck.inquiry.names.verdict import (
    Kind,
    NameVerdict,
    leftovers,
)
from skillcheck.inquiry.outcome import Proof, refuted, seen
from skillcheck.instructions.claims import NameClaim
from skillcheck.model import Edit, Evidence
from skillcheck.plumbing.phrases import closest, listed

_IMPORTED = re.compile(rb"\n[ \t]*(?:import|from) (\w*)(?:\.[\w.]*| import [\w, ]*)?$")
_LACKS = {"symbol": "is not defined", "macro": "is not defined", "variable": "is read nowhere"}


def by_namespace(inquiry: Inquiry, claim: NameClaim, tree: Tree) -> NameVerdict | None:
    name = claim.name.text.split("*")[0]
    if claim.loose:
        return None
    if not name.isupper():
        if claim.role not in ("decorator", "call") or not tree.project.is_named_in(name):
            return None
        searched = seen(tree, "it bears the project's name, yet no code holds it")
        evidence = [
            searched,
            *leftovers(tree, name),
            never_there(inquiry, claim, tree, name),
            inquiry.once(_upstream_has, tree, name),
        ]
        return NameVerdict("symbol", refuted(Proof.NAMESPACE, f"{name} is not defined.", *evidence))
    kinds: list[Kind] = ["macro"] if claim.role == "call" else ["variable", "macro"]
    family = _family(tree, name, kinds[:1] if claim.role == "variable" else kinds)
    if family is None or _belongs_to_a_dependency(tree, name):
        return None
    kind, prefix, siblings = family
    nearest = closest(name, (sibling.name for sibling in siblings), 4)
    place = next(sibling.place for sibling in siblings if sibling.name == nearest[0])
    verb = "defines" if kind == "macro" else "reads"
    evidence = [
        seen(tree, f"of {prefix}* the code {verb} {listed(nearest)}", place.file.path, place.line),
        *leftovers(tree, name),
        never_there(inquiry, claim, tree, name) if name == claim.name.text else None,
        inquiry.once(_upstream_has, tree, name),
    ]
    # A dependency may read variables of a family that does not bear the project's name.
    is_shared = kind == "variable" and not tree.project.is_named_in(name)
    message = f"{claim.name.text} {_LACKS[kind]}."
    return NameVerdict(kind, refuted(Proof.NAMESPACE, message, *evidence, doubtful=is_shared))


def _upstream_has(inquiry: Inquiry, tree: Tree, name: str) -> Evidence | None:
    """Another branch is no evidence for a name, but it explains where the text came from."""
    with inquiry.asking_history():
        if tree.history.exists and tree.history.upstream:
            branch, tip = tree.history.upstream
            for path in filter(tree.is_code, tree.history.repo.files_with_word(tip, name)):
                return seen(tree, f"it exists on {branch}, in {path}")
    return None


def _family(tree: Tree, name: str, kinds: list[Kind]) -> tuple[Kind, str, list[Sibling]] | None:
    """The longest prefix of the name under which the repository has names of its own."""
    for prefix in prefixes_of(name):
        is_project = tree.project.is_named_in(prefix)
        if prefix.count("_") == 1 and not is_project:
            break
        for kind in kinds:
            siblings = tree.namespaces.siblings(prefix, "macro" if kind == "macro" else "variable")
            if len(siblings) >= 2 and (
                kind == "macro" or any(s.place.reads_environment() for s in siblings)
            ):
                return kind, prefix, siblings
    return None


def _belongs_to_a_dependency(tree: Tree, name: str) -> bool:
    """Code that imports acme may read a few ACME_* variables without owning the rest."""
    owner = name.partition("_")[0].lower()
    if tree.project.is_named_in(name):
        return False
    is_submodule = any(path.lower().endswith(owner) for path in tree.absences.submodules)
    imports = (_IMPORTED.search(use.before) for use in islice(tree.uses(owner), 500))
    is_imported = any(
        found and not tree.modules.top_level(found[1].decode() or owner) for found in imports
    )
    return is_submodule or is_imported or owner in tree.packs["external.modules"]


def by_near_miss(claim: NameClaim, tree: Tree, kind: Kind) -> NameVerdict | None:
    name = claim.name.text
    if claim.loose and not (claim.qualifier and claim.role == "call"):
        return None
    for other in sorted(tree.namespaces.near_misses(name), key=lambda other: (len(other), other))[
        :10
    ]:
        is_respelt = "".join(words_of(other)) == "".join(words_of(name))
        if other == f"_{name}" and claim.role == "plain":  # prose drops the underscore freely
            continue
        is_cut_short = other.startswith(f"{name}_")
        if is_cut_short and not (claim.qualifier and claim.role == "call"):
            continue
        # Prose writes snake_case for a camelCase local; a two-word name has many longer cousins.
        if ("_" in name.strip("_")) != (
            "_" in other.strip("_")
        ) or name.isupper() != other.isupper():
            continue
        if other.lower().strip("_") == name.lower() != name and not name[0].isupper():
            continue
        if (
            not is_respelt
            and not is_cut_short
            and (claim.loose or (claim.role == "plain" and not name[0].isupper()) or name.isupper())
        ):
            continue
        for file, definition in islice(tree.definitions(other), 5):
            if definition.kind in ("function", "class", "macro"):
                evidence = seen(tree, f"{other} is defined here", file.path, definition.line)
                edit = Edit(claim.name.start, claim.name.end, other, safe=False)
                message = f"{name} is not defined, but {other} is."
                outcome = refuted(
                    Proof.NEAR_MISS, message, evidence, *leftovers(tree, name), edits=[edit]
                )
                return NameVerdict("macro" if definition.kind == "macro" else kind, outcome)
    return None
