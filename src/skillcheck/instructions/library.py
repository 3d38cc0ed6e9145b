"""The documents of one run. Each is parsed only when it is needed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress

from skillcheck.errors import Unreadable
from skillcheck.instructions.reading import Reading
from skillcheck.model import Source
from skillcheck.packs import Packs


class Library:
    def __init__(self, packs: Packs, sources: Mapping[str, Source]) -> None:
        self.packs = packs
        self.sources = sources
        self._readings: dict[str, Reading] = {}

    def reading(self, path: str) -> Reading:
        """Raises Unreadable for a document that is past a limit."""
        if path not in self._readings:
            from skillcheck.instructions.extract import read_references

            self._readings[path] = read_references(path, self.sources[path].text, self.packs)
        return self._readings[path]

    def reading_if_possible(self, path: str) -> Reading | None:
        with suppress(Unreadable):
            return self.reading(path)
        return None

    def paths_with(self, text: str) -> Iterator[str]:
        return (path for path, source in self.sources.items() if text in source.text)
