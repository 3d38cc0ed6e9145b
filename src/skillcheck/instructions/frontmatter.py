"""Frontmatter, read line by line. Real files often hold invalid YAML, and positions matter."""

from __future__ import annotations

import re
from typing import NamedTuple

from skillcheck import limits

_FRONTMATTER = re.compile(r"---[ \t]*\n(.*?\n|)(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_KEY = re.compile(r"^([A-Za-z_][\w-]*)[ \t]*:[ \t]*(?:[>|][-+]?[ \t]*$)?", re.MULTILINE)
_ITEM = re.compile(r"(?:\{[^{}\n]*\}|[^,\n])+")
_COMMENT = re.compile(r"(?<!\S)#[^\n]*")


class Field(NamedTuple):
    """A top-level key, and where its value stands."""

    key: str
    start: int
    end: int


def read_frontmatter(text: str) -> tuple[list[Field], int]:
    """The fields, and the offset at which the body starts."""
    found = _FRONTMATTER.match(text, 0, limits.FRONTMATTER_CHARACTERS)
    keys = list(_KEY.finditer(text, *found.span(1))) if found else []
    if not found or not keys:
        return [], 0
    ends = [key.start() for key in keys[1:]] + [found.end(1)]
    fields = [Field(key[1], key.end(), end) for key, end in zip(keys, ends, strict=True)]
    return fields, found.end()


def items(value: str) -> list[tuple[int, str]]:
    """The entries of a YAML list, a flow list or a comma string, each with its offset."""
    value = _COMMENT.sub(lambda comment: " " * len(comment[0]), value)
    inner = value.strip()
    if inner.startswith("[") and inner.endswith("]"):
        value = value.replace(inner, f" {inner[1:-1]} ")
    found = []
    for item in _ITEM.finditer(value):
        if entry := item[0].strip().removeprefix("- ").strip(" \"'"):
            found.append((item.start() + item[0].index(entry), entry))
    return found


def scalars(text: str) -> dict[str, str]:
    """Each key's value, without quotes."""
    fields, _ = read_frontmatter(text)
    return {field.key: text[field.start : field.end].strip().strip("\"'") for field in fields}
