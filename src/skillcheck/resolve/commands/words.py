"""A word of a command, and the scope that must have it: a parser's options, a file's targets."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from skillcheck.codebase.scopes import Member
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Reference, Token
from skillcheck.resolve.binding import Resolved, Time
from skillcheck.resolve.listed import ListedScope, Opener, not_in
from skillcheck.resolve.results import Found, Gone, Place, Proof, Reason, Unknown, place_of


class Certainty(Enum):
    """How far the command itself shows which scope is meant."""

    NAMED = auto()  # it names the script or the file
    PLACED = auto()  # it says in which folder it runs
    ASSUMED = auto()  # it runs in this repository, as far as anything says
    ANYONES = auto()  # any project may provide the name, so only history can refute it


class Word(NamedTuple):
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


class CommandScope(ListedScope):
    def __init__(self, reference: Reference, word: Word) -> None:
        super().__init__(word.tree, word.open_scope)
        self.reference, self.word = reference, word

    def find(self, name: str) -> Resolved | None:
        if member := self.listing.members.get(name):
            return _found(self.tree, member)
        return self.word.provider() if self.word.provider else None

    def find_earlier(self, name: str, time: Time) -> Gone | Unknown | None:
        word = self.word
        may_come_from_elsewhere = not word.is_only_source and super().find(name)
        # Another folder's file having it now does not undo that it left the one which was meant.
        is_meant = time.proof is Proof.DRIFT and not self.reference.base
        if may_come_from_elsewhere or (word.member and not is_meant):
            return None
        return super().find_earlier(name, time)

    def lack(self, name: str) -> Resolved | None:
        word, tree = self.word, self.tree
        if word.certainty is Certainty.ANYONES:
            return None
        if member := word.member:
            return _found(tree, member)
        others = word.others(tree) if word.others and word.certainty is Certainty.ASSUMED else None
        if why_open := self.listing.open or (others.open if others else ""):
            if _is_spelt_anywhere(tree, name):
                return Unknown(Reason.OPEN_SCOPE, why_open)
            return not_in(tree, self.listing, name, Proof.ABSENT)
        proof = Proof.CLOSED_SET if word.certainty is Certainty.NAMED else Proof.NAMESPACE
        namesake = _member(word.others, word)
        return not_in(tree, self.listing, name, proof)._replace(
            elsewhere=place_of(tree, *namesake) if namesake else None, is_doubtful=word.is_doubtful
        )


def _found(tree: Tree, member: Member) -> Found:
    is_file = member.fact.kind == "file"
    return (
        Found(Place(tree, member.path)) if is_file else Found(place_of(tree, *member), member.fact)
    )


def _member(open_scope: Opener | None, word: Word) -> Member | None:
    scope = open_scope(word.tree) if open_scope else None
    return scope.members.get(word.name.text) if scope else None


def _is_spelt_anywhere(tree: Tree, name: str) -> bool:
    """Libraries make `--no-dry-run` from `dry_run` or `dryRun`, and tools make targets of files."""
    if name.startswith("-") and not name.startswith("--"):
        return True  # a letter, perhaps with its value
    bare = name.lstrip("-").removeprefix("no-")
    first, *rest = words = bare.replace("_", "-").split("-")
    camel = first + "".join(map(str.title, rest))
    spellings = (name, bare, "-".join(words), "_".join(words), camel)
    return any(map(tree.has, spellings)) or bool(tree.paths.by_stem(bare))
