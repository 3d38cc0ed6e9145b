"""Looking a binding up in the snapshots that matter, and deciding what the observations prove."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Reference, Token
from skillcheck.resolve.binding import Binding, Kind, Outcome, Resolved, Tie, Time
from skillcheck.resolve.context import Context
from skillcheck.resolve.listed import ListedScope, Opener
from skillcheck.resolve.results import Found, Gone, NotIn, Proof, Reason, Unknown


class Observation(NamedTuple):
    """History is asked only about what the present lacks."""

    now: Resolved | None = None
    earlier: Gone | Unknown | None = None


def look(context: Context, binding: Binding) -> Observation:
    scope, name = binding.scope, binding.name.text
    if now := scope.find(name):
        return Observation(now=now)
    with context.asking_history():
        for time in _times(context, binding):
            if earlier := scope.find_earlier(name, time):
                return Observation(earlier=earlier)
    return Observation()


def _times(context: Context, binding: Binding) -> Iterator[Time]:
    reference, tree = binding.reference, binding.tree
    origin = context.origin(reference, tree, binding.name)
    if origin:
        yield Time(origin, Proof.DRIFT)
        # The text may have come before the code, or been brought up to date around the name.
        revised = context.last_revision(reference.document, tree)
        if binding.tie > Tie.NEARBY and revised not in (None, origin):
            yield Time(revised, Proof.DRIFT)
    if binding.tie is Tie.STATED and not reference.is_piece:
        before = context.commits_before(origin, tree)
        yield from map(Time, before, (Proof.GONE_WITH, Proof.GONE_BEFORE))


def decide(binding: Binding, seen: Observation) -> Resolved | None:
    """None where nothing shows that this scope was meant."""
    if known := seen.now or seen.earlier:
        return known
    lack = None if binding.tie is Tie.NEARBY else binding.scope.lack(binding.name.text)
    is_question = binding.tie is Tie.LIKELY and isinstance(lack, NotIn)
    return lack._replace(proof=Proof.ABSENT) if is_question and isinstance(lack, NotIn) else lack


def resolve(context: Context, bindings: Iterable[Binding]) -> Outcome | None:
    """The first scope that has the name decides. Failing that, the one that proves most."""
    best: Outcome | None = None
    for binding in bindings:
        resolution = decide(binding, look(context, binding))
        if resolution is None:
            continue
        if best is None or _weight(resolution) > _weight(best.resolution):
            best = Outcome(binding, resolution)
        if _is_final(best.resolution):
            break
    return best


def _weight(resolution: Resolved) -> tuple[bool, bool, bool, bool, bool]:
    """A namesake in a wider scope weighs least, so it verifies nothing."""
    if isinstance(resolution, Found | Unknown):
        return False, False, False, False, isinstance(resolution, Unknown)
    is_proved = resolution.proof is not Proof.ABSENT
    is_sure = is_proved and not resolution.is_doubtful and resolution.proof is not Proof.NEAR_MISS
    return is_sure, resolution.proof is Proof.DRIFT, is_proved, True, True


def _is_final(resolution: Resolved) -> bool:
    if isinstance(resolution, Unknown):
        return resolution.reason is not Reason.OPEN_SCOPE
    return isinstance(resolution, Found) or all(_weight(resolution))


def look_up(
    context: Context, reference: Reference, name: Token, tree: Tree, open_scope: Opener
) -> Resolved | None:
    """A further name of a reference, such as a keyword or an option, in the scope that it needs."""
    if open_scope(tree) is None:
        return None
    binding = Binding(reference, name, tree, ListedScope(tree, open_scope), Kind.MEMBER)
    return decide(binding, look(context, binding))
