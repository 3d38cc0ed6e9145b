"""The code that a passage is about. Any use of a name verifies it, but few uses explain it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from skillcheck.codebase.source import SourceFile
from skillcheck.codebase.tree import Tree, is_test
from skillcheck.codebase.words import words_of_text
from skillcheck.model import Anchor
from skillcheck.review.grounds import Trees, code_of
from skillcheck.verdicts.record import Verdict

# Their anchor is the first definition of the name, or else its first use.
NAME_RULES = ("missing-symbol", "missing-macro", "missing-env-var")

# A name in so few files is the repository's own, wherever it stands.
_FEW_FILES = 4
_MOST_FILES = 12
_COMMON_FILES = 200
_SEARCHED_NAMES = 12
_SEARCHED_FILES = 2
_SEARCHED_USES = 40
_MARGIN = 5


def is_distinctive(name: str) -> bool:
    """Unlike `view` or `Press`, which many things may be called."""
    bare = name.strip("_")
    return "_" in bare or (bool(bare) and not (bare.islower() or bare.istitle()))


def firm_anchors(verdicts: Iterable[Verdict], trees: Trees) -> list[Anchor]:
    """Those that an answer rests on."""
    return list(dict.fromkeys(v.anchor for v in verdicts if v.anchor and _is_firm(v, trees)))


def _is_firm(verdict: Verdict, trees: Trees) -> bool:
    anchor = verdict.anchor
    if anchor is None or (tree := trees.get(anchor.root or "")) is None:
        return False
    if verdict.rule not in NAME_RULES or len(tree.paths_with(_name(verdict))) <= _FEW_FILES:
        return True
    if not anchor.name or is_test(anchor.file):
        return False
    kinds = {found.fact.kind for found in tree.file(anchor.file).definitions(anchor.name)}
    if anchor.name.isupper() or kinds & {"class", "enum"}:
        return True
    return "function" in kinds and is_distinctive(anchor.name)


def _name(verdict: Verdict) -> str:
    return (verdict.anchor and verdict.anchor.name) or verdict.subject.text


def likely_anchors(
    verdicts: Iterable[Verdict], words: set[bytes], familiar: Collection[str], trees: Trees
) -> Iterator[Anchor]:
    """For the other names: where they meet each other, or stand in a `familiar` file."""
    tree = trees[""]
    loose = (_name(v) for v in verdicts if not v.is_refuted and not _is_firm(v, trees))
    names = (name for name in dict.fromkeys(loose) if is_distinctive(name) or not name.isalpha())
    held: dict[str, list[str]] = defaultdict(list)
    scores: Counter[str] = Counter()
    for name in islice(names, _SEARCHED_NAMES):
        paths = tree.paths_with(name)
        for path in paths if len(paths) <= _COMMON_FILES else ():
            held[path].append(name)
            scores[path] += _COMMON_FILES // len(paths)
    telling = (
        path
        for path, score in scores.items()
        if path in familiar or held[path][1:] or score >= _COMMON_FILES // _MOST_FILES
    )
    ranked = sorted(telling, key=lambda p: (is_test(p), p not in familiar, -scores[p], p))
    uses = (_best_use(tree, path, held[path], words) for path in ranked[:_MOST_FILES])
    return islice(filter(None, uses), _SEARCHED_FILES)


def _best_use(tree: Tree, path: str, names: list[str], words: set[bytes]) -> Anchor | None:
    file = tree.file(path)
    lines = sorted({use.line for name in names for use in islice(file.uses(name), _SEARCHED_USES)})
    best = max(lines, key=lambda line: len(words & _words_around(file, line)), default=None)
    return Anchor(path, best, best) if best else None


def _words_around(file: SourceFile, line: int) -> set[bytes]:
    return telling_words(code_of(file).between(max(1, line - _MARGIN), line + _MARGIN)[:2000])


def telling_words(text: str) -> set[bytes]:
    pieces = (piece for word in words_of_text(text.lower()) for piece in (word, *word.split(b"_")))
    return {piece for piece in pieces if len(piece) > 3 or piece.isdigit()}
