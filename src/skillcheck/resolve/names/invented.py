"""What proves that a name was invented: a family that the repository owns, or a slip of the pen."""

from __future__ import annotations

from itertools import islice
from typing import Literal

from skillcheck.codebase.dependencies import is_a_dependency
from skillcheck.codebase.namespaces import family, near_misses, prefixes_of, relative, words_of
from skillcheck.codebase.project import bears_project_name
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Reference, Role
from skillcheck.plumbing.phrases import closest
from skillcheck.resolve.results import NotIn, Place, Proof, place_at, place_of

Noun = Literal["macro", "variable"]
_SHORTEST_MISSPELT = 12


def invented(reference: Reference, name: str, tree: Tree) -> NotIn | None:
    if tree.packs.prefix_owner(name) and not bears_project_name(tree, name):
        return _misspelt_external(reference, name, tree)
    if name.isupper() and not reference.is_piece:
        return by_family(reference, name, tree)
    is_used = reference.role in (Role.DECORATOR, Role.CALL) and name == reference.name
    if is_used and not reference.is_piece and bears_project_name(tree, name):
        return NotIn(Place(tree, ""), "", "", Proof.NAMESPACE)
    return _near_miss(reference, name, tree)


def by_family(reference: Reference, name: str, tree: Tree) -> NotIn | None:
    """A family is the longest prefix under which the repository has names of its own."""
    nouns: tuple[Noun, ...] = ("variable", "macro")
    nouns = {Role.CALL: nouns[1:], Role.VARIABLE: nouns[:1]}.get(reference.role, nouns)
    for prefix in prefixes_of(name):
        is_project = bears_project_name(tree, prefix)
        if prefix.count("_") == 1 and not is_project:
            break
        for noun in nouns:
            places = dict(family(tree, prefix, noun))
            is_read = any(place.reads_environment() for place in places.values())
            if len(places) < 2 or (noun == "variable" and not is_read):
                continue
            if not is_project and is_a_dependency(tree, prefix.partition("_")[0].lower()):
                return None
            alike = closest(name, tree.words_starting(prefix), 4)
            places.update(filter(None, (relative(tree, other, noun) for other in alike)))
            nearest = tuple(closest(name, places, 4))
            place = place_at(tree, places[nearest[0]])
            # A dependency may read variables of a family that does not bear the project's name.
            is_shared = noun == "variable" and not is_project
            return NotIn(place, f"{prefix}*", noun, Proof.NAMESPACE, nearest, is_doubtful=is_shared)
    return None


def _near_miss(reference: Reference, name: str, tree: Tree) -> NotIn | None:
    is_member_call = bool(reference.parts[1:]) and reference.role is Role.CALL
    if reference.is_piece and not is_member_call:
        return None
    is_plain = reference.role is not Role.CALL and reference.role is not Role.DECORATOR
    for other in islice(near_misses(tree, name), 10):
        is_respelt = "".join(words_of(other)) == "".join(words_of(name))
        is_cut_short = other.startswith(f"{name}_")
        # Prose drops an underscore freely, and writes snake_case for a camelCase local.
        is_restyled = ("_" in name.strip("_")) != ("_" in other.strip("_")) or (
            other.lower().strip("_") == name.lower()
            and not name[0].isupper()
            and (is_plain or name.lower() != name)
        )
        if is_restyled or other.isupper() or (is_cut_short and not is_member_call):
            continue
        # A two-word name has many longer cousins.
        if not (is_respelt or is_cut_short) and (
            reference.is_piece or (is_plain and name[0].islower())
        ):
            continue
        for file, fact, _ in islice(tree.definitions(other), 5):
            if fact.kind in ("function", "class", "enum", "macro"):
                return NotIn(place_of(tree, file.path, fact), "", "", Proof.NEAR_MISS, meant=other)
    return None


def _misspelt_external(reference: Reference, name: str, tree: Tree) -> NotIn | None:
    """A documented variable in the plural, or with one slip of the pen."""
    if not name.isupper() or reference.is_piece or len(name) < _SHORTEST_MISSPELT:
        return None
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    known = tree.packs["external.names"]
    found = process.extractOne(name, list(known), scorer=OSA.distance, score_cutoff=1)
    # Numbered variables come in series.
    if found is None or found[0] == name or any(map(str.isdigit, set(name) ^ set(found[0]))):
        return None
    return NotIn(Place(tree, ""), known[found[0]], "variable", Proof.NEAR_MISS, meant=found[0])


def unread_variable(reference: Reference, tree: Tree) -> NotIn | None:
    """A name that is offered as an environment variable, and is only a constant of the code."""
    name = reference.name
    if reference.assigned or reference.in_fence or not bears_project_name(tree, name):
        return None
    if reference.mention and reference.mention.text.startswith("$"):
        return None
    for use in tree.uses(name):
        if not use.file.path.endswith(".py") or use.file.region(use.offset) != "code":
            return None
    constants = [d for d in tree.definitions(name) if d.owner.kind == "file"]
    if not constants or any("env" in (d.fact.value or "").lower() for d in constants):
        return None
    place = place_of(tree, constants[0].file.path, constants[0].fact)
    return NotIn(place, "", "constant", Proof.NAMESPACE, is_doubtful=True)
