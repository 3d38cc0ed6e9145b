"""A binding: the scope in which a reference is to be looked up, and how firmly the text says so."""

from __future__ import annotations

from enum import Enum, IntEnum, auto
from typing import NamedTuple, Protocol

from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Reference, Token
from skillcheck.resolve.results import Found, Gone, NotIn, Proof, Unknown

Resolved = Found | Gone | NotIn | Unknown


class Kind(Enum):
    """What a binding takes its reference for. The rule that reports it follows from this."""

    SYMBOL = auto()
    MACRO = auto()
    VARIABLE = auto()  # of the environment
    MEMBER = auto()  # of a type
    EXPORT = auto()  # of a module, a C++ type or an include folder
    PARAMETER = auto()
    CONTENT = auto()  # of a file
    SKILL = auto()
    PAGE = auto()
    PATH = auto()
    SCRIPT = auto()
    WORD = auto()  # of a command: an option, a subcommand or a target


class Tie(IntEnum):
    """How firmly the text ties a reference to a scope."""

    NEARBY = auto()  # only history can show that this scope was meant
    LIKELY = auto()  # if the scope lacks it, that is a question
    STATED = auto()  # if the scope is closed and lacks it, that is a proof


class Time(NamedTuple):
    """An earlier commit, and what it proves if a scope had the name then and has lost it."""

    commit: str
    proof: Proof


class BoundScope(Protocol):
    """A folder, a file, a module, a type, a parameter list or the whole tree, at any time."""

    def find(self, name: str) -> Resolved | None:
        """In the present snapshot. None if the scope lacks it."""

    def find_earlier(self, name: str, time: Time) -> Gone | Unknown | None:
        """What became of it. None if the scope lacked it then too."""

    def lack(self, name: str) -> Resolved | None:
        """What its absence means, apart from history: a proof only if the scope is closed."""


class Binding(NamedTuple):
    """`name` is the part of the reference that is looked up, in the history of `tree` too."""

    reference: Reference
    name: Token
    tree: Tree
    scope: BoundScope
    kind: Kind
    tie: Tie = Tie.STATED


class Outcome(NamedTuple):
    binding: Binding
    resolution: Resolved

    @property
    def kind(self) -> Kind:
        """The code may show that a plain name is a macro or a variable."""
        noun = "" if isinstance(self.resolution, Unknown) else self.resolution.noun
        shown = {"macro": Kind.MACRO, "variable": Kind.VARIABLE}.get(noun)
        is_plain = self.binding.kind in (Kind.SYMBOL, Kind.MACRO, Kind.VARIABLE)
        return shown if shown and is_plain else self.binding.kind
