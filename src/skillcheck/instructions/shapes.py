"""What a mention looks like: a path, a citation, a name, a placeholder."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from skillcheck.instructions.claims import Token
from skillcheck.packs import Packs

IDENTIFIER = re.compile(r"(?<!\w)[A-Za-z_][A-Za-z0-9_]*(?!\w)")
ROOT_VARIABLE = re.compile(r"\$\{?([A-Za-z_]\w*)\}?(?=/|$)")
RANGE = r"(?P<first>\d{1,7})(?: ?[-–—] ?L?(?P<last>\d{1,7}))?"

_REFERENCE = re.compile(
    r"""(?P<path>[^\s:#]*)
    (?: (?::L?|\#L)(?P<lines>\d[-–—,/L\d\ ]*)(?::\d+)?(?:\s*(?:→|->)\s*(?P<quoted>.+))?
      | (?:::|[:\#])(?P<member>[A-Za-z_]\w*(?:(?:::|\.)[A-Za-z_]\w*)*)(?:\(\)|\[.*\])? )?""",
    re.VERBOSE,
)
_PATH = re.compile(r"(?!-|\w+=)(?:[\w./\\*?{},<>$~@+=%\[\]-]|[^\x00-\x7f])+")
_SPACED_PATH = re.compile(r"[^\s:/]+/(?:[^\s:/-][^\s:/]*[ /])+[^\s:/]+\.\w+")
_SPACED_BRACES = re.compile(r"[\w./-]*\{[\w./-]+(?:, [\w./-]+)+\}[\w./-]*")
_NAME = re.compile(
    r"""(?P<sigil>@|\$\{?|-D(?=[A-Z])|\.|::)?
    (?P<dotted>[A-Za-z_][A-Za-z0-9_]*(?:(?:\.|::|->)[A-Za-z_][A-Za-z0-9_]*)*)
    (?:\}|<[^()]*>(?=\())?(?P<rest>\(.*\)|\ ?=(?!=).*)?""",
    re.VERBOSE,
)
_STAND_IN = re.compile(
    r"(?:^|[\W_])(?:foo|bar|baz|my|your|some|something|example|xx+|xyz|yyyy|dummy|placeholder)"
    r"(?:$|[\W_\d])|(?:^|[\W_])your|(?:^|/)(?:test_)?new[_-]|path/to|/path/",
    re.IGNORECASE,
)
# Like test_file.py and target_op, a name may say only what kind of thing belongs in its place.
_KIND = (
    r"(?:test|bench|target|file|name|op|operator|kernel|module|component|function|func|method"
    r"|class|feature|script)"
)
_ONLY_KINDS = re.compile(rf"(?:^|[/.]){_KIND}(?:[_-]?{_KIND})+(?:$|[/.])", re.IGNORECASE)
# What is left of test_<op>.py once a renderer has taken <op> for a tag.
_EMPTY_SLOT = re.compile(r"[^\W_]__?\.\w+$(?<!__\.py)|/\.\w{1,3}$|\w//\w")
_STAND_IN_CAMEL = re.compile(
    r"(?:^|(?<=[a-z_]))(?:My|Your|Some|Foo|Xxx)(?![a-z])|^(?:my|your)[A-Z]"
)
_STAND_IN_CAPITALS = re.compile(
    r"(?<![A-Za-z])(?:N|NN+|X|Y|NAME|NUMBER|ID|OWNER|REPO)(?![A-Za-z=])"
)
TEMPLATE = re.compile(r"[<>…$%]|\.\.\.|\{[^{},]*\}|\[[A-Za-z_-]{3,}\]")


class PathShape(NamedTuple):
    """A path, and what may follow it: `:12-20`, `::name`, or `:12 → code`."""

    path: Token
    ranges: tuple[tuple[Token, Token | None], ...] = ()
    members: tuple[Token, ...] = ()
    quoted: str = ""


class NameShape(NamedTuple):
    """`@a.b(c)` has the sigil @, the parts a and b, and the rest (c)."""

    sigil: str
    parts: tuple[Token, ...]
    rest: str
    is_cpp: bool


def tokens(pattern: re.Pattern[str], text: str, start: int) -> tuple[Token, ...]:
    return tuple(Token(found[0], start + found.start()) for found in pattern.finditer(text))


def line_range(found: re.Match[str], start: int) -> tuple[Token, Token | None]:
    last = Token(found["last"], start + found.start("last")) if found["last"] else None
    return Token(found["first"], start + found.start("first")), last


def has_file_type(path: str, packs: Packs) -> bool:
    name = re.split(r"[/\\]", path)[-1]
    if name in packs["files.names"]:
        return True
    stem, _, extension = name.rpartition(".")
    extension = extension.strip("{}").split(",")[0]
    kinds = ("files.code", "files.data", "files.prose", "files.binary")
    return bool(stem) and any(extension in packs[kind] for kind in kinds)


def path_shape(text: str, start: int, packs: Packs) -> PathShape | None:
    """A citation that continues an earlier one (`:120`) has an empty path."""
    found = _REFERENCE.fullmatch(text)
    if found is None:
        is_listed = _SPACED_BRACES.fullmatch(text) and has_file_type(text, packs)
        return PathShape(Token(text, start)) if is_listed or _SPACED_PATH.fullmatch(text) else None
    path = found["path"]
    if path:
        is_file = has_file_type(path, packs)
        if not _PATH.fullmatch(path) or not re.search(r"[^\W\d]", path):
            return None
        if not is_file and ("/" not in path or found["member"]):
            return None
    elif not found["lines"] or text[0] != ":":
        return None
    cited = re.finditer(RANGE, found["lines"] or "")
    ranges = tuple(line_range(lines, start + found.start("lines")) for lines in cited)
    members = tokens(IDENTIFIER, found["member"] or "", start + found.start("member"))
    return PathShape(Token(path, start), ranges, members, found["quoted"] or "")


def name_shape(text: str, start: int) -> NameShape | None:
    found = _NAME.fullmatch(text)
    if found is None:
        return None
    parts = tokens(IDENTIFIER, found["dotted"], start + found.start("dotted"))
    return NameShape(found["sigil"] or "", parts, found["rest"] or "", "::" in found["dotted"])


def is_distinctive(name: str) -> bool:
    """Whether a word can only be an identifier: it has two parts, or a leading underscore."""
    return len(name) > 3 and bool(re.search(r"_[^_]|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}", name))


@lru_cache(maxsize=1024)
def is_stand_in(text: str) -> bool:
    """Whether a name or path is made up for the sake of an example, like `my_kernel.py`."""
    signs = (_STAND_IN, _STAND_IN_CAMEL, _ONLY_KINDS, _EMPTY_SLOT)
    if re.fullmatch("[A-Z]", text) or any(sign.search(text) for sign in signs):
        return True
    return not text.isupper() and bool(_STAND_IN_CAPITALS.search(text))
