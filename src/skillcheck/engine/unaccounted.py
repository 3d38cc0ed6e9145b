"""The names that a tree lacks and nothing explains: one question for each file and name."""

from __future__ import annotations

from collections import defaultdict

from skillcheck.engine.examination import Examination
from skillcheck.instructions.document import Document
from skillcheck.model import Finding, Position, Unaccounted, bare
from skillcheck.verdicts.record import Verdict

RULE = "unaccounted-name"


def unaccounted_of(run: Examination) -> list[Unaccounted]:
    """The most suspect first."""
    if RULE not in run.workspace.rules:
        return []
    ranked = []
    for path, judgement in run.judgements.items():
        document = Document(path, run.documents.sources[path].text)
        mentions: dict[str, list[Verdict]] = defaultdict(list)
        for verdict in judgement.verdicts:
            if verdict.is_unaccounted:
                mentions[bare(verdict.subject.text)].append(verdict)
        ranked += [
            (max(verdict.suspicion for verdict in group), _unaccounted(document, group))
            for group in mentions.values()
        ]
    ranked.sort(key=lambda entry: (-entry[0], entry[1].file, entry[1].line, entry[1].column))
    return [name for _, name in ranked]


def _unaccounted(document: Document, mentions: list[Verdict]) -> Unaccounted:
    first, subject = mentions[0], mentions[0].subject
    best = max(mentions, key=lambda verdict: verdict.suspicion)
    (line, column), (end_line, end_column) = map(document.position, (subject.start, subject.end))
    others = dict.fromkeys(v.subject.start for v in mentions if v.subject.start != subject.start)
    return Unaccounted(
        file=document.path,
        line=line,
        column=column,
        end_line=end_line,
        end_column=end_column,
        subject=subject.text,
        text=first.sentence,
        also=tuple(Position(*document.position(start)) for start in others),
        evidence=best.evidence,
        near=best.near,
    )


def as_finding(name: Unaccounted) -> Finding:
    """What `--strict` reports."""
    return Finding(
        rule=RULE,
        severity="error",
        file=name.file,
        line=name.line,
        column=name.column,
        end_line=name.end_line,
        end_column=name.end_column,
        subject=name.subject,
        message=f"{name.subject} is unaccounted for.",
        also=name.also,
        evidence=name.evidence,
        cause=f"{bare(name.subject)} is unaccounted",
    )
