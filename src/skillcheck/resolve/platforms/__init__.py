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
from skillcheck.instructions.stance import Stance
from skillcheck.resolve.context import Context

# An example, or a file that is yet to be written, needs what it names as much as any other.
NOT_MEANT = (Stance.FOREIGN, Stance.PAST, Stance.DENIED)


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


def platforms_meant(context: Context, reference: Reference) -> set[str]:
    """Those of the nearest text that names any, or else that of the settings."""
    platforms = platforms_of(context, reference.document)
    if named := platforms.named_beside(reference):
        return named
    named, text = platforms.named_around(reference)
    if context.platform and (not named or text in _copied_from(context, reference.document)):
        return {context.platform}
    return named


@remembered
def _copied_from(context: Context, document: Document) -> str:
    """Upstream's version of a document, if that knows nothing of the fork's platform.

    Such a text says CUDA for any GPU, and so sets no passage apart from the rest.
    """
    original = context.upstream.text(document.path) if context.upstream else ""
    return (
        "" if context.platform in platforms_of(context, document).named_in(original) else original
    )


def meant_platform(context: Context, reference: Reference) -> Meant | None:
    """People call any GPU code CUDA, so that word counts only in the sentence or the settings."""
    named = platforms_meant(context, reference)
    if len(named) != 1:
        return None
    platforms, platform = platforms_of(context, reference.document), min(named)
    is_explicit = bool(platforms.named_beside(reference))
    is_inherited = platform == "rocm" and not platforms.is_named_only_after(reference)
    is_firm = is_explicit or is_inherited or platform == context.platform
    return Meant(platform, is_explicit) if is_firm else None
