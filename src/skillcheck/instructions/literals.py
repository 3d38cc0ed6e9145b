"""The literals beside a reference, and how firmly the text ties each one to it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from enum import IntEnum, auto
from itertools import takewhile
from typing import NamedTuple

from skillcheck.instructions.cues import Cues
from skillcheck.instructions.document import Block, Mention, Sentence
from skillcheck.instructions.references import Form, Reference, Role, Token
from skillcheck.instructions.shapes import FLAG, is_distinctive, name_shape
from skillcheck.plumbing.literals import is_literal, is_switch_word

_PIECE = re.compile(
    r"""`+(?P<code>[^`]+)`+|(?P<quoted>"[^"\n`]{1,80}")"""
    r"""|(?<![\w.#$-])(?:-{0,2}\w(?:[\w.-]|,(?=\d{3}\b))*(?<![.-]))""",
    re.ASCII,
)
_NUMBER_WORDS = (
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
)
_COUNT = re.compile(
    rf"(?<![\w.,~≈>-])(?<!over )(?<!about )(\d{{1,4}}|{'|'.join(_NUMBER_WORDS)})"
    r" +(?:[a-z-]*[a-rt-z] )?([a-z]{3,}s)\b",
    re.IGNORECASE | re.ASCII,
)
_REACH = 400
_DETAILS = 12
_STOPS = ",;.()。，、；）（"


class Tie(IntEnum):
    NEAR = auto()  # somewhere in its clause or row
    ASSIGNED = auto()  # `a = 1`, which may as well be an example that sets it
    APPOSED = auto()  # alone in a cell or a parenthesis, or after a colon or an arrow
    EQUALS = auto()  # "is 1", or a column of values
    DEFAULT = auto()


class Literal(NamedTuple):
    """It `is_whole` if no unit or condition follows, and nothing else can be meant."""

    token: Token
    tie: Tie
    is_whole: bool = False


def literals_beside(reference: Reference, run: list[Reference], cues: Cues) -> list[Literal]:
    """`run` is the enumeration that holds it, whose members share what follows."""
    mention = reference.mention
    if mention is None:
        found = _in_fence(reference, cues) if reference.in_fence else []
    elif reference.assigned:
        found = _assigned(mention, reference.assigned, cues)
    elif reference.is_piece and not mention.is_bare:
        found = []
    else:
        found = _in_prose(reference, run, cues)
    firmest = [literal for literal in found if literal.tie is Tie.DEFAULT]
    if len(firmest) == 1:
        return firmest
    return [literal._replace(is_whole=False) for literal in found] if firmest else found


def _is_chosen(before: str, cues: Cues) -> bool:
    """As in "set `a` to 1" or "when `a` is 1", which say nothing of the value that it has."""
    return any(cues[key].ends(before, 2) for key in ("instructs", "conditional", "chooses"))


def _assigned(mention: Mention, value: Token, cues: Cues) -> list[Literal]:
    if _is_marked_default(mention.after, cues):
        return [Literal(value, Tie.DEFAULT, True)]
    if _is_chosen(mention.before, cues):
        return []
    is_told = " = " in mention.text or cues["equals"].ends(mention.before.removeprefix("§"))
    return [Literal(value, Tie.ASSIGNED, is_told and is_literal(value.text))]


def _is_marked_default(after: str, cues: Cues) -> bool:
    """As in "`a` (the default)" and "off by default"."""
    clause = after.lstrip(" (（").translate(dict.fromkeys(map(ord, _STOPS), ".")).partition(".")[0]
    words = [word for word in clause.split() if word not in ("is", "the", "by")]
    return len(words) == 1 and cues["default"].is_word(words[0])


def _rest(sentence: Sentence, start: int) -> Token:
    return Token(sentence.text[start - sentence.start :][:_REACH], start)


