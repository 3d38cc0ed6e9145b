"""The searches that prove a count or a list. Patterns are globs, so none can take long."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from skillcheck import limits
from skillcheck.codebase.tree import Tree
from skillcheck.errors import Unreadable
from skillcheck.plumbing.globs import expand_braces
from skillcheck.plumbing.phrases import plural
from skillcheck.review.grounds import code_of, definitions_of
from skillcheck.review.passages import digest
from skillcheck.review.record import Search
from skillcheck.review.storage import FOLDER

_NOUNS = {"files": "path", "definitions": "definition", "matches": "line"}


class Hit(NamedTuple):
    file: str
    text: str = ""


def hits_of(tree: Tree, search: Search) -> list[Hit]:
    """Raises Unreadable if the search is past a limit."""
    if search.kind == "files":
        return [Hit(path) for path in _matching(tree, search.pattern)]
    places = _matching(tree, search.within)
    paths = sorted({p for place in places for p in tree.paths.inside(place) or [place]})
    paths = [path for path in paths if tree.is_evidence(path)]
    if not paths:
        raise Unreadable(f"{search.within} holds no code")
    if len(paths) > limits.REVIEW_SEARCHED_FILES:
        raise Unreadable(f"{search.within} holds more than {limits.REVIEW_SEARCHED_FILES} files")
    find = _definitions if search.kind == "definitions" else _lines
    return [Hit(path, text) for path in paths for text in find(tree, path, search.pattern)]


def _matching(tree: Tree, pattern: str) -> list[str]:
    """With a slash at its end, a pattern matches only folders."""
    found: set[str] = set()
    for choice in expand_braces(pattern):
        if choice.endswith("/"):
            inside = tree.paths.exact(f"{choice}**")
            depth = choice.count("/")
            found.update("/".join(p.split("/")[:depth]) for p in inside if p.count("/") >= depth)
        else:
            found.update(tree.paths.exact(choice))
    return sorted(path for path in found if not path.startswith(FOLDER))


def _definitions(tree: Tree, path: str, pattern: str) -> Iterator[str]:
    """`Colour.*` gives the members of `Colour`, but not theirs."""
    depth = pattern.count(".") + 1
    for name in definitions_of(tree.file(path)):
        if fnmatchcase(".".join(name.split(".")[-depth:]), pattern):
            yield name


def _lines(tree: Tree, path: str, pattern: str) -> Iterator[str]:
    """Only `*` is a wildcard here, since code is full of brackets."""
    wanted = "*" + re.sub(r"[\[?]", r"[\g<0>]", " ".join(pattern.split())) + "*"
    lines = (" ".join(line.split()) for line in code_of(tree.file(path)).lines)
    return (line for line in lines if line and fnmatchcase(line, wanted))


def digest_of(hits: list[Hit]) -> str:
    return digest("\n".join(sorted(f"{hit.file} {hit.text}" for hit in hits)), 8)


def described(search: Search, hits: list[Hit]) -> str:
    place = f" in {search.within}" * bool(search.within)
    return f"a search for {search.pattern}{place} finds {plural(len(hits), _NOUNS[search.kind])}"
