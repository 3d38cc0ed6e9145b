"""INI files, as configparser reads them. That library keeps no line numbers, so it is not used."""

from __future__ import annotations

from collections.abc import Iterator

from skillcheck.codebase.facts import Fact
from skillcheck.codebase.providers.reading import Listing, NotUnderstood, read, untyped


def outline(source: bytes) -> Fact:
    return read(source, _members)


def _members(text: str) -> Listing:
    top: list[Fact] = []
    keys = top
    sections: list[tuple[str, int, list[Fact]]] = []
    for line, end_line, (head, *more) in _entries(text):
        if head.startswith("[") and "]" in head:
            keys = []
            sections.append((head[1 : head.rindex("]")], line, keys))
            continue
        name = head.partition("=")[0].partition(":")[0]
        if name == head and len(name.split()) > 1:
            raise NotUnderstood(f"line {line} is neither a section nor a key")
        value = "\n".join([head[len(name) + 1 :], *more]).strip()
        keys.append(Fact(name.strip(), "key", line, end_line, untyped(value) if value else None))
    has_defaults = any(name == "DEFAULT" for name, _, _ in sections)
    for name, line, keys in sections:
        bases = ("DEFAULT",) if has_defaults and name != "DEFAULT" else ()
        end_line = keys[-1].end_line if keys else line
        top.append(Fact(name, "key", line, end_line, members=tuple(keys), bases=bases))
    return top, ""


def _entries(text: str) -> Iterator[tuple[int, int, list[str]]]:
    """Each header or key, with the lines that are indented under a key."""
    first = last = key_indent = 0
    lines: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        content, indent = line.strip(), len(line) - len(line.lstrip())
        if not content or content[0] in "#;":
            continue
        if lines and (indent <= key_indent or lines[0].startswith("[")):
            yield first, last, lines
            lines = []
        if not lines:
            first, key_indent = number, indent
        lines.append(content)
        last = number
    if lines:
        yield first, last, lines
