"""A scope whose members a provider lists: a module, a type, a parameter list, a parser, a table.

A caller says only how to open it in a tree. History, near misses and fixes follow from that.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property

from skillcheck.codebase.history import history_of
from skillcheck.codebase.history.past import first_change, tree_at
from skillcheck.codebase.history.removals import trace_removal
from skillcheck.codebase.providers.trees import HAS_ERRORS
from skillcheck.codebase.scopes import Member, Scope
from skillcheck.codebase.tree import Tree
from skillcheck.plumbing.phrases import closest
from skillcheck.resolve.binding import Resolved, Time
from skillcheck.resolve.results import Found, Gone, NotIn, Place, Proof, Reason, Unknown, place_of

# It must read nothing but the tree given.
Opener = Callable[[Tree], Scope | None]
_SPELT_ALIKE = 0.85


class ListedScope:
    """It must open in the present tree."""

    def __init__(self, tree: Tree, open_scope: Opener) -> None:
        self.tree, self._open = tree, open_scope

    @cached_property
    def listing(self) -> Scope:
        scope = self._open(self.tree)
        assert scope is not None
        return scope

    def find(self, name: str) -> Resolved | None:
        tree, scope = self.tree, self.listing
        if member := scope.members.get(name):
            return Found(place_of(tree, *member), member.fact)
        # An open scope may still have the name from elsewhere, unless no code holds it any more.
        holder = tree.file(scope.path) if scope.open == HAS_ERRORS else tree
        return Unknown(Reason.OPEN_SCOPE, scope.open) if scope.open and holder.has(name) else None

    def find_earlier(self, name: str, time: Time) -> Gone | Unknown | None:
        tree, now = self.tree, self.listing

        def member_in(then: Tree) -> Member | None:
            scope = self._open(then)
            return scope.members.get(name) if scope else None

        member = member_in(tree_at(tree, time.commit))
        if member is None:
            return None
        commit = first_change(tree, time.commit, member.path, lambda past: bool(member_in(past)))
        gone = Gone(place_of(tree, *member), *time, commit, scope=now.title)
        removal = trace_removal(history_of(tree), time.commit, member.path, name)
        if removal and removal.successor and removal.successor in now.members:
            place = place_of(tree, *now.members[removal.successor])
            return gone._replace(successor=removal.successor, is_sure=removal.is_sure, now=place)
        return gone

    def lack(self, name: str) -> Resolved | None:
        scope = self.listing
        return (
            Unknown(Reason.OPEN_SCOPE, scope.open) if scope.open else not_in(self.tree, scope, name)
        )


def not_in(tree: Tree, scope: Scope, name: str, proof: Proof = Proof.CLOSED_SET) -> NotIn:
    nearest = tuple(closest(name, (n for n in scope.members if not n.startswith("__")), 3))
    place = Place(tree, scope.path, scope.line)
    return NotIn(place, scope.title, scope.noun, proof, nearest, _spelt_alike(name, nearest))


def _spelt_alike(name: str, others: Iterable[str]) -> str | None:
    from rapidfuzz.distance import Indel

    scores = {o: Indel.normalized_similarity(name.lower(), o.lower()) for o in others if o != name}
    return max(
        (o for o in scores if scores[o] >= _SPELT_ALIKE), key=scores.__getitem__, default=None
    )
