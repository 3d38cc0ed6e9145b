"""Which file a name is said to be in."""

from __future__ import annotations

import re
from typing import Literal

from skillcheck.instructions.claims import LocationClaim, Stance, Token
from skillcheck.instructions.document import Block, Mention, Sentence
from skillcheck.instructions.extract.reading import Reading
from skillcheck.instructions.shapes import IDENTIFIER, TEMPLATE, is_distinctive, is_stand_in, tokens

Relation = Literal["defined", "in", "beside"]

_JOINS = re.compile(r"(?:\([^()]*\))?[ ,/+]*(?:and|or)?(?: the)?")
_SUBJECT = r"(?:\) )?(?:[\w-]+ ){0,2}?[(,]?(?:(?:is|are|all|both|which|only) )*"
_NAME_THEN_FILE: tuple[tuple[Relation, re.Pattern[str]], ...] = (
    ("defined", re.compile(rf"{_SUBJECT}(?:defined|implemented|lives?) (?:in|at)")),
    (
        "in",
        re.compile(
            rf"{_SUBJECT}(?:(?:declared|read|raised|found|located|is|are)(?: once| only)?,? in"
            r"|comes? from)"
        ),
    ),
    (
        "in",
        re.compile(
            r"(?:(?:function|class|macro|helper|method|kernel|constant|fixture)s? )?\(?(?:in|from)"
        ),
    ),
    ("beside", re.compile(r"\((?:see)?|[—–]|at|(?:(?:is|are) )?[\w-]+ (?:in|from)")),
)
_FILE_THEN_NAME: tuple[tuple[Relation, re.Pattern[str]], ...] = (
    (
        "in",
        re.compile(
            r"(?:\([^()]*\) )?(?:defines|declares|exports|provides|contains)"
            r"(?: the|[\w' ]{0,30}[:—])?"
        ),
    ),
    ("beside", re.compile(r"[:(—–-]|'s|(?:uses|has|calls|reads)(?: the)?")),
)
_HOLDS_LIST = re.compile(r"(?:defined|declared|lives?) in$")
_PLACE_HEADER = re.compile(
    r"\b(?:files?|location|source|header|module|where|path|(?:read|defined) in)\b"
)
# A "test file" or a "config file" goes with the row's name, and need not hold it.
_RELATED_HEADER = re.compile(
    r"\b(?!(?:source|header|key|main|code|python|implementation)\b)\w+ (?:files?|path)\b"
)
_CONTENT_HEADER = re.compile(
    r"\b(?:symbols?|functions?|class(?:es)?|macros?|defines|exports|contents?)\b"
)
# "Use X in a.py" tells the reader to put it there.
_INSTRUCTION = re.compile(
    r"(?:^|[:;,—] |\b(?:to|and|then|or|must|should|always) )"
    r"(?:use|add|set|call|put|import|register|define|pass|enable|write|include|implement|wrap|export)\b"
)
_BARE_LIST = re.compile(r"[ ]*[-—–:][ ]+((?:\w+(?:,| and| or|, and)[ ]+)+\w+)")
_LONGEST_LIST = 40


def extract(reading: Reading) -> None:
    for mention, shape in reading.paths.items():
        if shape.members and mention not in reading.commands:
            _add(reading, mention, shape.members[-1], "in", reading.stance(mention))
    for block in reading.document.blocks:
        for sentence in block.sentences:
            for index, mention in enumerate(sentence.mentions):
                if _is_place(reading, mention):
                    _read_around(reading, sentence, index)
        if block.kind == "row":
            _read_row(reading, block)


def _is_place(reading: Reading, mention: Mention) -> bool:
    shape = reading.paths.get(mention)
    if shape is None or shape.members or "." not in shape.path.text.rpartition("/")[2]:
        return False
    return not TEMPLATE.search(mention.text.lstrip("$")) and not mention.text.endswith(".md")


def _relation(table: tuple[tuple[Relation, re.Pattern[str]], ...], words: str) -> Relation | None:
    return next((relation for relation, cue in table if cue.fullmatch(words)), None)


def _run(reading: Reading, sentence: Sentence, index: int, step: int) -> list[Mention]:
    """The names in a list that starts at this mention, read forwards or backwards."""
    mentions = sentence.mentions
    run: list[Mention] = []
    while 0 <= index < len(mentions) and mentions[index] in reading.names:
        if run:
            first, second = sorted((run[-1], mentions[index]), key=lambda mention: mention.start)
            if len(run) > _LONGEST_LIST or not _JOINS.fullmatch(sentence.between(first, second)):
                break
        run.append(mentions[index])
        index += step
    return run


def _read_around(reading: Reading, sentence: Sentence, index: int) -> None:
    file = sentence.mentions[index]
    if earlier := _run(reading, sentence, index - 1, -1):
        relation = _relation(_NAME_THEN_FILE, sentence.between(earlier[0], file))
        if relation == "in" and _INSTRUCTION.search(earlier[-1].before):
            relation = "in" if sentence.between(earlier[0], file).endswith("from") else "beside"
        # Of "in a.py and b.py", either may hold any of the names.
        if relation and not re.match(r"(?:,? ?(?:and|or|/)) §", file.after):
            _add_all(reading, file, earlier, relation)
    if later := _run(reading, sentence, index + 1, 1):
        words = sentence.between(file, later[0])
        relation = _relation(_FILE_THEN_NAME, words)
        if words == ":" and _HOLDS_LIST.search(file.before):
            relation = "in"
        if relation:
            _add_all(reading, file, later, relation)
    elif not file.before and (
        listed := _BARE_LIST.match(sentence.text, file.outer_end - sentence.start)
    ):
        for name in tokens(IDENTIFIER, listed[1], sentence.start + listed.start(1)):
            if is_distinctive(name.text):
                _add(reading, file, name, "beside", reading.stance(file))


def _read_row(reading: Reading, row: Block) -> None:
    place = row.cell(_PLACE_HEADER)
    if place is None or len(place.mentions) != 1 or not _is_place(reading, place.mentions[0]):
        return
    is_home = not _RELATED_HEADER.search(place.header)
    for sentence in row.sentences:
        is_content = is_home and (sentence.column == 0 or _CONTENT_HEADER.search(sentence.header))
        if sentence is not place and sentence.mentions and not sentence.mentions[0].before:
            names = _run(reading, sentence, 0, 1)
            _add_all(reading, place.mentions[0], names, "in" if is_content else "beside")


def _add_all(reading: Reading, file: Mention, names: list[Mention], relation: Relation) -> None:
    for mention in names:
        shape = reading.names[mention]
        stance = reading.stance(mention)
        if stance is Stance.STATED and reading.stance(file) is not Stance.PLANNED:
            stance = reading.stance(file)
        is_plain = is_distinctive(shape.parts[-1].text) or shape.rest[:1] == "("
        weakened = "beside" if mention.is_bare or not is_plain else relation
        _add(reading, file, shape.parts[-1], weakened, stance)


def _add(reading: Reading, file: Mention, name: Token, relation: Relation, stance: Stance) -> None:
    if is_stand_in(name.text) or (name.text.isupper() and len(set(name.text)) == 1):
        return
    if file.link and "://" in file.link.target:
        return
    claim = LocationClaim(
        block=file.sentence.block,
        start=name.start,
        end=name.end,
        stance=stance,
        name=name.text,
        path=reading.paths[file].path.text.replace("\\", "/"),
        relation=relation,
        link=reading.link_target(file),
    )
    reading.add(claim)
