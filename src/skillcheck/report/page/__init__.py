"""One self-contained HTML page: the documents, with their claims marked.

Python writes the documents as HTML and the claims as JSON. The script draws the rest from that
JSON, and never parses text as markup.
"""

from __future__ import annotations

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from string import Template

from skillcheck.model import Result
from skillcheck.report.page.data import page_data
from skillcheck.report.page.document import document_html
from skillcheck.report.page.entries import File, files_of
from skillcheck.report.page.text import as_html, as_json
from skillcheck.version import __version__

# They are joined into one module, so each sees the names of the others.
_SCRIPTS = ("elements", "model", "address", "search", "overview", "document", "panel", "main")


def render(result: Result, selection: str) -> str:
    shown = files_of(result)
    style, script = _asset("page.css"), "\n".join(_asset(f"script/{name}.js") for name in _SCRIPTS)
    name = next((source.root.name for source in result._sources.values()), "this repository")
    return Template(_asset("page.html")).substitute(
        name=as_html(name),
        state=_state(result),
        selection=_selection(selection),
        version=__version__,
        style=style,
        style_hash=_hash(style),
        script=script,
        script_hash=_hash(script),
        documents="\n".join(map(_article, shown)),
        data=as_json(page_data(result, shown) | {"isFiltered": bool(selection)}),
    )


def _state(result: Result) -> str:
    commit, is_modified = result._state
    if commit is None:
        return ""
    return f" at <code>{commit[:8]}</code>" + ", with uncommitted changes" * is_modified


def _selection(arguments: str) -> str:
    notice = f"This page holds only what <code>{as_html(arguments)}</code> selects."
    return f'<p id="selection">{notice}</p>' if arguments else ""


def _article(file: File) -> str:
    title = f'<h2 tabindex="-1">{as_html(file.path)}</h2>'
    return (
        f'<article><header>{title}</header><div class="text">{document_html(file)}</div></article>'
    )


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"sha256-{b64encode(sha256(text.encode()).digest()).decode()}"
