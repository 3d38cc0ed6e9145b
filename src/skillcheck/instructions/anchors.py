"""The places in a Markdown file that a link or a sentence can point at."""

from __future__ import annotations

import html
import re
import unicodedata
from typing import NamedTuple

from skillcheck.instructions.markdown import read_blocks

_LINK = re.compile(r"!?\[([^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\])")
_CODE_OR_MARKUP = re.compile(r"(`[^`]*`)|</?[A-Za-z][^<>]*>|(?<!\w)_+(?=\w[^_]*_(?!\w))")
_EXPLICIT = re.compile(r"""\b(?:id|name)=["']([^"'<>\n]+)["']|\{:? ?#([\w.:-]+) ?\}""")


class Outline(NamedTuple):
    """Each heading's text and each anchor, with its line."""

    headings: dict[str, int]
    anchors: dict[str, int]


def read_outline(path: str, text: str) -> Outline:
    document = read_blocks(path, text)
    outline = Outline({}, {})
    repeats: dict[str, int] = {}
    for block in document.blocks:
        if block.kind != "heading":
            continue
        line, _ = document.position(block.start)
        title = _visible(text[block.start : block.end], block.text)
        outline.headings.setdefault(title, line)
        anchor = base = slug(title)
        while anchor in outline.anchors:
            repeats[base] = repeats.get(base, 0) + 1
            anchor = f"{base}-{repeats[base]}"
        outline.anchors[anchor] = line
    for found in _EXPLICIT.finditer(text):
        outline.anchors[(found[1] or found[2]).lower()] = document.position(found.start())[0]
    return outline


def _visible(written: str, plain: str) -> str:
    """A heading without its markup. A no-break space is kept, since GitHub drops it."""
    title = "".join(a if a == "\u00a0" else b for a, b in zip(written, plain, strict=True))
    title = _LINK.sub(r"\1", title.strip().rstrip("#").strip())
    if emphasised := re.fullmatch(r"_+(.*?)_+", title):
        title = emphasised[1]
    return html.unescape(_CODE_OR_MARKUP.sub(lambda found: found[1] or "", title)).strip()


def slug(title: str) -> str:
    """GitHub's anchor: letters, marks, digits, _ and - stay, and each space becomes a hyphen."""
    title = unicodedata.normalize("NFC", title).lower()
    kept = (c for c in title if c in " _-" or unicodedata.category(c)[0] in "LMN")
    return "".join(kept).replace(" ", "-")
