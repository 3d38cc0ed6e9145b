"""Pages for results that a test makes up."""

from pathlib import Path

from skillcheck.model import CheckedClaim, Result, Source
from skillcheck.report import render_claims


def claim(text, subject, verdict="verified", **fields):
    """A claim at the last place where the subject stands."""
    start = text.rindex(subject)
    before, through = text[:start].split("\n"), text[: start + len(subject)].split("\n")
    return CheckedClaim(
        **{"rule": "missing-symbol", "file": "CLAUDE.md", **fields},
        line=len(before),
        column=len(before[-1]) + 1,
        end_line=len(through),
        end_column=len(through[-1]) + 1,
        subject=subject,
        verdict=verdict,
    )


def page_of(text, *claims, path="CLAUDE.md", **fields):
    sources = {path: Source(Path("orchard"), path, b"", text)}
    return render_claims("html", Result(claims=claims, _sources=sources, **fields))
