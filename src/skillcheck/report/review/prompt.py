"""A batch as a prompt. Each line from the repository stands behind a number or a mark of ours."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from skillcheck.instructions.document import Document
from skillcheck.instructions.platforms import TITLES
from skillcheck.model import Anchor
from skillcheck.report.review import guide
from skillcheck.report.wording import describe, printable
from skillcheck.review.anchors import Locator
from skillcheck.review.names import NameQuestion
from skillcheck.review.passages import JudgedPassage, cut, document_id, has_safe_fix
from skillcheck.review.queue import Batch, Section
from skillcheck.review.replies import INERT
from skillcheck.review.state import ReviewState, is_mostly_lacking

_ACTIVE = re.compile(r"@(?=\S)|\$(?=[A-Za-z_])")
_FENCE = re.compile(r"[\s>]*(?:```|~~~)")
# Places may take this share of a section's own size, or a few lines if that is more.
_PLACES_SHARE, _LEAST_PLACES = 0.25, 1500
_LINE_CHARACTERS = 300
_OBSOLETE = (
    "> Most of what this document names is not in the code. If it describes another project or "
    "what is gone, give no replacements: skillcheck then says so once."
)


@dataclass
class Prompter:
    state: ReviewState
    locator: Locator
    roots: Mapping[str, Path]

    def prompt(self, batch: Batch, closing: str, refusals: Iterable[str] = ()) -> str:
        """`closing` is ours alone, and says what to do with the answers."""
        if batch.sections:
            opening = [guide.DOCUMENTS, *[guide.NAMES_IN_DOCUMENTS] * bool(batch.names)]
            lines = [line for section in batch.sections for line in self._section(section)]
        else:
            opening, lines = [guide.NAMES], ["## Names", "", *_names(batch.names)]
        if platform := self.locator.platform:
            opening.append(guide.PLATFORM.format(TITLES[platform]))
        lines += [f"Files under ${name}/ are those of {at}." for name, at in self.roots.items()]
        lines += ["## What to do with the answers", "", *refusals]
        body, count = _ACTIVE.subn(lambda mark: INERT[mark[0]], "\n".join(map(printable, lines)))
        ours = map(printable, closing.split("\n"))
        return "\n".join([*opening, *[guide.INERT_MARKS] * bool(count), body, *ours, ""])

    def _section(self, section: Section) -> Iterator[str]:
        document = section.shown[0].document
        yield from (f"## Document {document_id(document)}: {section.file}", "")
        verdicts = [
            v for p in self.state.passages.values() if p.file == section.file for v in p.verdicts
        ]
        if is_mostly_lacking(verdicts, [v for v in verdicts if v.is_refuted or v.is_unaccounted]):
            yield _OBSOLETE
        asked, places, last = set(section.passages), self._places(section), 0
        for passage in section.shown:
            numbers = [number for number in _line_numbers(passage) if number > last]
            if numbers and any(map(str.isalnum, "".join(document.lines[last : numbers[0] - 1]))):
                yield "..."
            yield from numbered(document, numbers)
            last = max([last, *numbers])
            notes = [*self._notes(passage)] if passage in asked else []
            notes += [_name_note(name) for name in section.names if name.first.passage is passage]
            notes += places.get(passage, [])
            yield from (f"> {note}" for note in notes)
        yield ""

    def _notes(self, passage: JudgedPassage) -> Iterator[str]:
        standing = self.state.of(passage)
        upheld = standing.upheld if standing else ()
        mended = [
            v
            for entry in upheld
            if entry.objection.replacement is not None
            for v in passage.findings_at(entry.words)
        ]
        for verdict in {v.subject.text: v for v in passage.findings}.values():
            is_mended = has_safe_fix(verdict) or verdict in mended
            hints = [describe(step) for step in verdict.evidence[:2] if not is_mended]
            hints += [f"perhaps {edit.text}" for edit in verdict.edits[:1] if not is_mended]
            task = "It has a fix." if is_mended else "If so, correct it."
            hint = f" ({cut('; '.join(hints))})" * bool(hints)
            yield f"A rule refutes {verdict.subject.text}: {cut(verdict.text)}{hint} {task}"
        if standing and standing.lapse:
            yield f"Asked again, since {standing.lapse}."
        kept = [entry.objection for entry in upheld]
        for objection in standing.review.objections if standing else ():
            opening = (
                "Already reported, so judge the rest" if objection in kept else "Found false before"
            )
            yield f"{opening}: {objection.words}: {objection.why}"

    def _places(self, section: Section) -> dict[JudgedPassage, list[str]]:
        """Each once, and only where the text itself does not say it."""
        room = max(_LEAST_PLACES, section.size * _PLACES_SHARE)
        seen: set[Anchor] = set()
        found: dict[JudgedPassage, list[str]] = {}
        for passage in section.passages:
            by_file: dict[str, dict[str, None]] = {}
            for place in self.locator.places(passage):
                anchor = place.anchor
                if anchor not in seen and (anchor.line or place.file not in passage.text):
                    names = by_file.setdefault(place.file, {})
                    if anchor.line:
                        names[f"{cut(anchor.name or 'line', 60)}:{anchor.line}"] = None
                seen.add(anchor)
            if by_file:
                note = "; ".join(" ".join([file, *names]) for file, names in by_file.items())
                found[passage], room = [f"see {note}"], room - len(note)
            if room < 0:
                found[passage].append("No more places are given in this document: search.")
                break
        return found


def numbered(document: Document, numbers: Iterable[int]) -> Iterator[str]:
    return (f"{n}| {document.lines[n - 1].expandtabs(4)}".rstrip() for n in numbers)


def _line_numbers(passage: JudgedPassage) -> range:
    """An example comes with its fence, which names the language."""
    first, last, lines = passage.line, passage.end_line, passage.document.lines
    if passage.span.kind == "fence" and first > 1 and _FENCE.match(lines[first - 2]):
        first, last = first - 1, min(last + 1, len(lines))
    return range(first, last + (2 if passage.span.kind == "header" else 1))


def _evidence(name: NameQuestion) -> str:
    best = name.best
    steps = list(map(describe, best.evidence[:2]))
    near = [other for other in best.near[:3] if not any(other in step for step in steps)]
    return cut("; ".join([*steps, *[f"nearest: {', '.join(near)}"] * bool(near)]))


def _name_note(name: NameQuestion) -> str:
    subject = name.first.verdict.subject.text
    return f"Name {name.id}, {subject}: {_evidence(name) or 'the code lacks it'}"


def _names(names: Iterable[NameQuestion]) -> Iterator[str]:
    for name in names:
        first = name.first
        more = f" (and {len(name.mentions) - 1} more)" * (len(name.mentions) > 1)
        yield f"{name.id} {first.verdict.subject.text} at {first.passage.file}:{first.line}{more}"
        yield f"| {_around(first.sentence, first.name)}"
        yield from [f"> {_evidence(name)}"] * bool(_evidence(name))
    yield ""


def _around(sentence: str, name: str) -> str:
    start = max(
        0, min(sentence.find(name) - _LINE_CHARACTERS // 2, len(sentence) - _LINE_CHARACTERS)
    )
    return "…" * bool(start) + cut(sentence[start:], _LINE_CHARACTERS)
