"""Replaying the record of reviews over a run's verdicts. No model is asked."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from skillcheck import limits
from skillcheck.engine.examination import Examination
from skillcheck.engine.grading import graded
from skillcheck.engine.ignores import Ignores
from skillcheck.errors import Unreadable
from skillcheck.instructions.document import Document
from skillcheck.plumbing.encoding import decode
from skillcheck.repository.snapshot import WorkTree
from skillcheck.review.grounds import Trees
from skillcheck.review.names import mentions_in
from skillcheck.review.passages import JudgedPassage, passages_in, words_digest, words_digest_in
from skillcheck.review.record import NameAnswer, Review
from skillcheck.review.standing import matched, standing_of
from skillcheck.review.state import ReviewState
from skillcheck.review.storage import read_record, shared_files
from skillcheck.verdicts.record import Verdict


def trees_of(run: Examination) -> Trees:
    return {"": run.context.main, **run.context.roots}


def all_passages(run: Examination) -> list[JudgedPassage]:
    """With the rules' verdicts as they were before any answer."""
    if not run.review.passages:
        for path, judgement in sorted(run.judgements.items()):
            document = Document(path, run.documents.sources[path].text)
            refuted = [verdict for verdict in judgement.verdicts if verdict.is_refuted]
            regraded = iter(graded(document, refuted, run.workspace.packs))
            verdicts = [next(regraded) if v.is_refuted else v for v in judgement.verdicts]
            for passage in passages_in(document, judgement.passages, verdicts):
                run.review.passages[passage.id] = passage
    return list(run.review.passages.values())


def is_gone(run: Examination, path: str) -> bool:
    """A document that git ignores may be there although this run has not listed it."""
    home = run.workspace.home
    is_on_disk = isinstance(home, WorkTree) and os.path.lexists(home.root / path)
    return path not in home.files and not is_on_disk


def replay(run: Examination) -> None:
    """Adds the answers to a run, once its checkpoint is taken: they are no rule's verdicts."""
    state = run.review = ReviewState(read_record(run.workspace.home))
    if not state.entries:
        return
    passages = all_passages(run)
    _match_reviews(run, passages)
    _match_names(run, passages)
    changes: dict[str, list[tuple[Verdict | None, Verdict | None]]] = defaultdict(list)
    for passage in passages:
        changes[passage.file] += state.verdicts_of(passage, run.workspace.rules)
    touched = {path for path in changes if changes[path]} | {p for p, _ in state.replacements}
    # A new mapping, since the checkpoint holds the old one.
    run.judgements = run.judgements | {
        path: run.judgements[path]._replace(verdicts=_changed(run, path, changes[path]))
        for path in sorted(touched)
    }
    for path in state.obsolete:
        run.context.note(
            f"most of what {path} names is not in this repository, so review --fix does not "
            "patch it; rewrite or delete it"
        )


def record_notes(run: Examination) -> Iterator[str]:
    """Answers that are on disk, but will not reach anyone else."""
    home = run.workspace.home
    unlisted = [path for path in shared_files(home.root) if not home.files.get(path)]
    if home.repo and unlisted:
        ignored = sorted(home.repo.ignored(unlisted))
        is_read = isinstance(home, WorkTree) and home.shows_untracked
        if ignored or not is_read:
            name, why = (ignored[0], "ignores") if ignored else (unlisted[0], "does not track")
            effect = "will not be committed" if is_read else "was not read"
            yield f"{name} {effect}, as git {why} it; run git add -f {name}"


def _match_reviews(run: Examination, passages: list[JudgedPassage]) -> None:
    state, trees = run.review, trees_of(run)
    digests = cache(lambda path: _digests(run, path))

    def has_left(review: Review) -> bool:
        if review.file in run.judgements or is_gone(run, review.file):
            return True
        there = digests(review.file)
        return there is not None and words_digest_in(review.id) not in there

    stored = [entry for entry in state.entries if isinstance(entry, Review)]
    for passage, matches in matched(passages, stored, has_left).items():
        state.standing[passage.key] = standing_of(passage, (m.now for m in matches), trees)
        for match in matches:
            state.followed.setdefault(match.stored, []).append(passage)


def _digests(run: Examination, path: str) -> set[str] | None:
    """Of a document that this run does not check."""
    from skillcheck.instructions.markdown import read_blocks

    with suppress(Unreadable):
        text = decode(run.workspace.home.read(path, limits.DOCUMENT_BYTES)).text
        return {words_digest(text[b.start : b.end]) for b in read_blocks(path, text).blocks}
    return None


def _match_names(run: Examination, passages: list[JudgedPassage]) -> None:
    """An answer follows its sentence out of a file that is gone."""
    # Of two answers that a merge left, the false one counts.
    answers = [entry for entry in run.review.entries if isinstance(entry, NameAnswer)]
    by_key = {answer.key: answer for answer in sorted(answers, key=lambda a: a.kind == "false")}
    gone = {file for file in {answer.file for answer in answers} if is_gone(run, file)}
    homeless = {answer.key[1:]: answer for answer in answers if answer.file in gone}
    for key in (mention.key for mention in mentions_in(passages) if answers):
        if answer := by_key.get(key) or homeless.get(key[1:]):
            run.review.names[key] = answer


def _changed(
    run: Examination, path: str, changes: list[tuple[Verdict | None, Verdict | None]]
) -> list[Verdict]:
    """An ignore comment that hides only a model's finding is used after all."""
    removed = {id(old) for old, _ in changes}
    earlier = [verdict for verdict in run.judgements[path].verdicts if id(verdict) not in removed]
    added = [new for _, new in changes if new]
    if added and "skillcheck:" in run.documents.sources[path].text:
        ignores = Ignores(run.context.library.reading(path).document)
        added = [ignores.apply(verdict) for verdict in added]
        unused = {v.subject for v in ignores.unused(run.workspace.rules, is_complete=True)}
        earlier = [v for v in earlier if v.rule != "unused-ignore" or v.subject in unused]
    verdicts = sorted([*earlier, *added], key=lambda v: (v.subject.start, v.subject.end, v.rule))
    return run.review.with_replacements(path, verdicts)
