"""Text that is about another project, told by how many of its paths are nowhere here."""

from __future__ import annotations

from collections import Counter, defaultdict
from contextlib import suppress
from typing import NamedTuple

from skillcheck.codebase.reads import remembered
from skillcheck.codebase.tree import Tree
from skillcheck.errors import Unreadable
from skillcheck.instructions.document import Block, Document, Section
from skillcheck.instructions.references import Form, Reference, Role
from skillcheck.instructions.shapes import is_distinctive
from skillcheck.instructions.stance import Stance
from skillcheck.resolve.context import Context
from skillcheck.resolve.paths.bind import is_own_claim, resolve_path, routes_of
from skillcheck.resolve.paths.routes import why_rightly_absent
from skillcheck.resolve.results import Found, Gone, NotIn, Proof
from skillcheck.resolve.roots import root_not_given

_ENOUGH_PATHS = 8
_ENOUGH_NAMES = 6
_MOSTLY = 0.75


class Survey(NamedTuple):
    """A document's distinct paths with a folder in them: those known here, and the strangers."""

    known: list[Reference]
    strangers: list[Reference]
    # For each section, by how many the paths that lead nowhere at all outnumber the known.
    excess: Counter[Section]
    unplaced: Counter[Section]

    @property
    def is_foreign(self) -> bool:
        total = len(self.known) + len(self.strangers)
        return len(self.strangers) >= max(_ENOUGH_PATHS, _MOSTLY * total)


@remembered
def survey(context: Context, document: Document) -> Survey:
    result, counted = Survey([], [], Counter(), Counter()), set()
    for path in context.reading(document).of_form(Form.PATH):
        is_plain = path.role in (Role.PLAIN, Role.SCRIPT) and not path.is_piece
        if is_plain and "/" in path.name.strip("./") and path.name not in counted:
            counted.add(path.name)
            with suppress(Unreadable):
                _count(context, path, result)
    return result


def _count(context: Context, path: Reference, result: Survey) -> None:
    binding, found = resolve_path(context, path)
    section = path.block.section
    if binding.tree.name or not is_own_claim(path):
        return
    if isinstance(found, Found | Gone):
        result.known.append(path)
        result.excess[section] -= 1
    elif _is_missed(context, path) and context.stance(path) is Stance.STATED:
        result.strangers.append(path)
        result.excess[section] += is_unplaced(context, path)
        result.unplaced[section] += is_unplaced(context, path)


def _is_missed(context: Context, path: Reference) -> bool:
    if not isinstance(resolve_path(context, path).resolution, NotIn):
        return False
    return not (why_rightly_absent(routes_of(context, path)) or root_not_given(context, path.block))


def has_foreign_names(context: Context, block: Block, tree: Tree) -> bool:
    """Whether few of the names in a block's section, or else in its document, are in a tree."""
    by_section = _names_by_section(context, block.document)
    nearby = by_section.get(block.section, ())
    names = nearby if len(nearby) >= _ENOUGH_NAMES else by_section.get(None, ())
    return len(names) >= _ENOUGH_NAMES and _share_known(tree, names) <= 1 - _MOSTLY


@remembered
def _names_by_section(
    context: Context, document: Document
) -> dict[Section | None, tuple[str, ...]]:
    found: dict[Section | None, dict[str, None]] = defaultdict(dict)
    for reference in context.reading(document).of_form(Form.NAME):
        if not reference.is_piece and is_distinctive(reference.name):
            found[reference.block.section][reference.name] = found[None][reference.name] = None
    return {section: tuple(names) for section, names in found.items()}


@remembered
def _share_known(tree: Tree, names: tuple[str, ...]) -> float:
    return sum(bool(tree.paths_with(name)) for name in names) / len(names)


def is_unplaced(context: Context, path: Reference) -> bool:
    """Whether not even its folder is here."""
    lack = resolve_path(context, path).resolution
    return isinstance(lack, NotIn) and lack.proof is Proof.ABSENT and _is_missed(context, path)


def is_foreign_section(context: Context, block: Block) -> bool:
    found = survey(context, block.document)
    return found.unplaced[block.section] >= 2 and found.excess[block.section] > 0
