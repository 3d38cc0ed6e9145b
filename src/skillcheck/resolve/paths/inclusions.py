"""Resolving an @import of a document, as the agents that read the document do."""

from __future__ import annotations

import posixpath
from enum import Enum
from typing import NamedTuple
from urllib.parse import unquote

from skillcheck.codebase.paths import parents
from skillcheck.codebase.reads import remembered
from skillcheck.instructions.bases import Base, joined
from skillcheck.instructions.discovery import MARKDOWN, is_prompt
from skillcheck.instructions.references import Form, Reference, Role
from skillcheck.plumbing import globs
from skillcheck.resolve.context import Context
from skillcheck.resolve.paths.bases import folders_of_base, names_of
from skillcheck.resolve.paths.links import (
    Followed,
    LinkReason,
    NoTarget,
    NotLoaded,
    Obstacle,
    absent,
    target_of,
)
from skillcheck.resolve.paths.routes import existing
from skillcheck.resolve.results import Found, Place, Reason, Unknown

_ENCLOSING = frozenset("(\"'")
# No agent's chain of imports is traced further than this.
_MOST_HOPS = 8


class InclusionReason(Enum):
    DEPENDS_ON_AGENT = "whether it is loaded depends on the agent: for some, {}"


class _Meant(NamedTuple):
    path: str
    obstacle: Obstacle | None


def resolve_inclusion(context: Context, reference: Reference) -> Followed | None:
    """None for a word such as `@team/name`, unless it leads to a file."""
    tree, (written, _) = context.home, target_of(reference)
    document = reference.document.path
    if written.startswith(("/", "~")) or joined(posixpath.dirname(document), written) is None:
        return Followed(Unknown(Reason.OUTSIDE))
    meant = _file_meant(context, document, written)
    if meant is None:
        return _nowhere(context, reference)
    place, readers = Place(tree, meant.path), _readers(context, document, _MOST_HOPS)
    obstacle = meant.obstacle
    if _is_prompt(context, document):
        obstacle = Obstacle.PROJECT_BASE if obstacle is Obstacle.BASE else obstacle
    elif obstacle is None:
        agents = readers or dict.fromkeys(tree.packs["agents.not-imported"].values(), 0)
        obstacles = [_obstacle(context, reference, meant.path, a) for a in agents]
        obstacle = obstacles[0] if obstacles and all(obstacles) else None
    if obstacle is None:
        return Followed(Found(place))
    if not readers:
        return Followed(Unknown(InclusionReason.DEPENDS_ON_AGENT, obstacle.value, place))
    return Followed(NotLoaded(place, next(iter(readers)), obstacle), posixpath.dirname(document))


def _is_prompt(context: Context, document: str) -> bool:
    """A command or a skill, unless a memory file imports it."""
    is_named_so = is_prompt(names_of(context.home, document), context.packs)
    return is_named_so and not _readers(context, document, _MOST_HOPS)


def _bases(context: Context, document: str) -> list[str]:
    """An import starts at its file's folder, but in a command or a skill at the project's."""
    if _is_prompt(context, document):
        return folders_of_base(context.home, document, Base.PROJECT)
    return list(map(posixpath.dirname, names_of(context.home, document)))


def _obstacle(context: Context, reference: Reference, path: str, agent: str) -> Obstacle | None:
    packs, document = context.packs, reference.document
    before = document.plain[reference.start - 2 : reference.start - 1]
    after = document.plain[reference.end : reference.end + 1]
    if agent in packs["agents.imports-end-at-space"] and (
        (before + after).strip() or "#" in reference.name
    ):
        return Obstacle.TOUCHED
    if before in _ENCLOSING:
        return Obstacle.ENCLOSED
    if packs["agents.not-imported"].get(posixpath.splitext(path)[1]) == agent:
        return Obstacle.FILE_TYPE
    limits = (
        int(n)
        for n, owner in packs["agents.import-hops"].items()
        if owner == agent and n.isdecimal()
    )
    limit = next(limits, _MOST_HOPS)
    if _readers(context, document.path, _MOST_HOPS).get(agent, 0) < limit:
        return None
    is_loaded_anyway = _readers(context, path, _MOST_HOPS).get(agent, _MOST_HOPS) <= limit
    return None if is_loaded_anyway else Obstacle.HOPS


def _file_meant(context: Context, document: str, written: str) -> _Meant | None:
    tree, bases = context.home, _bases(context, document)
    options: list[tuple[str | None, Obstacle | None]] = [
        *((joined(base, written), None) for base in bases),
        (joined(bases[0], unquote(written)), Obstacle.ENCODED),
        (joined(bases[0], f"{written}.md"), Obstacle.EXTENSION),
        *((joined(base, written), Obstacle.BASE) for base in parents(document)),
    ]
    for path, obstacle in options:
        for found in filter(tree.paths.is_file, existing(tree, path or "", literally=True)):
            return _Meant(found, obstacle)
    return None


def _nowhere(context: Context, reference: Reference) -> Followed | None:
    tree, (written, _), mention = context.home, target_of(reference), reference.mention
    document = reference.document.path
    is_in_prose = mention is not None and bool(mention.before or mention.after)
    if reference.is_piece and is_in_prose:
        return None
    if any(tree.paths.is_folder(joined(base, written) or "/") for base in parents(document)):
        return Followed(Unknown(LinkReason.NO_FILE_MEANT))
    bases = _bases(context, document)
    if not _readers(context, document, _MOST_HOPS):
        # Each agent has its own base, and a writer may have trusted in either.
        bases = [*bases, posixpath.dirname(document), *[""] * (written[0] != ".")]
    followed = absent(context, reference, bases, written)
    lack = followed.resolution
    # As in @scope/package.js, the sign may be part of a name.
    may_be_package = is_in_prose and written[0] != "." and not written.endswith(MARKDOWN)
    if isinstance(lack, NoTarget) and (
        reference.is_piece or (may_be_package and not lack.meant and lack.folder == followed.base)
    ):
        return Followed(Unknown(LinkReason.NO_FILE_MEANT))
    return followed


@remembered
def _readers(context: Context, document: str, hops: int) -> dict[str, int]:
    """The agents that expand this document's imports, each with the hops that lead it here."""
    names = names_of(context.home, document)
    patterns = context.packs["agents.importers"].items()
    found = {agent: 0 for pattern, agent in patterns if globs.select(pattern, names)}
    for importer in _importers(context, document) if hops and not found else ():
        for agent, before in _readers(context, importer, hops - 1).items():
            found[agent] = min(found.get(agent, _MOST_HOPS), before + 1)
    return found


@remembered
def _importers(context: Context, document: str) -> list[str]:
    names = names_of(context.home, document)
    return [
        reading.document.path
        for reading in context.readings_with(posixpath.basename(document))
        if any(
            joined(posixpath.dirname(reading.document.path), target_of(link)[0]) in names
            for link in reading.of_form(Form.LINK)
            if link.role is Role.IMPORT
        )
    ]
