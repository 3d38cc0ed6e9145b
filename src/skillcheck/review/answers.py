"""Checking a model's answers. None is trusted, and each refusal says what to correct."""

from __future__ import annotations

import json
import posixpath
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from skillcheck.codebase.tree import Tree
from skillcheck.codebase.words import words_of_text
from skillcheck.errors import SkillcheckError
from skillcheck.review.anchors import firm_anchors
from skillcheck.review.file import ANSWERS, Objection, Review
from skillcheck.review.grounds import (
    LONGEST_QUOTE,
    Absence,
    Ground,
    Lines,
    Trees,
    Unspaced,
    ground_of_anchor,
    ground_of_quote,
    presence,
)
from skillcheck.review.passages import JudgedPassage, wording
from skillcheck.review.standing import cut

_LINE_SLACK = 3
_MOST_PROOFS = 12
_OPENING_CHARACTERS = 48
_WHY_CHARACTERS = 600
_MOST_TRIES = 200
_BULK = ("holds", "unclear", "no-claim")
_SHAPE = '{"answers": [{"id", "verdict", "words", "why", "quotes": [{"file", "line", "text"}]}]}'


class Refused(Exception):
    """One answer cannot be kept. The message tells the model what to do."""


class Refusal(NamedTuple):
    id: str
    reason: str


@dataclass
class Outcome:
    """What became of some answers. `accepted` has one review for each passage, by its id."""

    accepted: dict[str, Review] = field(default_factory=dict)
    refused: list[Refusal] = field(default_factory=list)


def answers_in(text: str, *, salvage: bool = False) -> list[Any]:
    """The answers of the last JSON object in a reply, which may have prose or a fence around it.

    With `salvage`, a reply that is cut off or broken still gives the answers that are whole.
    """
    decoder, found, at, tries = json.JSONDecoder(strict=False), None, text.find("{"), 0
    fault, whole = "it holds no such object", []
    while at >= 0 and tries < _MOST_TRIES:
        end = at + 1
        try:
            content, end = decoder.raw_decode(text, at)
            if "answers" in content or any(key in content for key in _BULK):
                found = content
            elif salvage and {"id", "verdict"} <= content.keys():
                whole.append(content)
        except (ValueError, RecursionError) as error:
            fault = fault if tries else f"it is not valid JSON: {error}"
            tries += 1
        at = text.find("{", end)
    if found is None and not whole:
        raise SkillcheckError(f"expected {_SHAPE}, but {fault}")
    return _spelled_out(found) if found else whole


def _spelled_out(content: Mapping[str, Any]) -> list[Any]:
    """A list of ids under a verdict's name is short for an answer each."""
    if not all(isinstance(content.get(key, []), list) for key in ("answers", *_BULK)):
        raise SkillcheckError(f"expected {_SHAPE}, with lists for answers and {', '.join(_BULK)}")
    bulk = [{"id": id, "verdict": key} for key in _BULK for id in content.get(key, [])]
    return [*bulk, *content.get("answers", [])]


