"""Judging an identifier, and telling whether it is a symbol, a macro or a variable."""

from __future__ import annotations

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import islice
from typing import Literal

from skillcheck.codebase.history.removals import trace_removal
from skillcheck.codebase.namespaces import Sibling, prefixes_of, words_of
from skillcheck.codebase.source import Occurrence, SourceFile
from skillcheck.codebase.tree import Tree
from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.outcome import Outcome, Proof, changed, refuted, seen, unknown, verified
from skillcheck.inquiry.places import NOT_GIVEN
from skillcheck.instructions.claims import Claim, NameClaim, Stance
from skillcheck.model import Edit, Evidence
from skillcheck.phrases import closest, listed, short

Kind = Literal["symbol", "macro", "variable"]

_IMPORTED = re.compile(rb"\n[ \t]*(?:import|from) (\w*)(?:\.[\w.]*| import [\w, ]*)?$")
_LACKS = {"symbol": "is not defined", "macro": "is not defined", "variable": "is read nowhere"}


@dataclass(frozen=True)
class NameVerdict:
    kind: Kind
    outcome: Outcome


def judge_name(inquiry: Inquiry, claim: NameClaim) -> NameVerdict:
    name = claim.name.text
    kind: Kind = "variable" if claim.role == "variable" else "symbol"
    kind = "macro" if claim.role == "call" and name.isupper() else kind
    if "*" in name:
        return _judge_family(inquiry, claim)
    trees = inquiry.trees(claim.block)
    for tree in trees:
        if found := inquiry.once(_witness, tree, name):
            return NameVerdict(kind if found.kind == "symbol" else found.kind, found.outcome)
    if external := _external(inquiry, name, claim.qualifier):
        return NameVerdict(kind, external)
    subjects = inquiry.subjects(claim.block)
    for tree in subjects:
        with inquiry.asking_history():
            removed = _removed(inquiry, claim, tree)
            # A name that is now built from parts has no successor; a renamed one has.
            if removed and (removed.outcome.edits or not why_absent(inquiry, claim, name)):
                return removed
    if claim.stance not in (Stance.STATED, Stance.EXAMPLE):
        return NameVerdict(kind, unknown(claim.stance.value))
    if excuse := why_absent(inquiry, claim, name):
        return NameVerdict(kind, excuse)
    if missing := [root for root in inquiry.roots_named(claim.block) if root not in inquiry.roots]:
        return NameVerdict(kind, unknown(NOT_GIVEN + missing[0]))
    owner = inquiry.packs.prefix_owner(name)
    for tree in subjects:
        if owner and not tree.project.is_named_in(name):
            return NameVerdict(kind, unknown(f"in the namespace of {owner}"))
        if found := _by_namespace(inquiry, claim, tree) or _by_near_miss(claim, tree, kind):
            return found
    return NameVerdict(kind, unknown("not in this tree, and nothing shows that it is ours"))


def _witness(inquiry: Inquiry, tree: Tree, name: str) -> NameVerdict | None:
    use = next(tree.uses(name), None)
    if use is None and name.isupper():
        use = next(tree.uses(f"D{name}"), None)
    if use is None:
        path = tree.paths.by_stem.get(name)
        return NameVerdict("symbol", verified(seen(tree, "names a file", path))) if path else None
    kind, evidence = _kind_at(use), seen(tree, "used here", use.file.path, use.line)
    if inquiry.detailed and (read := name.isupper() and next(tree.environment_reads(name), None)):
        evidence = seen(tree, "read here", read.file.path, read.line)
    elif inquiry.detailed and (defined := next(tree.definitions(name), None)):
        evidence = seen(tree, f"{defined[1].kind} defined here", defined[0].path, defined[1].line)
    return NameVerdict(kind, verified(evidence))


def _kind_at(use: Occurrence) -> Kind:
    if use.before.rstrip().endswith(b"define"):
        return "macro"
    return "variable" if use.reads_environment() or _is_held_in_constant(use) else "symbol"


def _is_held_in_constant(use: Occurrence) -> bool:
    """As in `VARIABLE = "ACME_DEBUG"`, which some other line then reads."""
    return use.file.data[use.offset : use.end].isupper() and bool(
        re.search(rb"[A-Z] = [\"']$", use.before[-5:])
    )


def _external(inquiry: Inquiry, name: str, qualifier: str = "") -> Outcome | None:
    packs, main = inquiry.packs, inquiry.main
    owner = packs["external.names"].get(name) or packs["agents.variables"].get(name)
    if not owner and qualifier and qualifier not in main.project.names:
        owner = packs["external.modules"].get(qualifier)
    return unknown(f"belongs to {owner}") if owner else None


def why_absent(inquiry: Inquiry, claim: Claim, name: str) -> Outcome | None:
    """A good reason for a name to be nowhere in the code as a whole word."""
    if external := _external(inquiry, name):
        return external
    for tree in inquiry.subjects(claim.block):
        if builder := inquiry.once(_builder, tree, name):
            return unknown(
                "may be built at run time", seen(tree, "from this", builder.file.path, builder.line)
            )
        if path := tree.unsearched_source():
            return unknown(f"{path} could not be searched")
    return None


def _builder(_: Inquiry, tree: Tree, name: str) -> Occurrence | None:
    return tree.namespaces.builder_of(name)


def _owning_use(file: SourceFile, name: str) -> Occurrence | None:
    """Where the file makes the name its own, as opposed to using a library's."""
    for use in islice(file.uses(name), 50):
        definition = use.definition()
        is_local = definition and definition.kind == "variable" and definition.scope == "()"
        if use.reads_environment() or _is_held_in_constant(use) or (definition and not is_local):
            return use
    return None


