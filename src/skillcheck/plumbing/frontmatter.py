"""Frontmatter. Agents accept invalid YAML in it, so each field is given to PyYAML on its own."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from skillcheck import limits

if TYPE_CHECKING:
    from yaml import Node

_KEY = re.compile(
    r"""^["']?([A-Za-z_][\w-]*)["']?[ \t]*:([ \t]*(?:[>|][-+]?[ \t]*$)?)""", re.MULTILINE
)
_PLAIN_WORD = re.compile(r"\w[\w.-]*")
_ITEM = re.compile(r"(?:\{[^{}\n]*\}|[^,\n])+")


class Field(NamedTuple):
    """A top-level key, and where its value stands."""

    key: str
    start: int
    end: int


def read_frontmatter(text: str) -> tuple[list[Field], int]:
    """The fields, and the offset at which the body starts."""
    keys, body = _keys(text)
    return [Field(key[1], key.end(), end) for key, end in keys], body


def scalar(text: str, name: str) -> tuple[str, int] | None:
    """A key's value and its line. A value that is no YAML scalar is taken as it is written."""
    for key, end in _keys(text)[0]:
        if key[1] == name:
            written = text[key.start(2) : end]
            value = written.strip(" \t\n\"'")
            node = None if _PLAIN_WORD.fullmatch(value) else _composed(written)
            value = node.value.strip() if node and isinstance(node.value, str) else value
            return (value, text.count("\n", 0, key.start()) + 1) if value else None
    return None


def items(value: str) -> list[tuple[int, str]]:
    """The entries of a YAML list, a flow list or a comma string, each with its offset."""
    found = []
    for start, end in _yaml_entries(value) or _written_entries(value):
        for item in _ITEM.finditer(value, start, end):
            if entry := item[0].strip().strip("\"'"):
                found.append((item.start() + item[0].index(entry), entry))
    return found


def _keys(text: str) -> tuple[list[tuple[re.Match[str], int]], int]:
    """Each key with the end of its value, and the start of the body."""
    if not text.startswith("---"):
        return [], 0
    opening, *lines = text[: limits.FRONTMATTER_CHARACTERS].split("\n")
    start = end = len(opening) + 1
    for line in lines if opening.rstrip() == "---" else ():
        if line.rstrip() in ("---", "..."):
            keys = list(_KEY.finditer(text, start, end))
            ends = [*(key.start() for key in keys[1:]), end]
            body = min(end + len(line) + 1, len(text))
            return (list(zip(keys, ends, strict=True)), body) if keys else ([], 0)
        end += len(line) + 1
    return [], 0


def _composed(value: str) -> Node | None:
    import yaml

    try:
        # The loader that is written in C overruns its stack on deep nesting.
        node: Node | None = yaml.compose(value, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        return None
    return node


def _yaml_entries(value: str) -> list[tuple[int, int]]:
    # A value may come without the indentation of its first line, which the next entry shows.
    later = [line for line in value.split("\n")[1:] if line.lstrip().startswith("- ")]
    indent = later[0].index("-") if later and value.startswith(("- ", "#")) else 0
    node = _composed(" " * indent + value)
    if node is None:
        return []
    entries = node.value if node.tag.endswith(":seq") else [node]
    if not all(isinstance(getattr(entry, "value", None), str) for entry in entries):
        return []
    spans = [(entry.start_mark.index, entry.end_mark.index) for entry in entries]
    return sorted({(start - indent, end - indent) for start, end in spans})


def _written_entries(value: str) -> list[tuple[int, int]]:
    """Each line without its list marks and comment, for a value such as `**/*.py`."""
    spans, offset = [], 0
    is_flow = value.lstrip().startswith("[") and value.partition(" #")[0].rstrip().endswith("]")
    for line in value.split("\n"):
        entry = f" {line}".partition(" #")[0].strip().removeprefix("- ")
        entry = entry.removeprefix("[").removesuffix("]") if is_flow else entry
        start = offset + line.index(entry)
        spans.append((start, start + len(entry)))
        offset += len(line) + 1
    return spans
