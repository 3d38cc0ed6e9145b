"""pip's requirements and constraints. A marker is a dependency's trait."""

from __future__ import annotations

from packaging.requirements import InvalidRequirement, Requirement

from skillcheck.codebase.facts import Fact
from skillcheck.codebase.providers.reading import Listing, joined_lines, read

_INCLUDES = ("--requirement", "--constraint", "-r", "-c")
_EDITABLE = ("--editable", "-e")


def outline(source: bytes) -> Fact:
    return read(source, _members)


def _members(text: str) -> Listing:
    members, why_open = [], ""
    uncommented = (f" {line}".expandtabs(1).partition(" #")[0] for line in text.split("\n"))
    for line, end_line, content in joined_lines("\n".join(uncommented)):
        content = content.strip()
        if flag := next((flag for flag in _INCLUDES if content.startswith(flag)), None):
            path = content.removeprefix(flag).lstrip("= ")
            members.append(Fact(path, "import", line, end_line, path, traits=(flag,)))
        elif content and (content.startswith(_EDITABLE) or not content.startswith("-")):
            try:
                members.append(_dependency(content.partition(" --")[0], line, end_line))
            except (InvalidRequirement, RecursionError):
                why_open = why_open or f"line {line} does not name its package"
    return members, why_open


def _dependency(text: str, line: int, end_line: int) -> Fact:
    requirement = Requirement(text)
    if requirement.name.endswith((".whl", ".zip", ".tar.gz")):
        raise InvalidRequirement(text)
    # The library reorders a specifier's clauses, so they are cut from the text.
    written = text.partition(";")[0].removeprefix(requirement.name).rpartition("]")[2]
    traits = (str(requirement.marker),) if requirement.marker else ()
    value = requirement.url or written.strip(" ()")
    return Fact(requirement.name, "dependency", line, end_line, value, traits=traits)
