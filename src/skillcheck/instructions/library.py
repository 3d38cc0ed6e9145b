"""The documents of one run. Each is parsed only when it is needed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress

from skillcheck.errors import Unreadable
from skillcheck.instructions.configuration import read_configuration
from skillcheck.instructions.reading import Reading
from skillcheck.model import Source
from skillcheck.packs import Packs
from skillcheck.plumbing.agent_json import is_configuration
from skillcheck.plumbing.encoding import decode


class Library:
    def __init__(self, packs: Packs, sources: Mapping[str, Source]) -> None:
        self.packs = packs
        self.sources = sources
        self._readings: dict[str, Reading] = {}

    def reading(self, path: str) -> Reading:
        """Raises Unreadable for a document that is past a limit."""
        if path not in self._readings:
            from skillcheck.instructions.extract import read_references

            source = self.sources[path]
            self._readings[path] = (
                read_configuration(path, decode(source.data).text, self.packs)
                if is_configuration(path)
                else read_references(path, source.text, self.packs)
            )
        return self._readings[path]

    def reading_if_possible(self, path: str) -> Reading | None:
        with suppress(Unreadable):
            return self.reading(path)
        return None

    def paths_with(self, text: str) -> Iterator[str]:
        return (path for path, source in self.sources.items() if text in source.text)
