"""The places that make a name work: where it is read, defined, exported or used."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from skillcheck.codebase.guards import OTHER
from skillcheck.codebase.project import python_packages
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.source import Occurrence
from skillcheck.codebase.tree import Tree, is_test

_MOST_USES = 40


class Sources(NamedTuple):
    """`verb` says what the places do with the name."""

    verb: str
    places: list[Occurrence]


def uses_in_code(tree: Tree, text: str) -> Iterator[Occurrence]:
    """Neither a test nor a workflow is what a reader runs."""
    files = (f for f in tree.files_with(text) if not is_test(f.path) and f.path[0] != ".")
    return (use for file in files for use in file.uses(text))


@remembered
def sources_of(tree: Tree, name: str) -> Sources:
    """None are given where the uses are too many to tell."""
    uses = list(islice(uses_in_code(tree, name), _MOST_USES))
    if len(uses) == _MOST_USES:
        return Sources("", [])
    if any(use.reads_environment() for use in uses):
        return Sources("read", [use for use in uses if _may_be_read(use)])
    return Sources("defined", [use for use in uses if _is_definition(use, name)])


def _may_be_read(use: Occurrence) -> bool:
    """A string that is assigned or passed alone may be read through that variable or call."""
    if use.rest_of_line[0].lstrip().startswith(b"echo "):
        return False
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
    words = (word for platform in OTHER for word in tree.packs[f"guards.{platform}-affixes"])
    modules = [module.lower() for module in (feature, *(f"{feature}_{word}" for word in words))]
    files = (tree.file(f"{folder}/__init__.py") for folder in python_packages(tree).values())
    uses = (use for file in files for module in modules for use in file.uses(module))
    imports = [u for u in uses if u.before.endswith(b"from .") and u.after.startswith(b" import")]
    return Sources("exported", imports)
