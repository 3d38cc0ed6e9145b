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
    def __init__(
        self, packs: Packs, sources: Mapping[str, Source], earlier: Mapping[str, Reading]
    ) -> None:
        """Of an earlier run's readings, those of the same text serve again."""
        self.packs = packs
        self.sources = sources
        self.readings = {
            path: reading
            for path, reading in earlier.items()
            if path in sources and reading.document.text == sources[path].text
            if reading.packs.checksum == packs.checksum
        }

    def reading(self, path: str) -> Reading:
        """Raises Unreadable for a document that is past a limit."""
        if path not in self.readings:
            from skillcheck.instructions.extract import read_references

            source = self.sources[path]
            self.readings[path] = (
                read_configuration(path, decode(source.data).text, self.packs)
                if is_configuration(path)
                else read_references(path, source.text, self.packs)
            )
        return self.readings[path]

    def reading_if_possible(self, path: str) -> Reading | None:
        with suppress(Unreadable):
            return self.reading(path)
        return None

    def paths_with(self, text: str) -> Iterator[str]:
        return (path for path, source in self.sources.items() if text in source.text)
