"""A repository's text on its way into the page: as written, and harmless in a log."""

from __future__ import annotations

import json
import re
import unicodedata
from collections import Counter
from html import escape

from skillcheck.report.wording import printable

# Right-to-left writing needs its three marks, which cannot turn letters around as overrides do.
_UNUSUAL = re.compile("[^ -~\t\n\u061c\u200e\u200f]+")
_CODE_SPAN = re.compile("`[^`]*`")


def legible(text: str) -> str:
    """With a sign for each character that cannot be shown. Its length stays the same."""
    return _UNUSUAL.sub(lambda found: printable(found[0]), text)


def as_html(text: str) -> str:
    """On one line and with no "[", as a CI runner takes "::" at a start and "##[" for commands."""
    return escape(legible(text)).replace("\n", "&#10;").replace("[", "&#91;")


def as_json(data: object) -> str:
    """With no "<", nothing in the data can end its element."""
    text = json.dumps(data, separators=(",", ":"))
    return text.replace("<", "\\u003c").replace("##[", "##\\u005b")


def has_glob(text: str) -> bool:
    """Outside code spans, where Markdown takes its stars for emphasis."""
    prose = _CODE_SPAN.sub("", text)
    return "/*" in prose or "*/" in prose


def direction(text: str) -> str:
    """That of most letters outside code spans. A browser would ask only the first letter."""
    prose = "" if text.isascii() else _CODE_SPAN.sub("", text)
    kinds = Counter(map(unicodedata.bidirectional, prose))
    return "rtl" if kinds["R"] + kinds["AL"] > kinds["L"] else "ltr"
