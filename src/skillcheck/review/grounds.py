"""The code that an answer rests on, kept so that it is found again wherever it has moved."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, islice
from typing import NamedTuple

from skillcheck.codebase.facts import Fact
from skillcheck.codebase.fingerprints import fingerprint
from skillcheck.codebase.source import SourceFile
from skillcheck.codebase.tree import Tree
from skillcheck.model import Anchor
from skillcheck.plumbing.encoding import readable
from skillcheck.review.passages import digest
from skillcheck.review.record import Absence, Ground

# The checked tree under "", and each other root under its name.
Trees = Mapping[str, Tree]

LONGEST_QUOTE = 2000
_CITED_LINES = 12
_SEARCHED_FILES = 30
_KEPT_FILES = 512
_KEPT_FINGERPRINTS = 8192


class Lines(NamedTuple):
    file: SourceFile
    first: int
    last: int


class Unspaced:
    """Lines as one text without white space, in which a quote is found however it is wrapped."""

    def __init__(self, lines: Sequence[str]) -> None:
        self.lines = lines
        squeezed = ["".join(line.split()) for line in lines]
        self._text = "".join(squeezed)
        self._starts = [0, *accumulate(map(len, squeezed))]

    def find(self, text: str, *, whole: bool = False) -> Iterator[tuple[int, int]]:
        """The first and last line of each place. With `whole`, the text must fill its lines."""
        wanted, starts = "".join(text.split()), self._starts
        at = self._text.find(wanted) if wanted else -1
        while at >= 0:
            end = at + len(wanted)
            first, last = bisect_right(starts, at), bisect_right(starts, end - 1)
            if not whole or (starts[first - 1] == at and starts[last] == end):
                yield first, last
            at = self._text.find(wanted, starts[first])

    def between(self, first: int, last: int) -> str:
        return " ".join(" ".join(self.lines[first - 1 : last]).split())


@lru_cache(_KEPT_FILES)
def code_of(file: SourceFile) -> Unspaced:
    """Without comments and docstrings."""
    return Unspaced(readable(file.code).split("\n"))


@lru_cache(_KEPT_FILES)
def definitions_of(file: SourceFile) -> dict[str, list[Fact]]:
    """By dotted name. Overloads share one."""
    found: dict[str, list[Fact]] = defaultdict(list)
    names: dict[int, str] = {}
    for fact, owner in file.outline.walk():
        name = names[id(fact)] = ".".join(filter(None, [names.get(id(owner)), fact.name]))
        if fact.name and fact.kind not in ("import", "parameter", "namespace"):
            found[name].append(fact)
    return dict(found)


def fingerprint_of(file: SourceFile, fact: Fact) -> str:
    return _fingerprint(file, fact.line, fact.end_line)


@lru_cache(_KEPT_FINGERPRINTS)
def _fingerprint(file: SourceFile, first: int, last: int) -> str:
    return fingerprint(file, first, last)[:8]


def ground_of_file(file: SourceFile, root: str) -> Ground:
    return Ground(file.path, fingerprint=_fingerprint(file, 1, len(file.lines)), root=root)


def ground_of_definition(file: SourceFile, name: str, root: str) -> Ground:
    """With all its overloads. The fingerprint's length tells it from that of a single one."""
    prints = sorted(fingerprint_of(file, fact) for fact in definitions_of(file)[name])
    return Ground(file.path, name, digest(" ".join(prints), 10), root=root)


def definition_around(file: SourceFile, first: int, last: int) -> tuple[str, Fact] | None:
    """The innermost function that holds these lines, or else the innermost definition."""
    around = [
        (name, fact)
        for name, facts in definitions_of(file).items()
        for fact in facts
        if fact.line <= first and last <= fact.end_line
    ]
    return min(
        around, key=lambda d: (d[1].kind != "function", d[1].end_line - d[1].line), default=None
    )


def ground_of_quote(lines: Lines, root: str) -> Ground | None:
    """A line means what its function makes of it, so both count. None for a comment."""
    file, first, last = lines
    text = code_of(file).between(first, last)
    if not text:
        return None
    around = definition_around(file, first, last)
    earlier = [at for at, _ in code_of(file).find(text, whole=True) if at < first]
    if around is None or around[1].kind == "class":
        return Ground(file.path, text=text, root=root, occurrence=len(earlier))
    name, fact = around
    occurrence = sum(at >= fact.line for at in earlier)
    return Ground(file.path, name, fingerprint_of(file, fact), text, root, occurrence=occurrence)


