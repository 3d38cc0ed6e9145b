"""What a token looks like: a path, a citation, a name, a placeholder."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import NamedTuple

from skillcheck.instructions.cues import cues_of
from skillcheck.instructions.references import Form, Reference, Token
from skillcheck.packs import Packs

IDENTIFIER = re.compile(r"(?<!\w)[A-Za-z_][A-Za-z0-9_]*(?!\w)")
HYPHENATED = re.compile(r"[a-z][a-z0-9_]*(?:-[a-z0-9_]+(?:\.\d+)*)+")
FLAG = re.compile(r"--?[A-Za-z][\w+-]*")
ROOT_VARIABLE = re.compile(r"\$\{?([A-Za-z_]\w*)\}?(?=/|$)")
RANGE = re.compile(r"(?P<first>\d{1,7})(?: ?[-–—] ?L?(?P<last>\d{1,7}))?")
TEMPLATE = re.compile(r"[<>…$%]|\.\.\.|\{[^{},]*\}|\[[A-Za-z_-]{3,}\]")

_PLACE = re.compile(
    r"""(?P<path>[^\s:#]*)
    (?: (?::L?|\#L)(?P<lines>\d[-–—,/L\d\ ]*)(?::\d+)?(?:\s*(?:→|->)\s*(?P<quoted>.+))?
      | (?:::|[:\#])(?P<member>[A-Za-z_]\w*(?:(?:::|\.)[A-Za-z_]\w*)*)(?:\(\)|\[.*\])? )?""",
    re.VERBOSE,
)
_PATH = re.compile(r"(?!-|\w+=)(?:[\w./\\*?{},<>$~@+=%\[\]-]|[^\x00-\x7f])+")
_SPACED_PATH = re.compile(
    r"[^\s:/]+/(?:[^\s:/-][^\s:/]*[ /])+[^\s:/]+\.\w+|[\w./-]*\{[\w./-]+(?:, [\w./-]+)+\}[\w./-]*"
)
_NAME = re.compile(
    r"""(?P<sigil>@|\$\{?|-D(?=[A-Z])|\.|::)?
    (?P<dotted>[A-Za-z_][A-Za-z0-9_]*(?:(?:\.|::|->)[A-Za-z_][A-Za-z0-9_]*)*)
    (?:\}|!|<[^()]*>(?=\())?(?:(?P<call>\(.*\))|(?:\ ?=(?!=)\ ?|:\ (?=\S+$))(?P<value>.*))?""",
    re.VERBOSE,
)
_DISTINCTIVE = re.compile(r"_[^_]|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SLOTS = {"N", "NN", "NNN", "NNNN", "X", "Y", "NAME", "NUMBER", "ID", "OWNER", "REPO"}


class PathShape(NamedTuple):
    """A path, and what may follow it: `:12-20`, `::name`, or `:12 → code`."""

    path: Token
    ranges: tuple[tuple[Token, ...], ...] = ()
    members: tuple[Token, ...] = ()
    quoted: Token | None = None


class NameShape(NamedTuple):
    """`@a.b(c)` has the sigil @, the parts a and b, and the call (c). `a=1` has the value 1."""

    sigil: str
    parts: tuple[Token, ...]
    call: Token | None
    value: Token | None


def tokens(pattern: re.Pattern[str], text: str, start: int) -> tuple[Token, ...]:
    return tuple(Token(found[0], start + found.start()) for found in pattern.finditer(text))


def group(found: re.Match[str], name: str | int, start: int) -> Token | None:
    return Token(found[name], start + found.start(name)) if found[name] else None


def line_range(found: re.Match[str], start: int) -> tuple[Token, ...]:
    return tuple(filter(None, (group(found, end, start) for end in ("first", "last"))))


def has_file_type(path: str, packs: Packs) -> bool:
    name = path.replace("\\", "/").rpartition("/")[2]
    if name in packs["files.names"]:
        return True
    stem, _, extension = name.rpartition(".")
    extension = extension.strip("{}").split(",")[0]
    kinds = ("files.code", "files.data", "files.prose", "files.binary")
    return bool(stem) and any(extension in packs[kind] for kind in kinds)


def path_shape(text: str, start: int, packs: Packs) -> PathShape | None:
    """A citation that continues an earlier one (`:120`) has an empty path."""
    found = _PLACE.fullmatch(text)
    if found is None:
        is_spaced = _SPACED_PATH.fullmatch(text) and has_file_type(text, packs)
        return PathShape(Token(text, start)) if is_spaced else None
    path = found["path"]
    if path:
        if not has_file_type(path, packs) and ("/" not in path or found["member"]):
            return None
        if not _PATH.fullmatch(path) or not any(map(str.isalpha, path)):
            return None
    elif not found["lines"] or text[0] != ":":
        return None
    cited = RANGE.finditer(found["lines"] or "")
    ranges = tuple(line_range(lines, start + found.start("lines")) for lines in cited)
    members = tokens(IDENTIFIER, found["member"] or "", start + found.start("member"))
    return PathShape(Token(path, start), ranges, members, group(found, "quoted", start))


def name_shape(text: str, start: int) -> NameShape | None:
    found = _NAME.fullmatch(text)
    if found is None:
        return None
    parts = tokens(IDENTIFIER, found["dotted"], start + found.start("dotted"))
    call, value = group(found, "call", start), group(found, "value", start)
    return NameShape(found["sigil"] or "", parts, call, value)


def is_distinctive(name: str) -> bool:
    """Whether a word can only be an identifier: it has two parts, or a leading underscore."""
    return len(name) > 3 and _DISTINCTIVE.search(name) is not None


def is_telling(reference: Reference, name: str) -> bool:
    """Whether a part of a name, a flag or a hyphenated word is too odd to be there by chance."""
    if reference.form is Form.NAME:
        return is_distinctive(name)
    return len(name) > 4 and "-" in name.removeprefix("-")


def is_stand_in(text: str, packs: Packs) -> bool:
    """Whether a name or path is made up for the sake of an example, like `my_kernel.py`."""
    cues, words = cues_of(packs), _WORD.findall(text)
    if any(cues["stand-ins"].is_word(word.lower()) for word in words):
        return True
    styles = (first for first, second in pairwise(map(str.lower, words)) if second == "case")
    if any(map(cues["case-styles"].is_word, styles)):
        return True
    if (len(text) == 1 and text.isupper()) or (not text.isupper() and _SLOTS.intersection(words)):
        return True
    # What is left of test_<op>.py once a renderer has taken <op> for a tag.
    if ("_." in text and "__." not in text) or "//" in text or "path/to" in text:
        return True
    # Like test_file.py and target_op, a name may say only what kind of thing belongs in its place.
    stems = (_WORD.findall(piece) for piece in text.replace("/", ".").split("."))
    return any(
        len(stem) > 1
        and (stem[0] in ("new", "old") or all(cues["kinds"].is_word(w.lower()) for w in stem))
        for stem in stems
    )
