"""Prose that gives a function a parameter, a script an option, or an enum its members."""

from __future__ import annotations

import re
from itertools import pairwise

from skillcheck.instructions.claims import CallClaim, CommandClaim, DottedClaim, Token
from skillcheck.instructions.document import Mention
from skillcheck.instructions.extract.reading import Reading

_PARAMETER = r"(?:keyword )?(?:parameter|argument|kwarg|arg)s?"
_OPTION = re.compile(r"--[a-z][\w-]*")
_PASSED = re.compile(r"\bpass(?:es|ing)?$")
_PARAMETER_OF = re.compile(rf"{_PARAMETER} (?:of|to)")
_TAKES = re.compile(r"(?:takes|accepts|has)(?: an?| the)?(?: optional)?|'s")
_LISTS_MEMBERS = re.compile(
    r"(?:enum ?)?(?:(?:has |with )?(?:\w+ )?(?:members|values|variants)(?: are)? ?:?"
    r"|(?<=enum )[:(]|(?<=enum):)"
)


def extract(reading: Reading) -> None:
    for sentence in reading.document.sentences:
        named = [mention for mention in sentence.mentions[:40] if not mention.is_bare]
        for first, second in pairwise(named):
            if _OPTION.fullmatch(first.text) and second in reading.paths:
                _read_option(reading, first, second)
            if first not in reading.names or second not in reading.names:
                continue
            words = sentence.between(first, second)
            is_passed = words == "to" and _PASSED.search(first.before) and "=" in first.text
            if is_passed or _PARAMETER_OF.fullmatch(words):
                _add_keyword(reading, second, first)
            elif _TAKES.fullmatch(words) and re.match(rf"{_PARAMETER}\b", second.after):
                _add_keyword(reading, first, second)
            elif _LISTS_MEMBERS.fullmatch(words) and first.text[0].isupper():
                _add_members(reading, first, named[named.index(second) :])


def _read_option(reading: Reading, option: Mention, script: Mention) -> None:
    if re.fullmatch(r"(?:flag|option) (?:of|to)", option.sentence.between(option, script)):
        words = (reading.paths[script].path, Token(option.text, option.start))
        block, start, end = option.sentence.block, option.start, option.end
        claim = CommandClaim(block=block, start=start, end=end, words=words)
        reading.add(claim).stance = reading.stance(option)


def _add_keyword(reading: Reading, function: Mention, argument: Mention) -> None:
    parts, keyword = reading.names[function].parts, reading.names[argument].parts
    if len(keyword) == 1 and not keyword[0].text.isupper() and "(" not in argument.text:
        start, end = parts[0].start, parts[-1].end
        claim = CallClaim(block=function.sentence.block, start=start, end=end, parts=parts)
        claim.keywords, claim.stance = keyword, reading.stance(argument)
        reading.add(claim)


def _add_members(reading: Reading, enum: Mention, listed: list[Mention]) -> None:
    owner: tuple[Token, ...] = reading.names[enum].parts
    for member in listed:
        if not re.fullmatch(r"[A-Z][A-Z0-9_]*|k[A-Z]\w*", member.text):
            return
        parts = (*owner, Token(member.text, member.start))
        # Nothing says which language the enum is in; each reading is silent about the other's.
        for is_cpp in (False, True):
            block, stance = enum.sentence.block, reading.stance(member)
            claim = DottedClaim(block=block, start=member.start, end=member.end, parts=parts)
            claim.stance, claim.is_cpp = stance, is_cpp
            reading.add(claim)
        if not re.match(r",? ?(?:and|or|/)? ?§", member.after):
            return