def _owner_then(_: Inquiry, tree: Tree, commit: str, name: str) -> Occurrence | None:
    files = sorted(tree.history.files_that_lost(commit, name), key=lambda file: "test" in file.path)
    return next(filter(None, (_owning_use(file, name) for file in files[:30])), None)


def _removed(inquiry: Inquiry, claim: NameClaim, tree: Tree) -> NameVerdict | None:
    name = claim.name.text
    if not tree.history.exists or inquiry.is_past:
        return None
    origin = inquiry.origin(claim, tree, name) or tree.history.head
    owner = inquiry.once(_owner_then, tree, origin, name)
    if owner is None and not claim.loose and claim.stance not in (Stance.LOCAL, Stance.CHANGING):
        # The line may be older than the name's definition, or newer than its removal.
        for origin in (tree.history.head, tree.history.recent_commit):
            if owner := inquiry.once(_owner_then, tree, origin, name):
                break
    definition = owner.definition() if owner else None
    # In an example, HEAD_SIZE is the example's own, even if some file once had one too.
    is_example = claim.loose or claim.stance is not Stance.STATED
    if owner is None or (
        is_example and definition and definition.kind in ("variable", "parameter")
    ):
        return None
    removal = trace_removal(tree.history, origin, owner.file.path, name)
    then = f"{owner.file.path}:{owner.line} had it at {short(origin)}"
    evidence = [Evidence(then, root=tree.name), *_leftovers(tree, name)]
    edits, message = [], f"{name} was removed."
    if removal:
        what = "renamed" if removal.successor else "removed"
        place = next(tree.uses(removal.successor), None) if removal.successor else None
        where = (place.file.path, place.line) if place else ()
        evidence.insert(0, changed(tree, what, removal.commit, *where))
    if removal and removal.successor:
        message = (
            f"{name} was {'' if removal.is_sure else 'probably '}renamed to {removal.successor}."
        )
        edits.append(Edit(claim.name.start, claim.name.end, removal.successor, removal.is_sure))
    return NameVerdict(_kind_at(owner), refuted(Proof.HISTORY, message, *evidence, edits=edits))


def _leftovers(tree: Tree, name: str) -> list[Evidence]:
    comment = next(tree.mentions(name), None)
    return (
        [seen(tree, "it survives only in a comment", comment.file.path, comment.line)]
        if comment
        else []
    )


def never_there(inquiry: Inquiry, claim: Claim, tree: Tree, name: str) -> Evidence | None:
    """Said only where history was read in full."""
    with inquiry.asking_history():
        origin = inquiry.origin(claim, tree, name)
        if origin and not tree.history.is_cut_off(origin):
            files = tree.history.files_that_lost(origin, name)
            if not any(file.has(name) for file in files):
                note = "it was not there either when this line was written"
                return Evidence(note, commit=short(origin), root=tree.name)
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


def _by_namespace(inquiry: Inquiry, claim: NameClaim, tree: Tree) -> NameVerdict | None:
    name = claim.name.text.split("*")[0]
    if claim.loose:
        return None
    if not name.isupper():
        if claim.role not in ("decorator", "call") or not tree.project.is_named_in(name):
            return None
        searched = seen(tree, "it bears the project's name, yet no code holds it")
        evidence = [searched, *_leftovers(tree, name), never_there(inquiry, claim, tree, name)]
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
        *_leftovers(tree, name),
        never_there(inquiry, claim, tree, name) if name == claim.name.text else None,
    ]
    # A dependency may read variables of a family that does not bear the project's name.
    is_shared = kind == "variable" and not tree.project.is_named_in(name)
    message = f"{claim.name.text} {_LACKS[kind]}."
    return NameVerdict(kind, refuted(Proof.NAMESPACE, message, *evidence, doubtful=is_shared))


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


def _by_near_miss(claim: NameClaim, tree: Tree, kind: Kind) -> NameVerdict | None:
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
                    Proof.NEAR_MISS, message, evidence, *_leftovers(tree, name), edits=[edit]
                )
                return NameVerdict("macro" if definition.kind == "macro" else kind, outcome)
    return None


def _judge_family(inquiry: Inquiry, claim: NameClaim) -> NameVerdict:
    """`FOO_*` holds if any name matches it."""
    pattern, prefix = claim.name.text, claim.name.text.split("*")[0]
    for tree in inquiry.trees(claim.block):
        for name in tree.words.starting_with(prefix):
            if fnmatchcase(name, pattern) and (use := next(tree.uses(name), None)):
                evidence = seen(tree, f"{name} matches", use.file.path, use.line)
                return NameVerdict(_kind_at(use), verified(evidence))
    tree = inquiry.main
    is_judged = (
        pattern.endswith("*")
        and not inquiry.packs.prefix_owner(prefix)
        and not inquiry.roots_named(claim.block)
    )
    is_judged = (
        is_judged and not tree.unsearched_source() and not tree.namespaces.builder_of(prefix[:-1])
    )
    found = _by_namespace(inquiry, claim, tree) if is_judged else None
    return found or NameVerdict(
        "symbol", unknown("no name matches, and nothing shows that one should")
    )


def outcomes_of_kind(inquiry: Inquiry, claim: NameClaim, kind: Kind) -> list[Outcome]:
    """The three name rules share one judgement, and each reports its own kind."""
    verdict = inquiry.once(judge_name, claim)
    return [verdict.outcome] if verdict.kind == kind else []
