"""Text to references. Each module here reads one kind of syntax, with `extract(reading)`."""

from __future__ import annotations

from skillcheck.instructions.extract import (
    citations,
    cpp,
    diagrams,
    fences,
    figures,
    hashes,
    links,
    phrases,
    python,
    shell,
    spans,
    targets,
)
from skillcheck.instructions.markdown import read_document
from skillcheck.instructions.reading import Reading
from skillcheck.packs import Packs

# Those with a parser come first; `spans` and `fences` take whatever is left.
_EXTRACTORS = (
    shell,
    python,
    diagrams,
    links,
    citations,
    hashes,
    phrases,
    spans,
    fences,
    cpp,
    figures,
    targets,
)


def read_references(path: str, text: str, packs: Packs) -> Reading:
    """Raises Unreadable for a document that is past a limit."""
    reading = Reading(read_document(path, text), packs)
    for extractor in _EXTRACTORS:
        extractor.extract(reading)
    reading.references.sort(key=lambda reference: reference.start)
    return reading
