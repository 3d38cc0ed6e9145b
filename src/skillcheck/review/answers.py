"""Checking a reviewer's answers. None is trusted, and each refusal says what to correct."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, get_args

from skillcheck.instructions.references import Token
from skillcheck.model import Answer, Edit, bare
from skillcheck.review.addresses import Addresses
from skillcheck.review.anchors import Locator
from skillcheck.review.names import MEANINGS, NameQuestion
from skillcheck.review.passages import JudgedPassage, cut, opening_of, wording
from skillcheck.review.proofs import ProofChecker, Proofs
from skillcheck.review.record import OBJECTING, NameAnswer, Objection, Review
from skillcheck.review.replacements import edit_of, fault_of
from skillcheck.review.replies import Refused, Reply, list_in, text_in
from skillcheck.review.standing import Upheld, apart
from skillcheck.review.state import ReviewState

_WHY_CHARACTERS = 600
_REPLACEMENT_CHARACTERS = 4000
_MOST_PLACES = 100


class Refusal(NamedTuple):
    """`about` has the ids of the passages and names that it leaves waiting."""

    id: str
    reason: str
    about: frozenset[str] = frozenset()


@dataclass
class Outcome:
    """What became of some answers: those that are kept, by the id of their passage or name."""

    reviews: dict[str, Review] = field(default_factory=dict)
    names: dict[str, list[NameAnswer]] = field(default_factory=dict)
    refused: list[Refusal] = field(default_factory=list)

    def add(self, other: Outcome, refused: list[Refusal]) -> None:
        for id, review in other.reviews.items():
            earlier = self.reviews.get(id, review)
            is_partial = review.is_partial and earlier.is_partial
            joined = review.with_objections(review.objections or earlier.objections)
            self.reviews[id] = joined._replace(is_partial=is_partial)
        self.names |= other.names
        self.refused += refused

    @property
    def verdicts(self) -> list[str]:
        kinds = (answers[0].kind for answers in self.names.values())
        return [*(review.verdict for review in self.reviews.values()), *kinds]

    @property
    def settled(self) -> list[str]:
        return [*(id for id, review in self.reviews.items() if not review.is_partial), *self.names]


@dataclass(frozen=True, eq=False)
class Correction:
    """One place that an answer finds false. `id` is the answer's."""

    id: str
    passage: JudgedPassage
    words: Token
    answer: Objection | NameAnswer
    is_repeat: bool = False

    @property
    def edit(self) -> Edit | None:
        return edit_of(self.passage, self.words, self.answer)


class _Assent(NamedTuple):
    """An answer without an objection. The narrowest one decides."""

    width: int
    verdict: Answer
    proofs: Proofs


