"""The folders that structure gives a path: the one that it is written from, or its siblings'."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from skillcheck.codebase.project import plain_name, project_names
from skillcheck.codebase.reads import remembered
from skillcheck.instructions.references import Form, Reference, Role
from skillcheck.instructions.shapes import has_file_type
from skillcheck.instructions.structure import Nearness
from skillcheck.plumbing import globs
from skillcheck.resolve.binding import Binding, Kind, Outcome, Tie
from skillcheck.resolve.context import Context
from skillcheck.resolve.lookup import resolve
from skillcheck.resolve.paths.folders import FolderScope, OutOfReach
from skillcheck.resolve.paths.made_files import bind_to_code_strings
from skillcheck.resolve.paths.packages import bind_to_packages
from skillcheck.resolve.paths.routes import Route, link_of, routes
from skillcheck.resolve.results import Place, Unknown

_KINDS = {Role.SCRIPT: Kind.SCRIPT, Role.INCLUDE: Kind.EXPORT}


def is_own_claim(reference: Reference) -> bool:
    """A rule's glob has its own check, and so has a link whose text repeats its target."""
    target = (link_of(reference) or "").rstrip("/")
    repeats_its_link = "://" in target or (target and target.endswith(reference.name.strip("./")))
    return reference.role is not Role.SCOPE and not repeats_its_link


@remembered
def resolve_path(context: Context, reference: Reference) -> Outcome:
    outcome = resolve(context, _bind(context, reference))
    assert outcome is not None  # the last binding is never merely nearby
    return outcome


@remembered
def routes_of(context: Context, reference: Reference) -> list[Route] | Unknown:
    """Of a brace list, those of the first path that is not there."""
    paths = [path for path in globs.expand_braces(reference.name) if path]
    every = [_routes(context, reference, path) for path in paths]
    if not every[1:]:
        return every[0]
    is_lacking = (isinstance(w, Unknown) or not any(r.matches() for r in w) for w in every)
    return next((ways for ways, lacks in zip(every, is_lacking, strict=True) if lacks), every[0])


def _routes(context: Context, reference: Reference, path: str) -> list[Route] | Unknown:
    if reference.role is not Role.ENTRY:
        return routes(context, reference.block, path, reference.base)
    whole = posixpath.join(reference.base, path).removeprefix("./") or "."
    ways = routes(context, reference.block, whole)
    top, _, rest = whole.partition("/")
    if reference.base and rest and not isinstance(ways, Unknown):
        # The top of a diagram is often the checkout's own name.
        is_project = plain_name(top) in project_names(context.main)
        ways.append(Route(context.main, rest, anchored=True, tentative=not is_project))
    return ways


def _bind(context: Context, reference: Reference) -> Iterator[Binding]:
    kind, name = _KINDS.get(reference.role, Kind.PATH), reference.subject

    def binding(route: Route, tie: Tie) -> Binding:
        return Binding(reference, name, route.tree, FolderScope(reference, route), kind, tie)

    ways = routes_of(context, reference)
    if isinstance(ways, Unknown):
        yield from bind_to_code_strings(context, reference)
        yield Binding(reference, name, context.main, OutOfReach(ways), kind)
        return
    yield from (binding(route, Tie.STATED) for route in ways if route.strictly())
    implied = _implied_routes(context, reference, ways[0].rest)
    yield from (binding(route, Tie.STATED) for route in implied if route.strictly())
    if loose := next((route for route in ways if route.matches()), None):
        # A namesake elsewhere must not hide that the file left the place that is meant.
        meant = _places_meant(context, reference, loose, ways[0], implied)
        yield from (binding(route, Tie.NEARBY) for route in meant)
        yield binding(loose, Tie.STATED)
        return
    yield from bind_to_packages(context, reference)
    yield from (binding(route, Tie.NEARBY) for route in implied)
    sure = [route for route in (*ways, *implied) if not route.tentative]
    yield from (binding(route, Tie.STATED) for route in sure)
    yield from (binding(route, Tie.LIKELY) for route in ways if route.tentative)
    yield from bind_to_code_strings(context, reference)


def _places_meant(
    context: Context, reference: Reference, loose: Route, first: Route, implied: list[Route]
) -> Iterator[Route]:
    """For a path that is only the end of a real one: where the text would have it be."""
    top, is_nested, _ = loose.suffix.partition("/")
    tops = (posixpath.join(base, top) for base in loose.bases)
    if reference.base:
        yield replace(first, anchored=True)
    elif is_nested and any(map(loose.tree.paths.is_folder, tops)):
        yield replace(loose, anchored=True)
    siblings = _sibling_paths(context, reference) if not globs.is_glob(loose.rest) else []
    for route in implied:
        if not route.tentative or any(replace(route, rest=s).strictly() for s in siblings):
            yield route


def _sibling_paths(context: Context, reference: Reference) -> list[str]:
    return [other.name for other in context.siblings(reference) if other.form is Form.PATH]


def _implied_routes(context: Context, reference: Reference, path: str) -> list[Route]:
    """From a folder that is named nearby. Where most siblings lie in it, the route is sure."""
    is_placed = reference.name[0] in "$/~" or reference.name.startswith(("./", "../"))
    if reference.in_fence or reference.base or is_placed:
        return []
    siblings, found = _sibling_paths(context, reference), []
    for folder in folders_near(context, reference):
        route = Route(folder.tree, path, (folder.path,), anchored=True, tentative=True)
        there = Counter(bool(replace(route, rest=sibling).strictly()) for sibling in siblings)
        found.append(replace(route, tentative=there[True] < max(2, 2 * there[False] + 1)))
    return found


def folders_near(context: Context, reference: Reference) -> list[Place]:
    """The folders that its sentence, row, lead or heading names."""
    siblings = set(context.siblings(reference))
    near = (
        other
        for nearness, other in context.neighbours(reference, Form.PATH)
        if nearness < Nearness.SECTION and other not in siblings and "/" in other.name
    )
    folders = (_folder(context, other) for other in near)
    return list(dict.fromkeys(filter(None, folders)))[:4]


@remembered
def _folder(context: Context, reference: Reference) -> Place | None:
    if has_file_type(reference.name, context.packs) or globs.is_glob(reference.name):
        return None
    ways = routes_of(context, reference)
    for route in [] if isinstance(ways, Unknown) else ways:
        found = route.matches()
        if len(found) == 1 and route.tree.paths.is_folder(found[0]):
            return Place(route.tree, found[0])
    return None
