"""A result as text, in each of the formats."""

from __future__ import annotations

from importlib import import_module

from skillcheck.model import Result

FORMATS = ("text", "json", "github", "sarif", "markdown", "gitlab")


def render(format_name: str, result: Result, *, colour: bool = False, patch: str = "") -> str:
    """Only text has colour, and only Markdown shows the patch."""
    module = import_module(f"{__name__}.{'json_report' if format_name == 'json' else format_name}")
    if format_name == "text":
        return str(module.render(result, colour=colour))
    return str(module.render(result, patch) if format_name == "markdown" else module.render(result))


def render_claims(
    format_name: str, result: Result, *, colour: bool = False, selection: str = ""
) -> str:
    """`selection` has the arguments that narrowed the result, which only the page repeats."""
    if format_name == "html":
        from skillcheck.report import page

        return page.render(result, selection)
    from skillcheck.report import json_report, text

    if format_name == "json":
        return json_report.render_claims(result)
    return text.render_claims(result, colour=colour)
