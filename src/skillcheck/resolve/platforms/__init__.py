"""Whether what the code does on each platform agrees with what the text says of that platform."""

from __future__ import annotations

from typing import NamedTuple

from skillcheck.codebase.reach import Bar
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.source import Occurrence
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.document import Document
from skillcheck.instructions.platforms import Platforms
from skillcheck.instructions.references import Reference, Token
from skillcheck.resolve.context import Context


class Reach(NamedTuple):
    """Whether `at` works on a platform, by the text and by the code, whose `places` show it.

    The platform uses the `twin` instead, which the text would call `replacement`.
    """

    tree: Tree
    at: Token
    platform: str
    verb: str
    places: list[tuple[Occurrence | None, Bar | None]]
    is_said_to_work: bool = True
    works: bool = False
    twin: str | None = None
    replacement: str | None = None
    is_doubtful: bool = False


class Meant(NamedTuple):
    """The one platform that a reference is about. It `is_explicit` if its own sentence says so."""

    platform: str
    is_explicit: bool


@remembered
def platforms_of(context: Context, document: Document) -> Platforms:
    return Platforms(context.reading(document))


def meant_platform(context: Context, reference: Reference) -> Meant | None:
    """People call any GPU code CUDA, so that word counts only in the sentence or the settings."""
    platforms = platforms_of(context, reference.document)
    named = platforms.meant_for(reference) or set(filter(None, [context.platform]))
    if len(named) != 1:
        return None
    platform, is_explicit = min(named), bool(platforms.named_beside(reference))
    is_firm = is_explicit or platform in ("rocm", context.platform)
    return Meant(platform, is_explicit) if is_firm else None
