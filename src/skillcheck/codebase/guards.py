"""On which platforms a place in the code can be reached."""

from __future__ import annotations

import ast
import warnings
from fnmatch import fnmatchcase
from typing import NamedTuple

from skillcheck.codebase.languages.base import Condition
from skillcheck.codebase.source import Occurrence, SourceFile
from skillcheck.packs import Packs

OTHER = {"rocm": "cuda", "cuda": "rocm"}
_LONGEST_TEST = 500


class Guards(NamedTuple):
    packs: Packs

    def appear_in(self, file: SourceFile) -> bool:
        """A quick test that spares parsing most files."""
        lists = (self.packs[f"guards.{p}{only}"] for p in OTHER for only in ("", "-only"))
        return any(name.strip("*").encode() in file.data for names in lists for name in names)

    def barrier(self, place: Occurrence, platform: str) -> Condition | None:
        """The condition that keeps this platform from reaching the place, if there is one."""
        if not self.appear_in(place.file):
            return None
        for condition in place.file.outline.conditions(place.offset):
            if self._evaluate(_parse(condition.test), platform) is (not condition.outcome):
                return condition
        return None

    def _evaluate(self, node: ast.expr | None, platform: str) -> bool | None:
        """Three-valued: None where the platform does not decide."""
        if isinstance(node, ast.BoolOp):
            values = [self._evaluate(value, platform) for value in node.values]
            decisive = isinstance(node.op, ast.Or)
            return decisive if decisive in values else None if None in values else not decisive
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            value = self._evaluate(node.operand, platform)
            return None if value is None else not value
        if isinstance(node, ast.Compare) and ast.unparse(node.comparators[0]) == "None":
            value = self._evaluate(node.left, platform)
            is_inverted = isinstance(node.ops[0], ast.Is | ast.Eq)
            return None if value is None else value != is_inverted
        if isinstance(node, ast.Call) and not node.args:
            return self._named(ast.unparse(node.func), platform)
        # `x.is_cuda` asks where a tensor lives, and is true on ROCm as well.
        is_name = isinstance(node, ast.Name | ast.Attribute)
        return self._named(ast.unparse(node), platform) if node and is_name else None

    def _named(self, name: str, platform: str) -> bool | None:
        last = name.rpartition(".")[2]
        spellings = (name, last) if last.isupper() else (name,)

        def is_listed(key: str) -> bool:
            guards = self.packs[f"guards.{key}"]
            return any(fnmatchcase(spelling, guard) for spelling in spellings for guard in guards)

        if is_listed(platform):
            return True
        return False if is_listed(OTHER[platform]) or is_listed(f"{OTHER[platform]}-only") else None


def _parse(test: str) -> ast.expr | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(test, mode="eval").body if len(test) < _LONGEST_TEST else None
    except (SyntaxError, ValueError, MemoryError):
        return None
