"""Which stored answer belongs to which passage, whether it still stands, and what it reports."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from textwrap import shorten

from skillcheck.model import Anchor, Evidence
from skillcheck.review.file import Objection, Review
from skillcheck.review.grounds import Trees, locate, presence
from skillcheck.review.passages import JudgedPassage, words_digest_in
from skillcheck.verdicts.record import Verdict

RULE = "contradicted"
_SHOWN_CHARACTERS = 240


def matched(
    passages: Sequence[JudgedPassage],
    reviews: Sequence[Review],
    has_left: Callable[[Review], bool],
) -> dict[JudgedPassage, Review]:
    """A passage without an answer takes over one for the same words that `has_left` its place."""
    by_id = {review.id: review for review in reviews}
    found = {passage: by_id.pop(passage.id) for passage in passages if passage.id in by_id}
    spare: dict[str, list[Review]] = defaultdict(list)
    for review in by_id.values():
        spare[words_digest_in(review.id)].append(review)
    for passage in passages:
        candidates = [] if passage in found else spare.get(words_digest_in(passage.id), [])
        nearest_first = sorted(candidates, key=lambda review: review.file != passage.file)
        if moved := next(filter(has_left, nearest_first), None):
            found[passage] = moved
            candidates.remove(moved)
    return found


def stands(review: Review, trees: Trees) -> bool:
    """Proof from a root that is not given cannot be checked, so the answer does not count."""
    quotes, absent = review.all_quotes, review.all_absent
    if not {*(quote.root for quote in quotes), *(lack.root for lack in absent)} <= trees.keys():
        return False
    grounds = (ground for ground in (*quotes, *review.rests_on) if ground.root in trees)
    return all(locate(trees[ground.root], ground) for ground in grounds) and not any(
        presence(trees[lack.root], lack) for lack in absent
    )


def contradictions(passage: JudgedPassage, review: Review, trees: Trees) -> Iterator[Verdict]:
    """Of a standing answer. Words that a rule has refuted are not reported again."""
    taken = [verdict.subject for verdict in passage.verdicts if verdict.is_refuted]
    for objection in review.objections:
        words = passage.find(objection.words)
        if words is None or any(t.start < words.end and words.start < t.end for t in taken):
            continue
        taken.append(words)
        evidence = tuple(_evidence(objection, trees))
        first = evidence[0]
        yield Verdict(
            "refuted",
            f"A model judged this false: {objection.why}",
            evidence,
            words,
            severity="warning",
            scope=words_digest_in(passage.id),
            anchor=Anchor(first.file, first.line, first.line, "", first.root)
            if first.file
            else None,
            rule=RULE,
        )


def _evidence(objection: Objection, trees: Trees) -> Iterator[Evidence]:
    """The code is shown as the tree has it, and never as the review file has it."""
    for quote in objection.quotes:
        if lines := locate(trees[quote.root], quote):
            code = " ".join(lines.file.lines[lines.first - 1 : lines.last])
            yield Evidence(cut(code), lines.file.path, lines.first, root=quote.root or None)
    for lack in objection.absent:
        note = f"a search of {lack.within or 'all the code'} finds no {lack.text}"
        yield Evidence(note, root=lack.root or None)


def cut(text: str, most: int = _SHOWN_CHARACTERS) -> str:
    """One line. It ends at a word if that loses little."""
    short = shorten(text, most, placeholder="…")
    line = " ".join(text.split())
    return short if len(line) <= most or len(short) > most // 2 else f"{line[: most - 1]}…"
