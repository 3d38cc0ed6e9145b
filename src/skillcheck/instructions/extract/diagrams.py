"""Tree diagrams: each entry is a path inside the entry above it."""

from __future__ import annotations

import posixpath
import re
from itertools import pairwise

from skillcheck.instructions.document import Block
from skillcheck.instructions.extract.pieces import add_path, add_pieces
from skillcheck.instructions.reading import Reading
from skillcheck.instructions.references import Role, Token
from skillcheck.instructions.shapes import ROOT_VARIABLE, TEMPLATE, has_file_type, path_shape

_BRANCH = re.compile(r"([ \t│|]*)(?:[├└|]─+|[|`+\\]--+)[ \t]*((?:\{[^{}#]*\}|[^\s#])+)")
_INDENTED = re.compile(r"( *)([^\s#]+)")


def extract(reading: Reading) -> None:
    for block in reading.document.blocks:
        if block.kind != "fence" or block in reading.parsed:
            continue
        lines = block.text.split("\n")
        is_drawn = any(map(_BRANCH.match, lines))
        if is_drawn or (block.label in ("", "text", "txt") and _is_indented_tree(reading, lines)):
            reading.parsed.add(block)
            _read(reading, block, _BRANCH if is_drawn else _INDENTED)


def _is_indented_tree(reading: Reading, lines: list[str]) -> bool:
    """Most lines start with a path, and some stand under a folder."""
    entries = [found for line in lines if (found := _INDENTED.match(line))]
    paths = sum(e[2].endswith("/") or has_file_type(e[2], reading.packs) for e in entries)
    is_nested = any(a[2].endswith("/") and len(b[1]) > len(a[1]) for a, b in pairwise(entries))
    return is_nested and 2 * paths > len(entries)


def _read(reading: Reading, fence: Block, entry_line: re.Pattern[str]) -> None:
    parents: list[tuple[int, str]] = []
    root, at = "", fence.start
    for line in fence.text.split("\n"):
        drawn = line.partition("#")[0]
        if branch := entry_line.match(drawn):
            depth, name = len(branch[1]), branch[2].rstrip(",:")
            while parents and parents[-1][0] >= depth:
                parents.pop()
            folder = parents[-1][1] if parents else root
            parents.append((depth, posixpath.join(folder, name)[:1000]))
            is_path = name.endswith("/") or path_shape(name, 0, reading.packs)
            if is_path:
                entry = Token(name, at + branch.start(2))
                if TEMPLATE.search(ROOT_VARIABLE.sub("", folder)):  # no one folder holds it
                    add_path(reading, fence, entry, is_piece=True)
                else:
                    add_path(reading, fence, entry, role=Role.ENTRY, base=folder)
            rest = branch.end() if is_path else branch.start(2)
            add_pieces(reading, fence, drawn[rest:], at + rest)
        elif len(words := drawn.split()) == 1 and words[0].strip("│|"):
            root, parents = words[0], []
        at += len(line) + 1