def _in_prose(reference: Reference, run: list[Reference], cues: Cues) -> list[Literal]:
    first, last, block = run[0].mention, run[-1].mention, reference.block
    assert first and last
    sentence = last.sentence
    found = _following(_rest(sentence, last.outer_end), cues, last.sentence.words != "§")
    is_aside = first.before.endswith(("(", "（")) and last.after.startswith((")", "）", ","))
    if cues["default"].ends(first.before, 2):
        found = [x._replace(tie=Tie.DEFAULT) if x.tie is Tie.EQUALS else x for x in found]
    elif _is_chosen(first.before, cues):
        found = [literal for literal in found if literal.tie is Tie.DEFAULT]
    elif is_aside or (not found and sentence.mentions[0] is first):
        found = _preceding(first)
    opens = sentence.mentions[0] is first and len(first.before.split()) < 3
    if block.table and opens and set(sentence.words) <= set("§ ,/"):
        found = _in_row(sentence, cues)
    elif opens and not any(literal.tie is Tie.DEFAULT for literal in found):
        found += _in_details(sentence, last, cues)
    if run[1:]:
        firm = [literal for literal in found if literal.tie is not Tie.NEAR]
        is_paired = len(found) == len(run) and bool(firm) and bool(block.table)
        shared = [literal._replace(is_whole=False) for literal in found]
        return [found[run.index(reference)]] if is_paired else shared
    return found


def _pieces(stretch: Token) -> Iterator[tuple[Token, bool, str, str]]:
    """Each word or span: whether it is marked off, and the plain text before and after it."""
    text = stretch.text
    for found in _PIECE.finditer(text):
        part = "code" if found["code"] else 0
        piece = Token(found[part], stretch.start + found.start(part))
        yield piece, found.lastgroup is not None, text[: found.start()], text[found.end() :]


def _words(text: str) -> str:
    return " ".join(text.lower().split())


def _is_number(text: str) -> bool:
    return text.lstrip("-v")[:1].isdigit()


def _following(stretch: Token, cues: Cues, is_adjacent: bool = True) -> list[Literal]:
    """Up to the next name, which takes over. `is_adjacent` says that the name comes just before."""
    found: list[Literal] = []
    since = 0
    for piece, is_marked, before, after in _pieces(stretch):
        lead, rest = _words(before[since:]), _words(after[:60])
        is_last = rest[:1] in ("", *_STOPS)
        is_value = is_marked or _is_number(piece.text)
        is_cued = cues["default"].ends(lead, 2) and ")" not in lead[-4:]
        is_cued = is_cued and not lead.endswith((" of", " for", " from", " in", " by", " with"))
        is_plain = is_literal(piece.text) or is_switch_word(piece.text)
        if (is_value or is_plain) and _is_marked_default(rest, cues):
            return [*found, Literal(piece, Tie.DEFAULT, True)]
        if is_cued and (is_value or (is_last and cues["default"].ends(lead, 1))):
            aside = lead.replace("（", "(").rpartition("(")[2]
            is_own = cues["default"].starts(aside) or (not found and len(lead.split()) < 7)
            is_whole = is_last and is_own and ";" not in aside and (is_marked or is_plain)
            found.append(Literal(piece, Tie.DEFAULT, is_whole))
        elif _takes_over(piece.text, is_marked, rest, cues):
            if not lead.endswith(("of", "in")) or found:
                break
        elif is_value and "/" not in piece.text:
            if tie := _tie(lead, is_adjacent and not found, is_last, cues):
                found.append(Literal(piece, tie, is_last and is_literal(piece.text)))
        else:
            continue
        since = len(stretch.text) - len(after)
    return found


def _takes_over(text: str, is_marked: bool, after: str, cues: Cues) -> bool:
    if is_literal(text) or _is_number(text):
        return False
    shape = name_shape(text, 0)
    if shape is None:
        return FLAG.match(text) is not None
    if shape.call or shape.value or is_distinctive(text):
        return True
    has_own_value = cues["default"].starts(after) or cues["equals"].starts(after)
    return is_marked and (has_own_value or after[:1] in (":", "(", "→"))


