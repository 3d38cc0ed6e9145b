"""Fences in languages that have no extractor of their own, and the comments of those that do."""

from __future__ import annotations

import re

from skillcheck.instructions.document import Block
from skillcheck.instructions.extract.pieces import add_path, add_pieces
from skillcheck.instructions.inline import blank
from skillcheck.instructions.reading import Reading
from skillcheck.instructions.references import Form, Role, Token
from skillcheck.instructions.shapes import group

_DATA = ("yaml", "yml", "json", "jsonc", "json5", "toml", "ini")
# A sample of a document or of a change speaks of other things than this tree.
_SAMPLES = ("markdown", "md", "diff", "patch", "mermaid")
_FREE_TEXT = ("", "text", "txt")
_COMMENT = re.compile(r"(?:^|(?<=\s))(?:#|//)\s.*", re.MULTILINE)
_INCLUDE = re.compile(r'#[ \t]*include[ \t]*["<]([^">\s]+)[">]')
_DEFINED = re.compile(
    r"(?:#\s*define|\b(?:struct|class|enum|using|namespace|typename|def|fn|func|function|let"
    r"|const|var|type|interface|mut))\s+(\w+)"
    r"|(?<![\w:])(?!return\b|else\b|new\b|await\b)\w+[>*&]*[ \t]+[*&]*(?:\w+::)?(\w+)\s*[(=;,)\[]"
    r"|>[ \t]+(\w+)\s*[(=;,)]|(\w+) :="
)
_KEY = re.compile(
    r"""(?:^[ \t-]*|[{,]\s*)"?([A-Za-z_][\w-]*)"?[ \t]*[:=](?:[ \t]*("[^"\n]*"|[^\s,{}\[\]#]+))?""",
    re.MULTILINE,
)


def extract(reading: Reading) -> None:
    for fence in reading.document.blocks:
        if fence.kind != "fence" or fence.label in _SAMPLES:
            continue
        comments = list(_COMMENT.finditer(fence.text))
        for comment in comments:
            add_pieces(reading, fence, comment[0], fence.start + comment.start())
        if fence not in reading.parsed:
            code = blank(fence.text, (comment.span() for comment in comments))
            (_read_data if fence.label in _DATA else _read_code)(reading, fence, code)


def _read_code(reading: Reading, fence: Block, code: str) -> None:
    includes = list(_INCLUDE.finditer(code))
    for include in includes:
        header = Token(include[1], fence.start + include.start(1))
        add_path(reading, fence, header, role=Role.INCLUDE)
    code = blank(code, (include.span() for include in includes))
    if fence.label not in _FREE_TEXT:
        reading.defined.update(found[found.lastindex or 0] for found in _DEFINED.finditer(code))
    add_pieces(reading, fence, code, fence.start)


def _read_data(reading: Reading, fence: Block, code: str) -> None:
    keys = list(_KEY.finditer(code))
    # A value may be a program of its own.
    reading.defined.update(filter(None, (found[1] for found in _DEFINED.finditer(code))))
    for found in keys:
        key = Token(found[1], fence.start + found.start(1))
        form = Form.WORD if "-" in key.text else Form.NAME
        value = group(found, 2, fence.start)
        reading.add(form, fence, key, role=Role.KEY, is_piece=True, assigned=value)
    add_pieces(reading, fence, blank(code, (found.span(1) for found in keys)), fence.start)
