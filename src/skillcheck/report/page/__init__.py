"""One self-contained HTML page: the documents, with their claims marked.

Python writes the documents as HTML and the claims as JSON. `page.js` draws the rest from that
JSON, and never parses text as markup.
"""

from __future__ import annotations

import json
from base64 import b64encode
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template

from skillcheck.model import Result
from skillcheck.report.page.contents import Sheet, describe_excerpts, describe_sheet, sheets_of
from skillcheck.report.page.document import document_html
from skillcheck.report.wording import printable
from skillcheck.version import __version__


def render(result: Result, selection: str) -> str:
    sheets = sheets_of(result)
    data = {
        "files": [describe_sheet(sheet) for sheet in sheets],
        "excerpts": describe_excerpts(result, sheets),
        "selection": printable(selection),
        "notes": [printable(note) for note in result.notes],
    }
    style, script = _asset("page.css"), _asset("page.js")
    name = next((source.root.name for source in result._sources.values()), "this repository")
    return Template(_asset("page.html")).substitute(
        name=escape(printable(name)),
        version=__version__,
        style=style,
        style_hash=_hash(style),
        script=script,
        script_hash=_hash(script),
        documents="\n".join(_article(number, sheet) for number, sheet in enumerate(sheets)),
        # With no "<", nothing in the data can end its element.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _article(number: int, sheet: Sheet) -> str:
    title = f'<h2 tabindex="-1">{escape(printable(sheet.path))}</h2>'
    body = f'<div class="text">{document_html(sheet)}</div>'
    return f'<article data-file="{number}"><header>{title}</header>{body}</article>'


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"sha256-{b64encode(sha256(text.encode()).digest()).decode()}"
