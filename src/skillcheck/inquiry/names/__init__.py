"""Judging an identifier, and telling whether it is a symbol, a macro or a variable."""

from __future__ import annotations

from fnmatch import fnmatchcase

from skillcheck.codebase.source import Occurrence
from skillcheck.codebase.tree import Tree
from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.foreignness import ANOTHER_PROJECT, survey
from skillcheck.inquiry.names.invented import by_namespace, by_near_miss
from skillcheck.inquiry.names.removed import by_history
from skillcheck.inquiry.names.verdict import (
    Kind,
    NameVerdict,
    kind_at,
)
from skillcheck.inquiry.outcome import Outcome, seen, unknown, verified
from skillcheck.inquiry.places import NOT_GIVEN
from skillcheck.instructions.claims import Claim, NameClaim, Stance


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
    # That we once had a function of the same name says little about another project's.
    if subjects == [inquiry.main] and inquiry.once(survey, claim.document).is_foreign:
        return NameVerdict(kind, unknown(ANOTHER_PROJECT))
    for tree in subjects:
        with inquiry.asking_history():
            removed = by_history(inquiry, claim, tree)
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
        if found := by_namespace(inquiry, claim, tree) or by_near_miss(claim, tree, kind):
            return found
    return NameVerdict(kind, unknown("not in this tree, and nothing shows that it is ours"))


def _witness(inquiry: Inquiry, tree: Tree, name: str) -> NameVerdict | None:
    use = next(tree.uses(name), None)
    if use is None and name.isupper():
        use = next(tree.uses(f"D{name}"), None)
    if use is None:
        path = tree.paths.by_stem.get(name)
        return NameVerdict("symbol", verified(seen(tree, "names a file", path))) if path else None
    kind, evidence = kind_at(use), seen(tree, "used here", use.file.path, use.line)
    if inquiry.detailed and (read := name.isupper() and next(tree.environment_reads(name), None)):
        evidence = seen(tree, "read here", read.file.path, read.line)
    elif inquiry.detailed and (defined := next(tree.definitions(name), None)):
        evidence = seen(tree, f"{defined[1].kind} defined here", defined[0].path, defined[1].line)
    return NameVerdict(kind, verified(evidence))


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


def _judge_family(inquiry: Inquiry, claim: NameClaim) -> NameVerdict:
    """`FOO_*` holds if any name matches it."""
    pattern, prefix = claim.name.text, claim.name.text.split("*")[0]
    for tree in inquiry.trees(claim.block):
        for name in tree.words.starting_with(prefix):
            if fnmatchcase(name, pattern) and (use := next(tree.uses(name), None)):
                evidence = seen(tree, f"{name} matches", use.file.path, use.line)
                return NameVerdict(kind_at(use), verified(evidence))
    tree = inquiry.main
    is_judged = (
        pattern.endswith("*")
        and not inquiry.packs.prefix_owner(prefix)
        and not inquiry.roots_named(claim.block)
    )
    is_judged = (
        is_judged and not tree.unsearched_source() and not tree.namespaces.builder_of(prefix[:-1])
    )
    found = by_namespace(inquiry, claim, tree) if is_judged else None
    return found or NameVerdict(
        "symbol", unknown("no name matches, and nothing shows that one should")
    )


def outcomes_of_kind(inquiry: Inquiry, claim: NameClaim, kind: Kind) -> list[Outcome]:
    """The three name rules share one judgement, and each reports its own kind."""
    verdict = inquiry.once(judge_name, claim)
    return [verdict.outcome] if verdict.kind == kind else []
