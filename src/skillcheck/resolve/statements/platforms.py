"""Whether the guards around a name agree with what the text says of its platform."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

from skillcheck.codebase.conditions import Condition
from skillcheck.codebase.guards import (
    OTHER,
    Sources,
    barrier,
    exports_of,
    exports_of_feature,
    has_guards,
    sources_of,
)
from skillcheck.codebase.project import python_packages
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.source import Occurrence
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.document import Document
from skillcheck.instructions.platforms import Platforms
from skillcheck.instructions.references import Reference, Role
from skillcheck.instructions.shapes import is_distinctive
from skillcheck.instructions.stance import Stance
from skillcheck.resolve.context import Context
from skillcheck.resolve.results import Unknown
from skillcheck.resolve.roots import subjects


class PlatformReason(Enum):
    UNGUARDED = "no guard decides it"


class Reach(NamedTuple):
    """Whether a name works on a platform, by the text and by the code, whose `guards` show it."""

    tree: Tree
    platform: str
    verb: str
    is_said_to_work: bool
    works: bool
    guards: list[tuple[Occurrence, Condition | None]]


@remembered
def _platforms(context: Context, document: Document) -> Platforms:
    return Platforms(context.reading(document))


def resolve_name_on_platform(context: Context, reference: Reference) -> Reach | Unknown | None:
    """None where the text says nothing of a platform, or no guard is near."""
    is_aside = reference.is_piece and reference.role is not Role.CALL
    if is_aside or not is_distinctive(reference.name):
        return None
    platforms = _platforms(context, reference.document)
    named = platforms.meant_for(reference) or set(filter(None, [context.platform]))
    if not named:
        return None
    tree = subjects(context, reference.block)[0]
    if limit := platforms.limit_on(reference):
        ruled_out = OTHER[limit.platform] if limit.is_only else limit.platform
        return _ruled_out(tree, _sources(tree, reference), ruled_out)
    if len(named) > 1 or not platforms.is_recommended(reference):
        return None
    reach = _recommended(tree, _sources(tree, reference), min(named))
    return reach if reach and context.stance(reference) is Stance.STATED else None


def resolve_missing_feature(context: Context, reference: Reference) -> Reach | Unknown | None:
    named = _platforms(context, reference.document).meant_for(reference)
    if len(named) != 1:
        return None
    tree = subjects(context, reference.block)[0]
    return _ruled_out(tree, exports_of_feature(tree, reference.name), min(named))


def _sources(tree: Tree, reference: Reference) -> Sources:
    """A member of anything but one of the tree's packages may be a namesake."""
    if len(reference.parts) == 1:
        return sources_of(tree, reference.name)
    package = reference.parts[0].text
    is_export = len(reference.parts) == 2 and package in python_packages(tree)
    return exports_of(tree, package, reference.name) if is_export else Sources("", [])


def _recommended(tree: Tree, sources: Sources, platform: str) -> Reach | None:
    if not sources.places or not all(has_guards(tree, place.file) for place in sources.places):
        return None
    guards = [(place, barrier(tree, place, platform)) for place in sources.places]
    unguarded = [pair for pair in guards if pair[1] is None]
    return Reach(tree, platform, sources.verb, True, bool(unguarded), unguarded or guards)


def _ruled_out(tree: Tree, sources: Sources, platform: str) -> Reach | Unknown:
    """Only code that is there for this very platform shows that the name works on it."""
    for place in sources.places:
        guard = barrier(tree, place, OTHER[platform])
        if guard and not barrier(tree, place, platform):
            return Reach(tree, platform, sources.verb, False, True, [(place, guard)])
    guards = [(place, barrier(tree, place, platform)) for place in sources.places]
    if guards and all(guard for _, guard in guards):
        return Reach(tree, platform, sources.verb, False, False, guards)
    return Unknown(PlatformReason.UNGUARDED)
