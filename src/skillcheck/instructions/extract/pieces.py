"""The paths, flags and names inside text of no known syntax: a long span, a comment, a listing."""

from __future__ import annotations

import re
from typing import Any

from skillcheck.instructions.document import Block, Mention
from skillcheck.instructions.reading import Reading
from skillcheck.instructions.references import Form, Role, Token
from skillcheck.instructions.shapes import (
    HYPHENATED,
    IDENTIFIER,
    ROOT_VARIABLE,
    TEMPLATE,
    group,
    has_file_type,
    is_distinctive,
    tokens,
)

# Each stands whole: it is no part of a longer path, an option, a pattern or a template.
_PIECE = re.compile(
    r"""(?<![\w*{}<>/%\\.-])
    (?: (?P<flag>--[a-z][\w-]*\w)
      | (?P<path>\.?[\w=-]+(?:/[\w.=-]+)*/[\w-]*\*[\w-]*\.\w+|\.?[\w=-]+(?:/[\w.=-]+)+/?
          | [\w-]+(?:\.[\w-]+)+|[a-z]\w*(?:-\w+){2,})(?![\w*{}</(-]|\.\w|::)
      | (?P<name>[A-Za-z_]\w*(?:(?:\.|::|->)[A-Za-z_]\w*)*)(?![\w*{}/-]|<\w+>\w|\.\.\.|\.[{<])
        (?:(?P<call>!?\()|\ ?=\ ?(?P<value>"[^"\n]*"|-?\w[\w.]*)(?=\s*(?:[;,)#\n]|//|$)))? )""",
    re.VERBOSE | re.ASCII,
)
# After a Python project's folder, or a test's id.
_EXTRAS = re.compile(r"(?<=\w)\[[\w-]+(?:,[\w-]+)+\]$")


def add_path(reading: Reading, where: Block | Mention, path: Token, **fields: Any) -> None:
    """Of a path with a placeholder, only the folders before that are a reference."""
    text = _EXTRAS.sub("", path.text.replace("\\", "/"))
    variable = ROOT_VARIABLE.match(text)
    if variable and is_distinctive(variable[1]):
        name = Token(variable[1], path.start + variable.start(1))
        reading.add(Form.NAME, where, name, role=Role.VARIABLE, is_piece=True)
    if placeholder := TEMPLATE.search(text, variable.end() if variable else 0):
        text = text[: text.rfind("/", 0, placeholder.start()) + 1]
        fields["is_piece"] = True
        if fields.get("role") is Role.SCRIPT:
            del fields["role"]
    is_slash_word = text.startswith("/") and text.count("/") == 1 and "." not in text
    if any(map(str.isalnum, text)) and not is_slash_word:
        reading.add(Form.PATH, where, Token(text, path.start), **fields)


def add_pieces(
    reading: Reading, where: Block | Mention, text: str, start: int, **fields: Any
) -> None:
    for found in _PIECE.finditer(text):
        kind = "flag" if found["flag"] else "path" if found["path"] else "name"
        piece = Token(found[kind].rstrip("."), start + found.start())
        if kind == "flag":
            given = {"program": _program_before(where, text, found.start()), **fields}
            reading.add(Form.FLAG, where, piece, is_piece=True, **given)
        elif kind == "path" and has_file_type(piece.text, reading.packs):
            add_path(reading, where, piece, is_piece=True, **fields)
        elif "/" in piece.text:
            if piece.text.endswith("/") or piece.text.count("/") > 1:
                add_path(reading, where, piece, is_piece=True, **fields)
        elif HYPHENATED.fullmatch(piece.text):
            if isinstance(where, Mention):  # In a fence it is far more often an English compound.
                reading.add(Form.WORD, where, piece, is_piece=True, **fields)
        elif "-" not in piece.text.replace("->", "") and not piece.text[0].isdigit():
            _add_name(reading, where, piece, found, start, fields)
        if found["value"] and " " not in found["value"]:
            add_pieces(reading, where, found["value"], start + found.start("value"), **fields)


def _program_before(where: Block | Mention, text: str, at: int) -> str:
    """The word that opens an option's line. Outside a span, a plain word may be prose."""
    line = text[max(0, at - 200) : at].rpartition("\n")[2].rpartition("|")[2]
    words = (word for word in line.split() if word[0].isalpha() and not word.endswith(":"))
    program = next((word for word in words if "=" not in word), "")
    is_named = isinstance(where, Mention) or not program.isalpha()
    return program if is_named and program.replace("-", "_").isidentifier() else ""


def _add_name(
    reading: Reading,
    where: Block | Mention,
    piece: Token,
    found: re.Match[str],
    start: int,
    fields: dict[str, Any],
) -> None:
    parts = tokens(IDENTIFIER, *piece)
    is_code_shaped = "::" in piece.text or any(is_distinctive(part.text) for part in parts)
    if parts and is_code_shaped and not piece.text.endswith("_"):
        is_macro = bool(found["call"]) and piece.text.isupper()
        reading.add(
            Form.NAME,
            where,
            parts,
            role=Role.CALL if found["call"] else Role.PLAIN,
            is_piece=not (is_macro and isinstance(where, Block)),
            assigned=group(found, "value", start),
            **fields,
        )
