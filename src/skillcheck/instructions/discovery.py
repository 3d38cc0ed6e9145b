"""Which files of a tree are instruction files."""

from __future__ import annotations

import html
import posixpath
import string
from collections.abc import Container, Iterable, Iterator, Sequence
from urllib.parse import unquote

from skillcheck.packs import Packs
from skillcheck.plumbing import globs
from skillcheck.repository.snapshot import Snapshot

MARKDOWN = (".md", ".mdc", ".mdx", ".markdown")


def discover(snapshot: Snapshot, packs: Packs, include: Sequence[str] = ()) -> list[str]:
    """Every agent's files and the Markdown beside each skill, under the names that agents use."""
    paths = [*snapshot.files, *_through_linked_folders(snapshot)]
    return sorted(instruction_files(paths, packs) | matching(include, paths))


def instruction_files(paths: Sequence[str], packs: Packs) -> set[str]:
    # Agents read Markdown, or files in a dot folder: that rules out most of a large tree at once.
    likely = [path for path in paths if path.endswith(MARKDOWN) or "/." in f"/{path}"]
    found = {path for pattern in packs["agents.files"] for path in globs.select(pattern, likely)}
    test_folders = packs["agents.test-folders"]
    found = {path for path in found if not (is_skill(path) and _is_fixture(path, test_folders))}
    found.update(p for p in _plugin_files(likely, packs) if not _is_fixture(p, test_folders))
    skills = {posixpath.dirname(path) for path in found if is_skill(path)}
    found.update(p for p in likely if p.endswith(".md") and _is_beside(p, skills, test_folders))
    return found


def is_skill(path: str) -> bool:
    return posixpath.basename(path).lower() == "skill.md"


def _is_fixture(path: str, test_folders: Container[str]) -> bool:
    """`tests/a/SKILL.md` is one; `skills/tests/a/SKILL.md` and `tests/.claude/...` are not."""
    parts = ["", *path.split("/")]
    return any(
        parts[at] in test_folders and parts[at - 1] != "skills" and parts[at + 1][0] != "."
        for at in range(1, len(parts) - 2)
    )


def _plugin_files(paths: Sequence[str], packs: Packs) -> Iterator[str]:
    """A folder called `commands` or `agents` holds instructions only in a plugin."""
    for mark in packs["agents.plugin-marks"]:
        for root in (path.removesuffix(mark) for path in paths if f"/{path}".endswith(f"/{mark}")):
            inside = [path.removeprefix(root) for path in paths if path.startswith(root)]
            for pattern in packs["agents.plugin-files"]:
                yield from (root + path for path in globs.select(pattern, inside))


def matching(
    patterns: Iterable[str], paths: Sequence[str], endings: tuple[str, ...] = MARKDOWN
) -> set[str]:
    """The paths that a glob names, and those with these endings in a folder that it names."""
    found: set[str] = set()
    for written in patterns:
        for pattern in globs.expand_braces(written.removeprefix("./").strip("/")):
            found.update(globs.select(pattern, paths))
            inside = globs.select(f"{pattern}/**", paths)
            found.update(path for path in inside if path.endswith(endings))
    return found


def _is_beside(path: str, skills: set[str], test_folders: Container[str]) -> bool:
    """A skill at the root owns only its references folder, not the whole repository."""
    if "" in skills and path.startswith(("references/", "reference/")):
        return True
    while path := posixpath.dirname(path):
        if path in skills:
            return True
        if posixpath.basename(path) in test_folders:
            break
    return False


def _through_linked_folders(snapshot: Snapshot) -> Iterator[str]:
    """`.claude/rules` may be a link to a folder, whose files then are rules."""
    for link in sorted(snapshot.symlinks):
        if "/." not in f"/{link}" or link.endswith(MARKDOWN):
            continue
        real = snapshot.real_path(link)
        if real and real not in snapshot.files:
            inside = (path for path in snapshot.files if path.startswith(f"{real}/"))
            yield from (link + path[len(real) :] for path in inside)


def link_path(document: str, target: str) -> str | None:
    """A link has one base: its document's folder, or the root after a leading slash."""
    written = html.unescape(target).partition("?")[0]
    for mark in string.punctuation if "\\" in written else "":
        written = written.replace(f"\\{mark}", mark) if mark != "\\" else written
    path = unquote(written).replace("\\", "/")
    base = "" if path.startswith("/") else posixpath.dirname(document)
    joined = posixpath.normpath(posixpath.join(base, path.lstrip("/")))
    return None if joined.split("/")[0] == ".." else "" if joined == "." else joined
