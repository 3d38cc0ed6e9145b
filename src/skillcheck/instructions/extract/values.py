"""Stated defaults, constants and sets, and the rows of argument tables."""

from __future__ import annotations

import re

from skillcheck.instructions.claims import (
    CallClaim,
    ConstantClaim,
    DefaultClaim,
    DottedClaim,
    ParameterClaim,
    SetClaim,
    Stance,
    Token,
)
from skillcheck.instructions.document import Block, Mention, Sentence
from skillcheck.instructions.extract.reading import Reading
from skillcheck.instructions.shapes import is_distinctive
from skillcheck.instructions.stance import stance_at

_NUMBER = r"-?\d+(?:\.\d+)?(?:e-?\d+)?"
_LITERAL = rf"{_NUMBER}|\"[^\"]*\"|'[^']*'|[Tt]rue|[Ff]alse|None"
_VALUE = rf"(?:`(?P<code>[^`]+)`|(?P<plain>{_LITERAL}|[Oo]n|[Oo]ff))(?=\s*(?:[,;)(]|\.(?!\d)|$))"
_DEFAULTS_TO = re.compile(
    rf"(?:(?:\w+ )?of `[^`]+`)?\s*(?:[\w-]+\s+){{0,2}}?"
    rf"[(,]?\s*(?:which\s+)?default(?:s\s+to|\s+is|\s*[:=]|)\s*{_VALUE}",
    re.I,
)
_FALLS_BACK = re.compile(
    rf"(?:is )?(?:unset|not set)\W+(?:\w+ ){{0,3}}(?:falls back|defaults) to {_VALUE}"
)
_NUMBER_LIST = re.compile(
    r"(?:\bare|\bone of|:)\s(\{\d+(?:, ?\d+)+\}"
    r"|`?\d+`?(?:, `?\d+`?)*,? (?:and|or) `?\d+`?)(?=\s?[.(;]|$)"
)
_IS_VALUE = re.compile(rf"\s*(?:is|=|equals|\((?:=|currently)?)\s*{_VALUE}")
_IS_THE_DEFAULT = re.compile(r"\((?:the )?default\)|is the default\b")
_OPTION = re.compile(r"--[a-z][\w-]*")
_DEFAULT_HEADER = re.compile(r"^default(?: value)?$")
_ARGUMENT_HEADER = re.compile(r"^(?:arg|argument|param|parameter|kwarg|keyword)s?$")
_MEMBER = r"(?:-?\d+|\"[^\"]*\"|'[^']*'|[A-Za-z_]\w*)"
_SET = re.compile(rf"(?:(\w+) ?(?:∈|in|=) ?)?([{{(\[]{_MEMBER}(?:, ?{_MEMBER})+[}})\]])")
_NEARBY_BLOCKS = 30


def extract(reading: Reading) -> None:
    for mention in reading.mentions:
        if not mention.is_bare and reading.stance(mention) is Stance.STATED:
            _read_value(reading, mention)
            _read_set(reading, mention)
    for sentence in reading.document.sentences:
        _read_number_list(reading, sentence)
    for block in reading.document.blocks:
        if block.kind == "row" and block is block.table[0]:
            _read_table(reading, block.table)
    for call in reading.of_kind(CallClaim):
        if call.signature:
            _read_signature(reading, call)


def _subject(reading: Reading, mention: Mention) -> Token | None:
    if shape := reading.names.get(mention):
        return None if shape.rest[:1] == "(" else shape.parts[-1]
    option = _OPTION.match(mention.text)
    return Token(option[0], mention.start) if option else None


def _add_default(reading: Reading, block: Block, name: Token, value: str) -> DefaultClaim:
    claim = DefaultClaim(block=block, start=name.start, end=name.end, name=name.text, value=value)
    return reading.add(claim)


def _read_value(reading: Reading, mention: Mention) -> None:
    name = _subject(reading, mention)
    if name is None:
        return
    sentence, block = mention.sentence, mention.sentence.block
    end = mention.outer_end - sentence.start
    following = " ".join(sentence.text[end : end + 300].split())
    assigned = mention.text.partition("=")[2].strip()
    if assigned and _IS_THE_DEFAULT.match(mention.after):
        _add_default(reading, block, name, assigned).callees = _callees(reading, [block])
    elif not assigned and (stated := _DEFAULTS_TO.match(following) or _FALLS_BACK.match(following)):
        value = stated["code"] or stated["plain"]
        _add_default(reading, block, name, value).callees = _callees(reading, [block])
    elif not assigned and (
        switch := re.match(r"is (on|off|enabled|disabled) by default", following)
    ):
        _add_default(reading, block, name, switch[1])
    elif is_distinctive(name.text) and (name.text.isupper() or re.match(r"k[A-Z]", name.text)):
        stated = None if assigned else _IS_VALUE.match(following)
        value = (stated["code"] or stated["plain"]) if stated else assigned
        is_choice = re.search(r"\b(?:set|if|when|with|use|try|for|unless|at)\b", mention.before)
        if re.fullmatch(_LITERAL, value) and not is_choice and (stated or " = " in mention.text):
            reading.add(
                ConstantClaim(
                    block=block, start=name.start, end=name.end, name=name.text, value=value
                )
            )


