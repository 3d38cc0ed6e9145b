"""What is read from the text of C and C++, and what is blanked so that the grammar can read on.

Blanking keeps every offset and line.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from skillcheck.codebase.facts import Fact
from skillcheck.codebase.providers.trees import shortened

_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_RAW_STRING = rb'R"(?P<fence>\w{0,16})\(.*?(?:\)(?P=fence)"|\Z)'
_COMMENT_OR_STRING = re.compile(
    rb"//[^\n]*|/\*.*?(?:\*/|\Z)|\"[^\"\\\n]*(?:\\.[^\"\\\n]*)*\"?|'\\?.'|" + _RAW_STRING, re.S
)
_DIRECTIVE = re.compile(
    rb"\n[ \t]*#[ \t]*(?P<keyword>\w*)[ \t]*(?P<rest>[^\n\\]*(?:\\.[^\n\\]*)*)|" + _RAW_STRING, re.S
)
_DEFINE = re.compile(r"(\w+)(?:\(([^)]*)\))?(.*)", re.S)
_FOREIGN = re.compile(
    rb"__(?:global|device|host|shared|constant|managed|forceinline|noinline|restrict|grid_constant)__"
    rb"|__(?:launch_bounds__|attribute__|align__|declspec)\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
    rb"|<<<[^;]{0,500}?>>>|\{%[^%]{0,500}%\}|\{#[^#]{0,500}#\}|\{\{ [a-z_][^{},\n]{0,200} \}\}"
)
# The grammar takes no braces as a parameter's default.
_BRACED_DEFAULT = re.compile(rb"= ?(\{[^{}();\n]{0,200}\})(?=\s*[,)])")
# A word in capitals, the gap after it, and the word that follows.
_CAPITALS = re.compile(rb"([A-Z](?<!\w.)[A-Z0-9_]{2,})(\s+)(?=([A-Za-z_~]\w*))")
_QUALIFIER_ENDINGS = (
    *(b"_DEVICE", b"_HOST", b"INLINE", b"_API", b"_EXPORT", b"_CONSTEXPR", b"_EXTERN"),
    *(b"_GLOBAL", b"_DLL", b"_NODISCARD", b"_DEPRECATED", b"_UNUSED", b"_RESTRICT"),
)
_SPECIFIERS = {b"static", b"inline", b"constexpr", b"extern", b"virtual", b"explicit"}
_DECLARATION_STARTS = _SPECIFIERS | {
    *(b"void", b"auto", b"bool", b"int", b"float", b"double", b"char", b"unsigned", b"typename"),
    *(b"class", b"struct", b"enum", b"template", b"namespace", b"using", b"typedef", b"friend"),
    *(b"public", b"private", b"protected"),
}


class Directive(NamedTuple):
    """A preprocessor line, with those that continue it."""

    keyword: bytes
    rest: str
    start: int
    end: int
    line: int


def directives_in(code: bytes) -> Iterator[Directive]:
    """`code` has its comments blanked."""
    line, counted = 1, 0
    # With a line break in front, a match starts at the offset of its line in `code`.
    for found in _DIRECTIVE.finditer(b"\n" + code):
        if (keyword := found["keyword"]) is not None:
            line, counted = line + code.count(b"\n", counted, found.start()), found.start()
            rest = found["rest"].decode(errors="replace")
            yield Directive(keyword, rest, found.start(), found.end() - 1, line)


class Preprocessed:
    """`code` has no comments, and `plain` has only what the grammar knows."""

    def __init__(self, source: bytes) -> None:
        self.code = _COMMENT_OR_STRING.sub(_without_comment, source)
        self.directives: list[Fact] = []
        self._conditions: list[int] = []
        self._insertions: list[int] = []
        self._plain = bytearray(self.code)
        self._read_directives()
        self.macros = {fact.name: fact for fact in self.directives if fact.kind == "macro"}
        self._blank_foreign_syntax()
        self._blank_attribute_macros()
        self._insertions.sort()
        self.plain = bytes(self._plain)

    def inserts_text(self, start: int, end: int) -> bool:
        """Whether an #include, a macro or a template may put declarations here."""
        return bisect_left(self._insertions, start) < bisect_left(self._insertions, end)

    def first_condition(self, start: int, end: int) -> int | None:
        index = bisect_left(self._conditions, start)
        return next((at for at in self._conditions[index : index + 1] if at < end), None)

    def _blank(self, start: int, end: int) -> None:
        self._plain[start:end] = self._plain[start:end].translate(_SPACES)

    def _read_directives(self) -> None:
        alternative: int | None = None
        for keyword, rest, start, end, line in directives_in(self.code):
            self._blank(start, end)
            if keyword == b"define" and (macro := _macro(rest, line)):
                self.directives.append(macro)
            elif keyword == b"include":
                path = rest.strip().strip('<>"')
                self.directives.append(Fact(path, "import", line, line, rest.strip()))
                self._insertions.append(start)
            elif keyword.startswith((b"if", b"el", b"endif")):
                self._conditions.append(start)
                if alternative is not None and not keyword.startswith(b"if"):
                    self._drop_if_unbalanced(alternative, start)
                alternative = end if keyword.startswith(b"el") else None

    def _drop_if_unbalanced(self, start: int, end: int) -> None:
        """Two branches that each open the same block would leave it open."""
        if self.code.count(b"{", start, end) != self.code.count(b"}", start, end):
            self._blank(start, end)
            self._insertions.append(start)

    def _blank_foreign_syntax(self) -> None:
        for found in _FOREIGN.finditer(bytes(self._plain)):
            self._blank(*found.span())
            if found[0].startswith(b"{"):
                self._insertions.append(found.start())
            if found[0].startswith(b"{{"):
                self._plain[found.start() : found.end()] = b"j" * len(found[0])
        for found in _BRACED_DEFAULT.finditer(bytes(self._plain)):
            self._plain[found.start(1) : found.end(1)] = b"j" * len(found[1])

    def _blank_attribute_macros(self) -> None:
        text = bytes(self._plain)
        for found in _CAPITALS.finditer(text):
            word, gap, following = found.groups()
            before = text[max(0, found.start() - 8) : found.start()]
            is_head = before.endswith((b"class ", b"struct ")) and b"_" in word
            if is_head:
                # In `struct TREE_API Tree {`, but not in `struct TREE_INFO info;`.
                after = text[found.end(3) : found.end(3) + 80].lstrip()
                if following != b"final" and after.startswith((b"{", b":", b"final")):
                    self._blank(*found.span(1))
            elif word.endswith(_QUALIFIER_ENDINGS) or self._is_qualifier(word.decode()):
                self._blank(*found.span(1))
            elif following in _DECLARATION_STARTS:
                self._blank(*found.span(1))
                if b"\n" in gap:  # On a line of its own, it may stand for whole declarations.
                    self._insertions.append(found.start())

    def _is_qualifier(self, word: str) -> bool:
        macro = self.macros.get(word)
        if macro is None or macro.traits:
            return False
        return set(_FOREIGN.sub(b" ", (macro.value or "").encode()).split()) <= _SPECIFIERS


def _without_comment(found: re.Match[bytes]) -> bytes:
    return found[0].translate(_SPACES) if found[0].startswith(b"/") else found[0]


def on_one_line(text: str) -> str:
    """Spaces count only inside quotes."""
    pieces = map(str.strip, text.split("\n")) if '"' in text or "'" in text else text.split()
    return shortened(" ".join(filter(None, pieces)))


def _macro(text: str, line: int) -> Fact | None:
    found = _DEFINE.match(text.replace("\\\n", "\n"))
    if found is None:
        return None
    name, listed, body = found.groups()
    fact = Fact(name, "macro", line, line + text.count("\n"), on_one_line(body) or None)
    if listed is None:
        return fact
    parameters = tuple(
        Fact(word.rstrip("."), "parameter", line, line, traits=("variadic",) * word.endswith("..."))
        for word in listed.replace(",", " ").split()
    )
    return fact._replace(members=parameters, traits=("function-like",))
