"""The places in a Markdown file that a link or a sentence can point at."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from skillcheck.instructions.markdown import read_blocks

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_EXPLICIT = re.compile(r"""\b(?:id|name)=["']([^"'<>\n]+)["']|\{:? ?#([\w.:-]+) ?\}""")


class Outline(NamedTuple):
    """Each heading's text and each anchor, with its line."""

    headings: dict[str, int]
    anchors: dict[str, int]


def read_outline(path: str, text: str) -> Outline:
    document = read_blocks(path, text)
    outline = Outline({}, {})
    repeats: Counter[str] = Counter()
    links = _link_definitions(text)
    for block in document.blocks:
        # A heading inside a comment has been blanked.
        if block.kind != "heading" or not block.text.strip():
            continue
        line, _ = document.position(block.start)
        title = _shown(text[document.line_starts[line - 1] : block.end].strip(), links)
        outline.headings.setdefault(title.strip(), line)
        anchor = plain = _slug(title.strip())
        while anchor in repeats:
            repeats[plain] += 1
            anchor = f"{plain}-{repeats[plain]}"
        repeats[anchor], outline.anchors[anchor] = 0, line
        if title != title.strip():
            # The space beside an image or a tag is a hyphen on GitHub, and nothing elsewhere.
            outline.anchors.setdefault(_slug(title), line)
    for found in _EXPLICIT.finditer(text):
        outline.anchors[(found[1] or found[2]).lower()] = document.position(found.start())[0]
    return outline


def _slug(title: str) -> str:
    return "".join(map(_slug_of_character, title.lower()))


@cache
def _slug_of_character(character: str) -> str:
    """The slugger tries hundreds of ranges on each character, so each is asked for once."""
    from github_slugger import slug

    return str(slug(character))


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").disable("html_block")


def _link_definitions(text: str) -> dict[str, Any]:
    """What markdown-it must know to read `[text][label]` as a link."""
    definitions: dict[str, Any] = {}
    for line in text.split("\n"):
        if line.startswith("[") and "]:" in line:
            _parser().parse(line, definitions)
    return definitions


def _shown(heading: str, links: dict[str, Any]) -> str:
    """A heading as a reader sees it, without its markup."""
    tokens = (child for token in _parser().parse(heading, links) for child in token.children or ())
    text = "".join(token.content for token in tokens if token.type in ("text", "code_inline"))
    return unicodedata.normalize("NFC", text)
