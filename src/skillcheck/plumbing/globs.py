"""Brace lists and glob patterns over slash-separated paths, in bounded time."""

from __future__ import annotations

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

from skillcheck import limits
from skillcheck.errors import Unreadable

_BRACE_LIST = re.compile(r"\{([^{},]*,[^{}]*)\}")


def expand_braces(pattern: str) -> list[str]:
    """`a.{h,cpp}` gives two paths. Raises Unreadable past the limit."""
    done: list[str] = []
    pending = [pattern]
    while pending:
        text = pending.pop()
        if group := _BRACE_LIST.search(text):
            head, tail = text[: group.start()], text[group.end() :]
            pending += [head + choice.strip() + tail for choice in reversed(group[1].split(","))]
        else:
            done.append(text)
        if len(done) + len(pending) > limits.BRACE_EXPANSIONS:
            raise Unreadable(f"its braces give more than {limits.BRACE_EXPANSIONS} paths")
    return list(dict.fromkeys(done))


def is_glob(text: str) -> bool:
    return "*" in text or "?" in text or "[" in text


def split(pattern: str) -> tuple[str, str]:
    """The leading folders that hold no wildcard, and the rest."""
    parts = pattern.split("/")
    count = next((at for at, part in enumerate(parts) if is_glob(part)), len(parts) - 1)
    return "/".join(parts[:count]), "/".join(parts[count:])


def moved_folder(pattern: str, old: str, new: str) -> tuple[str, str] | None:
    """Where the wildcards start, before and after a match moved with all that they cover."""
    fixed, wild = split(pattern)
    at = f"/{old}".find(f"/{fixed}/") if "/" in wild or "**" in wild else None
    if at is not None and at < 0:
        return None
    folder = old.rpartition("/")[0] if at is None else old[: at + len(fixed)]
    covered = "/" + old[len(folder) :].lstrip("/")
    return (folder, new[: -len(covered)]) if f"/{new}".endswith(covered) else None


def matches(pattern: str, path: str) -> bool:
    """`*` stays within one folder, and `**` crosses any number of them."""
    names = path.split("/")
    reached = {0}
    for part in pattern.split("/"):
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and fnmatchcase(names[at], part)}
        if not reached:
            return False
    return len(names) in reached


def select(pattern: str, paths: Iterable[str]) -> list[str]:
    """The paths that match. Most are ruled out by the pattern's longest literal pieces."""
    for literal in sorted(re.split(r"\[.*\]|[*?/\[]", pattern), key=len, reverse=True)[:3]:
        paths = [path for path in paths if literal in path]
    return [path for path in paths if matches(pattern, path)]
