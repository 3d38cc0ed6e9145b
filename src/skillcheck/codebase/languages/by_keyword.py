"""Languages without a grammar here: comments by their marks, definitions by their keywords."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from skillcheck.codebase.languages.base import (
    Condition,
    Definition,
    Kind,
    Span,
    c_comments,
    line_at,
)

_KEYWORD = re.compile(
    rb"\b(?:(?P<function>fn|func|function|def|macro)|(?P<macro>option)"
    rb"|class|struct|enum|interface|trait|type|const)"
    rb"[ \t(]+(?:\([^()]*\) )?$"
)
_CMAKE_DEFAULT = re.compile(rb'\s+"[^"]*"\s+(ON|OFF)\s*\)')
_SHELL_FUNCTION = re.compile(rb"\w+ ?\(\) ?\{")
_HASH_COMMENT = re.compile(rb"^[ \t]*#[^\n]*", re.MULTILINE)
_NAME = re.compile(rb"\w*")


def _hash_comments(source: bytes) -> Iterator[Span]:
    return (found.span() for found in _HASH_COMMENT.finditer(source))


@dataclass
class KeywordLanguage:
    EXTENSIONS: tuple[str, ...]
    find_comments: Callable[[bytes], Iterator[Span]]

    def comments(self, source: bytes) -> Iterator[Span]:
        return self.find_comments(source)

    def is_plainly_code(self, source: bytes, offset: int) -> bool:
        return False

    def may_define(self, before: bytes, after: bytes) -> bool:
        return bool(_KEYWORD.search(before)) or (not before and after.lstrip()[:2] == b"()")

    def outline(self, source: bytes) -> KeywordOutline:
        return KeywordOutline(source)


@dataclass
class KeywordOutline:
    source: bytes

    def definition_at(self, offset: int) -> Definition | None:
        keyword = _KEYWORD.search(self.source[max(0, offset - 80) : offset])
        name = _NAME.match(self.source, offset)
        if name is None or not (keyword or _SHELL_FUNCTION.match(self.source, offset)):
            return None
        line = line_at(self.source, offset)
        kind: Kind = "function" if keyword is None or keyword["function"] else "class"
        if keyword and keyword["macro"]:
            default = _CMAKE_DEFAULT.match(self.source, name.end())
            value = default[1].decode() if default else ""
            return Definition(name[0].decode(), "macro", offset, line, line, value=value)
        return Definition(name[0].decode(), kind, offset, line, line)

    def function_around(self, offset: int) -> Definition | None:
        return None

    def conditions(self, offset: int) -> list[Condition]:
        return []


SLASH_COMMENTS = KeywordLanguage(
    (
        *("rs", "go", "js", "jsx", "mjs", "cjs", "ts", "tsx", "java", "kt", "scala", "swift"),
        *("cs", "proto", "td", "mlir"),
    ),
    c_comments,
)
HASH_COMMENTS = KeywordLanguage(
    (
        *("sh", "bash", "zsh", "rb", "pl", "cmake", "mk", "bzl", "yaml", "yml", "toml", "cfg"),
        *("ini", "Makefile", "Dockerfile", "CMakeLists.txt"),
    ),
    _hash_comments,
)
PLAIN_TEXT = KeywordLanguage((), lambda _: iter(()))
