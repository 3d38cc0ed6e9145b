"""Resolving a path. Its scope is a folder: the one that it is written from, or its siblings'."""

from __future__ import annotations

import posixpath
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from skillcheck.codebase.absences import Absence, is_ignored, template_of, why_absent
from skillcheck.codebase.history import History, history_of
from skillcheck.codebase.project import plain_name, project_names
from skillcheck.codebase.reads import remembered
from skillcheck.instructions.references import Form, Reference, Role
from skillcheck.instructions.shapes import has_file_type, is_stand_in
from skillcheck.instructions.stance import Stance
from skillcheck.instructions.structure import Nearness
from skillcheck.plumbing import globs
from skillcheck.resolve.context import Context
from skillcheck.resolve.paths.never_there import misplaced, near_miss, never_there
from skillcheck.resolve.paths.outputs import is_output
from skillcheck.resolve.paths.routes import Route, link_of, routes
from skillcheck.resolve.results import Found, Gone, NotIn, Place, Proof, Reason, Unknown
from skillcheck.resolve.roots import root_not_given


class PathResult(NamedTuple):
    """`route` is the reading under which it failed, so that a fix can keep its style."""

    resolution: Found | Gone | NotIn | Unknown
    route: Route | None = None


def repeats_its_link(reference: Reference) -> bool:
    """The link is checked already, or else it says that the file is somewhere else."""
    target = (link_of(reference) or "").rstrip("/")
    return "://" in target or (bool(target) and target.endswith(reference.name.strip("./")))


@remembered
def resolve_path(context: Context, reference: Reference) -> PathResult:
    """Of a brace list, the first path that fails counts."""
    paths = globs.expand_braces(reference.name)
    results = [_resolve(context, reference, path) for path in paths if path]
    failed = (result for result in results if isinstance(result.resolution, Gone | NotIn))
    doubted = (result for result in results if isinstance(result.resolution, Unknown))
    return next(failed, None) or next(doubted, None) or results[0]


def routes_of(context: Context, reference: Reference, path: str) -> list[Route] | Unknown:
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


def _resolve(context: Context, reference: Reference, path: str) -> PathResult:
    ways = routes_of(context, reference, path)
    if isinstance(ways, Unknown):
        return PathResult(ways)
    for route in ways:
        if found := route.strictly():
            return PathResult(Found(Place(route.tree, found[0])))
    implied = _implied_routes(context, reference, path)
    for route in implied:
        if found := route.strictly():
            return PathResult(Found(Place(route.tree, found[0])))
    for route in ways:
        if found := route.matches():
            # A namesake elsewhere must not hide that the file left the place that is meant.
            top, is_nested, _ = route.suffix.partition("/")
            tops = (posixpath.join(base, top) for base in route.bases)
            is_rooted = is_nested and any(map(route.tree.paths.is_folder, tops))
            meant = [
                way for way in implied if not way.tentative or _is_listed(context, reference, way)
            ]
            if is_rooted or reference.base:
                meant.insert(0, ways[0] if reference.base else replace(route, anchored=True))
            drifts = (path_drift(context, reference, way) for way in meant)
            return next(filter(None, drifts), PathResult(Found(Place(route.tree, found[0]))))
    for route in (*implied, *ways):
        if result := path_drift(context, reference, route):
            return result
    for route in ways:
        if absence := _why_rightly_absent(route):
            return PathResult(Unknown(absence))
    if missing := root_not_given(context, reference.block):
        return PathResult(missing)
    for route in (route for route in (*ways, *implied) if not route.tentative):
        judge = misplaced if reference.is_piece else never_there
        if unseen := near_miss(route) or judge(context, reference, route):
            return PathResult(unseen, route)
    stance = context.stance(reference)
    is_meant = stance in (Stance.STATED, Stance.EXAMPLE)
    return PathResult(Unknown(Reason.UNPLACED if is_meant else stance))


def _implied_routes(context: Context, reference: Reference, path: str) -> list[Route]:
    """From a folder that is named nearby. Where most siblings lie in it, the route is sure."""
    if reference.in_fence or reference.base or path[0] in "$/~" or path.startswith(("./", "../")):
        return []
    siblings = [s.name for s in context.siblings(reference) if s.form is Form.PATH]
    found = []
    for tree_folder in folders_near(context, reference):
        route = Route(tree_folder.tree, path, (tree_folder.path,), anchored=True, tentative=True)
        there = Counter(bool(replace(route, rest=sibling).strictly()) for sibling in siblings)
        found.append(replace(route, tentative=there[True] < max(2, 2 * there[False] + 1)))
    return found


def _is_listed(context: Context, reference: Reference, route: Route) -> bool:
    """Whether it is one of a list, of which another lies in the route's folder."""
    siblings = (s.name for s in context.siblings(reference) if s.form is Form.PATH)
    return not globs.is_glob(route.rest) and any(
        replace(route, rest=s).strictly() for s in siblings
    )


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
    ways = routes_of(context, reference, reference.name)
    for route in [] if isinstance(ways, Unknown) else ways:
        found = route.matches()
        if len(found) == 1 and route.tree.paths.is_folder(found[0]):
            return Place(route.tree, found[0])
    return None


def _why_rightly_absent(route: Route) -> Absence | None:
    for base in route.bases:
        # Where `.claude/*` is ignored, any path would be, if it were read from there.
        is_open = not route.anchored and base and is_ignored(route.tree, f"{base}/anything")
        for candidate in () if is_open else replace(route, bases=(base,)).candidates:
            if absence := why_absent(route.tree, candidate):
                return absence
    return None


def path_drift(context: Context, reference: Reference, route: Route) -> PathResult | None:
    tree, history = route.tree, history_of(route.tree)
    with context.asking_history():
        origin = context.origin(reference, tree)
        if origin is None:
            return None
        vanished = history.vanished_since(origin)
        gone = next(filter(None, map(vanished.exact, filter(None, route.candidates))), [])
        # A loose a/b is too often the end of some unrelated path.
        is_telling = not reference.is_piece or has_file_type(route.suffix, tree.packs)
        is_meant = route.suffix.count("/") > 1 or not is_stand_in(route.suffix, tree.packs)
        if not gone and not route.anchored and is_telling and is_meant:
            gone = vanished.ending_in(route.suffix)
        gone = [path for path in gone if not tree.paths.is_folder(path)]
        departure = history.departure(gone[0]) if gone else None
        if departure is None:
            return None
        absence = why_absent(tree, gone[0])
        is_replaced = departure.successor in (None, template_of(tree, gone[0]))
        if absence is Absence.SUBMODULE or (absence and is_replaced):
            return PathResult(Unknown(absence))
        is_sure = departure.is_sure and (
            not gone[1:] or _moved_alike(history, route.suffix, gone[:50])
        )
        now = Place(tree, departure.successor) if departure.successor else None
        commit, successor = departure.commit, departure.successor
        result = Gone(Place(tree, gone[0]), origin, Proof.DRIFT, commit, successor, is_sure, now)
        is_made = successor is None and is_output(context, reference, result.was)
        return PathResult(Unknown(Reason.OUTPUT) if is_made else result, route)
    return None


def _moved_alike(history: History, pattern: str, paths: list[str]) -> bool:
    """Whether a pattern's matches all went to one folder under their own names."""
    if not globs.is_glob(pattern):
        return False
    folders = set()
    for path in paths:
        gone = history.departure(path)
        move = (
            globs.moved_folder(pattern, path, gone.successor) if gone and gone.successor else None
        )
        folders.add(move[1] if move else None)
    return len(folders) == 1 and None not in folders
