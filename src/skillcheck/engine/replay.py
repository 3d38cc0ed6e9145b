"""Replaying the review file over a run's verdicts. No model is asked."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress

from skillcheck import limits
from skillcheck.engine.examination import Examination
from skillcheck.engine.ignores import Ignores
from skillcheck.errors import Unreadable
from skillcheck.instructions.document import Document
from skillcheck.plumbing.encoding import decode
from skillcheck.review.file import Review, read_reviews
from skillcheck.review.grounds import Trees
from skillcheck.review.passages import JudgedPassage, passages_in, words_digest, words_digest_in
from skillcheck.review.standing import RULE, contradictions, matched, stands
from skillcheck.verdicts.record import Verdict


def trees_of(run: Examination) -> Trees:
    return {"": run.context.main, **run.context.roots}


def passages_of_file(run: Examination, path: str) -> list[JudgedPassage]:
    document, judgement = Document(path, run.documents.sources[path].text), run.judgements[path]
    by_rules = [verdict for verdict in judgement.verdicts if verdict.rule != RULE]
    spans = (span[:3] for span in judgement.passages if not span.is_label)
    return list(passages_in(document, spans, by_rules))


def all_passages(run: Examination) -> list[JudgedPassage]:
    return [passage for path in sorted(run.judgements) for passage in passages_of_file(run, path)]


def reviews_of(
    run: Examination, passages: list[JudgedPassage], reviews: list[Review]
) -> dict[JudgedPassage, Review]:
    """Each passage's answer, whether it stands or has lapsed."""
    unread: dict[str, set[str]] = {}

    def has_left(review: Review) -> bool:
        if review.file in run.judgements or review.file not in run.workspace.home.files:
            return True
        if review.file not in unread:
            unread[review.file] = _digests(run, review.file)
        return words_digest_in(review.id) not in unread[review.file]

    return matched(passages, reviews, has_left)


def _digests(run: Examination, path: str) -> set[str]:
    """Of a document that this run does not check."""
    from skillcheck.instructions.markdown import read_blocks

    with suppress(Unreadable):
        text = decode(run.workspace.home.read(path, limits.DOCUMENT_BYTES)).text
        return {words_digest(text[b.start : b.end]) for b in read_blocks(path, text).blocks}
    return set()


def replay(run: Examination) -> None:
    """Adds the answers to a run, once its checkpoint is taken: they are no rule's verdicts."""
    reviews = read_reviews(run.workspace.home)
    if not reviews:
        return
    trees = trees_of(run)
    found: dict[str, list[Verdict]] = defaultdict(list)
    for passage, review in reviews_of(run, all_passages(run), reviews).items():
        if not stands(review, trees):
            run.lapsed[passage.id] = review
            continue
        run.answers[passage.file, passage.start] = review.verdict
        if review.objections and RULE in run.workspace.rules:
            found[passage.file] += contradictions(passage, review, trees)
    # A new mapping, since the checkpoint holds the old one.
    run.judgements = run.judgements | {
        path: run.judgements[path]._replace(verdicts=_merged(run, path, verdicts))
        for path, verdicts in found.items()
    }


def _merged(run: Examination, path: str, added: list[Verdict]) -> list[Verdict]:
    """An ignore comment that hides only a model's finding is used after all."""
    earlier = run.judgements[path].verdicts
    if "skillcheck:" in run.documents.sources[path].text:
        ignores = Ignores(run.context.library.reading(path).document)
        added = [ignores.apply(verdict) for verdict in added]
        unused = {v.subject for v in ignores.unused(run.workspace.rules, is_complete=True)}
        earlier = [v for v in earlier if v.rule != "unused-ignore" or v.subject in unused]
    return sorted([*earlier, *added], key=lambda v: (v.subject.start, v.subject.end, v.rule))
