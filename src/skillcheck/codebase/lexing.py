"""Comments, strings and likely definitions, told without parsing."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import Literal, NamedTuple

Region = Literal["code", "string", "comment"]
Span = tuple[int, int, Region]

_C = re.compile(
    rb"""//[^\n]*|/\*[^*]*(?:\*+[^*/][^*]*)*\**/?|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'(?:\\.|[^'\\\n])'""",
    re.DOTALL,
)
_JAVASCRIPT = re.compile(_C.pattern + rb"|'[^'\\\n]*'|`[^`]*`", re.DOTALL)
_PYTHON = re.compile(
    rb'''\#[^\n]*
    |"""[^"\\]*(?:(?:\\.|"(?!""))[^"\\]*)*(?:""")?
    |\'\'\'[^'\\]*(?:(?:\\.|'(?!\'\'))[^'\\]*)*(?:\'\'\')?
    |"[^"\\\n]*(?:\\.[^"\\\n]*)*"?
    |'[^'\\\n]*(?:\\.[^'\\\n]*)*'?''',
    re.VERBOSE | re.DOTALL,
)
_HASH = re.compile(rb"#(?<!\S#)[^\n]*")
_TO_SPACES = bytes(10 if byte == 10 else 32 for byte in range(256))


class Lexer(NamedTuple):
    """`spans` starts at an offset outside any string or comment.

    `long_spans` gives where each stretch that may hold one of several lines starts and ends.
    `may_define` tells from the rest of a name's line whether it is worth parsing the file.
    """

    spans: Callable[[bytes, int], Iterator[Span]]
    long_spans: Callable[[bytes], list[int]]
    may_define: Callable[[bytes, bytes], bool]


def _marked(pattern: re.Pattern[bytes], mark: bytes) -> Callable[[bytes, int], Iterator[Span]]:
    def spans(source: bytes, offset: int) -> Iterator[Span]:
        for found in pattern.finditer(source, offset):
            start, end = found.span()
            yield start, end, "comment" if source[start] == mark[0] else "string"

    return spans


def _python_spans(source: bytes, offset: int) -> Iterator[Span]:
    """A docstring counts as a comment."""
    for found in _PYTHON.finditer(source, offset):
        start, end = found.span()
        is_comment = source[start] == ord("#")
        if source.startswith((b'"""', b"'''"), start):
            earlier, _, indent = source[max(0, start - 200) : start].rpartition(b"\n")
            is_argument = earlier.rstrip().endswith((b"(", b",", b"[", b"\\", b"+"))
            is_comment = not is_argument and indent.strip() in (b"", b"r")
        yield start, end, "comment" if is_comment else "string"


def _c_long_spans(source: bytes) -> list[int]:
    edges: list[int] = []
    while (opening := source.find(b"/*", edges[-1] if edges else 0)) >= 0:
        closing = source.find(b"*/", opening + 1)
        edges += [opening, closing + 2 if closing >= 0 else len(source)]
    return edges


def _python_long_spans(source: bytes) -> list[int]:
    edges = list(accumulate(len(piece) + 3 for piece in source.split(b'"""')[:-1]))
    # With two kinds of quote, only lexing from the start tells which is inside which.
    return [0] if b"'''" in source else [edge - 3 * (n % 2 == 0) for n, edge in enumerate(edges)]


def _may_define_c(before: bytes, after: bytes) -> bool:
    lead = before.rstrip()
    if not lead:
        return after.lstrip()[:1] in b"(,=:?{<" or after[:1] == b" "
    is_after_type = lead[-1:].isalnum() or lead[-1:] in b"_>*&:{,)!"
    return is_after_type and not lead.endswith((b"return", b"->"))


def _may_define_python(before: bytes, after: bytes) -> bool:
    lead, rest = before.strip(), after.lstrip()
    is_first = lead in (b"", b"self.") or lead.startswith((b"def ", b"async def "))
    is_bound = rest[:1] in b":=,)" and not rest.startswith(b"==")
    return (is_first and is_bound) or lead.endswith((b"def", b"class"))


_PLAIN_TEXT = Lexer(lambda *_: iter(()), lambda _: [], lambda *_: True)
_HASH_COMMENTS = Lexer(_marked(_HASH, b"#"), lambda _: [], lambda *_: True)
_LEXERS = {
    ending: lexer
    for endings, lexer in (
        ("py pyi pyx", Lexer(_python_spans, _python_long_spans, _may_define_python)),
        (
            "c cc cpp cxx h hh hpp hxx inc inl ipp cu cuh hip cl jinja"
            " rs go java kt scala swift cs proto td mlir",
            Lexer(_marked(_C, b"/"), _c_long_spans, _may_define_c),
        ),
        (
            "js jsx mjs cjs ts tsx mts cts jsonc",
            Lexer(_marked(_JAVASCRIPT, b"/"), _c_long_spans, _may_define_c),
        ),
        (
            "sh bash zsh rb pl cmake mk bzl yaml yml toml cfg ini"
            " Makefile Dockerfile CMakeLists.txt justfile Justfile",
            _HASH_COMMENTS,
        ),
    )
    for ending in endings.split()
}


def lexer_of(path: str) -> Lexer:
    name = path.rpartition("/")[2]
    return _LEXERS.get(name) or _LEXERS.get(name.rpartition(".")[2], _PLAIN_TEXT)


def blanked(source: bytes, spans: Iterable[Span]) -> bytes:
    """The source with these spans turned to spaces, so that offsets and lines stay."""
    result = bytearray(source)
    for start, end, _ in spans:
        result[start:end] = source[start:end].translate(_TO_SPACES)
    return bytes(result)
