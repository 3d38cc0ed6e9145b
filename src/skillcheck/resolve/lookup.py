"""The one mechanism: look a name up in a scope, now and when it was written.

A caller says only how to open the scope in a tree. History, near misses and fixes follow from that.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable

from skillcheck.codebase.history import history_of
from skillcheck.codebase.history.past import tree_at
from skillcheck.codebase.history.removals import trace_removal
from skillcheck.codebase.providers.trees import HAS_ERRORS
from skillcheck.codebase.scopes import Member, Scope
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Reference, Token
from skillcheck.plumbing.phrases import closest
from skillcheck.resolve.context import Context
from skillcheck.resolve.results import (
    Found,
    Gone,
    NotIn,
    Place,
    Proof,
    Reason,
    Unknown,
    place_of,
)

Opener = Callable[[Tree], Scope | None]

_SPELT_ALIKE = 0.85


def look_up(
    context: Context, reference: Reference, name: Token, tree: Tree, open_scope: Opener
) -> Found | Gone | NotIn | Unknown | None:
    """None if there is no such scope now. `open_scope` must read nothing but the tree given."""
    scope = open_scope(tree)
    if scope is None:
        return None
    if member := scope.members.get(name.text):
        return Found(place_of(tree, *member), member.fact)
    # An open scope may still have the name from elsewhere, unless no code holds it any more.
    holder = tree.file(scope.path) if scope.open == HAS_ERRORS else tree
    if not scope.open or not holder.has(name.text):
        with context.asking_history():
            if gone := _gone(context, reference, name, tree, scope, open_scope):
                return gone
    if scope.open:
        return Unknown(Reason.OPEN_SCOPE, scope.open)
    return not_in(tree, scope, name.text)


def not_in(tree: Tree, scope: Scope, name: str, proof: Proof = Proof.CLOSED_SET) -> NotIn:
    nearest = tuple(closest(name, (n for n in scope.members if not n.startswith("__")), 3))
    place = Place(tree, scope.path, scope.line)
    return NotIn(place, scope.title, scope.noun, proof, nearest, spelt_alike(name, nearest))


def spelt_alike(name: str, others: Iterable[str]) -> str | None:
    from rapidfuzz.distance import Indel

    scores = {o: Indel.normalized_similarity(name.lower(), o.lower()) for o in others if o != name}
    return max(
        (o for o in scores if scores[o] >= _SPELT_ALIKE), key=scores.__getitem__, default=None
    )


def times(
    context: Context, reference: Reference, tree: Tree, token: Token
) -> Iterable[tuple[str, Proof]]:
    """The commits at which a reference may have held, each with what that would prove."""
    origin = context.origin(reference, tree, token)
    if origin:
        yield origin, Proof.DRIFT
        # The text may have come before the code, or been brought up to date around the token.
        if (revised := context.last_revision(reference.document, tree)) not in (None, origin):
            yield revised, Proof.DRIFT
    if not reference.is_piece:
        before = context.commits_before(origin, tree)
        yield from zip(before, (Proof.GONE_WITH, Proof.GONE_BEFORE), strict=False)


def first_change(tree: Tree, since: str, path: str, holds: Callable[[Tree], bool]) -> str | None:
    """The commit to a file after which something no longer held; None for an uncommitted change."""
    history = history_of(tree)
    commits = history.commits_touching(since, path)
    index = bisect_left(commits, True, key=lambda commit: not holds(tree_at(tree, commit)))
    if index < len(commits):
        return commits[index]
    if holds(tree_at(tree, history.head)):
        return None
    # Another file was changed, such as one that declares a base.
    commits = history.log("--first-parent", f"{since}..{history.head}")[::-1]
    index = bisect_left(commits, True, key=lambda commit: not holds(tree_at(tree, commit)))
    return commits[index] if index < len(commits) else history.head


def _gone(
    context: Context, reference: Reference, name: Token, tree: Tree, now: Scope, open_scope: Opener
) -> Gone | None:
    def member_in(then: Tree) -> Member | None:
        scope = open_scope(then)
        return scope.members.get(name.text) if scope else None

    for then, proof in times(context, reference, tree, name):
        if member := member_in(tree_at(tree, then)):
            commit = first_change(tree, then, member.path, lambda past: bool(member_in(past)))
            gone = Gone(place_of(tree, *member), then, proof, commit, scope=now.title)
            removal = trace_removal(history_of(tree), then, member.path, name.text)
            if removal and removal.successor and removal.successor in now.members:
                place = place_of(tree, *now.members[removal.successor])
                return gone._replace(
                    successor=removal.successor, is_sure=removal.is_sure, now=place
                )
            return gone
    return None
