"""A GPU target against the architecture and the products that the packs give it."""

from __future__ import annotations

from typing import NamedTuple

from skillcheck.instructions.references import Reference
from skillcheck.packs import Packs


class Pairing(NamedTuple):
    """`thing` goes with `real`, by the word of `owner`. `stated` is empty if the text agrees."""

    thing: str
    real: str
    stated: str
    owner: str


def resolve_target(packs: Packs, reference: Reference) -> Pairing | None:
    """A target may have products that are not listed, so only a listed product can be misplaced."""
    target = reference.subject.text
    group = [part.text.replace(" ", "") for part in reference.parts]
    targets = [item for item in group if item.startswith("gfx")]
    families = [item for item in group if "DNA" in item]
    # A target that the packs lack may be an early name of one that they have.
    known = [entry for entry in packs["targets.architectures"] if entry.startswith(f"{target}:")]
    pairings = []
    for entry in known if families else ():
        family, owner = entry.partition(":")[2], packs["targets.architectures"][entry]
        agrees = any(map(family.startswith, families))
        pairings.append(Pairing(target, family, "" if agrees else families[0], owner))
    for entry, owner in packs["targets.products"].items():
        name, _, product = entry.partition(":")
        is_misplaced = bool(known) and name not in targets and target == targets[-1]
        if product in group and (name == target or is_misplaced):
            pairings.append(Pairing(product, name, "" if name == target else target, owner))
    return max(pairings, key=lambda pairing: bool(pairing.stated), default=None)
