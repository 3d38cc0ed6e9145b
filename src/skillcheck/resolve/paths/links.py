"""Resolving a link. Its base is known, so its folder is a closed set, as are a page's headings."""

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
from skillcheck.instructions.bases import Base, joined, project_folder
from skillcheck.instructions.discovery import MARKDOWN, decoded
from skillcheck.instructions.references import Reference, Role
from skillcheck.instructions.shapes import RANGE, TEMPLATE, has_file_type, is_stand_in
from skillcheck.instructions.stance import Stance
from skillcheck.plumbing.agent_json import is_configuration
from skillcheck.plumbing.phrases import closest
from skillcheck.resolve.context import Context
from skillcheck.resolve.paths.bases import folders_of_base
from skillcheck.resolve.paths.routes import Route, existing, own_web_path
from skillcheck.resolve.results import Found, Gone, Place, Proof, Reason, Unknown

_SITE_BUILDERS = ("mkdocs.yml", "conf.py", "navigation.yml")
_INCLUSIONS = (":::", "--8<--", "{!", "{%")


class LinkReason(Enum):
    ASSEMBLED = "its anchors depend on how the page is built"
    MAY_BE_MADE = "not in this tree, but the command may make it or do without it"
    NO_FILE_MEANT = "not in this tree, and it may mean something else"


class Obstacle(Enum):
    """What keeps a real file from being imported."""

    BASE = "an import starts at its own file's folder"
    PROJECT_BASE = "an import in a command or a skill starts at the project's folder"
    EXTENSION = "an import needs the file's extension"
    ENCODED = "an import is not percent-decoded"
    ENCLOSED = "an import cannot stand right after a bracket or a quote mark"
    TOUCHED = "an import must stand between spaces, with no punctuation or anchor"
    FILE_TYPE = "files of this type are not imported"
    HOPS = "it is one import further than are followed"


class NotLoaded(NamedTuple):
    """The file at `place` is meant, but the `agent` that reads the document does not load it."""

    place: Place
    agent: str
    obstacle: Obstacle


class NoTarget(NamedTuple):
    """Nothing is at `path`. It may have `meant` another one, or else `folder` has the `nearest`."""

    tree: Tree
    path: str
    meant: str | None
    folder: str = ""
    nearest: tuple[str, ...] = ()
    is_proved: bool = True


class NoHeading(NamedTuple):
    """`place` is at the first of the `nearest` anchors."""

    place: Place
    nearest: tuple[str, ...]


class Followed(NamedTuple):
    """`base` is the folder from which the target was read, so that a fix can start there too."""

    resolution: Found | Gone | NoTarget | NoHeading | NotLoaded | Unknown
    base: str = ""


def target_of(reference: Reference) -> tuple[str, str]:
    """The path as it is written, and the anchor."""
    path, _, anchor = reference.parts[0].text.replace("&#", "&\0").partition("#")
    return path.replace("\0", "#"), anchor.replace("\0", "#")


def resolve_link(context: Context, reference: Reference) -> Followed | None:
    """None for the address of anything but this repository, and where the base is not in it."""
    tree, (written, anchor), document = context.home, target_of(reference), reference.document.path
    if written.startswith("~"):
        return Followed(Unknown(Reason.OUTSIDE))
    if reference.role is Role.URL:
        bases, path = [""], own_web_path(tree, written)
    elif written.startswith("/") or not written:
        bases, path = [""], decoded(written).lstrip("/") if written else document
    else:
        bases, path = _bases(tree, reference), decoded(written)
    if path is None or not bases:
        return None
    paths = [whole for base in bases if (whole := joined(base, path)) is not None]
    options = (option for whole in paths for option in (whole, f"{whole}.md"))
    found = next(filter(None, (existing(tree, o, literally=True) for o in options)), [])
    if not found and reference.role is Role.WIKI:
        found = tree.paths.ending_in(f"{written}.md") or tree.paths.ending_in(written)
    if not found:
        return absent(context, reference, bases, path)
    if anchor and found[0].endswith(MARKDOWN) and reference.role is not Role.WIKI:
        return Followed(_heading(tree, found[0], anchor))
    return Followed(Found(Place(tree, found[0])))