@dataclass
class Examiner:
    """`instructions` are all instruction files, also those that this run does not read."""

    passages: Mapping[str, JudgedPassage]
    trees: Trees
    instructions: Collection[str]

    def check(self, answers: list[Any]) -> Outcome:
        outcome, disputed = Outcome(), set()
        for number, answer in enumerate(answers, 1):
            given = answer if isinstance(answer, dict) else {}
            id = given["id"] if isinstance(given.get("id"), str) else f"number {number}"
            if given.get("verdict") == "false":
                disputed.add(id)
            try:
                review = self._review(id, given)
            except Refused as refusal:
                outcome.refused.append(Refusal(cut(id, 40), str(refusal)))
                continue
            outcome.accepted[id] = _joined(outcome.accepted.get(id), review)
        # A passage that was called false without proof must come back, whatever else was said.
        for id in disputed & outcome.accepted.keys():
            if not outcome.accepted[id].objections:
                del outcome.accepted[id]
        return outcome

    def _review(self, id: str, answer: dict[str, Any]) -> Review:
        passage, verdict = self.passages.get(id), answer.get("verdict")
        if passage is None:
            raise Refused(
                "no passage has this id; copy it from the queue, give the PATHs that the queue "
                "was given, or get the queue again if the passage was edited"
            )
        if verdict not in ANSWERS:
            raise Refused(f"verdict must be one of these strings: {', '.join(ANSWERS)}")
        words, why = _text(answer, "words"), cut(_text(answer, "why"), _WHY_CHARACTERS)
        found = passage.find(words)
        if found is None and (words or verdict == "false"):
            raise Refused(
                "words must be copied exactly from the passage, as one unbroken run (try fewer); "
                f"{cut(words, 80)!r} is not in it"
            )
        grounds = (self._quote(quote) for quote in _proofs(answer, "quotes"))
        quotes = tuple(dict.fromkeys(filter(None, grounds)))
        absent = tuple(dict.fromkeys(map(self._absence, _proofs(answer, "absent"))))
        review = Review(passage.file, id, cut(wording(passage.text), _OPENING_CHARACTERS), verdict)
        if verdict == "no-claim":
            return review
        firm = firm_anchors(passage.verdicts, self.trees)
        anchors = (ground_of_anchor(anchor, self.trees) for anchor in firm)
        quoted = {quote._replace(text="") for quote in quotes}
        review = review._replace(rests_on=tuple(sorted({*filter(None, anchors)} - quoted)))
        if verdict != "false" or found is None:
            return review._replace(quotes=quotes, absent=absent)
        if not why:
            raise Refused("a false answer needs why: one sentence on what the code does instead")
        if not (quotes or absent):
            raise Refused(
                "a false answer needs proof: quotes of code (comments and docstrings prove "
                'nothing), or "absent": [{"text", "in"}] for what the code lacks; '
                "with neither, answer unclear"
            )
        return review._replace(objections=(Objection(wording(found.text), why, quotes, absent),))

    def _place(self, written: str) -> tuple[str, Tree, str]:
        """A path of another root is written `$NAME/path`."""
        name, _, rest = written[1:].partition("/")
        root, path = (name, rest) if written[:1] == "$" and name in self.trees else ("", written)
        tree = self.trees[root]
        path = posixpath.normpath(path.removeprefix(f"{tree.snapshot.root.as_posix()}/"))
        return root, tree, "" if path == "." else tree.snapshot.real_path(path) or path

    def _quote(self, quote: Any) -> Ground | None:
        line = quote.get("line") if isinstance(quote, dict) else None
        if type(line) is not int or not _text(quote, "file") or not _text(quote, "text").strip():
            raise Refused("each quote needs a file, a line (a number) and the text that is there")
        root, tree, path = self._place(quote["file"])
        if not tree.paths.is_file(path):
            raise Refused(f"there is no file {cut(path)}; give its path from the repository's root")
        if not tree.is_evidence(path) or (not root and path in self.instructions):
            raise Refused(
                f"{path} is no evidence: quote source, build or configuration files, "
                "not instruction files, documentation or untracked notes"
            )
        if not words_of_text(quote["text"]) and quote["text"].isascii():
            raise Refused(f"the quote of {path}:{line} is only punctuation; quote a whole line")
        ground = ground_of_quote(_quoted_lines(tree, path, line, quote["text"]), root)
        if ground and len(ground.text) > LONGEST_QUOTE:
            raise Refused(f"the lines quoted at {path}:{line} pass {LONGEST_QUOTE} characters")
        return ground

    def _absence(self, entry: Any) -> Absence:
        given = entry if isinstance(entry, dict) else {"text": entry}
        text = " ".join(_text(given, "text").split()).strip("`").removesuffix("()")
        if not words_of_text(text) or len(text) > LONGEST_QUOTE:
            raise Refused('each of absent needs a "text" to search for, such as a name or a path')
        root, tree, within = self._place(_text(given, "in"))
        if tree.paths.is_file(within) and not tree.is_evidence(within):
            raise Refused(f"{within} is no evidence, so what it lacks proves nothing")
        absence = Absence(text, within, root)
        if disproof := presence(tree, absence):
            raise Refused(f"{cut(text, 80)!r} is not proved absent: {disproof}")
        return absence


def _text(entry: dict[str, Any], key: str) -> str:
    value = entry.get(key) or ""
    if not isinstance(value, str):
        raise Refused(f"{key} must be a string")
    return value.encode("utf-8", "replace").decode()


def _proofs(answer: dict[str, Any], key: str) -> list[Any]:
    entries = answer.get(key) or []
    if not isinstance(entries, list) or len(entries) > _MOST_PROOFS:
        raise Refused(f"{key} must be a list of at most {_MOST_PROOFS}")
    return entries


def _quoted_lines(tree: Tree, path: str, line: int, text: str) -> Lines:
    """Models miscount, so the line may be a little off if only one place near it has the text."""
    file = tree.file(path)
    places = list(Unspaced(file.lines).find(text))

    def within(slack: int) -> Iterator[tuple[int, int]]:
        return ((first, last) for first, last in places if first - slack <= line <= last + slack)

    with suppress(StopIteration):
        return Lines(file, *next(within(0)))
    if len(near := list(within(_LINE_SLACK))) == 1:
        return Lines(file, *near[0])
    if places:
        nearest = min((first for first, _ in places), key=lambda first: abs(first - line))
        raise Refused(f"the quote is not at {path}:{line}; the nearest is at line {nearest}")
    there = (
        f"reads {cut(file.lines[line - 1])!r}" if 0 < line <= len(file.lines) else "is not there"
    )
    raise Refused(
        f"{cut(text, 80)!r} is not in {path}, whose line {line} {there}; "
        "copy the code exactly, with no line numbers and nothing left out"
    )


def _joined(earlier: Review | None, review: Review) -> Review:
    """One passage may be false in several ways."""
    if earlier is None or not earlier.objections:
        return review
    objections = {o.words: o for o in (*earlier.objections, *review.objections)}
    return earlier._replace(objections=tuple(objections.values()))
