"""Bytes to text and back, for files as editors really save them."""

from __future__ import annotations

import codecs
import re
from typing import NamedTuple

from skillcheck.errors import Unreadable

LINE_END = re.compile(r"\r\n|\r|\n")

# UTF-32 comes first, because its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_MARK_BYTES = tuple(mark for mark, _ in _MARKS)
_SNIFFED = 8000


class Decoded(NamedTuple):
    """Text with its own line ends, and what it takes to write the same bytes again."""

    raw: str
    codec: str
    mark: bytes = b""

    @property
    def text(self) -> str:
        """The text with every line ending in one LF."""
        return LINE_END.sub("\n", self.raw) if "\r" in self.raw else self.raw

    def encode(self, raw: str) -> bytes:
        return self.mark + raw.encode(self.codec, "surrogateescape")


def decode(data: bytes) -> Decoded:
    """Raises Unreadable for bytes that are no text."""
    mark, codec = next((pair for pair in _MARKS if data.startswith(pair[0])), (b"", ""))
    codec = codec or _unmarked_utf16(data) or "utf-8"
    body = data[len(mark) :]
    # One stray NUL does not make a binary.
    if codec == "utf-8" and body.count(0, 0, _SNIFFED) > 1 + min(len(body), _SNIFFED) // 1000:
        raise Unreadable("it holds binary data")
    try:
        return Decoded(body.decode(codec), codec, mark)
    except UnicodeDecodeError as error:
        if codec != "utf-8":
            raise Unreadable(f"it is broken {codec.upper()} at byte {error.start}") from None
    # A stray byte does not turn a UTF-8 file into Windows-1252.
    if not mark and body.decode("utf-8", "ignore").isascii():
        codec = "cp1252"
    return Decoded(body.decode(codec, "surrogateescape"), codec, mark)


def _unmarked_utf16(data: bytes) -> str | None:
    head = data[:200]
    for zeros, letters, codec in ((1, 0, "utf-16-le"), (0, 1, "utf-16-be")):
        mostly_ascii = head[zeros::2].count(0) > len(head) * 0.4
        if mostly_ascii and 0 not in head[letters::2]:
            return codec
    return None


def source_bytes(data: bytes) -> bytes | None:
    """Source code in an ASCII-compatible encoding with LF line ends; None for a binary."""
    if data.startswith(_MARK_BYTES) or b"\0" in data[:_SNIFFED]:
        try:
            return decode(data).text.encode("utf-8", "replace")
        except Unreadable:
            return None
    if b"\r" not in data:
        return data
    data = data.replace(b"\r\n", b"\n")
    # Among LFs, a lone CR ends no line for git or an editor, and so none for a citation.
    return data if b"\n" in data else data.replace(b"\r", b"\n")


def readable(data: bytes) -> str:
    """A piece of source code as text."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")
