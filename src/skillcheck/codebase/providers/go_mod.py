"""go.mod: the module's path, the versions of Go, and each requirement."""

from __future__ import annotations

from skillcheck.codebase.facts import Fact
from skillcheck.codebase.providers.reading import MALFORMED, Listing, quoted, read

_ADD_NO_REQUIREMENT = ("exclude", "godebug", "ignore", "replace", "retract", "tool")


def outline(source: bytes) -> Fact:
    return read(source, _members)


def _members(text: str) -> Listing:
    members, why_open = [], ""
    block: list[str] = []
    for line, content in enumerate(text.split("\n"), 1):
        code, _, comment = content.partition("//")
        words = [word.strip('"`') for word in code.replace("(", " ( ").split()]
        if not words:
            continue
        match block + words:
            case [verb, "("]:
                block = [verb]
            case [_, ")"]:
                block = []
            case ["module", path]:
                members.append(Fact("module", "key", line, line, quoted(path)))
            case ["go" | "toolchain" as name, version] | ["require", name, version]:
                traits = ("indirect",) if comment.strip().startswith("indirect") else ()
                members.append(Fact(name, "dependency", line, line, version, traits=traits))
            case [verb, *_] if verb not in _ADD_NO_REQUIREMENT:
                why_open = why_open or f"line {line} is not understood"
    return members, MALFORMED if block else why_open
