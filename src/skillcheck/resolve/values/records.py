"""A table's row that repeats a record of a data file, which its first cell names."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from skillcheck.codebase.facts import Fact
from skillcheck.codebase.project import plain_name, unquoted
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.tree import Tree, is_test
from skillcheck.codebase.values import DATA_FILES
from skillcheck.instructions.references import Reference
from skillcheck.instructions.structure import sentence_of
from skillcheck.plumbing.literals import normal, number_of
from skillcheck.resolve.context import Context
from skillcheck.resolve.results import Found, place_of
from skillcheck.resolve.values.named import Comparison, drift

_MOST_FILES = 6


def resolve_cell(context: Context, reference: Reference) -> tuple[str, Comparison] | None:
    """With the key, which must share a word with the column's header."""
    tree, (label, number), cell = context.main, reference.parts, sentence_of(reference)
    header = _stems(cell.header if cell else "")
    fields = [
        (path, field)
        for path in _files(tree, label.text)
        for field in _fields(tree, path, label.text)
        if header & _stems(field.name)
    ]
    for path, field in fields:
        if normal(field.value or "") == normal(number.text):
            return field.name, Found(place_of(tree, path, field), field)
    for path, field in fields[:_MOST_FILES]:
        held = partial(_had, path, label.text, field.name, number.text)
        place = place_of(tree, path, field)
        if changed := drift(context, reference, number, place, field.value or "", held):
            return field.name, changed
    return None


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s") for word in plain_name(text).split("_") if word[1:]}


@remembered
def _files(tree: Tree, label: str) -> list[str]:
    paths = [p for p in tree.paths_with(label) if p.endswith(DATA_FILES) and not is_test(p)]
    return paths if len(paths) <= _MOST_FILES else []


def _fields(tree: Tree, path: str, label: str) -> Iterator[Fact]:
    """The numbers of each mapping that has the label as its key or as one of its values."""
    file = tree.file(path)
    for record, _ in file.outline.walk() if file.has(label) else ():
        if record.name == label or any(m.name and unquoted(m) == label for m in record.members):
            yield from (m for m in record.members if number_of(m.value or "") is not None)


def _had(path: str, label: str, key: str, number: str, tree: Tree) -> bool:
    values = (field.value or "" for field in _fields(tree, path, label) if field.name == key)
    return normal(number) in map(normal, values)
