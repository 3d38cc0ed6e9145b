"""What a project says about itself in its configuration files."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from skillcheck.errors import SkillcheckError
from skillcheck.packs import parse_toml

if TYPE_CHECKING:
    from skillcheck.codebase.tree import Tree

_LINE_LENGTH = re.compile(
    r"(?im)(?:line[-_](?:length|width)|ColumnLimit|printWidth|max_width)"
    r"\"?[ \t]*[:= ][ \t]*\"?(\d+)"
)
_STYLE_FILES = (
    *("pyproject.toml", "setup.cfg", "tox.ini", ".flake8", "ruff.toml", ".ruff.toml", ".pylintrc"),
    *(".clang-format", ".editorconfig", ".pre-commit-config.yaml", ".prettierrc", "rustfmt.toml"),
)
_HOOK_REVISION = re.compile(
    r"repo:[ \t]*\S+/([\w.-]+?)(?:\.git)?[ \t]*\n(?:[ \t]*#.*\n)*[ \t]*rev:[ \t]*[\"']?v?([\d.]+)"
)


class Setting(NamedTuple):
    value: str
    path: str
    line: int


def dig(table: Any, *keys: str) -> dict[str, Any]:
    """A nested table, or an empty one if the file has another shape."""
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table if isinstance(table, dict) else {}


class Project:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._tables: dict[str, dict[str, Any]] = {}

    def table(self, path: str) -> dict[str, Any]:
        """A TOML or JSON file; empty if it is absent or broken."""
        if path not in self._tables:
            data = self.tree.file(path).data
            try:
                parsed = parse_toml(path, data) if path.endswith(".toml") else json.loads(data)
            except (SkillcheckError, ValueError, RecursionError):
                parsed = {}
            self._tables[path] = dig(parsed)
        return self._tables[path]

    def files(self, *names: str) -> list[str]:
        """The files of these names, nearest to the root first."""
        found = (path for name in names for path in self.tree.paths.ending_in(name))
        files = [path for path in found if path in self.tree.paths.files]
        return sorted(files, key=lambda path: (path.count("/"), path))

    @cached_property
    def names(self) -> frozenset[str]:
        """What the project is called, in lower case with underscores."""
        repo = self.tree.snapshot.repo
        urls = repo.remote_urls if repo else []
        names = [
            self.tree.snapshot.root.name,
            *(posixpath.basename(url.rstrip("/")).removesuffix(".git") for url in urls),
            *self.tree.modules.packages,
            str(dig(self.table("pyproject.toml"), "project").get("name", "")),
            *re.findall(r"(?im)^project\(\s*(\w+)", self.tree.text("CMakeLists.txt")),
        ]
        return frozenset(re.sub(r"\W", "_", name.lower()) for name in names if name)

    def is_named_in(self, identifier: str) -> bool:
        """Whether an identifier starts with the project's name, like ACME_DEBUG or acme_api."""
        return identifier.lower().lstrip("_").startswith(tuple(f"{name}_" for name in self.names))

    def search(self, pattern: re.Pattern[str], *names: str) -> Iterator[Setting]:
        for path in self.files(*names):
            text = self.tree.text(path)
            for found in pattern.finditer(text):
                yield Setting(found[1], path, text.count("\n", 0, found.start(1)) + 1)

    def line_lengths(self) -> list[Setting]:
        return list(self.search(_LINE_LENGTH, *_STYLE_FILES))

    def oldest_pythons(self) -> list[Setting]:
        floor = re.compile(r"(?:requires-python|python_requires)\s*=\s*[\"']?>= ?(3\.\d+)")
        return list(self.search(floor, "pyproject.toml", "setup.py", "setup.cfg"))

    def listed_pythons(self) -> list[Setting]:
        classifier = re.compile(r"Programming Language :: Python :: (3\.\d+)")
        return list(self.search(classifier, "pyproject.toml", "setup.py", "setup.cfg"))

    def pinned_versions(self, tool: str) -> list[Setting]:
        """A tool's version as a pre-commit hook, or as an exact requirement."""
        exact = re.compile(rf"(?im)(?:^|[\"']){re.escape(tool)}==([\d.]+)")
        pins = list(self.search(exact, "pyproject.toml", "requirements*.txt"))
        hooks = self.tree.text(".pre-commit-config.yaml")
        for found in _HOOK_REVISION.finditer(hooks):
            if re.sub(r"^mirrors-|-pre-commit(?:-mirror)?$", "", found[1].lower()) == tool:
                line = hooks.count("\n", 0, found.end()) + 1
                pins.append(Setting(found[2], ".pre-commit-config.yaml", line))
        return pins

    @cached_property
    def scripts(self) -> dict[str, str]:
        """Each installed command, and the `module:function` that it runs."""
        scripts: dict[str, Any] = {}
        for path in self.files("pyproject.toml")[:50]:
            scripts = dig(self.table(path), "project", "scripts") | scripts
        return {name: str(target) for name, target in scripts.items()}
