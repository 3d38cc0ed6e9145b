"""Places in a text, between the model's code points from 1 and the editor's units from 0."""

from __future__ import annotations

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from lsprotocol import types
from pygls.workspace import PositionCodec

from skillcheck.model import Edit
from skillcheck.plumbing.encoding import LINE_END

Place = tuple[int, int]


class Text:
    """pygls's own documents also end a line at a form feed, which the protocol does not."""

    def __init__(self, text: str, codec: PositionCodec) -> None:
        self.lines = LINE_END.split(text)
        self._codec = codec

    def place(self, position: types.Position) -> Place:
        # The codec moves a position that lies past the end of its line, so it gets a copy.
        copy = types.Position(position.line, position.character)
        found = self._codec.position_from_client_units(self.lines, copy)
        return found.line + 1, found.character + 1

    def range(self, start: Place, end: Place) -> types.Range:
        first, last = (types.Position(line - 1, max(0, at - 1)) for line, at in (start, end))
        return self._codec.range_to_client_units(self.lines, types.Range(first, last))

    def text_edit(self, edit: Edit, line_end: str) -> types.TextEdit:
        span = self.range(self._at(edit.start), self._at(edit.end))
        return types.TextEdit(span, edit.text.replace("\n", line_end))

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.lines), initial=0))

    def _at(self, offset: int) -> Place:
        line = bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1] + 1


def start_of_line(line: int | None) -> types.Range:
    position = types.Position(max(0, (line or 1) - 1), 0)
    return types.Range(position, position)
