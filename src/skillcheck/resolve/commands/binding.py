"""A command's word, bound to the scope that must have it, and the one decision about it."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from skillcheck.codebase.scopes import Member, Scope
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Reference, Token
from skillcheck.resolve.commands.explainers import why_not_meant, why_not_ours
from skillcheck.resolve.context import Context
from skillcheck.resolve.listed import Opener, not_in
from skillcheck.resolve.lookup import look_up
from skillcheck.resolve.results import Found, Gone, NotIn, Place, Proof, Reason, Unknown, place_of


class Certainty(Enum):
    """How far the command itself shows which scope is meant."""

    NAMED = auto()  # it names the script or the file
    PLACED = auto()  # it says in which folder it runs
    ASSUMED = auto()  # it runs in this repository, as far as anything says
    ANYONES = auto()  # any project may provide the name, so only history can refute it


class Binding(NamedTuple):
    """`others` opens all scopes of its kind as one, since text often leaves out a `cd`.

    `provider` says what else gives the name, such as the tool itself. With `is_only_source`,
    nothing does, so history counts even for an open scope and a word that the tree still holds.
    The finding's subject is `at`, or else the name.
    """

    name: Token
    tree: Tree
    open_scope: Opener
    certainty: Certainty = Certainty.ASSUMED
    others: Opener | None = None
    provider: Callable[[], Unknown | None] | None = None
    is_only_source: bool = False
    is_doubtful: bool = False
    at: Token | None = None

    @property
    def member(self) -> Member | None:
        """What it names now, for a tool whose next word depends on that."""
        return _member(self.open_scope, self) or (
            _member(self.others, self) if self.certainty is Certainty.ASSUMED else None
        )


class NotSeen(NamedTuple):
    """An open scope lacks the name, and so does the rest of the tree."""

    lack: NotIn
    why_open: str


Decision = Found | Gone | NotIn | NotSeen | Unknown


def decide(context: Context, reference: Reference, binding: Binding) -> Decision | None:
    """None if there is no such scope, or if nothing ties the word to this repository."""
    name, tree, certainty = binding.name, binding.tree, binding.certainty
    scope = binding.open_scope(tree)
    if scope is None:
        return None
    if member := scope.members.get(name.text):
        return _found(tree, member)
    if provided := binding.provider and binding.provider():
        return provided
    opener = _closed(binding.open_scope) if binding.is_only_source else binding.open_scope
    past = look_up(context, reference, name, tree, opener)
    gone = past if isinstance(past, Gone) else None
    if certainty is Certainty.ANYONES or (
        gone and gone.proof is Proof.DRIFT and not reference.base
    ):
        return gone
    if member := binding.member:
        return _found(tree, member)
    if gone:
        return gone
    explanation = why_not_meant(context, name, scope)
    lack = not_in(tree, scope, name.text)
    if certainty is not Certainty.NAMED:
        explanation = explanation or why_not_ours(context, reference, tree, scope, lack)
        lack = lack._replace(proof=Proof.NAMESPACE)
    if explanation:
        return explanation
    others = binding.others(tree) if binding.others else None
    why_open = scope.open or (others.open if others and certainty is Certainty.ASSUMED else "")
    if why_open:
        is_known = _is_spelt_anywhere(tree, name.text)
        return Unknown(Reason.OPEN_SCOPE, why_open) if is_known else NotSeen(lack, why_open)
    namesake = _member(binding.others, binding)
    elsewhere = place_of(tree, *namesake) if namesake else None
    return lack._replace(elsewhere=elsewhere, is_doubtful=binding.is_doubtful)


def _found(tree: Tree, member: Member) -> Found:
    is_file = member.fact.kind == "file"
    return (
        Found(Place(tree, member.path)) if is_file else Found(place_of(tree, *member), member.fact)
    )


def _member(open_scope: Opener | None, binding: Binding) -> Member | None:
    scope = open_scope(binding.tree) if open_scope else None
    return scope.members.get(binding.name.text) if scope else None


def _closed(open_scope: Opener) -> Opener:
    def opened(tree: Tree) -> Scope | None:
        scope = open_scope(tree)
        return scope and scope._replace(open="")

    return opened


def _is_spelt_anywhere(tree: Tree, name: str) -> bool:
    """Libraries make `--no-dry-run` from `dry_run` or `dryRun`, and tools make targets of files."""
    if name.startswith("-") and not name.startswith("--"):
        return True  # a letter, perhaps with its value
    bare = name.lstrip("-").removeprefix("no-")
    first, *rest = words = bare.replace("_", "-").split("-")
    camel = first + "".join(map(str.title, rest))
    spellings = (name, bare, "-".join(words), "_".join(words), camel)
    return any(map(tree.has, spellings)) or bool(tree.paths.by_stem(bare))
