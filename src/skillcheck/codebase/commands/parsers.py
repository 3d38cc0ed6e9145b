"""What a program's command line may hold, whichever library reads it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from skillcheck.codebase.facts import Fact
from skillcheck.codebase.scopes import Member

# The traits of an option. With neither, it takes no value. Its members are its choices.
TAKES_VALUE = "takes-value"
TAKES_ANY = "takes-any-number"


@dataclass(eq=False)
class Parser:
    """`open` says why it may take other options too, and `commands_open` why other commands.

    One that `stops_early` may hand whatever follows a plain word to somebody else.
    """

    path: str
    line: int
    open: str = ""
    commands_open: str = ""
    abbreviates: bool = False
    stops_early: bool = False
    reads_first_only: bool = False
    options: dict[str, Member] = field(default_factory=dict)
    positionals: list[Member] = field(default_factory=list)
    commands: dict[str, Parser] = field(default_factory=dict)

    def doubt(self, reason: str) -> None:
        self.open = self.open or reason
        self.commands_open = self.commands_open or reason

    def add(self, path: str, option: Fact) -> None:
        """Branches may declare one option twice, and then neither's choices are the only ones."""
        if earlier := self.options.get(option.name):
            path, option = earlier.path, earlier.fact._replace(members=())
        self.options[option.name] = Member(path, option)

    def inherit(self, other: Parser) -> None:
        for member in list(other.options.values()):
            self.add(*member)
        self.positionals += other.positionals
        self.commands = other.commands | self.commands
        self.open = self.open or other.open
        self.commands_open = self.commands_open or other.commands_open

    def family(self) -> Iterator[Parser]:
        """Itself, and its commands at any depth."""
        found = [self]
        for parser in found:
            yield parser
            found += [c for c in dict.fromkeys(parser.commands.values()) if c not in found]
