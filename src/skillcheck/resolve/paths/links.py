"""Resolving a link. It has one base, so its folder is a closed set, as are a page's headings."""

from __future__ import annotations

import html
import posixpath
from enum import Enum
from typing import NamedTuple
from urllib.parse import unquote

from skillcheck.codebase.absences import Absence, why_absent
from skillcheck.codebase.history import history_of
from skillcheck.codebase.paths import composed, parents
from skillcheck.codebase.project import files_named
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.anchors import read_outline
from skillcheck.instructions.discovery import MARKDOWN, link_path
from skillcheck.instructions.references import Reference, Role
from skillcheck.instructions.shapes import RANGE, TEMPLATE, has_file_type, is_stand_in
from skillcheck.instructions.stance import Stance
from skillcheck.plumbing.phrases import closest
from skillcheck.resolve.context import Context
from skillcheck.resolve.paths.routes import Route, existing, own_web_path
from skillcheck.resolve.results import Found, Gone, Place, Proof, Reason, Unknown

_SITE_BUILDERS = ("mkdocs.yml", "conf.py", "navigation.yml")
_INCLUSIONS = (":::", "--8<--", "{!", "{%")


class LinkReason(Enum):
    ASSEMBLED = "its anchors depend on how the page is built"
    NO_FILE_MEANT = "not in this tree, and it may mean something else"


class NoTarget(NamedTuple):
    """Nothing is at `path`. It may have `meant` another one, or else `folder` has the `nearest`."""

    path: str
    meant: str | None
    folder: str = ""
    nearest: tuple[str, ...] = ()


class NoHeading(NamedTuple):
    """`place` is at the first of the `nearest` anchors."""

    place: Place
    nearest: tuple[str, ...]


LinkResolution = Found | Gone | NoTarget | NoHeading | Unknown


def target_of(reference: Reference) -> tuple[str, str]:
    """The path as it is written, and the anchor."""
    path, _, anchor = reference.parts[0].text.replace("&#", "&\0").partition("#")
    return path.replace("\0", "#"), anchor.replace("\0", "#")


def resolve_link(context: Context, reference: Reference) -> LinkResolution | None:
    """None for the address of anything but this repository."""
    tree, (written, anchor) = context.home, target_of(reference)
    if reference.role is Role.URL:
        paths = [own_web_path(tree, written)]
        if paths == [None]:
            return None
    elif written.startswith("~"):
        return Unknown(Reason.OUTSIDE)
    else:
        names = names_of(tree, reference.document.path)
        paths = [link_path(name, written) for name in names] if written else [names[0]]
    options = (option for p in paths if p is not None for option in (p, f"{p}.md"))
    found = next(filter(None, (existing(tree, o, literally=True) for o in options)), [])
    if not found and reference.role is Role.WIKI:
        found = tree.paths.ending_in(f"{written}.md") or tree.paths.ending_in(written)
    if not found:
        return Unknown(Reason.OUTSIDE) if paths[0] is None else absent(context, reference, paths[0])
    if anchor and found[0].endswith(MARKDOWN) and reference.role is not Role.WIKI:
        return _heading(tree, found[0], anchor)
    return Found(Place(tree, found[0]))


@remembered
def names_of(tree: Tree, document: str) -> list[str]:
    """A document's real path, and then each at which a symbolic link shows it to an agent."""
    return [
        document,
        *(
            link + document[len(real) :]
            for link, real in _symlinks(tree)
            if f"{document}/".startswith(f"{real}/")
        ),
    ]


@remembered
def _symlinks(tree: Tree) -> list[tuple[str, str]]:
    ends = ((link, tree.snapshot.real_path(link)) for link in sorted(tree.snapshot.symlinks))
    return [(link, real) for link, real in ends if real]


def absent(context: Context, reference: Reference, path: str) -> Found | Gone | NoTarget | Unknown:
    """What to make of a link or an import that leads to a path which is not there."""
    tree, (written, _) = context.home, target_of(reference)
    absence = why_absent(tree, path)
    gone = None if absence is Absence.SUBMODULE else _departure(context, reference, path)
    if gone and gone.proof is Proof.DRIFT and (gone.successor or not absence):
        return gone
    if absence:
        return Unknown(absence)
    if _is_made_up(context, reference, written):
        return Unknown(Reason.STAND_IN)
    if gone:
        return gone
    is_of_a_site = written.startswith("/") and not tree.paths.is_folder(path.split("/")[0])
    is_page_name = reference.role is Role.WIKI and "/" not in written
    if is_of_a_site or is_page_name or reference.role is Role.URL:
        return Unknown(LinkReason.NO_FILE_MEANT)
    if context.main is not tree and (found := existing(context.main, posixpath.normpath(written))):
        return Found(Place(context.main, found[0]))
    namesakes = tree.paths.ending_in(Route(tree, unquote(written)).suffix.lstrip("/"))
    if meant := tree.paths.in_other_case(path) or (namesakes[0] if len(namesakes) == 1 else None):
        return NoTarget(path, meant)
    folder = next(filter(tree.paths.is_folder, parents(path)))
    nearest = closest(posixpath.basename(path), tree.paths.children(folder), 3)
    return NoTarget(path, None, folder, tuple(nearest))


def _departure(context: Context, reference: Reference, path: str) -> Gone | None:
    tree, history = context.home, history_of(context.home)
    with context.asking_history():
        if departure := history.departure(path) if history.exists else None:
            origin = context.origin(reference, tree)
            was_there = origin and history.vanished_since(origin).literal(path)
            # A link cannot be telling of a removal: it leads nowhere all the same.
            proof = Proof.DRIFT if was_there else Proof.CLOSED_SET
            then, commit, successor = origin or history.head, departure.commit, departure.successor
            return Gone(Place(tree, path), then, proof, commit, successor, departure.is_sure)
    return None


def _is_made_up(context: Context, reference: Reference, written: str) -> bool:
    """A template, a stand-in or a lone word, as in [title](url), only shows the form of a link."""
    is_word = set("./").isdisjoint(written) and not has_file_type(written, context.packs)
    return (
        (is_word and reference.role is Role.PLAIN)
        # A bracket that is percent-encoded is part of a name, and no slot.
        or TEMPLATE.search(written.replace("%", "")) is not None
        or "%" in unquote(written)
        or is_stand_in(written, context.packs)
        or context.wording(reference.document).of_block(reference.block) is Stance.PLANNED
    )


@remembered
def _anchors(tree: Tree, path: str) -> dict[str, int]:
    return read_outline(path, tree.text(path)).anchors


def _heading(tree: Tree, path: str, written: str) -> Found | NoHeading | Unknown:
    anchor = composed(unquote(html.unescape(written))).lower().removeprefix("user-content-")
    if anchor in ("top", "readme") or (anchor[:1] == "l" and RANGE.fullmatch(anchor[1:].upper())):
        return Found(Place(tree, path))
    anchors = _anchors(tree, path)
    if anchor in anchors:
        return Found(Place(tree, path, anchors[anchor]))
    is_assembled = any(line.startswith(_INCLUSIONS) for line in tree.file(path).lines)
    # Each site builder has its own way with punctuation.
    is_alike = _letters(anchor) in map(_letters, anchors) and files_named(tree, *_SITE_BUILDERS)
    if path in tree.unreadable or is_assembled or is_alike:
        return Unknown(LinkReason.ASSEMBLED)
    nearest = closest(anchor, anchors, 3)
    return NoHeading(Place(tree, path, anchors[nearest[0]] if nearest else None), tuple(nearest))


def _letters(anchor: str) -> str:
    return "".join(filter(str.isalnum, anchor))
