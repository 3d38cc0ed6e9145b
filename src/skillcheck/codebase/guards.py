"""Which branches keep a platform from reaching a place in one file."""

from __future__ import annotations

import ast
import re
import warnings
from fnmatch import fnmatchcase
from functools import lru_cache

from skillcheck.codebase.conditions import Condition, conditions_at, is_cmake
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.source import Occurrence, SourceFile
from skillcheck.codebase.tree import Tree
from skillcheck.packs import Packs

OTHER = {"rocm": "cuda", "cuda": "rocm"}

_LONGEST_TEST = 500
_SWITCHES = ("USE_", "WITH_", "ENABLE_")
_INDENTATION = re.compile(rb"^[ \t]*", re.MULTILINE)
_WORD = re.compile(r"[a-z]+")


@lru_cache(maxsize=4)
def _signs(packs: Packs) -> list[bytes]:
    """One of these stands in every file that has a guard."""
    names = (packs[f"guards.{platform}{only}"] for platform in OTHER for only in ("", "-only"))
    values = (value for platform in OTHER for value in packs[f"guards.{platform}-values"])
    tests = (f"{test} {mark}{v}" for v in values for test, mark in ("='", '="', 'L"', 'S"'))
    return [sign.strip("*").encode() for listed in (*names, tests) for sign in listed]


@remembered
def has_guards(tree: Tree, file: SourceFile) -> bool:
    """A quick test that spares parsing most files."""
    return any(sign in file.data for sign in _signs(tree.packs))


@remembered
def guards_for(tree: Tree, platform: str) -> bool:
    """Whether some source tests for this platform. `x.is_cuda` only asks where a tensor lives."""
    guards = (*tree.packs[f"guards.{platform}"], *tree.packs[f"guards.{platform}-only"])
    return any(
        guard.isupper() or not use.before.endswith(b".")
        for guard in guards
        if "*" not in guard
        for file in tree.files_with(guard)
        if tree.is_code(file.path) or is_cmake(file.path)
        for use in file.uses(guard)
    )


def is_named_for(packs: Packs, name: str, platform: str) -> bool:
    """As `USE_CUDA`, `tests/rocm/` and `press_hip.py` are."""
    return not packs[f"guards.{platform}-affixes"].keys().isdisjoint(_WORD.findall(name.lower()))


def start_of_line(file: SourceFile, line: int) -> Occurrence:
    """After its indentation."""
    starts = _text_starts(file)
    offset = starts[min(line, len(starts)) - 1]
    return Occurrence(file, offset, offset)


@lru_cache(maxsize=8)
def _text_starts(file: SourceFile) -> list[int]:
    return [found.end() for found in _INDENTATION.finditer(file.data)]


@remembered
def barrier(tree: Tree, place: Occurrence, platform: str) -> Condition | None:
    """The condition that keeps this platform from reaching the place, if there is one."""
    if not has_guards(tree, place.file):
        return None
    guards = Guards(tree.packs, place.file, platform)
    barring = filter(guards.bars, conditions_at(tree, place))
    return max(barring, key=lambda condition: condition.outcome, default=None)


def expression(text: str) -> ast.expr | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(text, mode="eval").body if len(text) < _LONGEST_TEST else None
    except (SyntaxError, ValueError, MemoryError):
        return None


class Guards:
    """What the tests in one file come to on one platform."""

    def __init__(self, packs: Packs, file: SourceFile, platform: str) -> None:
        self._packs, self._file, self._platform = packs, file, platform
        self._followed: set[str] = set()

    def bars(self, condition: Condition) -> bool:
        test = expression(condition.test)
        if self.evaluate(test) is (not condition.outcome):
            return True
        # Many ROCm builds leave USE_CUDA on, but none whose own branch comes after that one.
        is_theirs = isinstance(test, ast.Name) and is_named_for(
            self._packs, test.id, OTHER[self._platform]
        )
        return is_theirs and any(self.evaluate(expression(t)) for t in condition.alternatives)

    def evaluate(self, node: ast.expr | None) -> bool | None:
        """None where the platform does not decide."""
        if isinstance(node, ast.BoolOp):
            values = [self.evaluate(value) for value in node.values]
            decisive = isinstance(node.op, ast.Or)
            return decisive if decisive in values else None if None in values else not decisive
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            value = self.evaluate(node.operand)
            return None if value is None else not value
        if isinstance(node, ast.Compare):
            value = self._equals(node.left, node.comparators[0])
            is_equality = isinstance(node.ops[0], ast.Is | ast.Eq)
            is_decided = is_equality or isinstance(node.ops[0], ast.IsNot | ast.NotEq)
            return value == is_equality if is_decided and value is not None else None
        if isinstance(node, ast.Call) and not node.args:
            node = node.func
        is_name = isinstance(node, ast.Name | ast.Attribute)
        return self._value_of(ast.unparse(node)) if node and is_name else None

    def _equals(self, left: ast.expr, right: ast.expr) -> bool | None:
        if not isinstance(right, ast.Constant):
            return None
        if right.value is None:
            value = self.evaluate(left)
            return None if value is None else not value
        # A parameter such as `backend` may choose among several on one platform.
        if isinstance(left, ast.Name) and left.id.isupper():
            for platform in OTHER:
                if right.value in self._packs[f"guards.{platform}-values"]:
                    return platform == self._platform
        return None

    def _value_of(self, name: str) -> bool | None:
        # `config.IS_CUDA` is the guard, but `x.is_cuda` asks where a tensor lives, also on ROCm.
        last = name.rpartition(".")[2]
        spellings = (name, last) if last.isupper() else (name,)
        other = OTHER[self._platform]
        for key, value in ((self._platform, True), (other, False), (f"{other}-only", False)):
            for guard in self._packs[f"guards.{key}"]:
                # A project puts its own name in front, as in ORCHARD_USE_ROCM.
                patterns = (guard, f"*_{guard}") if guard.startswith(_SWITCHES) else (guard,)
                if any(fnmatchcase(s, pattern) for s in spellings for pattern in patterns):
                    return value
        return self._value_of_variable(name)

    def _value_of_variable(self, name: str) -> bool | None:
        """As after `on_amd = torch.version.hip is not None` at the top of the module."""
        if name in self._followed or not self._file.path.endswith(".py"):
            return None
        facts = self._file.outline.named(name)
        if len(facts) != 1 or facts[0].kind != "variable":
            return None
        self._followed.add(name)
        value = self.evaluate(expression(facts[0].value or ""))
        self._followed.remove(name)
        return value
