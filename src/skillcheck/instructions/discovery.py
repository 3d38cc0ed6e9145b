"""Which files of a tree are instruction files."""

from __future__ import annotations

import html
import posixpath
import string
from collections.abc import Container, Iterable, Iterator, Sequence
from urllib.parse import unquote

from skillcheck import limits
from skillcheck.errors import Unreadable
from skillcheck.instructions.bases import joined
from skillcheck.instructions.configuration import MANIFEST_FOLDER, named_paths
from skillcheck.packs import Packs
from skillcheck.plumbing import globs
from skillcheck.plumbing.agent_json import is_configuration, strings
from skillcheck.plumbing.encoding import decode
from skillcheck.repository.snapshot import Snapshot

MARKDOWN = (".md", ".mdc", ".mdx", ".markdown")
_GEMINI_SETTINGS = ".gemini/settings.json"


def discover(snapshot: Snapshot, packs: Packs, include: Sequence[str] = ()) -> list[str]:
    """Every agent's files and the Markdown beside each skill, under the names that agents use."""
    paths = [*snapshot.files, *_through_linked_folders(snapshot)]
    test_folders = packs["agents.test-folders"]
    candidates = [p for p in paths if is_configuration(p) and not _is_test(p, test_folders)]
    configured = _selected(packs["agents.configuration"], candidates)
    plugins, listed = _declared(snapshot, packs, configured)
    for root in plugins:
        inside = [path.removeprefix(root) for path in candidates if path.startswith(root)]
        configured |= {root + path for path in _selected(packs["agents.plugin-files"], inside)}
    folders = tuple(f"{path}/" for path in listed)
    configured |= {
        path
        for path in (paths if listed else ())
        if (path.endswith(MARKDOWN) and path.startswith(folders))
        or (path in listed and (path.endswith(MARKDOWN) or is_configuration(path)))
    }
    return sorted(instruction_files(paths, packs, plugins) | configured | matching(include, paths))


def instruction_files(paths: Sequence[str], packs: Packs, plugins: Iterable[str] = ()) -> set[str]:
    """`plugins` are folders, each with its last slash, that a marketplace lists."""
    # Agents read Markdown, or files in a dot folder: that rules out most of a large tree at once.
    likely = [path for path in paths if path.endswith(MARKDOWN) or "/." in f"/{path}"]
    found = _selected(packs["agents.files"], likely)
    test_folders = packs["agents.test-folders"]
    found = {path for path in found if not (is_skill(path) and _is_fixture(path, test_folders))}
    # A folder called `commands` or `agents` holds instructions only in a plugin.
    prose = [path for path in likely if path.endswith(MARKDOWN)]
    for root in {*plugins, *_marked_plugins(likely, packs)}:
        inside = [path.removeprefix(root) for path in prose if path.startswith(root)]
        files = (root + path for path in _selected(packs["agents.plugin-files"], inside))
        found.update(path for path in files if not _is_fixture(path, test_folders))
    skills = {posixpath.dirname(path) for path in found if is_skill(path)}
    found.update(p for p in likely if p.endswith(".md") and _is_beside(p, skills, test_folders))
    return found


def _selected(patterns: Iterable[str], paths: Sequence[str]) -> set[str]:
    return {path for pattern in patterns for path in globs.select(pattern, paths)}


def _declared(snapshot: Snapshot, packs: Packs, files: set[str]) -> tuple[set[str], set[str]]:
    """The plugins of these files, and the paths at which they say that instructions are."""
    plugins, listed = set(_marked_plugins(sorted(files), packs)), set()
    for path in (p for p in files if MANIFEST_FOLDER in p or p.endswith(_GEMINI_SETTINGS)):
        try:
            text = decode(
                snapshot.read(snapshot.real_path(path) or path, limits.DOCUMENT_BYTES)
            ).text
        except Unreadable:
            continue  # it is reported when it is read as a document
        for target, base, key in named_paths(path, text, packs):
            if (whole := joined(base[1:], target.text)) is None:
                continue
            if key == "source":
                plugins.add(f"{whole}/".lstrip("/"))
            elif whole and key in packs["agents.manifest-keys"] and key != "skills":
                listed.add(whole)
        names = {f"/{v.text}" for v in strings(text) if v.keys[:2] == ("context", "fileName")}
        listed.update(
            file for name in names for file in snapshot.files if f"/{file}".endswith(name)
        )
    return plugins, listed


def is_prompt(names: Sequence[str], packs: Packs) -> bool:
    """Whether a document of these names is a command or a skill, and no memory file."""
    is_memory = bool(_selected(packs["agents.importers"], names))
    return bool(_selected(packs["agents.prompts"], names)) and not is_memory


def is_skill(path: str) -> bool:
    return posixpath.basename(path).lower() == "skill.md"


def _is_fixture(path: str, test_folders: Container[str]) -> bool:
    """`tests/a/SKILL.md` is one; `skills/tests/a/SKILL.md` and `tests/.claude/...` are not."""
    parts = ["", *path.split("/")]
    return any(
        parts[at] in test_folders and parts[at - 1] != "skills" and parts[at + 1][0] != "."
        for at in range(1, len(parts) - 2)
    )


def _is_test(path: str, test_folders: Container[str]) -> bool:
    return any(folder in test_folders for folder in path.split("/")[:-1])


def _marked_plugins(paths: Sequence[str], packs: Packs) -> Iterator[str]:
    for mark in packs["agents.plugin-marks"]:
        yield from (path.removesuffix(mark) for path in paths if f"/{path}".endswith(f"/{mark}"))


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


def decoded(target: str) -> str:
    """A link's path without its query, entities, escapes and percent-encoding."""
    written = html.unescape(target).partition("?")[0]
    for mark in string.punctuation if "\\" in written else "":
        written = written.replace(f"\\{mark}", mark) if mark != "\\" else written
    return unquote(written).replace("\\", "/")


def link_path(document: str, target: str) -> str | None:
    """Where a link leads from its document's folder, or from the root after a leading slash."""
    path = decoded(target)
    return joined("" if path.startswith("/") else posixpath.dirname(document), path.lstrip("/"))
