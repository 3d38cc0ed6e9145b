"""Bytes to text and back, for files as editors really save them."""

from __future__ import annotations

import codecs
import re
from contextlib import suppress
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
_SUPPORTED = ("utf-8", "utf-16-le", "utf-16-be", "cp1252")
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
    if not mark and b"\0" not in data:
        # Nearly every file ends here, which spares the run chardet's slow start.
        with suppress(UnicodeDecodeError):
            return Decoded(data.decode(), "utf-8")
        # A stray byte does not turn a UTF-8 file into Windows-1252.
        codec = "" if data.decode(errors="ignore").isascii() else "utf-8"
    codec = codec or _detected(data)
    errors = "surrogateescape" if codec in ("utf-8", "cp1252") else "strict"
    try:
        return Decoded(data[len(mark) :].decode(codec, errors), codec, mark)
    except UnicodeDecodeError as error:
        raise Unreadable(f"it is broken {codec.upper()} at byte {error.start}") from None


def _detected(data: bytes) -> str:
    import chardet

    found = chardet.detect(
        data, include_encodings=_SUPPORTED, compat_names=False, max_bytes=len(data)
    )
    if found["encoding"] is None:
        raise Unreadable("it holds binary data")
    return found["encoding"]


def source_bytes(data: bytes) -> bytes | None:
    """Source code in an ASCII-compatible encoding with LF line ends; None for a binary."""
    # A tree has thousands of files, so only those that open like UTF-16 are decoded.
    is_wide = sorted((data[:16:2].count(0), data[1:16:2].count(0))) == [0, 8]
    if is_wide or data.startswith(_MARK_BYTES):
        try:
            return decode(data).text.encode("utf-8", "replace")
        except Unreadable:
            return None
    # One stray NUL does not make a binary.
    if data.count(0, 0, _SNIFFED) > 1 + min(len(data), _SNIFFED) // 1000:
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
