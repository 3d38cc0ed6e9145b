"""The outcome of a name or a path in words. Each kind of scope has its own."""

from __future__ import annotations

from skillcheck.resolve.binding import Kind, Outcome
from skillcheck.resolve.commands.words import CommandScope
from skillcheck.resolve.context import Context
from skillcheck.resolve.listed import ListedScope
from skillcheck.resolve.names.members import ModuleScope
from skillcheck.resolve.names.moved_modules import TopLevelModules
from skillcheck.resolve.names.whole_tree import WholeTree
from skillcheck.resolve.paths.folders import FolderScope
from skillcheck.resolve.results import Found, NotIn, Proof, Unknown
from skillcheck.verdicts import verdict_of
from skillcheck.verdicts.members import module_verdict
from skillcheck.verdicts.names import file_verdict, name_verdict
from skillcheck.verdicts.paths import path_verdict
from skillcheck.verdicts.record import Verdict


def verdict_on(context: Context, outcome: Outcome) -> Verdict:
    (reference, name, _, scope, kind, _), resolution = outcome
    if isinstance(scope, CommandScope):
        return verdict_of(resolution, name, at=scope.word.at or name)
    if isinstance(resolution, Found | Unknown):
        # To put a name in a file or a parameter list says more than that it exists.
        is_placed = kind in (Kind.CONTENT, Kind.PARAMETER)
        at = name if kind is Kind.CONTENT else None
        return verdict_of(resolution, name, at=at, depth="statement" if is_placed else "name")
    if isinstance(scope, WholeTree):
        return name_verdict(context, outcome.binding, resolution)
    if isinstance(resolution, NotIn) and resolution.proof is Proof.ABSENT:
        return verdict_of(resolution, name)
    if isinstance(scope, FolderScope):
        return path_verdict(reference, scope.route, resolution)
    if isinstance(scope, ModuleScope | TopLevelModules):
        return module_verdict(context, outcome.binding, resolution)
    if kind is Kind.CONTENT:
        return file_verdict(name, resolution)
    is_package = kind is Kind.PATH and isinstance(scope, ListedScope)
    return verdict_of(resolution, name, at=name if is_package else None)
