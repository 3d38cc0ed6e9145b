"""A name that never existed, told by its family, its siblings or a real name close to it."""

from __future__ import annotations

from itertools import islice
from typing import Literal

from skillcheck.codebase.namespaces import builder_of, family, near_misses, prefixes_of, words_of
from skillcheck.codebase.project import bears_project_name, python_packages
from skillcheck.codebase.submodules import submodules
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Form, Reference, Role
from skillcheck.plumbing.phrases import closest
from skillcheck.resolve.context import Context
from skillcheck.resolve.results import NotIn, Place, Proof, Reason, Unknown, place_at, place_of

Family = Literal["macro", "variable"]
Invented = tuple[NotIn | Unknown | None, Family | None]


def invented(context: Context, reference: Reference, name: str, tree: Tree) -> Invented:
    if reference.form is not Form.NAME:
        return None, None
    owner = tree.packs.prefix_owner(name)
    if owner and not bears_project_name(tree, name):
        return Unknown(Reason.EXTERNAL, owner), None
    if name.isupper() and not reference.is_piece:
        return by_family(context, reference, name, tree)
    is_used = reference.role in (Role.DECORATOR, Role.CALL) and name == reference.name
    if is_used and not reference.is_piece and bears_project_name(tree, name):
        return NotIn(Place(tree, ""), "", "", Proof.NAMESPACE), None
    return _near_miss(reference, name, tree), None


def by_family(context: Context, reference: Reference, name: str, tree: Tree) -> Invented:
    """A family is the longest prefix under which the repository has names of its own."""
    kinds: tuple[Family, ...] = ("variable", "macro")
    kinds = {Role.CALL: kinds[1:], Role.VARIABLE: kinds[:1]}.get(reference.role, kinds)
    for prefix in prefixes_of(name):
        is_project = bears_project_name(tree, prefix)
        if prefix.count("_") == 1 and not is_project:
            break
        for kind in kinds:
            places = dict(family(tree, prefix, kind))
            is_read = any(place.reads_environment() for place in places.values())
            if len(places) < 2 or (kind == "variable" and not is_read):
                continue
            if not is_project and _is_a_dependency(tree, prefix.partition("_")[0].lower()):
                return None, None
            if kind == "variable" and _is_for_the_reader(context, reference):
                return Unknown(Reason.READER_DECIDES), kind
            nearest = tuple(closest(name, places, 4))
            place = place_at(tree, places[nearest[0]])
            # A dependency may read variables of a family that does not bear the project's name.
            is_shared = kind == "variable" and not is_project
            found = NotIn(
                place, f"{prefix}*", kind, Proof.NAMESPACE, nearest, is_doubtful=is_shared
            )
            return found, kind
    return None, None


def _is_for_the_reader(context: Context, reference: Reference) -> bool:
    """A skill may tell its agent what to do if a variable is set."""
    mention = reference.mention
    cue = context.reading(reference.document).cues["conditional"]
    return mention is not None and reference.assigned is None and cue.ends(mention.before, 4)


def _is_a_dependency(tree: Tree, owner: str) -> bool:
    """Code that imports acme may read a few ACME_* variables without owning the rest."""
    lines = (use.rest_of_line[0].split() for use in islice(tree.uses(owner), 500))
    sources = (
        [*words, owner.encode()][1] for words in lines if words[:1] in ([b"import"], [b"from"])
    )
    tops = {source.partition(b".")[0].decode(errors="replace") for source in sources} - {""}
    is_imported = any(
        top not in python_packages(tree) and not tree.paths.by_stem(top) for top in tops
    )
    is_submodule = any(path.lower().endswith(owner) for path in submodules(tree))
    return is_imported or is_submodule or owner in tree.packs["external.modules"]


def _near_miss(reference: Reference, name: str, tree: Tree) -> NotIn | None:
    is_member_call = bool(reference.parts[1:]) and reference.role is Role.CALL
    if reference.is_piece and not is_member_call:
        return None
    if reference.parts[1:] and _is_a_dependency(tree, reference.parts[0].text):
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


def misspelt_external(context: Context, reference: Reference, name: str) -> NotIn | None:
    """A documented variable in the plural, or with one slip of the pen."""
    if not name.isupper() or reference.is_piece or not context.packs.prefix_owner(name):
        return None
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    known = context.packs["external.names"]
    found = process.extractOne(name, list(known), scorer=OSA.distance, score_cutoff=1)
    # Numbered variables come in series.
    if found is None or len(name) < 12 or any(map(str.isdigit, set(name) ^ set(found[0]))):
        return None
    place = Place(context.main, "")
    return NotIn(place, known[found[0]], "variable", Proof.NEAR_MISS, meant=found[0])


def unread_variable(context: Context, reference: Reference, tree: Tree) -> NotIn | None:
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
    is_computed = any("env" in (d.fact.value or "").lower() for d in constants)
    if not constants or is_computed or builder_of(tree, name):
        return None
    place = place_of(tree, constants[0].file.path, constants[0].fact)
    return NotIn(place, "", "constant", Proof.NAMESPACE, is_doubtful=True)
