"""Files that pin a tool's version. Where only the file's name tells the tool, the name is empty."""

from __future__ import annotations

from skillcheck.codebase.facts import Fact
from skillcheck.codebase.providers import toml
from skillcheck.codebase.providers.reading import Listing, read

# What .tool-versions calls them.
_PLUGINS = {"nodejs": "node", "golang": "go"}


def outline(source: bytes) -> Fact:
    # A `rust-toolchain` without an extension may be TOML too.
    return toml.outline(source) if b"[toolchain]" in source else read(source, _members)


def _members(text: str) -> Listing:
    members, why_open = [], ""
    for line, content in enumerate(text.split("\n"), 1):
        words = content.partition("#")[0].split()
        if any("=" in word for word in words):
            why_open = why_open or f"line {line} is not a version"
            continue
        tool = words.pop(0) if len(words) > 1 and words[0][0].isalpha() else ""
        members += [Fact(_PLUGINS.get(tool, tool), "dependency", line, line, w) for w in words]
    return members, why_open
