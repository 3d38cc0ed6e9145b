"""Resolving an @import of a document, as the agent that reads the document does."""

from __future__ import annotations

import posixpath
from enum import Enum
from typing import NamedTuple
from urllib.parse import unquote

from skillcheck.codebase.paths import parents
from skillcheck.codebase.reads import remembered
from skillcheck.instructions.discovery import MARKDOWN
from skillcheck.instructions.references import Form, Reference, Role
from skillcheck.plumbing import globs
from skillcheck.resolve.context import Context
from skillcheck.resolve.paths.links import LinkReason, NoTarget, absent, names_of, target_of
from skillcheck.resolve.paths.routes import existing
from skillcheck.resolve.results import Found, Gone, Place, Reason, Unknown

_HOPS = 4
_ENCLOSING = frozenset("(\"'")


class Obstacle(Enum):
    """What keeps a real file from being loaded."""

    BASE = "an import starts at its own file's folder"
    EXTENSION = "an import needs the file's extension"
    ENCODED = "an import is not percent-decoded"
    ENCLOSED = "an import cannot stand right after a bracket or a quote mark"
    FILE_TYPE = "files of this type are not imported"


class InclusionReason(Enum):
    DEPENDS_ON_AGENT = "whether it is loaded depends on the agent: for some, {}"


class NotLoaded(NamedTuple):
    """The file at `place` is meant, but the `agent` that reads the document does not load it."""

    place: Place
    agent: str
    obstacle: Obstacle


def resolve_inclusion(
    context: Context, reference: Reference
) -> Found | Gone | NoTarget | NotLoaded | Unknown | None:
    """None for a word such as `@team/name`, unless it leads to a file."""
    tree, (written, _) = context.home, target_of(reference)
    document = reference.document.path
    path = _joined(document, written)
    if written.startswith(("/", "~")) or path.split("/")[0] == "..":
        return Unknown(Reason.OUTSIDE)
    meant, obstacle = _file_meant(context, document, written)
    if meant is None:
        return _nowhere(context, reference, path)
    place, start = Place(tree, meant), reference.start - 1
    if obstacle is None and reference.document.plain[start - 1 : start] in _ENCLOSING:
        obstacle = Obstacle.ENCLOSED
    refuser = context.packs["agents.not-imported"].get(posixpath.splitext(meant)[1])
    if obstacle is None and refuser is None:
        return Found(place)
    agent = _reader(context, document, _HOPS)
    if agent and obstacle is None and agent != refuser:
        return Found(place)
    obstacle = obstacle or Obstacle.FILE_TYPE
    if agent is None:
        return Unknown(InclusionReason.DEPENDS_ON_AGENT, obstacle.value, place)
    return NotLoaded(place, agent, obstacle)


def _joined(document: str, written: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(document), written))


def _file_meant(
    context: Context, document: str, written: str
) -> tuple[str | None, Obstacle | None]:
    tree = context.home
    above = (posixpath.normpath(posixpath.join(base, written)) for base in parents(document))
    options: list[tuple[str, Obstacle | None]] = [
        *((_joined(name, written), None) for name in names_of(tree, document)),
        (_joined(document, unquote(written)), Obstacle.ENCODED),
        (_joined(document, f"{written}.md"), Obstacle.EXTENSION),
        *((path, Obstacle.BASE) for path in above),
    ]
    for path, obstacle in options:
        for found in filter(tree.paths.is_file, existing(tree, path, literally=True)):
            return found, obstacle
    return None, None


def _nowhere(
    context: Context, reference: Reference, path: str
) -> Found | Gone | NoTarget | Unknown | None:
    tree, (written, _), mention = context.home, target_of(reference), reference.mention
    is_in_prose = mention is not None and bool(mention.before or mention.after)
    if reference.is_piece and is_in_prose:
        return None
    bases = parents(reference.document.path)
    if any(tree.paths.is_folder(posixpath.normpath(posixpath.join(b, written))) for b in bases):
        return Unknown(LinkReason.NO_FILE_MEANT)
    result = absent(context, reference, path)
    if isinstance(result, NoTarget) and _reader(context, reference.document.path, _HOPS) is None:
        # Other agents may start at the root, where it may have been, or be ignored.
        rooted = absent(context, reference, posixpath.normpath(written))
        result = result if isinstance(rooted, NoTarget) or written[0] == "." else rooted
    # As in @scope/package.js, the sign may be part of a name.
    may_be_package = is_in_prose and written[0] != "." and not written.endswith(MARKDOWN)
    if isinstance(result, NoTarget) and (
        reference.is_piece or (may_be_package and not result.meant and not result.folder)
    ):
        return Unknown(LinkReason.NO_FILE_MEANT)
    return result


@remembered
def _reader(context: Context, document: str, hops: int) -> str | None:
    """The agent that is known to expand this document's imports, directly or through another's."""
    names = names_of(context.home, document)
    for pattern, agent in context.packs["agents.importers"].items():
        if globs.select(pattern, names):
            return agent
    for reading in context.readings_with(posixpath.basename(document)) if hops > 1 else ():
        importer = reading.document.path
        imports = (link for link in reading.of_form(Form.LINK) if link.role is Role.IMPORT)
        is_imported = any(_joined(importer, target_of(link)[0]) in names for link in imports)
        if is_imported and (reader := _reader(context, importer, hops - 1)):
            return reader
    return None
