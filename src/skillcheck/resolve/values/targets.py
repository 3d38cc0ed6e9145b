"""A GPU target against the architecture and the products that the packs give it."""

from __future__ import annotations

from typing import NamedTuple

from skillcheck.instructions.references import Reference
from skillcheck.packs import Packs

_BRANDS = ("AMD", "Radeon", "Instinct", "PRO", "Pro", "AI")


class Pairing(NamedTuple):
    """`thing` goes with `real`, by the word of `owner`. `stated` is empty if the text agrees."""

    thing: str
    real: str
    stated: str
    owner: str


def resolve_target(packs: Packs, reference: Reference) -> Pairing | None:
    """A target may have products that are not listed, so only a listed product can be misplaced."""
    target, group = reference.subject.text, [part.text for part in reference.parts]
    targets = [item for item in group if item.startswith("gfx")]
    families = [item.replace(" ", "") for item in group if "DNA" in item]
    architectures, products = packs["targets.architectures"], packs["targets.products"]
    pairings = []
    for entry, owner in architectures.items() if families else ():
        name, _, family = entry.partition(":")
        if name == target:
            agrees = any(map(family.startswith, families))
            pairings.append(Pairing(target, family, "" if agrees else families[0], owner))
    # A target that the packs lack may be an early name of one that they have.
    is_known = any(entry.startswith(f"{target}:") for entry in (*architectures, *products))
    for item in group:
        for name, owner in _targets_of(packs, item):
            is_misplaced = is_known and name not in targets and target == targets[-1]
            if name == target or is_misplaced:
                pairings.append(Pairing(item, name, "" if name == target else target, owner))
    return max(pairings, key=lambda pairing: bool(pairing.stated), default=None)


def _targets_of(packs: Packs, product: str) -> set[tuple[str, str]]:
    """Each with who says so. MI300 stands for the MI300A and the MI300X."""
    model = "".join(word for word in product.split() if word not in _BRANDS)
    spellings = (model, f"{model}A", f"{model}X") if model.startswith("MI") else (model,)
    entries = ((*entry.partition(":")[::2], by) for entry, by in packs["targets.products"].items())
    return {(target, owner) for target, listed, owner in entries if listed in spellings}