def _tie(lead: str, is_first: bool, is_last: bool, cues: Cues) -> Tie | None:
    if is_first and cues["equals"].is_word(lead.lstrip("( ")):
        return Tie.EQUALS
    if is_first and is_last and not any(c.isalpha() or c in "<>≤≥,/" for c in lead):
        return Tie.APPOSED
    is_choice = cues["instructs"].ends(lead, 2) or cues["example"].ends(lead, 2)
    return None if is_choice else Tie.NEAR


def _preceding(mention: Mention) -> list[Literal]:
    """The last number before it, as in "48 crates (`kMaxCrates`)"."""
    sentence = mention.sentence
    start = max(sentence.start, mention.outer_start - 60)
    earlier = (m for m in sentence.mentions[:50] if m.start < mention.start)
    start = max([start, *(m.outer_end for m in earlier if not is_literal(m.text))])
    text = sentence.text[start - sentence.start : mention.outer_start - sentence.start]
    numbers = [piece for piece, *_ in _pieces(Token(text, start)) if _is_number(piece.text)]
    return [Literal(number, Tie.NEAR) for number in numbers[-1:]]


def _in_row(own: Sentence, cues: Cues) -> list[Literal]:
    cells = [cell for cell in own.block.sentences[:40] if cell.column != own.column]
    if any(c.column < own.column and c.words == "§" and is_distinctive(c.text) for c in cells):
        cells = [cell for cell in cells if cell.column > own.column]
    defaults = [cell for cell in cells if cues["default"].starts(cell.header)]
    found: list[Literal] = []
    for cell in defaults or cells:
        stretch = _rest(cell, cell.start)
        pieces = list(_pieces(stretch))
        is_alone = not any(map(str.isalnum, _PIECE.sub("", stretch.text))) and (
            len(pieces) == 1 or stretch.text.count("/") == len(pieces) - 1
        )
        if is_alone:
            is_plain_header = cell.header.removesuffix("value").strip() in ("", "default")
            tie = Tie.DEFAULT if defaults else Tie.EQUALS if is_plain_header else Tie.APPOSED
            found += [
                Literal(piece, tie, is_plain_header and (is_marked or is_plain))
                for piece, is_marked, *_ in pieces
                for is_plain in [is_literal(piece.text)]
                if defaults or is_marked or is_plain or _is_number(piece.text)
                if not cues["example"].is_in(cell.header)
            ]
        elif defaults:
            found += [Literal(p, Tie.DEFAULT) for p, m, *_ in pieces if m or _is_number(p.text)]
        else:
            found += _following(stretch, cues, False)
    return found


def _in_details(sentence: Sentence, name: Mention, cues: Cues) -> list[Literal]:
    """What later sentences, sub-items or the text under its heading give as the default."""
    block = sentence.block
    if any(m.start > name.start and is_distinctive(m.text) for m in sentence.mentions[:50]):
        return []
    details = [s for s in block.sentences[:_DETAILS] if s.start >= sentence.end]
    details = [s for s in details if s.column == sentence.column]
    details += [s for below in _blocks_below(block) for s in below.sentences[:_DETAILS]]
    is_still_topic = True
    for detail in details:
        stretch = _rest(detail, detail.start)
        if detail.block.table and detail.block is not block:
            stretch = Token(detail.block.text[:_REACH].replace("|", " "), detail.block.start)
        is_label = cues["default"].starts(detail.words)
        if is_still_topic or (is_label and detail is detail.block.sentences[0]):
            found = [x for x in _following(stretch, cues, False) if x.tie is Tie.DEFAULT]
            if found:
                return [x._replace(is_whole=x.is_whole and is_label) for x in found]
        others = [m for m in detail.mentions[:10] if m.text != name.text]
        if others and not others[0].before and detail is detail.block.sentences[0]:
            break
        is_still_topic = is_still_topic and not any(is_distinctive(m.text) for m in others)
    return []


