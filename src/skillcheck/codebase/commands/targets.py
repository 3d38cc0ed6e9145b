"""Make targets and CMake options."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skillcheck.codebase.tree import Tree

MAKEFILES = ("GNUmakefile", "Makefile", "makefile")

_RULE = re.compile(r"^([^\s:=#][^:=#\n]*?)::?(?!=)", re.MULTILINE)
_INCLUDE = re.compile(r"^[ ]*[-s]?include[ \t]+(.+)$", re.MULTILINE)


@dataclass
class Targets:
    """Each target or pattern with its file and line. `is_open` if some are computed."""

    places: dict[str, tuple[str, int]] = field(default_factory=dict)
    is_open: bool = False

    def find(self, target: str) -> tuple[str, int] | None:
        patterns = (name for name in self.places if "*" in name and fnmatchcase(target, name))
        return self.places.get(target) or self.places.get(next(patterns, ""))


def make_targets(tree: Tree, makefile: str) -> Targets:
    targets = Targets()
    pending, seen = [makefile], {makefile}
    while pending:
        path = pending.pop()
        text = tree.text(path).replace("\\\n", "  ")
        targets.is_open |= "$(eval" in text or ".DEFAULT:" in text
        for rule in _RULE.finditer(text):
            line = tree.text(path).count("\n", 0, rule.start()) + 1
            for name in rule[1].split():
                # `$(BUILD)/x.o` can only be a file, but `$(TARGETS)` could be anything.
                pattern = re.sub(r"\$[({][^)}]*[)}]|%", "*", name)
                if name[0] == "$" and not pattern.strip("*"):
                    targets.is_open = True
                else:
                    targets.places.setdefault(pattern, (path, line))
        for included in " ".join(_INCLUDE.findall(text)).split():
            found = tree.paths.exact(
                posixpath.normpath(posixpath.join(posixpath.dirname(makefile), included))
            )
            targets.is_open |= not found
            pending += sorted(set(found) - seen)
            seen.update(found)
    return targets


def cmake_use(tree: Tree, option: str) -> tuple[str, int] | None:
    """Where a CMake file declares or reads a variable."""
    for use in tree.uses(option):
        if use.file.path.endswith(("CMakeLists.txt", ".cmake", ".in", "CMakePresets.json")):
            return use.file.path, use.line
    return None
