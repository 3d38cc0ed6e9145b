"""Code spans, bold words and code-shaped words in prose. None is dropped for its shape."""

from __future__ import annotations

import re

from skillcheck.instructions.document import Mention
from skillcheck.instructions.extract.pieces import add_path, add_pieces
from skillcheck.instructions.extract.python import arguments_in
from skillcheck.instructions.reading import Reading
from skillcheck.instructions.references import Form, Role, Token
from skillcheck.instructions.shapes import (
    FLAG,
    HYPHENATED,
    NameShape,
    PathShape,
    has_file_type,
    name_shape,
    path_shape,
)

_FAMILY = re.compile(r"[A-Za-z_]\w{3,}_\*|[A-Za-z_]\w*_\*_\w+")


def extract(reading: Reading) -> None:
    for mention in reading.mentions:
        if mention not in reading.parsed:
            _read(reading, mention)


def _read(reading: Reading, mention: Mention) -> None:
    text = mention.text.lstrip("│├└─ ") or mention.text  # a diagram drawn in a table
    whole = Token(text, mention.start + len(mention.text) - len(text))
    first = Token(whole.text.replace("=", " ").replace(": ", " ").partition(" ")[0], whole.start)
    rest = whole.text[len(first.text) :].lstrip(" =:")
    value = Token(rest, whole.end - len(rest)) if rest and " " not in rest else None
    if first.text[:1] == "/" and HYPHENATED.fullmatch(f"{first.text[1:]}-a"):
        reading.add(Form.WORD, mention, Token(first.text[1:], first.start + 1), first)
    elif path := path_shape(*whole, reading.packs):
        _read_path(reading, mention, path)
    elif name := name_shape(*whole):
        _read_name(reading, mention, name)
    elif _FAMILY.fullmatch(whole.text.removesuffix("()")):
        reading.add(Form.NAME, mention, Token(whole.text.removesuffix("()"), whole.start))
    elif FLAG.fullmatch(first.text):
        reading.add(Form.FLAG, mention, first, assigned=value)
        add_pieces(reading, mention, rest, whole.end - len(rest))
    elif HYPHENATED.fullmatch(first.text) and (value or not rest):
        reading.add(Form.WORD, mention, first, assigned=value)
    else:
        reading.add(Form.TEXT, mention, whole)
        add_pieces(reading, mention, *whole)


def _read_path(reading: Reading, mention: Mention, shape: PathShape) -> None:
    path = shape.path.text
    if shape.members:
        reading.add(Form.NAME, mention, shape.members, shape.members[-1], base=path)
    is_scope = mention.sentence.block.label in reading.packs["agents.scope-keys"]
    if not path or is_scope:
        return
    # Without an extension or a closing slash, a/b may be a media type, a branch or a choice.
    is_plain = has_file_type(path, reading.packs) or path.endswith("/")
    is_plain = is_plain or (not mention.is_bare and path.count("/") > 1)
    is_piece = not is_plain or bool(shape.ranges) or " " in path
    add_path(reading, mention, shape.path, is_piece=is_piece, base=_folder_named(reading, mention))


def _folder_named(reading: Reading, mention: Mention) -> str:
    """As in "Inside `third/tiles`, `docs/index.rst` is the entry page"."""
    first = mention.sentence.mentions[0]
    is_base = first is not mention and first.before in ("in", "inside", "under", "within")
    is_folder = "/" in first.text and not has_file_type(first.text, reading.packs)
    return first.text.rstrip("/") if is_base and is_folder else ""


def _read_name(reading: Reading, mention: Mention, shape: NameShape) -> None:
    parts, role, subject = shape.parts, Role.PLAIN, None
    last = parts[-1]
    if shape.sigil == "@":
        role = Role.DECORATOR
        subject = None if parts[1:] else Token(f"@{last.text}", last.start - 1)
    elif shape.call:
        role = Role.CALL
    elif last.text.isupper() and len(parts) == 1 and shape.sigil != "-D":
        is_set = shape.sigil.startswith("$") or f"{last.text}=" in mention.text
        around = f"{mention.sentence.header} {mention.before} {mention.after}"
        if is_set or reading.cues["environment"].is_in(around):
            role = Role.VARIABLE
    elif shape.value and ": " in mention.text:
        role = Role.KEY
    reading.add(
        Form.NAME,
        mention,
        parts,
        subject,
        role=role,
        is_piece=mention.is_bare and not last.text.isupper(),
        assigned=shape.value,
        arguments=arguments_in(mention, shape.call) if shape.call else None,
    )
    if inner := shape.call or shape.value:
        add_pieces(reading, mention, *inner)