def _blocks_below(block: Block) -> list[Block]:
    if block.kind == "heading":
        return [other for other in block.section.blocks[:_DETAILS] if other is not block]
    return [other for other in blocks_led_by(block) if not other.table]


def blocks_led_by(block: Block) -> list[Block]:
    blocks = block.document.blocks
    at = bisect_right(blocks, block.start, key=lambda other: other.start)
    return list(takewhile(lambda other: other.lead is block, blocks[at : at + _DETAILS]))


def _in_fence(reference: Reference, cues: Cues) -> list[Literal]:
    document = reference.document
    number, column = document.position(reference.end)
    start = document.line_starts[number - 1]
    line = document.plain[start : start + _REACH].partition("\n")[0]
    is_macro = line.lstrip().startswith("#define")
    marks = (line.find(mark) for mark in ("# ", "// ", "/* "))
    comment = min((at for at in marks if at >= 0), default=len(line))
    if comment < column:
        if _is_chosen(_words(line[comment : reference.start - start]), cues):
            return []
        return _following(Token(line[column - 1 :], reference.end), cues)
    code = line[column - 1 : comment].rstrip(" ;,")
    remark = Token(line[comment:], start + comment)
    found = [x for x in _following(remark, cues, False) if x.tie is Tie.DEFAULT]
    value = code.strip() if is_macro else code.partition("=")[2].strip()
    is_direct = is_macro or code.lstrip()[:1] in ("=", ":")
    if reference.role is Role.KEY and reference.assigned:
        assigned = reference.assigned
    elif is_direct and value and reference.form is Form.NAME:
        assigned = Token(value, reference.end + len(code) - len(value))
    else:
        return found if line.count("--") < 2 else []
    if _is_marked_default(_words(remark.text[2:]), cues):
        return [Literal(assigned, Tie.DEFAULT)]
    lead = reference.block.lead
    is_chosen = lead and any(cues["instructs"].is_in(s.words) for s in lead.sentences[-1:])
    return found or ([] if is_chosen else [Literal(assigned, Tie.ASSIGNED)])


class Count(NamedTuple):
    token: Token
    number: int
    noun: str


def counts_beside(reference: Reference) -> Iterator[Count]:
    """As in "12 skills" or "four built-in modes", where no other reference is nearer."""
    mention, document = reference.mention, reference.document
    if reference.role is Role.ENTRY:
        text = document.plain[reference.end : reference.end + _REACH].partition("\n")[0]
        stretches = [Token(text, reference.end)]
    elif mention and not reference.is_piece:
        sentence = mention.sentence
        cells = reference.block.sentences[:10] if sentence.words == "§" else [sentence]
        stretches = [
            Token(cell.masked[:_REACH], cell.start)
            for cell in cells
            if not cell.mentions or cell.mentions[0] is mention
        ]
    else:
        return
    for text, start in stretches:
        others = text.find("§", max(0, reference.end - start))
        for found in _COUNT.finditer(text, 0, others if others >= 0 else len(text)):
            word = found[1].lower()
            number = int(word) if word.isdigit() else _NUMBER_WORDS.index(word) + 3
            if number > 2:
                yield Count(Token(found[1], start + found.start()), number, found[2].lower())


def keys_above(reference: Reference) -> tuple[str, ...]:
    """What qualifies it: the parts before its name, or the mapping that holds it in a fence."""
    if not (reference.in_fence and reference.role is Role.KEY):
        return tuple(part.text for part in reference.parts[:-1])
    *lines, own = reference.document.plain[reference.block.start : reference.end].split("\n")
    if reference.block.label in ("toml", "ini"):
        header = next((line for line in reversed(lines) if line.startswith("[")), "")
        return tuple(filter(None, header.partition("]")[0].strip("[").split(".")))
    depth = len(own) - len(own.lstrip(" -"))
    for line in reversed(lines):
        key, colon, _ = line.lstrip(" -").partition(":")
        if colon and key[:1] != "#" and len(line) - len(line.lstrip(" -")) < depth:
            return (key.strip("\"' {"),)
    return ()
