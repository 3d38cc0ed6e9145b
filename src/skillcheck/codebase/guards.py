"""On which platforms a place in the code can be reached, and which places make a name work."""

from __future__ import annotations

import ast
import warnings
from fnmatch import fnmatchcase
from itertools import islice
from typing import NamedTuple

from skillcheck.codebase.conditions import Condition, conditions_at
from skillcheck.codebase.project import python_packages
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.source import Occurrence, SourceFile
from skillcheck.codebase.tree import Tree, is_test
from skillcheck.packs import Packs

OTHER = {"rocm": "cuda", "cuda": "rocm"}

_LONGEST_TEST = 500
_MOST_USES = 20


class Sources(NamedTuple):
    """The places that make a name work: where it is read, defined or exported, as `verb` says."""

    verb: str
    places: list[Occurrence]


@remembered
def has_guards(tree: Tree, file: SourceFile) -> bool:
    """A quick test that spares parsing most files."""
    lists = (tree.packs[f"guards.{platform}{only}"] for platform in OTHER for only in ("", "-only"))
    return any(name.strip("*").encode() in file.data for names in lists for name in names)


def barrier(tree: Tree, place: Occurrence, platform: str) -> Condition | None:
    """The condition that keeps this platform from reaching the place, if there is one."""
    for condition in conditions_at(tree, place) if has_guards(tree, place.file) else ():
        if _evaluate(tree.packs, _parse(condition.test), platform) is (not condition.outcome):
            return condition
    return None


@remembered
def sources_of(tree: Tree, name: str) -> Sources:
    """None are given where no guard is near, or where the uses are too many to tell."""
    uses = list(islice((u for u in tree.uses(name) if not is_test(u.file.path)), _MOST_USES))
    if len(uses) == _MOST_USES or not any(has_guards(tree, use.file) for use in uses):
        return Sources("", [])
    if any(use.reads_environment() for use in uses):
        return Sources("read", [use for use in uses if _may_be_read(use)])
    return Sources("defined", [use for use in uses if _is_definition(use, name)])


def _may_be_read(use: Occurrence) -> bool:
    """A string that is assigned or passed alone may be read through that variable or call."""
    is_assigned = use.is_quoted and use.before[:-1].endswith(b"= ")
    return use.reads_environment() or use.is_looked_up or is_assigned


def _is_definition(use: Occurrence, name: str) -> bool:
    facts = (definition.fact for definition in use.file.definitions(name))
    return any(
        fact.kind in ("function", "class", "macro") and fact.line <= use.line <= fact.end_line
        for fact in facts
    )


def exports_of(tree: Tree, package: str, name: str) -> Sources:
    """None are given where the package may get the name without spelling it out."""
    file = tree.file(f"{python_packages(tree)[package]}/__init__.py")
    is_open = any(sign in file.data for sign in (b"import *", b"__getattr__", b"globals()"))
    return Sources("exported", [] if is_open else list(file.uses(name)))


def exports_of_feature(tree: Tree, feature: str) -> Sources:
    """Where a package imports from a module that is named after a feature, and maybe a platform."""
    words = (word for platform in OTHER for word in tree.packs[f"guards.{platform}-words"])
    modules = [module.lower() for module in (feature, *(f"{feature}_{word}" for word in words))]
    files = (tree.file(f"{folder}/__init__.py") for folder in python_packages(tree).values())
    uses = (use for file in files for module in modules for use in file.uses(module))
    imports = [u for u in uses if u.before.endswith(b"from .") and u.after.startswith(b" import")]
    return Sources("exported", imports)


def _parse(test: str) -> ast.expr | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(test, mode="eval").body if len(test) < _LONGEST_TEST else None
    except (SyntaxError, ValueError, MemoryError):
        return None


def _evaluate(packs: Packs, node: ast.expr | None, platform: str) -> bool | None:
    """None where the platform does not decide."""
    if isinstance(node, ast.BoolOp):
        values = [_evaluate(packs, value, platform) for value in node.values]
        decisive = isinstance(node.op, ast.Or)
        return decisive if decisive in values else None if None in values else not decisive
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        value = _evaluate(packs, node.operand, platform)
        return None if value is None else not value
    if isinstance(node, ast.Compare) and ast.unparse(node.comparators[0]) == "None":
        value = _evaluate(packs, node.left, platform)
        return None if value is None else value != isinstance(node.ops[0], ast.Is | ast.Eq)
    if isinstance(node, ast.Call) and not node.args:
        node = node.func
    is_name = isinstance(node, ast.Name | ast.Attribute)
    return _value_of(packs, ast.unparse(node), platform) if node and is_name else None


def _value_of(packs: Packs, name: str, platform: str) -> bool | None:
    # `config.IS_CUDA` is the guard, but `x.is_cuda` asks where a tensor lives, also on ROCm.
    last = name.rpartition(".")[2]
    spellings = (name, last) if last.isupper() else (name,)

    def is_listed(key: str) -> bool:
        return any(fnmatchcase(s, guard) for s in spellings for guard in packs[f"guards.{key}"])

    if is_listed(platform):
        return True
    return False if is_listed(OTHER[platform]) or is_listed(f"{OTHER[platform]}-only") else None
