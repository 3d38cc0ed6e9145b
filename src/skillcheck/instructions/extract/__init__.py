"""A document's claims. Each module here reads one kind, with `extract(reading)`."""

from __future__ import annotations

from skillcheck.instructions.extract import (
    citations,
    commits,
    denials,
    inventories,
    links,
    locations,
    members,
    messages,
    names,
    own_material,
    passages,
    paths,
    platforms,
    python_examples,
    settings,
    shell_examples,
    skills,
    values,
)
from skillcheck.instructions.extract.reading import Reading
from skillcheck.instructions.markdown import read_document
from skillcheck.packs import Packs

# Order matters: examples come first, since they say what the document defines,
# and the last four refine or group the claims before them.
_EXTRACTORS = (
    shell_examples,
    python_examples,
    paths,
    links,
    names,
    citations,
    commits,
    locations,
    members,
    values,
    settings,
    messages,
    skills,
    inventories,
    own_material,
    denials,
    platforms,
    passages,
)


def read_claims(path: str, text: str, packs: Packs) -> Reading:
    """Raises Unreadable for a document that is past a limit."""
    reading = Reading(read_document(path, text), packs)
    reading.require_within_limit(len(reading.mentions))
    for extractor in _EXTRACTORS:
        extractor.extract(reading)
    reading.claims.sort(key=lambda claim: claim.start)
    return reading
