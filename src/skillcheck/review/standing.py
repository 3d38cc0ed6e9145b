"""Which stored answer belongs to which passage, and how much of it still stands."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from skillcheck.errors import Unreadable
from skillcheck.instructions.references import Token
from skillcheck.model import Answer, Evidence
from skillcheck.review.grounds import Trees, locate, presence
from skillcheck.review.passages import JudgedPassage, cut, opening_of, overlap, words_digest_in
from skillcheck.review.record import Absence, Ground, Objection, Proof, Review
from skillcheck.review.searches import described, digest_of, hits_of


class Upheld(NamedTuple):
    """An objection whose words and proof are still there."""

    objection: Objection
    words: Token
    evidence: tuple[Evidence, ...]


class Standing(NamedTuple):
    """`lapse` says why the answer no longer counts. Some of its objections may outlast it."""

    review: Review
    evidence: tuple[Evidence, ...] = ()
    upheld: tuple[Upheld, ...] = ()
    lapse: str = ""

    @property
    def answer(self) -> Answer | None:
        return None if self.lapse or self.review.is_partial else self.review.verdict


class Match(NamedTuple):
    """A stored review, and what of it applies to a passage."""

    stored: Review
    now: Review


class _Lapsed(Exception):
    """The message says what has changed."""


def matched(
    passages: Sequence[JudgedPassage],
    reviews: Sequence[Review],
    has_left: Callable[[Review], bool],
) -> dict[JudgedPassage, list[Match]]:
    """The reviews of each passage; a merge can leave several.

    A passage without one takes over a review of the same words that `has_left` its place, or else
    the objections to an earlier form of itself.
    """
    by_id: dict[str, list[Review]] = defaultdict(list)
    for review in reviews:
        by_id[review.id].append(review)
    found = {p: [Match(r, r) for r in by_id.pop(p.id)] for p in passages if p.id in by_id}
    spare: dict[str, list[Review]] = defaultdict(list)
    for id, group in by_id.items():
        spare[words_digest_in(id)] += group
    for passage in passages:
        candidates = [] if passage in found else spare.get(words_digest_in(passage.id), [])
        nearest_first = sorted(candidates, key=lambda review: review.file != passage.file)
        if moved := next(filter(has_left, nearest_first), None):
            found[passage] = [Match(moved, moved)]
            candidates.remove(moved)
    edited = [review for group in spare.values() for review in group if review.objections]
    for passage in (passage for passage in passages if edited and passage not in found):
        own = (review for review in edited if review.file == passage.file)
        if carried := [Match(review, now) for review in own if (now := _carried(passage, review))]:
            found[passage] = carried
    return found


def _carried(passage: JudgedPassage, review: Review) -> Review | None:
    """The objections whose sentence has changed at most in other words that were found false."""
    if review.context != passage.context:
        return None
    kept = []
    for objection in (objection for objection in review.objections if objection.sentence):
        others = [o.replaces or o.words for o in review.objections if o is not objection]
        pieces = [objection.sentence]
        for words in (w for w in (*others, *review.reported) if w and w not in objection.words):
            pieces = [part for piece in pieces for part in piece.split(words)]
        places = [
            number
            for number, token in enumerate(passage.find(objection.words))
            if _is_made_of(passage.sentence_around(token), pieces)
        ]
        if len(places) == 1 or objection.occurrence in places:
            kept.append(objection._replace(occurrence=places[0]) if len(places) == 1 else objection)
    opening = opening_of(passage)
    return (
        review._replace(opening=opening, is_partial=True).with_objections(tuple(kept))
        if kept
        else None
    )


def _is_made_of(sentence: str, pieces: list[str]) -> bool:
    """These pieces in this order, with anything between them."""
    if len(pieces) == 1:
        return sentence == pieces[0]
    at = 0
    for piece in map(str.strip, pieces):
        if (at := sentence.find(piece, at)) < 0:
            return False
        at += len(piece)
    return sentence.startswith(pieces[0].strip()) and sentence.endswith(pieces[-1].strip())


def standing_of(passage: JudgedPassage, reviews: Iterable[Review], trees: Trees) -> Standing:
    """Of several reviews, the one that still stands counts, with the objections of all."""
    each = [_standing(passage, review, trees) for review in reviews]
    best = max(each, key=lambda standing: (bool(standing.answer), len(standing.evidence)))
    if len(each) == 1:
        return best
    upheld = apart(upheld for standing in each for upheld in standing.upheld)
    review = best.review.with_objections(tuple(entry.objection for entry in upheld))
    return best._replace(review=review, upheld=upheld)


def apart(objections: Iterable[Upheld]) -> tuple[Upheld, ...]:
    """Of those about the same words, the first."""
    kept: list[Upheld] = []
    for entry in objections:
        if not any(overlap(entry.words, other.words) for other in kept):
            kept.append(entry)
    return tuple(sorted(kept, key=lambda entry: entry.words.start))


def _standing(passage: JudgedPassage, review: Review, trees: Trees) -> Standing:
    if review.context not in ("", passage.context):
        return Standing(review, lapse="its heading, header or lead-in changed")
    try:
        named = (ground for ground in review.rests_on if ground.root in trees)
        evidence = evidence_of((*review.proofs, *named), trees)
    except _Lapsed as lapse:
        return Standing(review, lapse=str(lapse))
    upheld, why = [], ""
    for objection in review.objections:
        try:
            upheld.append(_upheld(passage, objection, trees))
        except _Lapsed as lapse:
            why = str(lapse)
    return Standing(review, evidence, apart(upheld), why)


def _upheld(passage: JudgedPassage, objection: Objection, trees: Trees) -> Upheld:
    places = passage.find(objection.words)
    if not 0 <= objection.occurrence < len(places):
        raise _Lapsed("the words that were found false are gone")
    words = places[objection.occurrence]
    if not objection.proofs and not passage.findings_at(words):
        raise _Lapsed(f"no rule refutes {objection.words} now")
    return Upheld(objection, words, evidence_of(objection.proofs, trees))


def evidence_of(proofs: Iterable[Proof], trees: Trees) -> tuple[Evidence, ...]:
    """The code is shown as the tree has it, and never as the record has it."""
    return tuple(dict.fromkeys(step for proof in proofs for step in _repeated(proof, trees)))


def _repeated(proof: Proof, trees: Trees) -> Iterator[Evidence]:
    tree, root = trees.get(proof.root), proof.root or None
    if tree is None:
        raise _Lapsed(f"its proof is in {proof.root}, which is not given")
    if isinstance(proof, Ground):
        lines = locate(tree, proof)
        if lines is None:
            raise _Lapsed(
                f"{proof.name} changed in {proof.file}" if proof.name else f"{proof.file} changed"
            )
        if proof.text:
            note = cut(" ".join(lines.file.lines[lines.first - 1 : lines.last]))
        else:
            note = f"{proof.name or 'this file'} is as it was reviewed"
        yield Evidence(note, lines.file.path, lines.first, root=root)
    elif isinstance(proof, Absence):
        if disproof := presence(tree, proof):
            raise _Lapsed(f"{proof.text} was absent, but {disproof}")
        note = f"a search of {proof.within or 'all the code'} finds no {proof.text}"
        yield Evidence(note, root=root)
    else:
        with suppress(Unreadable):
            if digest_of(hits := hits_of(tree, proof)) == proof.digest:
                yield Evidence(described(proof, hits), root=root)
                return
        raise _Lapsed(f"a search for {proof.pattern} has another result")
