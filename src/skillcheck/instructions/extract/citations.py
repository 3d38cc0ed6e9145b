"""Line citations: `a.py:12`, a.py#L12, "lines 12-20", "around line 12" and their kin."""

from __future__ import annotations

import re

from skillcheck.instructions.claims import CitationClaim, Stance, Token
from skillcheck.instructions.document import Link, Mention, Sentence
from skillcheck.instructions.extract.reading import Reading
from skillcheck.instructions.shapes import RANGE, has_file_type, is_distinctive, line_range
from skillcheck.instructions.stance import stance_at

_WORDED = re.compile(
    r"(?P<about>~ ?|\b(?:around|near|about|approx\.?|circa)\s+)?"
    r"(?P<cited>\b(?<!-)lines?\s+(?P<tilde>~)?|(?<=[\s(])~|(?<=[\s(])L(?=\d))"
    rf"{RANGE}(?![\w%]|\.\d|,\d\d\d)",
    re.IGNORECASE,
)
_ANCHOR = re.compile(rf"#L{RANGE}$")
_DIGIT = re.compile(r"\d")
_LOOKBACK = 40


def extract(reading: Reading) -> None:
    files: list[Mention] = []
    for sentence in reading.document.sentences:
        if files and files[-1].sentence.block.section is not sentence.block.section:
            files.clear()
        own = [mention for mention in sentence.mentions if _is_file(reading, mention)]
        files = [*files[-1:], *own]
        cited = [
            *_read_mentions(reading, sentence, files),
            *_read_words(reading, sentence, files),
            *(claim for link in sentence.links if (claim := _read_anchor(sentence, link))),
        ]
        for claim in cited:
            named = _names_beside(reading, sentence, claim, cited)
            claim.names = tuple(reading.names[mention].parts[-1].text for mention in named)
            claim.name_is_adjacent = any(_is_adjacent(mention, claim) for mention in named)
            reading.add(claim)


def _is_file(reading: Reading, mention: Mention) -> bool:
    shape = reading.paths.get(mention)
    return shape is not None and has_file_type(shape.path.text, reading.packs)


def _claim(
    reading: Reading,
    sentence: Sentence,
    file: Mention,
    start: int,
    lines: tuple[Token, Token | None],
) -> CitationClaim:
    first, last = lines
    path = reading.paths[file].path.text.replace("\\", "/")
    end = (last or first).end
    claim = CitationClaim(block=sentence.block, start=start, end=end, path=path, first=first)
    claim.last, claim.link = last, reading.link_target(file)
    if file.link and "://" in file.link.target:
        claim.stance = Stance.FOREIGN
    return claim


def _latest(files: list[Mention], offset: int) -> Mention | None:
    return next((file for file in reversed(files) if file.start <= offset), None)


def _read_mentions(
    reading: Reading, sentence: Sentence, files: list[Mention]
) -> list[CitationClaim]:
    claims = []
    for mention in sentence.mentions:
        shape = reading.paths.get(mention)
        file = _latest(files, mention.start) if shape and shape.ranges else None
        if shape is None or file is None or (shape.path.text and file is not mention):
            continue
        # A lone `:5005` is a port, unless it follows a citation.
        if not reading.paths[file].ranges or file.sentence.block is not sentence.block:
            continue
        for index, lines in enumerate(shape.ranges):
            claim = _claim(
                reading, sentence, file, lines[0].start if index else mention.start, lines
            )
            claim.quoted = shape.quoted
            claim.approximate = bool(re.search(r"(?:~|around|near)$", mention.before))
            if claim.stance is Stance.STATED:
                claim.stance = reading.stance(mention)
            claims.append(claim)
    return claims


def _read_words(reading: Reading, sentence: Sentence, files: list[Mention]) -> list[CitationClaim]:
    if not files or not _DIGIT.search(sentence.masked):
        return []
    claims = []
    for found in _WORDED.finditer(sentence.masked):
        start, end = sentence.start + found.start("cited"), sentence.start + found.end()
        before, after = sentence.before(sentence.start + found.start()), sentence.after(end)
        file = _latest(files, start)
        is_beside = (
            file is not None and file.sentence is sentence and re.search(r"§[ ,(]*$", before)
        )
        if re.match(r"(?:of|in) §", after):
            file = next((later for later in files if later.start > end), None)
        elif len(found["cited"]) == 1 and not (is_beside and re.match(r"[),.;:]|$", after)):
            continue
        if file is None or re.search(r"\b(?:command|cache|per|first|last|max|than|under)$", before):
            continue
        claim = _claim(reading, sentence, file, start, line_range(found, sentence.start))
        claim.approximate = bool(found["about"] or found["tilde"] or found["cited"] == "~")
        claim.file_is_guessed = file.sentence.block is not sentence.block
        if claim.stance is Stance.STATED:
            claim.stance = stance_at(sentence, before, after)
        claims.append(claim)
    return claims


def _read_anchor(sentence: Sentence, link: Link) -> CitationClaim | None:
    found = _ANCHOR.search(link.target)
    if found is None or found.start() == 0:
        return None
    first, last = line_range(found, link.start)
    path = link.target[: found.start()]
    claim = CitationClaim(
        block=sentence.block, start=link.start, end=link.end, path=path, first=first
    )
    claim.last, claim.link = last, path
    return claim


def _names_beside(
    reading: Reading, sentence: Sentence, claim: CitationClaim, cited: list[CitationClaim]
) -> list[Mention]:
    """The names that this citation, and no other in the sentence, is about: nearest first."""
    block = sentence.block
    mentions = sentence.mentions
    if block.kind == "row" and not any(mention in reading.names for mention in mentions):
        mentions = block.mentions
    if len(mentions) > _LOOKBACK or len(cited) > _LOOKBACK:
        return []
    named = []
    for mention in mentions:
        shape = reading.names.get(mention)
        name = shape.parts[-1].text if shape else ""
        if shape and (is_distinctive(name) or shape.rest[:1] == "(" or len(shape.parts) > 1):
            following = [other for other in cited if other.start > mention.start]
            owner = min(following or cited, key=lambda other: abs(other.start - mention.start))
            if owner is claim:
                named.append(mention)
    return sorted(named, key=lambda mention: abs(claim.start - mention.start))


def _is_adjacent(mention: Mention, claim: CitationClaim) -> bool:
    is_next = mention.start < claim.start <= mention.end + len(claim.path) + 25
    return is_next and bool(re.match(r"(?:is )?(?:[(/—–-]|at|in) ?§", mention.after))
