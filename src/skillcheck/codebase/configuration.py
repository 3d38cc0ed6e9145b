"""Settings that documents give in plain words: line lengths and ports."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from skillcheck.codebase.pins import manifests
from skillcheck.codebase.project import dig, files_named, unquoted
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.tree import Tree, is_test

# Each file that may limit a line's length, and the language that it does so for.
_STYLE_FILES = {
    **dict.fromkeys(("pyproject.toml", "setup.cfg", "tox.ini", ".flake8", ".pylintrc"), "python"),
    **dict.fromkeys(("ruff.toml", ".ruff.toml"), "python"),
    **dict.fromkeys((".prettierrc", ".prettierrc.json", "biome.json"), "javascript"),
    **dict.fromkeys(("rustfmt.toml", ".rustfmt.toml"), "rust"),
    ".clang-format": "cpp",
    ".editorconfig": "",
    ".pre-commit-config.yaml": "python",
}
_LINE_LENGTH = re.compile(
    r"(?:line[-_]?(?:length|width)|ColumnLimit|printWidth|\bmax_width)[\"']?\s*[=:]\s*(\d+)", re.I
)
_PORT = re.compile(
    r"""(?:\bport["']?[ =:]+|(?<!\S)-p[ =]|^EXPOSE |^\s*- ["']?(?=\d+:\d))(\d{4,5})\b""", re.I
)
_SERVER_FILES = ("vite.config.ts", "vite.config.js", "Makefile", "justfile", ".env.example")
_MOST_FILES = 30


class Setting(NamedTuple):
    """`owner` is the language or the script that it is for."""

    value: str
    owner: str
    path: str
    line: int


def _search(tree: Tree, path: str, pattern: re.Pattern[str]) -> Iterator[tuple[str, int]]:
    for number, line in enumerate(tree.file(path).lines, 1):
        yield from ((found[1], number) for found in pattern.finditer(line.partition("#")[0]))


@remembered
def line_lengths(tree: Tree) -> list[Setting]:
    return [
        Setting(value, _STYLE_FILES[posixpath.basename(path)], path, line)
        for path in files_named(tree, *_STYLE_FILES)[:_MOST_FILES]
        for value, line in _search(tree, path, _LINE_LENGTH)
    ]


@remembered
def ports(tree: Tree) -> list[Setting]:
    """A port that is no script's has its place among those of its file as its owner."""
    found = []
    for path in (*manifests(tree), *files_named(tree, *_SERVER_FILES)[:_MOST_FILES]):
        if path.endswith("package.json"):
            scripts = dig(tree.file(path).outline, "scripts")
            found += [
                Setting(port, script.name, path, script.line)
                for script in (scripts.members if scripts else ())
                for port in _PORT.findall(unquoted(script))
            ]
        elif not is_test(path):
            listed = list(_search(tree, path, _PORT))
            found += [
                Setting(port, f"{at} of {len(listed)}", path, line)
                for at, (port, line) in enumerate(listed, 1)
            ]
    return found
