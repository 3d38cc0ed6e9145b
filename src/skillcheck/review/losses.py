"""Names and versions that a change took out of the code, where no rule proves the text false."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import filterfalse, islice

from skillcheck.codebase.source import SourceFile
from skillcheck.codebase.tree import Tree, is_test

_TERM = re.compile(r"(?:--)?\w+(?:[.-]\w+)*", re.ASCII)
_SHORTEST = 5
_SEARCHED_FILES = 40


def terms_in(text: str) -> set[str]:
    """Such as `--depth`, `press_fruit` or `v1.2.0`: what neither prose nor a number looks like."""
    found = set()
    for term in filterfalse(str.isalpha, _TERM.findall(text)):
        if term.startswith("--") or _is_version(term):
            found.add(term)
        found.update(word for word in re.split(r"[.-]", term) if "_" in word.strip("_"))
    return {term for term in found if len(term) >= _SHORTEST}


def _is_version(term: str) -> bool:
    is_number = term.replace(".", "", 1).replace("-", "", 1).isdigit()
    return any(map(str.isdigit, term)) and not term.isidentifier() and not is_number


def lost_terms(
    tree: Tree, old: SourceFile, new: SourceFile, wanted: Iterable[str]
) -> Iterator[str]:
    """Those that this file's code had, and that now stand at most in tests and comments."""
    if is_test(old.path):
        return
    removed = terms_in("\n".join(set(old.lines) - set(new.lines)))
    for term in sorted(removed.intersection(wanted)):
        if old.has(term) and not new.has(term) and not _stands_elsewhere(tree, term):
            yield term


def _stands_elsewhere(tree: Tree, term: str) -> bool:
    paths = (path for path in tree.paths_with(term) if not is_test(path))
    files = (tree.file(path) for path in paths)
    holders = (file for file in files if term.encode() in file.data)
    return any(file.has(term) for file in islice(holders, _SEARCHED_FILES))