@dataclass
class AnswerChecker:
    """`check_drafts` gives the fault of each correction whose new text the rules reject.

    If only some passages and names were `asked`, no other is settled. On a `last_try`, a faulty
    replacement or repeat is dropped and its finding kept.
    """

    state: ReviewState
    questions: Mapping[str, NameQuestion]
    locator: Locator
    proofs: ProofChecker
    check_drafts: Callable[[Sequence[Correction]], Mapping[Correction, str]]
    asked: Collection[str] | None = None
    last_try: bool = False

    def check(self, reply: Reply) -> Outcome:
        self._addresses = Addresses(self.state.passages.values())
        self._assents: dict[JudgedPassage, list[_Assent]] = defaultdict(list)
        outcome = Outcome()
        groups: list[list[Correction]] = []
        entries = [
            *((a, self._answer) for a in reply.answers),
            *((n, self._name) for n in reply.names),
        ]
        for number, (entry, read) in enumerate(entries, 1):
            given = entry if isinstance(entry, dict) else {}
            id = given["id"] if isinstance(given.get("id"), str) else f"number {number}"
            try:
                groups.append(list(read(id, given)))
            except Refused as refusal:
                outcome.refused.append(Refusal(cut(id, 120), str(refusal), self._about(id)))
        objections: dict[JudgedPassage, list[Correction]] = defaultdict(list)
        for correction in self._with_sound_drafts(groups, outcome):
            if isinstance(correction.answer, NameAnswer):
                outcome.names.setdefault(correction.id, []).append(correction.answer)
            else:
                objections[correction.passage].append(correction)
        # A passage with a refused answer must come back, whatever else was said of it.
        disputed = {id for refusal in outcome.refused for id in refusal.about}
        for passage in dict.fromkeys([*self._assents, *objections]):
            if objections[passage] or passage.id not in disputed:
                review = self._review(passage, objections[passage])
                is_partial = review.is_partial or passage.id in disputed
                outcome.reviews[passage.id] = review._replace(is_partial=is_partial)
        return outcome

    def _about(self, id: str) -> frozenset[str]:
        with suppress(Refused):
            addresses = self._addresses.read(id, has_words=True)
            return frozenset(passage.id for address in addresses for passage in address.passages)
        return frozenset([id])

    def _is_asked(self, id: str) -> bool:
        return self.asked is None or id in self.asked

    def _answer(self, id: str, answer: dict[str, Any]) -> Iterator[Correction]:
        verdict: Any = answer.get("verdict")
        addresses = list(self._addresses.read(id, has_words=verdict in OBJECTING))
        if verdict not in get_args(Answer):
            raise Refused(f"verdict must be one of these strings: {', '.join(get_args(Answer))}")
        if verdict in OBJECTING:
            yield from self._objections(id, answer)
            return
        covered = [
            (passage, address)
            for address in addresses
            for passage in address.passages
            if self._is_asked(passage.id) and (passage.id == id or self._is_open(passage, answer))
        ]
        if not covered and ":" not in id:
            raise Refused("this passage was not among those that were sent")
        proofs = (
            self.proofs.check(answer, [passage for passage, _ in covered]) if covered else Proofs()
        )
        for passage, address in covered:
            self._assents[passage].append(_Assent(address.last - address.first, verdict, proofs))

    def _is_open(self, passage: JudgedPassage, answer: dict[str, Any]) -> bool:
        """Lines take back nothing, as a prompt shows settled ones too. They may add support."""
        standing = self.state.of(passage)
        is_unsupported = standing and standing.answer == "holds" and not standing.evidence
        return self.state.is_waiting(passage) or bool(
            is_unsupported and answer["verdict"] == "holds"
        )

    def _objections(self, id: str, answer: dict[str, Any]) -> Iterator[Correction]:
        passage, words = self._addresses.words_of(id, answer)
        why = cut(text_in(answer, "why"), _WHY_CHARACTERS)
        proofs = self.proofs.check(answer, [passage])
        if not why:
            raise Refused("this verdict needs why: one sentence on what the code does instead")
        blames_code = answer["verdict"] == "code-wrong"
        if blames_code and answer.get("replacement") is not None:
            raise Refused("code-wrong says that the text is right, so it takes no replacement")
        places = [(passage, words, answer)]
        shared = {key: answer.get(key) for key in ("words", "replaces", "replacement")}
        for entry in list_in(answer, "also", _MOST_PLACES):
            own = entry if isinstance(entry, dict) else {"id": entry}
            given = {**({} if "words" in own else shared), **own}
            try:
                places.append((*self._addresses.words_of(text_in(given, "id"), given), given))
            except Refused as refusal:
                if not self.last_try:
                    place = cut(str(own.get("id")), 120)
                    raise Refused(f"in also, at {place}: {refusal}") from None
        is_proved = any(quote.text for quote in proofs.quotes) or proofs.absent or proofs.searches
        for number, (at, token, given) in enumerate(places):
            if not is_proved and not at.findings_at(token):
                raise Refused(
                    "this verdict needs proof: quotes of code (comments and docstrings prove "
                    "nothing), absent or searches; with none, answer unclear"
                )
            if self.proofs.is_private(passage.file) and not self.proofs.is_private(at.file):
                raise Refused(
                    f"git ignores {passage.file}, so {at.file} needs an answer of its own"
                )
            text = wording(token.text)
            starts = [place.start for place in at.find(text)]
            objection = Objection(
                text,
                why,
                *proofs,
                starts.index(token.start) if token.start in starts else 0,
                at.sentence_around(token),
                *self._replacement(at, token, given),
                blames_code,
            )
            yield Correction(id, at, token, objection, is_repeat=number > 0)

    def _replacement(
        self, passage: JudgedPassage, words: Token, answer: dict[str, Any]
    ) -> tuple[str, str | None]:
        """The wider text that it replaces, if any, and the new text."""
        if answer.get("replacement") is None:
            return "", None
        if not isinstance(answer["replacement"], str):
            raise Refused("replacement must be a string")
        new = text_in(answer, "replacement", passage.text).replace("\r\n", "\n").strip()
        wider = text_in(answer, "replaces", passage.text)
        old = passage.find_around(wider, words) if wider else words
        if old is None:
            fault = "replaces must be copied exactly from the passage, and hold the false words"
        elif len(new) > _REPLACEMENT_CHARACTERS:
            fault = f"a replacement may have at most {_REPLACEMENT_CHARACTERS} characters"
        elif not (fault := fault_of(passage, old, new) or ""):
            return wording(old.text) * (old != words), new
        if self.last_try:
            return "", None
        raise Refused(fault)

    def _name(self, id: str, answer: dict[str, Any]) -> Iterator[Correction]:
        question, kind = self.questions.get(id), answer.get("is")
        if question is None or not self._is_asked(id):
            raise Refused("no name has this id; get the queue again if its sentence was edited")
        if not isinstance(kind, str) or kind not in MEANINGS:
            raise Refused(f'"is" must be one of these strings: {", ".join(MEANINGS)}')
        why, first = cut(text_in(answer, "why"), _WHY_CHARACTERS), question.first
        if kind == "false" and not why:
            raise Refused("a false name needs why: one sentence on what the code has instead")
        if kind != "false" and answer.get("replacement") is not None:
            raise Refused("only a false name takes a replacement")
        wider, new = self._replacement(first.passage, first.verdict.subject, answer)
        for mention in question.mentions:
            words, own = mention.verdict.subject, new
            if wider and not mention.passage.find_around(wider, words):
                own = None
            elif new and not wider and words.text != first.verdict.subject.text:
                own = words.text.replace(mention.name, bare(new))
            kept = NameAnswer(*mention.key, kind, why, wider * (own is not None), own)
            yield Correction(id, mention.passage, words, kept)

    def _with_sound_drafts(
        self, groups: list[list[Correction]], outcome: Outcome
    ) -> Iterator[Correction]:
        faults = self.check_drafts([c for group in groups for c in group if c.edit])
        for group in groups:
            faulty = [correction for correction in group if correction in faults]
            if faulty and not self.last_try:
                id = group[0].id
                reason = f"{faults[faulty[0]]}; correct the replacement, or leave it out"
                outcome.refused.append(Refusal(cut(id, 120), reason, self._about(id)))
                continue
            for correction in group:
                plain = correction.answer._replace(replaces="", replacement=None)
                yield replace(correction, answer=plain) if correction in faults else correction

    def _review(self, passage: JudgedPassage, corrections: list[Correction]) -> Review:
        assents = self._assents.get(passage, [])
        verdict = min(reversed(assents), key=lambda a: a.width).verdict if assents else "unclear"
        upheld = apart(
            Upheld(c.answer, c.words, ())
            for c in reversed(corrections)
            if isinstance(c.answer, Objection)
        )
        is_read = bool(assents) or any(
            not c.is_repeat if self.asked is None else passage.id in self.asked for c in corrections
        )
        review = Review(
            passage.file,
            passage.id,
            opening_of(passage),
            verdict,
            context=passage.context,
            reported=passage.unfixed,
            is_partial=not is_read,
        ).with_objections(tuple(entry.objection for entry in upheld))
        if review.verdict == "no-claim":
            return review
        given = [assent.proofs for assent in assents if assent.verdict == review.verdict]
        return review._replace(
            quotes=tuple(dict.fromkeys(q for proofs in given for q in proofs.quotes)),
            absent=tuple(dict.fromkeys(a for proofs in given for a in proofs.absent)),
            searches=tuple(dict.fromkeys(s for proofs in given for s in proofs.searches)),
            rests_on=self.locator.grounds(passage),
        )
