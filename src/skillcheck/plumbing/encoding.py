"""Bytes to text and back, for files as editors really save them."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import NamedTuple

from skillcheck.errors import Unreadable

LINE_END = re.compile(r"\r\n|\r|\n")

_SUPPORTED = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_MARK = "\ufeff"
# git looks for a NUL this far into a file.
_SNIFFED = 8000


class Decoded(NamedTuple):
    """Text with its own line ends, and what it takes to write the same bytes again."""

    raw: str
    codec: str
    has_mark: bool = False

    @property
    def text(self) -> str:
        """The text with every line ending in one LF."""
        return LINE_END.sub("\n", self.raw) if "\r" in self.raw else self.raw

    def encode(self, raw: str) -> bytes:
        return (_MARK * self.has_mark + raw).encode(self.codec, "surrogateescape")


def decode(data: bytes) -> Decoded:
    """Raises Unreadable for bytes that are no text."""
    codec = _codec_of(data)
    try:
        text = data.decode(codec, "surrogateescape" if codec in ("utf-8", "cp1252") else "strict")
    except UnicodeDecodeError as error:
        raise Unreadable(f"it is broken {codec.upper()} at byte {error.start}") from None
    return Decoded(text.removeprefix(_MARK), codec, text.startswith(_MARK))


def _codec_of(data: bytes) -> str:
    # chardet takes a tenth of a second to start, and calls text with colour codes binary.
    with suppress(UnicodeDecodeError):
        if "\0" not in data.decode():
            return "utf-8"
    import chardet

    codec = chardet.detect(data, include_encodings=_SUPPORTED, compat_names=False)["encoding"]
    if codec is None:
        raise Unreadable("it holds binary data")
    if codec in ("utf-16", "utf-32"):  # a fix writes the byte order that it found
        return f"{codec}-le" if data.startswith(b"\xff") else f"{codec}-be"
    return codec


def source_bytes(data: bytes) -> bytes | None:
    """Source code in an ASCII-compatible encoding with LF line ends; None for a binary."""
    if data.find(b"\0", 0, _SNIFFED) >= 0:
        try:
            return decode(data).text.encode("utf-8", "replace")
        except Unreadable:
            return None
    data = data.removeprefix(_MARK.encode())
    if b"\r" not in data:
        return data
    data = data.replace(b"\r\n", b"\n")
    # Among LFs, a lone CR ends no line for git or an editor, and so none for a citation.
    return data if b"\n" in data else data.replace(b"\r", b"\n")


def readable(data: bytes) -> str:
    """A piece of source code as text."""
    return data.decode(errors="replace")
