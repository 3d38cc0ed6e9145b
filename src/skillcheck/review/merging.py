"""New answers joined to the stored ones, which other runs may have changed meanwhile."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator

from skillcheck.review.answers import Outcome
from skillcheck.review.grounds import Trees
from skillcheck.review.names import is_mentioned
from skillcheck.review.passages import JudgedPassage
from skillcheck.review.record import Entry, NameAnswer, Review
from skillcheck.review.standing import Standing, Upheld, apart, standing_of
from skillcheck.review.state import ReviewState


def merged(
    stored: list[Entry],
    outcome: Outcome,
    state: ReviewState,
    trees: Trees,
    sees_all_of: Callable[[str], bool],
) -> Iterator[Entry]:
    """An entry follows its passage. It is dropped only if this run read it and saw it orphaned."""
    known = set(state.entries)
    by_file: dict[str, list[JudgedPassage]] = defaultdict(list)
    for passage in state.passages.values():
        by_file[passage.file].append(passage)
    names = {answer.key: answer for answers in outcome.names.values() for answer in answers}
    moved = {answer: key for key, answer in state.names.items()}
    reviews: dict[str, list[Review]] = defaultdict(list)
    for entry in stored:
        is_orphan = entry in known and sees_all_of(entry.file)
        if isinstance(entry, NameAnswer):
            if entry in moved:
                names.setdefault(moved[entry], entry._replace(file=moved[entry][0]))
            elif not is_orphan or is_mentioned(entry, by_file[entry.file]):
                names.setdefault(entry.key, entry)
        elif entry in state.followed:
            for passage in state.followed[entry]:
                reviews[passage.id].append(_refreshed(passage, state.standing[passage.key]))
        elif not is_orphan:
            reviews[entry.id].append(entry)
    for id, new in outcome.reviews.items():
        passage = state.passages[id]
        if old := reviews.get(id):
            # To answer a settled passage again is to take back what was said of it.
            is_retraction = not (new.objections or state.is_waiting(passage))
            new = new if is_retraction else _joined(passage, standing_of(passage, old, trees), new)
        reviews[id] = [new]
    yield from names.values()
    yield from (review for group in reviews.values() for review in group)


def _refreshed(passage: JudgedPassage, standing: Standing) -> Review:
    """As it is for the passage's present place. One of version 1 gains what it did not record."""
    review = standing.review._replace(file=passage.file, id=passage.id)
    if standing.lapse:
        return review
    objections = (o._replace(sentence=passage.sentence_around(at)) for o, at, _ in standing.upheld)
    return review._replace(
        context=passage.context,
        reported=review.reported if review.context else passage.unfixed,
    ).with_objections(tuple(objections))


def _joined(passage: JudgedPassage, old: Standing, new: Review) -> Review:
    """One passage may be found false in several ways, and at several times."""
    fresh = (Upheld(o, passage.find(o.words)[o.occurrence], ()) for o in new.objections)
    objections = tuple(entry.objection for entry in apart([*fresh, *old.upheld]))
    base = old.review if new.is_partial and old.answer else new
    if base.verdict == "no-claim":
        base = base._replace(rests_on=new.rests_on or old.review.rests_on)
    return base.with_objections(objections)
