"""An agent's JSON files of hooks, servers and plugins. Any of their values may be a secret."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

HIDDEN = "•"

_NAME = re.compile(
    r"""(?:^|/)(?: \.(?:claude|gemini)/settings(?:\.local)?
      | \.claude-plugin/(?:plugin|marketplace)
      | (?:[^/]*[._-])?(?:hooks|mcp|lsp)(?:[._-](?:config|servers))? )\.json$""",
    re.VERBOSE,
)
# The json module gives no positions, and a malformed file must keep its secrets too.
_TOKEN = re.compile(
    r'(?P<string>"(?:[^"\\\n]|\\.)*"?)(?P<colon>[ \t]*:)?|(?P<mark>[{}\[\],])'
    r'|//.*|/\*(?s:.*?)(?:\*/|\Z)|[^\s"{}\[\],]+'
)
_PLAIN_KEY = re.compile(r'"[\w$@./: -]*"')
_VARIABLE = re.compile(r"\$\{[A-Z][A-Z0-9_]*\}|\$CLAUDE_[A-Z_]+")
_DEEPEST = 12


class Value(NamedTuple):
    """A string as it is written, without its quotes. `keys` lead to it; a list's are numbers."""

    keys: tuple[str | int, ...]
    text: str
    start: int


def is_configuration(path: str) -> bool:
    return path.endswith(".json") and _NAME.search(path) is not None


def strings(text: str) -> Iterator[Value]:
    keys: list[str | int] = []
    for token in _TOKEN.finditer(text):
        mark, string = token["mark"], token["string"]
        if mark in ("{", "["):
            keys.append("" if mark == "{" else 0)
        elif not keys:
            continue
        elif mark in ("}", "]"):
            keys.pop()
        elif mark and isinstance(keys[-1], int):
            keys[-1] += 1
        elif token["colon"]:
            keys[-1] = string[1:-1]
        elif string and len(keys) <= _DEEPEST:
            yield Value(tuple(keys), string[1:-1], token.start() + 1)


def without_values(text: str, shown: Iterable[tuple[int, int]] = ()) -> str:
    """The keys, the names of variables and the `shown` spans, each at its own offset."""

    def hidden(token: re.Match[str]) -> str:
        string = token["string"]
        if token["mark"] or (token["colon"] and _PLAIN_KEY.fullmatch(string)):
            return token[0]
        if string and string[1:].endswith('"'):
            return f'"{HIDDEN * (len(string) - 2)}"{token["colon"] or ""}'
        return token[0] if token[0] in ("true", "false", "null") else re.sub(".", HIDDEN, token[0])

    characters = list(_TOKEN.sub(hidden, text))
    for start, end in (*shown, *(found.span() for found in _VARIABLE.finditer(text))):
        characters[start:end] = text[start:end]
    return "".join(characters)
