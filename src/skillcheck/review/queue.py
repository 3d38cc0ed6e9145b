"""A passage as a reader gets it, and batches of them that fit a model's context."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from skillcheck.instructions.document import Block
from skillcheck.instructions.library import Library
from skillcheck.model import Anchor
from skillcheck.review.anchors import NAME_RULES, firm_anchors, likely_anchors, telling_words
from skillcheck.review.file import Review
from skillcheck.review.grounds import Trees
from skillcheck.review.passages import JudgedPassage
from skillcheck.review.snippets import Snippet, snippets_for
from skillcheck.review.standing import cut
from skillcheck.verdicts.record import Verdict

_CONTEXT_CHARACTERS = 400
_BATCH_PASSAGES = 40
_BATCH_CHARACTERS = 80_000


class Question(NamedTuple):
    """`leads` introduce the passage, outermost first. `reported` are words that a rule refutes.

    `earlier` is what a lapsed answer found false.
    """

    id: str
    file: str
    line: int
    end_line: int
    text: str
    kind: str
    headings: tuple[str, ...]
    leads: tuple[str, ...]
    reported: tuple[str, ...]
    earlier: tuple[str, ...]
    code: tuple[Snippet, ...]


def question_of(
    passage: JudgedPassage,
    verdicts: Sequence[Verdict],
    lapsed: Review | None,
    library: Library,
    trees: Trees,
) -> Question:
    """A passage that names no code gets that of its lead or heading, from its file's `verdicts`."""
    block = library.reading(passage.file).document.block_at(passage.start)
    leads = list(_leads(block)) if block else []
    anchors = firm_anchors(passage.verdicts, trees)
    for above in filter(None, [*leads, block and block.section.heading]):
        anchors = anchors or firm_anchors(_verdicts_in(above, verdicts), trees)
    words = telling_words(passage.text)
    familiar = {v.anchor.file for v in verdicts if v.anchor and v.rule not in NAME_RULES}
    familiar.update(anchor.file for anchor in anchors)
    likely = likely_anchors(passage.verdicts, words, familiar, trees)
    quoted = [Anchor(q.file, root=q.root or None) for q in lapsed.all_quotes] if lapsed else []
    ordered = sorted([*anchors, *likely, *quoted], key=lambda anchor: anchor.line is None)
    objections = lapsed.objections if lapsed else ()
    return Question(
        id=passage.id,
        file=passage.file,
        line=passage.line,
        end_line=passage.end_line,
        text=passage.text,
        kind=f"{block.label} {block.kind}".strip() if block else "",
        headings=passage.headings,
        leads=tuple(cut(lead.text, _CONTEXT_CHARACTERS) for lead in reversed(leads)),
        reported=tuple(dict.fromkeys(v.subject.text for v in passage.verdicts if v.is_refuted)),
        earlier=tuple(f"{objection.words}: {objection.why}" for objection in objections),
        code=tuple(snippets_for(words, ordered, trees)),
    )


def _leads(block: Block) -> Iterator[Block]:
    """Nearest first: a row's header, then what introduces the table, list or fence."""
    yield from block.table[:1]
    while block.lead is not None:
        block = block.lead
        yield block


def _verdicts_in(block: Block, verdicts: Sequence[Verdict]) -> list[Verdict]:
    return [verdict for verdict in verdicts if block.start <= verdict.subject.start < block.end]


def fitting(questions: Iterable[Question]) -> Iterator[list[Question]]:
    """Runs of these questions, each small enough for one prompt. Shared code counts once."""
    batch: list[Question] = []
    shown: set[Snippet] = set()
    size = 0
    for question in questions:
        is_full = size + _size(question, shown) > _BATCH_CHARACTERS
        if batch and (is_full or len(batch) == _BATCH_PASSAGES):
            yield batch
            batch, shown, size = [], set(), 0
        batch.append(question)
        size += _size(question, shown)
        shown.update(question.code)
    if batch:
        yield batch


def _size(question: Question, shown: set[Snippet]) -> int:
    lines = (line for snippet in question.code if snippet not in shown for line in snippet.lines)
    return sum(map(len, [question.text, *question.leads, *lines]))


def batches(queue: Sequence[Question]) -> list[list[Question]]:
    """Neighbours explain each other and share code, so they go together; doubtful batches first."""
    rank = {question.id: number for number, question in enumerate(queue)}
    in_order = sorted(queue, key=lambda question: (question.file, question.line))
    return sorted(fitting(in_order), key=lambda batch: sum(rank[q.id] for q in batch) / len(batch))
