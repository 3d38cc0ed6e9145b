"""A variable, a function or an import, against the platforms that reach it."""

from __future__ import annotations

from enum import Enum

from skillcheck.codebase.guards import OTHER, barrier, has_guards
from skillcheck.codebase.modules import module_path, scope_at
from skillcheck.codebase.project import python_packages
from skillcheck.codebase.reach import Bar, How, bar_at, bar_on
from skillcheck.codebase.reach.imports import barred_binding, replacement
from skillcheck.codebase.reach.names import (
    Sources,
    exports_of,
    exports_of_feature,
    sources_of,
    uses_in_code,
)
from skillcheck.codebase.source import Occurrence
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Reference, Role, Token
from skillcheck.instructions.shapes import is_distinctive
from skillcheck.instructions.stance import Stance
from skillcheck.resolve.context import Context
from skillcheck.resolve.platforms import (
    NOT_MEANT,
    Reach,
    meant_platform,
    platforms_meant,
    platforms_of,
)
from skillcheck.resolve.results import Unknown
from skillcheck.resolve.roots import subjects


class PlatformReason(Enum):
    UNGUARDED = "no guard decides it"


def resolve_name_on_platform(context: Context, reference: Reference) -> Reach | Unknown | None:
    """None where the text says nothing of a platform, or no guard is near."""
    if reference.role is Role.IMPORT:
        return _imported(context, reference)
    is_aside = reference.is_piece and reference.role is not Role.CALL
    if is_aside or not is_distinctive(reference.name):
        return None
    platforms = platforms_of(context, reference.document)
    named = platforms_meant(context, reference)
    if not named:
        return None
    tree, at = subjects(context, reference.block)[0], reference.parts[-1]
    if limit := platforms.limit_on(reference):
        ruled_out = OTHER[limit.platform] if limit.is_only else limit.platform
        return _ruled_out(tree, at, _sources(tree, reference), ruled_out)
    if len(named) > 1:
        return None
    meant = meant_platform(context, reference)
    is_stated = meant and meant.is_explicit and platforms.is_plainly_meant(reference)
    if not (is_stated or platforms.is_recommended(reference)):
        return None
    if context.packs["external.names"].get(reference.name):  # Its owner reads it too.
        return None
    reach = _recommended(tree, at, _sources(tree, reference), min(named), by_file=bool(meant))
    if reach is None and meant and platforms.is_advised(reference) and not reference.parts[1:]:
        reach = _only_used(tree, at, meant.platform)
    return reach if reach and context.stance(reference) is Stance.STATED else None


def resolve_missing_feature(context: Context, reference: Reference) -> Reach | Unknown | None:
    named = platforms_of(context, reference.document).meant_for(reference)
    if len(named) != 1:
        return None
    tree = subjects(context, reference.block)[0]
    reach = _ruled_out(
        tree, reference.parts[-1], exports_of_feature(tree, reference.name), min(named)
    )
    return reach._replace(is_doubtful=True) if isinstance(reach, Reach) else reach


def _sources(tree: Tree, reference: Reference) -> Sources:
    """A member of anything but one of the tree's packages may be a namesake."""
    if len(reference.parts) == 1:
        return sources_of(tree, reference.name)
    package = reference.parts[0].text
    is_export = len(reference.parts) == 2 and package in python_packages(tree)
    return exports_of(tree, package, reference.name) if is_export else Sources("", [])


def _guard_at(tree: Tree, place: Occurrence, platform: str) -> Bar | None:
    condition = barrier(tree, place, platform)
    return condition and Bar(place, condition)


def _recommended(
    tree: Tree, at: Token, sources: Sources, platform: str, *, by_file: bool
) -> Reach | None:
    bars: list[tuple[Occurrence | None, Bar | None]] = []
    for place in sources.places:
        bar = (bar_at if by_file else _guard_at)(tree, place, platform)
        if bar is None or _has_stand_in(tree, bar, at.text):
            is_decided = bar is None and all(has_guards(tree, p.file) for p in sources.places)
            reach = Reach(tree, at, platform, sources.verb, [(place, None)], works=True)
            return reach if is_decided else None
        bars.append((place, bar))
    return Reach(tree, at, platform, sources.verb, bars) if bars else None


