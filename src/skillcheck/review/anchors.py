"""The code that a passage is about. Any use of a name verifies it, but few uses explain it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, takewhile
from pathlib import PurePosixPath
from typing import NamedTuple

from skillcheck.codebase.guards import OTHER, guards_for
from skillcheck.codebase.reach import bar_on
from skillcheck.codebase.tree import Tree, is_test
from skillcheck.model import Anchor, bare
from skillcheck.resolve.context import Context
from skillcheck.resolve.platforms import meant_platform
from skillcheck.review.grounds import Trees, ground_of_anchor, ground_of_file
from skillcheck.review.passages import JudgedPassage
from skillcheck.review.record import Ground
from skillcheck.verdicts.record import Verdict

# Their anchor is the first definition of the name, or else its first use.
NAME_RULES = ("missing-symbol", "missing-macro", "missing-env-var")

# A name in so few files is the repository's own, wherever it stands.
_FEW_FILES = 4
_MOST_DEFINITIONS = 3
_SEARCHED_FILES = 20
_DEFINED = {"function", "class", "enum"}
_DEFINED_OR_MACRO = _DEFINED | {"macro"}
_SCRIPTS = (".sh", ".bash", ".zsh", ".ps1", ".bat", ".cmd")


class Place(NamedTuple):
    """Where a reference resolves."""

    subject: str
    anchor: Anchor

    @property
    def file(self) -> str:
        return f"${self.anchor.root}/{self.anchor.file}" if self.anchor.root else self.anchor.file


def is_distinctive(name: str) -> bool:
    """Unlike `view` or `Press`, which many things may be called."""
    core = name.strip("_")
    return "_" in core or (bool(core) and not (core.islower() or core.istitle()))


class Locator:
    def __init__(self, context: Context) -> None:
        self._context, self.platform = context, context.platform
        self.trees: Trees = {"": context.main, **context.roots}

    def places(self, passage: JudgedPassage) -> list[Place]:
        found = (
            Place(bare(verdict.subject.text), anchor)
            for verdict in passage.verdicts
            for anchor in self._anchors(passage, verdict)
        )
        return list(dict.fromkeys(found))

    def grounds(self, passage: JudgedPassage) -> tuple[Ground, ...]:
        """What its references resolve to, or else those of its lead or heading."""
        for source in (passage, *passage.near_leads):
            grounds = (_ground(place.anchor, self.trees) for place in self.places(source))
            if found := set(filter(None, grounds)):
                return tuple(sorted(found))
        return ()

    def _anchors(self, passage: JudgedPassage, verdict: Verdict) -> list[Anchor]:
        anchor = verdict.anchor
        if anchor is None or (tree := self.trees.get(anchor.root or "")) is None:
            return []
        subject = bare(verdict.subject.text)
        if verdict.rule not in NAME_RULES:
            return [] if _is_one_of_many(passage, tree, subject, anchor) else [anchor]
        name = anchor.name or subject
        paths = tree.paths_with(name)
        for close in _closest(passage, paths) if subject == name else ():
            if own := list(
                _definitions(tree, anchor._replace(name=name), close, _DEFINED_OR_MACRO)
            ):
                return own if len(own) <= _MOST_DEFINITIONS else []
        kinds = {found.fact.kind for found in tree.file(anchor.file).definitions(name)}
        if not (anchor.name and kinds & _DEFINED) or is_test(anchor.file):
            # An example's own variables meet namesakes by chance.
            is_rare = len(paths) <= _FEW_FILES and (passage.span.kind != "fence" or name.isupper())
            is_rare &= bool(anchor.name) or "." not in name
            return [anchor] * (is_rare or (anchor.name.isupper() and not is_test(anchor.file)))
        homes = list(dict.fromkeys([anchor.file, *paths])) if subject == name else []
        found = list(_definitions(tree, anchor, homes, _DEFINED)) or [anchor]
        if found[1:] and (platform := self._platform(passage, verdict, tree)):
            found = [each for each in found if not bar_on(tree, each.file, platform)] or found
        # A declaration and its definition, or a function and its binding, are one thing.
        is_rare = len(found) == 1 or len(paths) <= _FEW_FILES or "class" in kinds
        is_telling = is_distinctive(name) or (is_rare and not tree.packs.owner_of(name))
        if len(found) > _MOST_DEFINITIONS:  # the longest in each kind of file
            found.sort(key=lambda each: (each.end_line or 0) - (each.line or 0))
            found = list({each.file.rpartition(".")[2]: each for each in found}.values())
        return found[:_MOST_DEFINITIONS] * is_telling

    def _platform(self, passage: JudgedPassage, verdict: Verdict, tree: Tree) -> str | None:
        if not any(guards_for(tree, platform) for platform in OTHER):
            return None
        references = self._context.library.reading(passage.file).references
        own = next((r for r in references if r.start <= verdict.subject.start < r.end), None)
        meant = own and meant_platform(self._context, own)
        return meant.platform if meant else None


def _closest(passage: JudgedPassage, paths: list[str]) -> Iterator[list[str]]:
    """The files that the passage names, with their headers, and then its document's own."""
    files = (v.anchor.file for v in passage.verdicts if v.anchor and v.anchor.line is None)
    stems = {PurePosixPath(file).stem for file in files}
    yield [path for path in paths if PurePosixPath(path).stem in stems]
    yield [path for path in paths if _is_at_home(passage, path)]


def _is_at_home(passage: JudgedPassage, path: str) -> bool:
    folders = takewhile(lambda name: not name.startswith("."), passage.file.split("/")[:-1])
    home = "".join(f"{folder}/" for folder in folders)
    return bool(home) and path.startswith(home)


def _is_one_of_many(passage: JudgedPassage, tree: Tree, written: str, anchor: Anchor) -> bool:
    """The end of several paths is verified by any of them."""
    end = written.strip("/")
    is_loose = anchor.line is None and anchor.file != end and not _is_at_home(passage, anchor.file)
    return is_loose and len(tree.paths.ending_in(end)) > 1


def _definitions(tree: Tree, anchor: Anchor, paths: list[str], kinds: set[str]) -> Iterator[Anchor]:
    """One in each file. A forward declaration shows nothing."""
    for path in islice((p for p in paths if tree.is_code(p) and not is_test(p)), _SEARCHED_FILES):
        facts = (found.fact for found in tree.file(path).definitions(anchor.name))
        shown = (f for f in facts if f.kind == "function" or "declaration" not in f.traits)
        if fact := next((fact for fact in shown if fact.kind in kinds), None):
            yield anchor._replace(file=path, line=fact.line, end_line=fact.end_line)


def _ground(anchor: Anchor, trees: Trees) -> Ground | None:
    """A script is one thing, like a function. Any other file changes for too many reasons."""
    tree = trees[anchor.root or ""]
    if anchor.line is None and tree.paths.is_file(anchor.file) and tree.is_evidence(anchor.file):
        file = tree.file(anchor.file)
        is_script = file.path.endswith(_SCRIPTS) or file.data[:2] == b"#!" or file.has("__main__")
        return ground_of_file(file, anchor.root or "") if is_script else None
    return ground_of_anchor(anchor, trees)