def _bases(tree: Tree, reference: Reference) -> list[str]:
    document, base = reference.document.path, reference.base
    if is_configuration(document) and not base.startswith("/") and base != Base.PLUGIN:
        # A plugin's hooks and servers are run in its user's project.
        is_projects = "/" not in document or "/." in f"/{posixpath.dirname(document)}"
        is_projects = is_projects and not document.endswith("hooks/hooks.json")
        if not is_projects and folders_of_base(tree, document, Base.PLUGIN):
            return []
        own = [] if base else [posixpath.dirname(document)]
        return [*folders_of_base(tree, document, Base.PROJECT), *own]
    folders = folders_of_base(tree, document, base)
    if not folders and posixpath.basename(document) == ".mcp.json":
        return [posixpath.dirname(document)]  # a plugin without a manifest
    # The base of `mdc:` and `#file:` differs between versions of their agents.
    own = [posixpath.dirname(document)] if base == Base.PROJECT else []
    is_lost = base.startswith("/") and not tree.paths.is_folder(base[1:])  # reported once, itself
    return [] if is_lost else [*folders, *own]


def absent(context: Context, reference: Reference, bases: list[str], path: str) -> Followed:
    """What to make of a path that leads nowhere from any of its bases: history decides first."""
    starts = ((joined(base, path), base) for base in dict.fromkeys(bases))
    results = [
        Followed(_absent(context, reference, p), base) for p, base in starts if p is not None
    ]

    def rank(followed: Followed) -> tuple[bool, bool]:
        """Failing that, the base that has the path's first folder is the one that was meant."""
        result, first = followed.resolution, joined(followed.base, path.partition("/")[0])
        is_drift = isinstance(result, Gone) and result.proof is Proof.DRIFT
        return not is_drift, not (first and context.home.paths.is_folder(first))

    return min(results, key=rank, default=Followed(Unknown(Reason.OUTSIDE)))


def _absent(context: Context, reference: Reference, path: str) -> Found | Gone | NoTarget | Unknown:
    tree, (written, _) = context.home, target_of(reference)
    absence = why_absent(tree, path)
    gone = None if absence is Absence.SUBMODULE else _departure(context, reference, path)
    if gone and gone.proof is Proof.DRIFT and (gone.successor or not absence):
        return gone
    if absence:
        return Unknown(absence)
    is_configured = is_configuration(reference.document.path)
    if is_configured and reference.is_piece:
        return Unknown(LinkReason.MAY_BE_MADE)
    if not is_configured and _is_made_up(context, reference, written):
        return Unknown(Reason.STAND_IN)
    if gone:
        return gone
    is_of_a_site = written.startswith("/") and not tree.paths.is_folder(path.split("/")[0])
    is_page_name = reference.role is Role.WIKI and "/" not in written
    if is_of_a_site or is_page_name or reference.role is Role.URL:
        return Unknown(LinkReason.NO_FILE_MEANT)
    if context.main is not tree and (found := existing(context.main, posixpath.normpath(written))):
        return Found(Place(context.main, found[0]))
    top, _, inner = path.partition("/")
    is_from_workspace = reference.base == Base.PROJECT and not is_configured
    if is_from_workspace and not tree.paths.is_folder(top) and tree.paths.is_file(inner):
        return Unknown(LinkReason.NO_FILE_MEANT)  # an editor may put the checkout's name first
    is_proved = not (is_configured and _may_be_template(tree, reference))
    return no_target(tree, path, unquote(written))._replace(is_proved=is_proved)


def _may_be_template(tree: Tree, reference: Reference) -> bool:
    """Settings below the root, or a plugin that a skill holds, may get their files when copied."""
    document = reference.document.path
    if reference.base in ("", Base.PROJECT):
        return bool(project_folder(document))
    plugins = folders_of_base(tree, document, Base.PLUGIN)
    return any(f and f not in plugins for f in folders_of_base(tree, document, Base.SKILL))


def no_target(tree: Tree, path: str, written: str) -> NoTarget:
    namesakes = tree.paths.ending_in(Route(tree, written).suffix.lstrip("/"))
    meant = tree.paths.in_other_case(path) or (namesakes[0] if len(namesakes) == 1 else None)
    folder = next(filter(tree.paths.is_folder, parents(path)))
    nearest = () if meant else closest(posixpath.basename(path), tree.paths.children(folder), 3)
    return NoTarget(tree, path, meant, folder, tuple(nearest))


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
