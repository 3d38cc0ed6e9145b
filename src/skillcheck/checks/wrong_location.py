"""A name is not in the file that the text gives for it.

This covers "X is defined in Y", "X comes from Y", `file.py::name`, and tables from files to
symbols. A name that merely stands beside a file is reported only when history shows that it left
that file. A name that the file gets through `import *` or an `#include` counts as in it.

Wrong, where `csrc/shapes.h` defines it:

    `CHECK_CRATE_SHAPE` is defined in `csrc/checks.h`.

Right:

    `CHECK_CRATE_SHAPE` is defined in `csrc/shapes.h`.
"""

from __future__ import annotations

from collections.abc import Iterator

from skillcheck.instructions.references import Form, Reference
from skillcheck.resolve.context import Context
from skillcheck.resolve.names.in_files import located_token, resolve_location
from skillcheck.resolve.results import NotIn
from skillcheck.verdicts import seen_at, verdict_of
from skillcheck.verdicts.record import Verdict


def location(context: Context, reference: Reference) -> Iterator[Verdict]:
    resolution, name = resolve_location(context, reference), located_token(reference)
    if resolution is None:
        return
    verdict = verdict_of(resolution, name, at=name, depth="statement")
    if isinstance(resolution, NotIn) and not resolution.nearest:
        lacks = "only used by" if resolution.noun else "not in"
        note = "that file has it only in a comment" if resolution.place.line else "it was searched"
        elsewhere = verdict.evidence[1:] or (
            seen_at(resolution.place._replace(path="", line=None), "no other file has it either"),
        )
        evidence = (seen_at(resolution.place, note), *elsewhere)
        verdict = verdict._replace(
            text=f"{name.text} is {lacks} {resolution.title}.", evidence=evidence
        )
    yield verdict


JUDGES = dict.fromkeys((Form.NAME, Form.WORD, Form.FLAG, Form.TEXT), location)
