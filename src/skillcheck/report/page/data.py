"""The JSON that the page's script reads."""

from __future__ import annotations

import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from skillcheck.model import (
    CheckedClaim,
    CodeLine,
    Evidence,
    Finding,
    Fix,
    Objection,
    Passage,
    Result,
    bare,
    code_behind,
)
from skillcheck.report.page.document import answer_of
from skillcheck.report.page.entries import Entry, File
from skillcheck.report.page.text import legible
from skillcheck.report.wording import reread_reason

Json = dict[str, Any]


def page_data(result: Result, files: list[File]) -> Json:
    describer = _Describer(result)
    described = [describer.file(file) for file in files]
    return {"files": described, "excerpts": describer.excerpts(), "notes": _all(result.notes)}


def _all(texts: Iterable[str]) -> list[str]:
    return list(map(legible, texts))


def _keys(file: File) -> Iterator[str]:
    """What tells a subject's claims apart, and lasts when lines move: line, heading and count."""
    lines, headings = file.text.split("\n"), [""]
    for line in lines:
        headings.append(line if line.startswith("#") else headings[-1])
    digests = {"": ""}
    seen: Counter[tuple[str, str]] = Counter()
    for claim in (entry.claim for entry in file.entries):
        number = min(claim.line, len(lines))
        texts = (lines[number - 1], headings[number])
        digests |= {text: _digest(text) for text in texts if text not in digests}
        key = ".".join(digests[text] for text in texts)
        seen[claim.subject, key] += 1
        yield f"{key}.{seen[claim.subject, key]}"


def _digest(line: str) -> str:
    return f"{zlib.crc32(ascii(line.split()).encode()):08x}"[:6]


class _Describer:
    """Gathers the code that the page can show, each piece once."""

    def __init__(self, result: Result) -> None:
        self._code = result._excerpts
        self._shown: dict[CodeLine, int] = {}

    def excerpts(self) -> list[Json]:
        return [self._excerpt(place) for place in self._shown]

    def _excerpt(self, place: CodeLine) -> Json:
        first, lines, cited = self._code[place]
        title = _place(place.root, place.file, cited)
        title += ", as it was then" if place.commit else ""
        title += ", which has the most similar name" if place.like else ""
        lines = tuple(line.expandtabs(4) for line in lines)
        return {"title": title, "first": first, "cited": cited, "lines": _all(lines)}

    def file(self, file: File) -> Json:
        return {
            "path": legible(file.path),
            "claims": list(map(self._entry, file.entries, _keys(file))),
            "unaccounted": len(
                {bare(e.claim.subject) for e in file.entries if e.claim.unaccounted}
            ),
            "passages": list(map(self._passage, file.passages)),
            "reread": [
                {"line": passage.line, "reason": legible(reread_reason(passage))}
                for passage in file.reread
            ],
        }

    def _entry(self, entry: Entry, key: str) -> Json:
        claim, outcome, finding, question = entry
        # A finding may add the change at fault.
        evidence = (finding or claim).evidence
        is_lacking = claim.verdict == "refuted" or claim.unaccounted
        described: Json = {
            "key": key,
            "rule": claim.rule,
            "line": claim.line,
            "subject": legible(claim.subject),
            "outcome": outcome,
            "reason": legible(claim.reason),
            "evidence": self._evidence(evidence, claim.subject if is_lacking else ""),
        }
        if question:
            described["near"] = _all(question.near)
        if finding:
            described["severity"] = finding.severity
        if finding and finding._replacements:
            replacement = finding._replacements[0]
            described["fix"] = _fix(replacement.old, replacement.edit.text, "reviewed")
        elif finding and (fix := _fix_at(finding, claim)):
            described["fix"] = _fix(fix.original, fix.replacement, "safe" if fix.safe else "unsafe")
        return described

    def _passage(self, passage: Passage) -> Json:
        return {
            "line": passage.line,
            "answer": answer_of(passage),
            "evidence": self._evidence(passage.evidence),
            "objections": list(map(self._objection, passage.objections)),
        }

    def _objection(self, objection: Objection) -> Json:
        after = objection.replacement
        return {
            "words": legible(objection.words),
            "why": legible(objection.why),
            "evidence": self._evidence(objection.evidence),
            "fix": None if after is None else _fix(objection.replaces, after, "reviewed"),
        }

    def _evidence(self, steps: Iterable[Evidence], lacking: str = "") -> list[Json]:
        return [self._step(step, code_behind(step, lacking)) for step in steps]

    def _step(self, step: Evidence, code: CodeLine | None) -> Json:
        described: Json = {"note": legible(step.note)}
        if step.commit:
            described["commit"] = legible(" ".join(filter(None, [step.root, step.commit])))
        if code and code in self._code:
            described["excerpt"] = self._shown.setdefault(code, len(self._shown))
        elif step.file:
            described["place"] = _place(step.root, step.file, step.line)
        return described


def _fix_at(finding: Finding, claim: CheckedClaim) -> Fix | None:
    places = (p for p in finding._places if (p.line, p.column) == (claim.line, claim.column))
    return next(places, finding).fix


def _fix(before: str, after: str, how: str) -> Json:
    return {"before": legible(before), "after": legible(after), "how": how}


def _place(root: str | None, file: str, line: int | None) -> str:
    path = f"${root}/{file}" if root else file
    return legible(f"{path}:{line}" if line else path)