def _read_set(reading: Reading, mention: Mention) -> None:
    found = _SET.fullmatch(mention.text)
    if found is None:
        return
    members = re.findall(_MEMBER, found[2])
    # (M, N) is a shape and [0, 1] a range, unless a constant is said to equal it.
    if found[2][0] != "{" and not (found[1] or "").isupper():
        return
    sentence, topic = mention.sentence, found[1] or ""
    if not topic and re.search(r"§ (?:is|are|must be)(?: not)? (?:in|one of)$", mention.before):
        topic = sentence.mentions[sentence.mentions.index(mention) - 1].text
    written = Token(found[2], mention.start + found.start(2))
    _add_set(reading, sentence, written, [member.strip("\"'") for member in members], topic)


def _read_number_list(reading: Reading, sentence: Sentence) -> None:
    """As in "Supported head dims are 64, 96 and 128"."""
    if found := _NUMBER_LIST.search(sentence.text[:1000]):
        written = Token(found[1].strip("`"), sentence.start + found.start(1) + (found[1][0] == "`"))
        before, after = sentence.before(written.start), sentence.after(written.end)
        # "Common sizes are 64 and 128" claims no whole set.
        is_whole = re.search(r"\b(?:supported|valid|allowed|accepted|only|one of)\b", before)
        if is_whole and stance_at(sentence, before, after) is Stance.STATED:
            _add_set(reading, sentence, written, re.findall(r"\d+", written.text), "")


def _add_set(
    reading: Reading, sentence: Sentence, written: Token, values: list[str], topic: str
) -> None:
    plural = re.search(r"(\w+) (\w+?)s(?: are|:) ?§?$", sentence.before(written.start))
    topic = topic or (f"{plural[1]}_{plural[2]}" if plural else "")
    named = [reading.names[m].parts[-1].text for m in sentence.mentions[:40] if m in reading.names]
    names = tuple(name for name in (topic, *named) if is_distinctive(name) or name.istitle())
    block, start, end = sentence.block, written.start, written.end
    reading.add(
        SetClaim(
            block=block, start=start, end=end, values=frozenset(values), names=names, topic=topic
        )
    )


def _callees(reading: Reading, blocks: list[Block]) -> tuple[DottedClaim, ...]:
    calls = (call for block in blocks for call in reading.calls.get(block, ()))
    distinct = {tuple(part.text for part in call.parts): call for call in calls}
    return tuple(distinct.values())[:_NEARBY_BLOCKS]


def _row_names(reading: Reading, row: Block) -> list[Token]:
    first = [mention for mention in row.mentions if mention.sentence.column == 0]
    names = [_subject(reading, mention) for mention in first if "=" not in mention.text]
    is_list = first and re.fullmatch(r"[§ ,/]+", first[0].sentence.words)
    return [name for name in names if name] if is_list else []


def _read_table(reading: Reading, table: list[Block]) -> None:
    rows = [(row, _row_names(reading, row)) for row in table[1:]]
    listed = tuple(name.text for _, names in rows for name in names)
    if not listed:
        return
    section = table[0].section
    earlier = section.blocks[: section.blocks.index(table[0])][-_NEARBY_BLOCKS:]
    callees = _callees(reading, [block for block in reversed(earlier) if block.kind != "row"])
    for row, names in rows:
        values = _cell_values(row.cell(_DEFAULT_HEADER), len(names))
        for name, value in zip(names, values, strict=False):
            claim = _add_default(reading, row, name, value)
            claim.table, claim.callees = listed, callees
        for name in names if row.cell(_ARGUMENT_HEADER) else ():
            if name.text.isidentifier():
                reading.add(
                    ParameterClaim(
                        block=row,
                        start=name.start,
                        end=name.end,
                        name=name.text,
                        table=listed,
                        callees=callees,
                    )
                )


def _cell_values(cell: Sentence | None, count: int) -> list[str]:
    """One value for each name of the row, as in `A`/`B` with 1/0; none if the cell is prose."""
    text = cell.text.strip() if cell else ""
    values = [
        re.fullmatch(_VALUE, part.strip()) for part in (text.split("/") if count > 1 else [text])
    ]
    found = [value["code"] or value["plain"] for value in values if value]
    return found if len(found) == len(values) == count else []


def _read_signature(reading: Reading, call: CallClaim) -> None:
    for keyword in call.keywords:
        stated = re.compile(rf"=({_LITERAL})[,)]").match(reading.document.plain, keyword.end)
        if stated:
            _add_default(reading, call.block, keyword, stated[1]).callees = (call,)