def ground_of_anchor(anchor: Anchor, trees: Trees) -> Ground | None:
    """A whole file or folder is no ground: any change to it would bring the passage back."""
    root = anchor.root or ""
    tree = trees.get(root)
    if tree is None or anchor.line is None or not tree.is_evidence(anchor.file):
        return None
    file, first = tree.file(anchor.file), anchor.line
    if anchor.name:
        for name, facts in definitions_of(file).items():
            for fact in facts:
                if fact.line <= first <= fact.end_line and anchor.name in (fact.name, name):
                    return ground_of_definition(file, name, root)
    text = code_of(file).between(first, min(anchor.end_line or first, first + _CITED_LINES))
    return Ground(file.path, text=text, root=root) if 0 < len(text) <= LONGEST_QUOTE else None


def locate_in(file: SourceFile, ground: Ground) -> Lines | None:
    """Where the ground stands in this file, if it is unchanged."""
    if not ground.name and not ground.text:
        is_same = ground_of_file(file, "").fingerprint == ground.fingerprint
        return Lines(file, 1, len(file.lines)) if is_same else None
    if ground.is_document:
        return next((Lines(file, *at) for at in Unspaced(file.lines).find(ground.text)), None)
    places = code_of(file).find(ground.text, whole=True)
    if not ground.name:
        return _chosen(file, places, ground)
    facts = definitions_of(file).get(ground.name, [])
    if facts and ground_of_definition(file, ground.name, "").fingerprint == ground.fingerprint:
        return Lines(file, facts[0].line, facts[0].end_line)
    for fact in facts:
        if fingerprint_of(file, fact) == ground.fingerprint:
            inside = (place for place in places if fact.line <= place[0] <= fact.end_line)
            # A formatter may have changed the quoted line's quotes or commas.
            return _chosen(file, inside, ground) or Lines(file, fact.line, fact.end_line)
    return None


def _chosen(file: SourceFile, places: Iterator[tuple[int, int]], ground: Ground) -> Lines | None:
    reached = list(islice(places, min(abs(ground.occurrence), len(file.lines)) + 1))
    return Lines(file, *reached[-1]) if reached else None


def locate(tree: Tree, ground: Ground) -> Lines | None:
    """If its file is gone, the ground may stand in a renamed one."""
    if tree.paths.is_file(ground.file):
        paths = [ground.file] if ground.is_document or tree.is_evidence(ground.file) else []
    elif ground.is_document or not (ground.name or ground.text):
        paths = tree.paths.ending_in(ground.file.rpartition("/")[2])[:_SEARCHED_FILES]
    else:
        base = ground.file.rpartition("/")[2]
        having = tree.paths_with(ground.name, ground.text)
        akin = (path for path in having if _extension(path) == _extension(base))
        paths = sorted(akin, key=lambda path: not path.endswith(base))[:_SEARCHED_FILES]
    return next(filter(None, (locate_in(tree.file(path), ground) for path in paths)), None)


def _extension(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[2]


def presence(tree: Tree, absence: Absence) -> str | None:
    """What disproves an absence, in words; None if the search finds nothing."""
    text, within = absence.text, absence.within
    if within and not tree.paths.literal(within):
        return f"there is no file or folder {within} to search"

    def is_within(path: str) -> bool:
        return not within or f"{path}/".startswith(f"{within}/")

    paths = tree.paths.ending_in(text.strip("/")) if "/" in text or "." in text else []
    if path := next(filter(is_within, paths), None):
        return f"{path} exists"
    for file in map(tree.file, filter(is_within, tree.paths_with(text))):
        lines = [use.line for use in islice(file.uses(text), 1)]
        if not lines and text.split()[1:]:
            lines = [first for first, _ in islice(code_of(file).find(text), 1)]
        if lines:
            return f"it stands at {file.path}:{lines[0]}"
    unsearched = tree.unsearched_source()
    return f"{unsearched} could not be searched" if unsearched and is_within(unsearched) else None
