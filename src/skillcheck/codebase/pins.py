"""The versions that a tree asks for: of dependencies, toolchains, hooks, images and of itself."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from skillcheck.codebase.facts import Fact
from skillcheck.codebase.project import dig, plain_name, unquoted
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.tree import Tree, is_test

Bound = Literal["exact", "floor", "ceiling", "series", "image", "own"]

_MANIFESTS = (
    *("pyproject.toml", "setup.cfg", "setup.py", "package.json", "Cargo.toml", "go.mod"),
    *("requirements.txt", "requirements-dev.txt", "CMakeLists.txt", ".pre-commit-config.yaml"),
    *(".python-version", ".nvmrc", ".node-version", ".tool-versions", "rust-toolchain.toml"),
    *("rust-toolchain", "Dockerfile", "docker-compose.yml", "docker-compose.yaml", "compose.yaml"),
)
# Of these there is one in every folder, and only the project's own sets a version.
_AT_THE_TOP = ("CMakeLists.txt",)
_ASIDE = ("example", "doc", "template", "third", "3rd", "vendor")
_TOOL_OF_FILE = {".python-version": "python", ".nvmrc": "node", ".node-version": "node"}
_TOOL_OF_KEY = {"requires-python": "python", "python_requires": "python", "rust-version": "rust"}
_REQUIREMENT = re.compile(
    r"(?P<name>[A-Za-z][\w.-]*)?(?:\[[^\]]*\])?\s*(?:<[=\s\d.]+,\s*)?(?P<sign>[=~^>]*)\s*(?:v|go)?"
    r"(?P<version>\d[\w.-]*)"
)
_CLASSIFIER = "Programming Language :: Python :: 3."
_MOST_MANIFESTS = 60


class Pin(NamedTuple):
    """A `series` allows later versions of the same line, as `^1.2` does."""

    name: str
    version: str
    bound: Bound
    path: str
    fact: Fact


def numbers_of(version: str) -> tuple[int, ...]:
    parts = version.partition("-")[0].split(".")
    return tuple(int(part) for part in parts if part.isdecimal() and len(part) < 12)


@remembered
def manifests(tree: Tree) -> list[str]:
    """Nearest to the root first."""
    found = (
        path
        for name in _MANIFESTS
        for path in ([name] if name in _AT_THE_TOP else tree.paths.ending_in(name))
        if path.count("/") < 3 and not is_test(path) and tree.paths.is_file(path)
        if not path.startswith(_ASIDE)
    )
    return sorted(found, key=lambda path: (path.count("/"), path))[:_MOST_MANIFESTS]


@remembered
def pins_in(tree: Tree, path: str) -> dict[str, list[Pin]]:
    """By plain name. The project's own version also has the empty name."""
    found: dict[str, list[Pin]] = {}
    for name, written, bound, fact in _entries(tree, path):
        spec = _REQUIREMENT.match(f" {written}")
        if spec is None:
            continue
        by_sign: Bound = "floor" if ">" in spec["sign"] else "series"
        is_exact = spec["sign"] in ("", "=", "==")
        pin = Pin(name, spec["version"].rstrip("."), bound if is_exact else by_sign, path, fact)
        found.setdefault(plain_name(name), []).append(pin)
    return found


_Entry = tuple[str, str, Bound, Fact]


def _entries(tree: Tree, path: str) -> Iterator[_Entry]:
    file = tree.file(path)
    if file.name == "setup.py":
        for use in file.uses("python_requires"):
            written = use.rest_of_line[1].decode(errors="replace").lstrip(" =\"'")
            yield "python", written, "floor", Fact("python_requires", "key", use.line, use.line)
        return
    outline = file.outline
    yield from _own_version(outline)
    classifiers = []
    for fact, owner in outline.walk():
        if fact.kind == "dependency" and fact.value:
            yield _dependency(file.name, fact)
        elif unquoted(fact).startswith(_CLASSIFIER):
            classifiers.append((unquoted(fact).rpartition(" ")[2], fact))
        elif fact.kind == "key":
            yield from _keyed(file.name, fact, owner)
    if classifiers:
        version, fact = max(classifiers, key=lambda pair: numbers_of(pair[0]))
        yield "python", version, "ceiling", fact


def _own_version(outline: Fact) -> Iterator[_Entry]:
    tables = (("project",), ("package",), ("workspace", "package"), ("tool", "poetry"), ())
    for table in filter(None, (dig(outline, *keys) for keys in tables)):
        version = dig(table, "version") or dig(table, "VERSION")
        name = unquoted(dig(table, "name") or table)
        if version and (name or table is not outline):
            yield from ((n, unquoted(version), "own", version) for n in {name, ""})


def _dependency(file_name: str, fact: Fact) -> _Entry:
    *_, before, last = f"/{fact.name}".split("/")
    is_major = last[:1] == "v" and last[1:].isdigit()
    name = (before if is_major else last) or _TOOL_OF_FILE.get(file_name, "rust")
    if "ockerfile" in file_name or file_name == "Containerfile":
        return name, fact.value or "", "image", fact
    is_floor = "minimum" in fact.traits or (file_name, name) == ("go.mod", "go")
    return (
        "go" if name == "toolchain" else name,
        fact.value or "",
        "floor" if is_floor else "exact",
        fact,
    )


def _keyed(file_name: str, fact: Fact, owner: Fact) -> Iterator[_Entry]:
    text = unquoted(fact)
    if fact.name in _TOOL_OF_KEY:
        yield _TOOL_OF_KEY[fact.name], text, "floor", fact
    elif fact.name in ("channel", "edition"):
        yield "rust" if fact.name == "channel" else fact.name, text, "exact", fact
    elif fact.name in ("packageManager", "image"):
        name, _, version = text.replace("@", ":").rpartition("/")[2].partition(":")
        yield name, version, "image" if fact.name == "image" else "exact", fact
    elif fact.name == "rev":
        name = posixpath.basename(unquoted(dig(owner, "repo"))).removesuffix(".git")
        name = name.removeprefix("mirrors-").removesuffix("-mirror").removesuffix("-pre-commit")
        yield name, text, "exact", fact
    elif fact.name and owner.name.lower().endswith(("dependencies", "engines")):
        text = unquoted(dig(fact, "version") or fact)
        yield fact.name, text, "series" if file_name == "Cargo.toml" else "exact", fact
    elif not fact.name and file_name == "pyproject.toml":
        listed = _REQUIREMENT.match(text)
        if listed and listed["name"] and listed["sign"]:
            yield listed["name"], text[listed.start("sign") :], "exact", fact