def _has_stand_in(tree: Tree, bar: Bar, name: str) -> bool:
    """The twin may get the name from a library, where the other platform defines its own."""
    return bar.twin is not None and tree.paths.is_file(bar.twin) and tree.file(bar.twin).has(name)


def _only_used(tree: Tree, at: Token, platform: str) -> Reach | None:
    """A library's name that only the other platform's code uses, where ours has its own version."""
    bars: dict[str, tuple[Occurrence | None, Bar | None]] = {}
    for use in uses_in_code(tree, at.text):
        if (bar := bar_on(tree, use.file.path, platform)) is None:
            return None
        if bar.twin:
            bars.setdefault(use.file.path, (use, bar))
    is_anybodys = tree.packs.owner_of(at.text) or tree.packs.prefix_owner(at.text)
    reach = Reach(tree, at, platform, "used", list(bars.values()), is_doubtful=True)
    return reach if bars and not is_anybodys else None


def _ruled_out(tree: Tree, at: Token, sources: Sources, platform: str) -> Reach | Unknown:
    """Only code that is there for this very platform shows that the name works on it."""
    reach = Reach(tree, at, platform, sources.verb, [], is_said_to_work=False)
    for place in sources.places:
        bar = bar_at(tree, place, OTHER[platform])
        if bar and not bar_at(tree, place, platform):
            return reach._replace(places=[(place, bar)], works=True)
    bars = [bar_at(tree, place, platform) for place in sources.places]
    if bars and all(bars):
        return reach._replace(places=list(zip(sources.places, bars, strict=True)))
    return Unknown(PlatformReason.UNGUARDED)


def _imported(context: Context, reference: Reference) -> Reach | None:
    """`from a.b import c` fails where a.b lacks c or cannot be imported, or has a twin."""
    tree, parts = subjects(context, reference.block)[0], reference.parts
    if len(parts) < 2 or parts[0].text not in python_packages(tree):
        return None
    meant, platforms = meant_platform(context, reference), platforms_of(context, reference.document)
    if meant is None or not platforms.is_plainly_meant(reference):
        return None
    # An example may guard its own imports.
    if "except " in reference.block.text or _has_own_guard(tree, reference.block.text):
        return None
    reach = _barred_import(tree, parts, meant.platform)
    is_meant = reach and context.stance(reference) not in NOT_MEANT
    return reach if is_meant else None


def _has_own_guard(tree: Tree, text: str) -> bool:
    return any(guard in text for platform in OTHER for guard in tree.packs[f"guards.{platform}"])


def _barred_import(tree: Tree, parts: tuple[Token, ...], platform: str) -> Reach | None:
    for count, at in enumerate(parts[1:], 2):
        names = [part.text for part in parts[:count]]
        module = module_path(tree, ".".join(names))
        if module is None:
            owner = module_path(tree, ".".join(names[:-1]))
            binding = barred_binding(tree, owner, at.text, platform) if owner else None
            return binding and Reach(tree, at, platform, "exported", [(None, Bar(*binding))])
        if replacement(tree, module, platform):
            return None
        if bar := bar_on(tree, module, platform):
            wanted = parts[count].text if parts[count:] else ""
            twin = bar.twin if bar.twin and wanted in scope_at(tree, bar.twin).members else None
            if twin or bar.how is How.FAILS:
                is_sibling = twin and twin.rpartition("/")[0] == module.rpartition("/")[0]
                spelt = twin.rpartition("/")[2].removesuffix(".py") if twin and is_sibling else None
                return Reach(
                    tree, at, platform, "imported", [(None, bar)], True, False, twin, spelt
                )
    return None
