"""The record as it bears on one run: what stands, what it reports, and what it would rewrite."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from skillcheck import model
from skillcheck.instructions.references import Token
from skillcheck.model import Anchor, Evidence, Replacement, bare
from skillcheck.review.names import MEANINGS, Mention, mentions_in
from skillcheck.review.passages import JudgedPassage, cut, has_safe_fix, overlap, words_digest_in
from skillcheck.review.record import Entry, NameAnswer, Objection, Review
from skillcheck.review.replacements import edit_of, replaced_by
from skillcheck.review.standing import Standing
from skillcheck.verdicts.record import Verdict

RULE, CODE_RULE = "contradicted", "wrong-code"
_LEAST_LACKING = 6


@dataclass
class ReviewState:
    """`passages` are by id, `standing` by a passage's key, and `names` by a mention's.

    `followed` has the passages that each stored review now belongs to.
    `replacements` are by the file and offset of a finding's subject. `obsolete` has the documents
    that are not patched, since most of what they name is not there.
    """

    entries: Sequence[Entry] = ()
    passages: dict[str, JudgedPassage] = field(default_factory=dict)
    standing: dict[tuple[str, int], Standing] = field(default_factory=dict)
    followed: dict[Review, list[JudgedPassage]] = field(default_factory=dict)
    names: dict[tuple[str, str, str], NameAnswer] = field(default_factory=dict)
    replacements: dict[tuple[str, int], Replacement] = field(default_factory=dict)
    obsolete: list[str] = field(default_factory=list)

    def of(self, passage: JudgedPassage) -> Standing | None:
        return self.standing.get(passage.key)

    def has_lapsed(self, passage: JudgedPassage) -> bool:
        return bool((standing := self.of(passage)) and standing.lapse)

    def is_waiting(self, passage: JudgedPassage) -> bool:
        """A finding that came after the answer needs a replacement."""
        standing = self.of(passage)
        if standing is None or standing.answer is None:
            return not passage.span.is_label or bool(passage.unfixed)
        review = standing.review
        return bool(review.context) and not set(passage.unfixed) <= set(review.reported)

    def is_settled(self, mention: Mention) -> bool:
        standing = self.of(mention.passage)
        return mention.key in self.names or any(
            overlap(upheld.words, mention.verdict.subject)
            for upheld in (standing.upheld if standing else ())
        )

    def attached(self, finding: model.Finding, verdict: Verdict) -> model.Finding:
        found = self.replacements.get((finding.file, verdict.subject.start))
        return replace(finding, _replacements=(found,)) if found else finding

    def answered(self, passage: model.Passage, start: int) -> model.Passage:
        """A result's passage, with what the record says of it."""
        standing = self.standing.get((passage.file, start))
        if standing is None:
            return passage
        objections = tuple(
            model.Objection(
                words=words.text,
                why=objection.why,
                evidence=evidence,
                replaces=(objection.replaces or words.text) * (objection.replacement is not None),
                replacement=objection.replacement,
                blames_code=objection.blames_code,
            )
            for objection, words, evidence in standing.upheld
        )
        return replace(
            passage,
            answer=standing.answer,
            evidence=standing.evidence,
            objections=objections,
            has_lapsed=bool(standing.lapse),
        )

    def verdicts_of(
        self, passage: JudgedPassage, rules: Collection[str]
    ) -> Iterator[tuple[Verdict | None, Verdict | None]]:
        """Each verdict that an answer takes away or adds. No answer hides what a rule proves."""
        standing = self.of(passage)
        reported: list[Token] = []
        for objection, words, evidence in standing.upheld if standing else ():
            refuted = passage.findings_at(words)
            rule = CODE_RULE if objection.blames_code else RULE
            for verdict in refuted:
                self._propose(passage, verdict.subject, words, objection)
            if not refuted and rule in rules:
                self._propose(passage, words, words, objection)
                reported.append(words)
                yield None, _finding(passage, words, objection.why, evidence, rule)
        for mention in mentions_in([passage]):
            verdict, answer = mention.verdict, self.names.get(mention.key)
            if any(overlap(verdict.subject, words) for words in reported):
                yield verdict, None
            elif answer and answer.kind != "false":
                why = f"answered as {answer.kind}: {answer.why or MEANINGS[answer.kind]}"
                yield verdict, verdict._replace(is_unaccounted=False, text=why)
            elif answer and RULE in rules:
                self._propose(passage, verdict.subject, verdict.subject, answer)
                evidence = verdict.evidence or (Evidence(f"the code has no {answer.name}"),)
                yield verdict, _finding(passage, verdict.subject, answer.why, evidence, RULE)

    def _propose(
        self, passage: JudgedPassage, subject: Token, words: Token, answer: Objection | NameAnswer
    ) -> None:
        if edit := edit_of(passage, words, answer):
            old = replaced_by(passage, words, answer)
            self.replacements[passage.file, subject.start] = Replacement(
                edit, answer.why, old.text if old else ""
            )

    def with_replacements(self, path: str, verdicts: list[Verdict]) -> list[Verdict]:
        """Each finding says what `review --fix` would write."""
        proposed = {start: r for (file, start), r in self.replacements.items() if file == path}
        if self._is_obsolete(verdicts, proposed):
            self.obsolete.append(path)
            for start in proposed:
                del self.replacements[path, start]
            return verdicts
        return [
            v._replace(evidence=(*v.evidence, Evidence(_described(proposed[v.subject.start], v))))
            if v.is_refuted and v.subject.start in proposed
            else v
            for v in verdicts
        ]

    @staticmethod
    def _is_obsolete(verdicts: list[Verdict], proposed: dict[int, Replacement]) -> bool:
        """What has a successor is not lacking."""
        mended = {start for start, replacement in proposed.items() if replacement.edit.text}
        return is_mostly_lacking(
            verdicts, [v for v in verdicts if v.is_refuted and v.subject.start not in mended]
        )


def is_mostly_lacking(verdicts: Sequence[Verdict], suspects: Sequence[Verdict]) -> bool:
    lacking = {bare(v.subject.text) for v in suspects if not has_safe_fix(v)}
    present = {bare(v.subject.text) for v in verdicts if v.status == "verified"}
    return len(lacking) >= _LEAST_LACKING and len(lacking) > len(present)


def _described(replacement: Replacement, verdict: Verdict) -> str:
    old, new = cut(replacement.old), cut(replacement.edit.text)
    if not new:
        return f"review --fix deletes {old}"
    is_wider = replacement.old != verdict.subject.text
    return f'review --fix writes "{new}" for "{old}"' if is_wider else f"review --fix writes {new}"


def _finding(
    passage: JudgedPassage, words: Token, why: str, evidence: tuple[Evidence, ...], rule: str
) -> Verdict:
    first = evidence[0]
    opening = "A model judged this false" if rule == RULE else "A model judged the code wrong"
    return Verdict(
        "refuted",
        f"{opening}: {why}",
        evidence,
        words,
        severity="warning",
        scope=words_digest_in(passage.id),
        anchor=Anchor(first.file, first.line, first.line, "", first.root) if first.file else None,
        rule=rule,
    )
