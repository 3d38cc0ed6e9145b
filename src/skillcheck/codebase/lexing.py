"""Comments, strings and likely definitions, told without parsing."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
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
    """`is_plain` is a quick look at an offset that mostly spares lexing: False means "look closer".

    `may_define` tells from the rest of a name's line whether it is worth parsing the file.
    """

    spans: Callable[[bytes], Iterator[Span]]
    is_plain: Callable[[bytes, int], bool]
    may_define: Callable[[bytes, bytes], bool]


def _marked(pattern: re.Pattern[bytes], mark: bytes) -> Callable[[bytes], Iterator[Span]]:
    def spans(source: bytes) -> Iterator[Span]:
        for found in pattern.finditer(source):
            start, end = found.span()
            yield start, end, "comment" if source[start] == mark[0] else "string"

    return spans


def _python_spans(source: bytes) -> Iterator[Span]:
    """A docstring counts as a comment."""
    for start, end, region in _marked(_PYTHON, b"#")(source):
        if source.startswith((b'"""', b"'''"), start):
            earlier, _, indent = source[max(0, start - 200) : start].rpartition(b"\n")
            is_argument = earlier.rstrip().endswith((b"(", b",", b"[", b"\\", b"+"))
            if not is_argument and indent.strip() in (b"", b"r"):
                region = "comment"
        yield start, end, region


def _line_lacks(source: bytes, offset: int, marks: bytes) -> bool:
    line = source[source.rfind(b"\n", 0, offset) + 1 : offset]
    return len(line.translate(None, marks)) == len(line)


def _is_plain_c(source: bytes, offset: int) -> bool:
    is_closed = source.rfind(b"/*", 0, offset) <= source.rfind(b"*/", 0, offset)
    return is_closed and _line_lacks(source, offset, b"/\"'`")


def _is_plain_python(source: bytes, offset: int) -> bool:
    is_closed = source.count(b'"""', 0, offset) % 2 == 0 and source.find(b"'''", 0, offset) < 0
    return is_closed and _line_lacks(source, offset, b"#\"'")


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


_PLAIN_TEXT = Lexer(lambda _: iter(()), lambda *_: True, lambda *_: True)
_HASH_COMMENTS = Lexer(_marked(_HASH, b"#"), partial(_line_lacks, marks=b"#"), lambda *_: True)
_LEXERS = {
    ending: lexer
    for endings, lexer in (
        ("py pyi pyx", Lexer(_python_spans, _is_plain_python, _may_define_python)),
        (
            "c cc cpp cxx h hh hpp hxx inc inl ipp cu cuh hip cl jinja"
            " rs go java kt scala swift cs proto td mlir",
            Lexer(_marked(_C, b"/"), _is_plain_c, _may_define_c),
        ),
        (
            "js jsx mjs cjs ts tsx mts cts jsonc",
            Lexer(_marked(_JAVASCRIPT, b"/"), _is_plain_c, _may_define_c),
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
