"""The text recommends a name for a platform that cannot reach it, or rules out one that can.

Guards are `#if` lines and Python branches on the names that the packs list, such as `USE_ROCM` and
`IS_HIP`. A variable counts where it is read, not where it is merely listed; any other name counts
where it is defined or exported. The platform comes from the sentence, its paragraph or headings,
the document's opening, or the `platform` setting. Code under no guard proves nothing.

Wrong, where only an `if IS_CUDA:` branch reads it:

    On ROCm, set `ORCHARD_JIT_DEBUG=1`.

Right:

    `ORCHARD_JIT_DEBUG` is read only on CUDA.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from skillcheck.codebase.guards import OTHER, Guards
from skillcheck.codebase.languages.base import Condition
from skillcheck.codebase.source import Occurrence
from skillcheck.codebase.tree import Tree
from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.outcome import Outcome, Proof, refuted, seen, unknown, verified
from skillcheck.instructions.claims import PlatformClaim
from skillcheck.model import Evidence

_TITLES = {"rocm": "ROCm", "cuda": "CUDA"}
_MOST = 20
_TEST = re.compile(r"(?:^|/)(?:\w*tests?/|test_|conftest)")


def platform(claim: PlatformClaim, inquiry: Inquiry) -> Iterator[Outcome]:
    target = claim.platform or inquiry.platform
    if target is None:
        return
    tree, guards = inquiry.subjects(claim.block)[0], Guards(inquiry.packs)
    if claim.feature:
        verb, places = "exported", _feature_imports(tree, claim.name)
    else:
        verb, places = inquiry.once(_places, tree, claim.name, claim.package)
    if claim.assertion == "works":
        # Most names are under no guard at all, which settles it without a parse.
        if places and all(guards.appear_in(place.file) for place in places):
            yield _recommended(claim, tree, target, verb, places)
        return
    ruled_out = OTHER[target] if claim.assertion == "only" else target
    for place in places:
        if guard := guards.barrier(place, OTHER[ruled_out]):
            message = f"{claim.name} is {verb} on {_TITLES[ruled_out]}."
            yield refuted(
                Proof.CLOSED_SET, message, _under(tree, verb, place, guard), doubtful=claim.feature
            )
            return
    barriers = [guards.barrier(place, ruled_out) for place in places]
    if places and barriers[0] and all(barriers):
        yield verified(_under(tree, verb, places[0], barriers[0]))
    else:
        yield unknown("no guard decides it")


def _recommended(
    claim: PlatformClaim, tree: Tree, target: str, verb: str, places: list[Occurrence]
) -> Outcome:
    evidence = []
    for place in places:
        guard = Guards(tree.packs).barrier(place, target)
        if guard is None:
            return verified(
                seen(tree, f"no guard keeps {_TITLES[target]} out", place.file.path, place.line)
            )
        evidence.append(_under(tree, verb, place, guard))
    message = (
        f"{claim.name} is {verb} only on {_TITLES[OTHER[target]]}, "
        f"but the text is about {_TITLES[target]}."
    )
    return refuted(Proof.CLOSED_SET, message, *evidence[:3])


def _under(tree: Tree, verb: str, place: Occurrence, guard: Condition) -> Evidence:
    condition = f"under {guard.test}" if guard.outcome else f"unless {guard.test}"
    return seen(tree, f"{verb} {condition} (line {guard.line})", place.file.path, place.line)


def _places(_: Inquiry, tree: Tree, name: str, package: str) -> tuple[str, list[Occurrence]]:
    """Every place that makes the name work; none if there are too many to tell."""
    if package:
        module = tree.modules.top_level(package) if package in tree.modules.packages else None
        is_plain = module and b"import *" not in module.file.data and not module.why_open(name)
        return "exported", list(module.file.uses(name)) if module and is_plain else []
    uses = list(islice((use for use in tree.uses(name) if not _TEST.search(use.file.path)), _MOST))
    if len(uses) == _MOST or not any(Guards(tree.packs).appear_in(use.file) for use in uses):
        return "", []
    if reads := [use for use in uses if use.reads_environment()]:
        # A quoted name that is assigned or passed alone may be read through that variable or call.
        indirect = [
            use for use in uses if use not in reads and re.search(rb"(?:= |\w\()[\"']$", use.before)
        ]
        return "read", reads + indirect
    defined = ((use, use.definition()) for use in uses)
    return "defined", [use for use, d in defined if d and d.kind in ("function", "class", "macro")]


def _feature_imports(tree: Tree, feature: str) -> list[Occurrence]:
    """Where a package's __init__.py imports from the module that is named after a feature."""
    module = re.compile(
        rb"from \.(%s)(?:_(?:rocm|hip|amd|cuda))? import" % re.escape(feature.lower().encode())
    )
    files = (tree.file(f"{folder}/__init__.py") for folder in tree.modules.packages.values())
    return [
        Occurrence(file, *found.span(1)) for file in files for found in module.finditer(file.code)
    ]


JUDGES = {PlatformClaim: platform}
