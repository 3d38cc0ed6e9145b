"""A set that the text lists in full, against the enum, constant or function that it names."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from skillcheck.codebase.sets import ValueSet, has_collection, sets_of
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.literals import blocks_led_by
from skillcheck.instructions.references import Form, Reference, Token
from skillcheck.instructions.shapes import is_distinctive
from skillcheck.instructions.structure import Nearness, sentence_of
from skillcheck.plumbing.literals import normal
from skillcheck.plumbing.phrases import listed
from skillcheck.resolve.context import Context
from skillcheck.resolve.results import Found, Unknown, place_of
from skillcheck.resolve.values.named import Comparison, Differs, Why, drift

_MOST_NAMES = 8


def resolve_set(context: Context, reference: Reference) -> tuple[str, Comparison] | None:
    """With the name of what settles it."""
    tree, topic = context.main, _topic(reference)
    stated = frozenset(normal(part.text) for part in reference.parts)
    beside = (
        other.name
        for nearness, other in context.neighbours(reference, Form.NAME)
        if nearness is Nearness.SENTENCE and not reference.start <= other.start < reference.end
    )
    names = [n for n in dict.fromkeys((topic, *beside)) if is_distinctive(n) or n.istitle()]
    endings = (f"_{topic.lower()}s", f"_{topic.upper()}S") if "_" in topic.strip("_") else ()
    alike = [name for ending in endings for name in tree.words_ending(ending)]
    for group in (names, alike):
        sets = [found for name in group[:_MOST_NAMES] for found in sets_of(tree, name)]
        if same := next((found for found in sets if found.values == stated), None):
            return same.fact.name, Found(place_of(tree, same.path, same.fact), same.fact)
        related = [found for found in sets if found.values & stated]
        # A function that answers the question outranks a variable that some script keeps.
        related = [found for found in related if found.fact.kind == "function"] or related
        if len({found.fact.name for found in related}) == 1:
            result = _contradiction(context, reference, stated, related, group is alike)
            if result:
                return related[0].fact.name, result
    return (names[0], Unknown(Why.COMPUTED)) if names else None


def resolve_listing(context: Context, reference: Reference) -> Comparison | None:
    """The members that follow a type or a constant, which were all of them when written."""
    is_type = reference.name[0].isupper() and reference.mention and not reference.is_piece
    members = _listed_after(context, reference) if is_type else []
    stated = frozenset(normal(member.text) for member in members)
    sets = sets_of(context.main, reference.name) if len(stated) > 1 else []
    related = [found for found in sets if found.values & stated]
    if same := next((found for found in related if found.values == stated), None):
        return Found(place_of(context.main, same.path, same.fact), same.fact)
    if len(related) != 1:
        return None
    now = related[0]
    # A member that is gone is a missing symbol, and two members may be no more than examples.
    is_identifier = now.members[0].isidentifier()
    if len(stated) < 3 if stated < now.values else is_identifier:
        return None
    place = place_of(context.main, now.path, now.fact)
    held = partial(_gave, reference.name, stated)
    changed = drift(context, reference, members[-1], place, _braced(now.members), held)
    written = Token(_braced(member.text for member in members), members[0].start)
    return changed and changed._replace(literal=written)


def _listed_after(context: Context, reference: Reference) -> list[Token]:
    """The enumeration that comes next in its block, or else the items that it introduces."""
    block, reading = reference.block, context.reading(reference.document)
    words = " ".join(sentence.words for sentence in block.sentences[:10])
    if reading.cues["example"].is_in(words) or reading.cues["and-more"].is_in(words):
        return []
    later = [mention for mention in block.mentions[:60] if mention.start > reference.end]
    listing = later[:1]
    for mention in later[1:]:
        if mention.sentence is not later[0].sentence:
            break
        between = mention.sentence.between(listing[-1], mention).rpartition(")")[2]
        if between.strip(" ,/|\\、") not in ("", "and", "or"):
            break
        listing.append(mention)
    if not later:
        items = next((below.items or below.table[1:] for below in blocks_led_by(block)), [])
        listing = [item.mentions[0] for item in items if item.mentions]
    return [Token(m.text.replace("::", ".").rpartition(".")[2], m.start) for m in listing]


def _braced(members: Iterable[str]) -> str:
    return f"{{{', '.join(members)}}}"


def _gave(name: str, stated: frozenset[str], tree: Tree) -> bool:
    return any(found.values == stated for found in sets_of(tree, name))


def _topic(reference: Reference) -> str:
    """`head_dim`, for "`head_dim ∈ {..}`", "`head_dim` is in {..}" and "head dims are .."."""
    mention, sentence = reference.mention, sentence_of(reference)
    if mention and mention.start < reference.start:
        return mention.text.split()[0]
    if sentence is None:
        return ""
    before = sentence.before(mention.outer_start if mention else reference.start).rstrip("§ ")
    earlier = [m for m in sentence.mentions[:40] if m.end < reference.start]
    if earlier and before.endswith((" in", " one of")) and "§" in before.split()[-5:]:
        return earlier[-1].text
    words = before.removesuffix(":").removesuffix(" are").split()[-2:]
    return "_".join(words)[:-1] if len(words) == 2 and words[1].endswith("s") else ""


def _contradiction(
    context: Context,
    reference: Reference,
    stated: frozenset[str],
    related: list[ValueSet],
    is_guessed: bool,
) -> Comparison | None:
    tree, first = context.main, related[0]
    place = place_of(tree, first.path, first.fact)
    real = listed(dict.fromkeys(_braced(found.members) for found in related))
    held = partial(_gave, first.fact.name, stated)
    if any(has_collection(tree.file(found.path), stated) for found in related):
        return None
    differs = Differs(place, reference.subject, real, is_guessed)
    if is_guessed:
        return differs
    return drift(context, reference, reference.subject, place, real, held) or differs
