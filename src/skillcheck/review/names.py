"""Unaccounted names as questions, and what their answers make of the verdicts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from skillcheck.instructions.references import Token
from skillcheck.model import bare
from skillcheck.review.passages import JudgedPassage, digest
from skillcheck.review.record import NameAnswer, NameKind
from skillcheck.verdicts.record import Verdict

MEANINGS: dict[NameKind, str] = {
    "external": "it belongs to another project, tool or language",
    "example": "it is made up, or a placeholder",
    "created": "the reader is told to create it",
    "generated": "a build or a run produces it",
    "past": "the text says that it is gone, or is not to be used",
    "prose": "it is an ordinary word, a label or the document's own term",
    "false": "the text says that this repository has it, and that is wrong",
}


class Mention(NamedTuple):
    passage: JudgedPassage
    verdict: Verdict

    @property
    def name(self) -> str:
        return bare(self.verdict.subject.text)

    @property
    def line(self) -> int:
        return self.passage.document.position(self.verdict.subject.start)[0]

    @property
    def sentence(self) -> str:
        return self.passage.sentence_around(self.verdict.subject)

    @property
    def key(self) -> tuple[str, str, str]:
        """That of its answer."""
        return self.passage.file, self.name, _sentence_digest(self.passage, self.verdict.subject)


class NameQuestion(NamedTuple):
    """One name in one file. An answer covers these `mentions`."""

    id: str
    mentions: list[Mention]

    @property
    def first(self) -> Mention:
        return self.mentions[0]

    @property
    def file(self) -> str:
        return self.first.passage.file

    @property
    def best(self) -> Verdict:
        """The verdict that has most to say against the name."""
        return max((mention.verdict for mention in self.mentions), key=lambda v: v.suspicion)


def _sentence_digest(passage: JudgedPassage, token: Token) -> str:
    return digest(passage.sentence_around(token), 8)


def mentions_in(passages: Iterable[JudgedPassage]) -> list[Mention]:
    return [
        Mention(p, verdict) for p in passages for verdict in p.verdicts if verdict.is_unaccounted
    ]


def questions_of(mentions: Iterable[Mention]) -> list[NameQuestion]:
    """The most suspect first."""
    groups: dict[tuple[str, str], list[Mention]] = defaultdict(list)
    for mention in mentions:
        groups[mention.passage.file, mention.name].append(mention)
    questions = (
        NameQuestion("n" + digest("\n".join(group[0].key), 7), group) for group in groups.values()
    )
    return sorted(questions, key=lambda question: -question.best.suspicion)


def is_mentioned(answer: NameAnswer, passages: Iterable[JudgedPassage]) -> bool:
    """Whether its sentence is still there, whatever the rules now make of the name."""
    opening = answer.name.partition(" ")[0]
    return any(
        _sentence_digest(passage, token) == answer.sentence
        for passage in passages
        if opening in passage.text
        for token in passage.find(answer.name)
    )
