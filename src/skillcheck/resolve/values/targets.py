"""A GPU target against what the packs say of it, and against the project's own list."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from skillcheck.codebase.guards import expression
from skillcheck.codebase.values import is_constant_name
from skillcheck.instructions.references import Reference, Token
from skillcheck.instructions.shapes import tokens
from skillcheck.packs import Packs
from skillcheck.resolve.context import Context
from skillcheck.resolve.results import Place, place_of

_TARGET = re.compile(r"\bgfx[\da-f]{3,4}\b")
_JOINT = r"(?:[`,/ ]|and|or|\([^()]*\)){1,12}"
_ENUMERATION = re.compile(f"{_TARGET.pattern}(?:{_JOINT}{_TARGET.pattern})+")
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


class Unlisted(NamedTuple):
    """The project's own list of targets, at `place`, has the `listed` and lacks the `target`."""

    target: Token
    listed: list[str]
    place: Place


def unlisted_targets(context: Context, reference: Reference) -> Iterator[Unlisted]:
    """Where a sentence cites such a list, and enumerates its members along with others."""
    sentence = reference.mention and reference.mention.sentence
    if not sentence or "gfx" not in sentence.text or not is_constant_name(reference.name):
        return
    if context.reading(reference.document).cues["negations"].is_in(sentence.words):
        return
    found = list(islice(context.main.definitions(reference.name), 2))
    value = expression(found[0].fact.value or "") if len(found) == 1 else None
    items = value.elts if isinstance(value, ast.List | ast.Tuple | ast.Set) else []
    listed = [str(item.value) for item in items if isinstance(item, ast.Constant)]
    if len(listed) < len(items) or not all(map(_TARGET.fullmatch, listed)):
        return
    for run in _ENUMERATION.finditer(sentence.text) if listed else ():
        targets = tokens(_TARGET, run[0], sentence.start + run.start())
        strays = [target for target in targets if target.text not in listed]
        place = place_of(context.main, found[0].file.path, found[0].fact)
        yield from (Unlisted(t, listed, place) for t in strays if len(strays) < len(targets))


def _targets_of(packs: Packs, product: str) -> set[tuple[str, str]]:
    """Each with who says so. MI300 stands for the MI300A and the MI300X."""
    model = "".join(word for word in product.split() if word not in _BRANDS)
    spellings = (model, f"{model}A", f"{model}X") if model.startswith("MI") else (model,)
    entries = ((*entry.partition(":")[::2], by) for entry, by in packs["targets.products"].items())
    return {(target, owner) for target, listed, owner in entries if listed in spellings}
