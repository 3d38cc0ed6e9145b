"""A command line's words against the program's parser: options, choices and subcommands."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from functools import partial

from skillcheck.codebase.commands.options import command_of
from skillcheck.codebase.commands.parsers import TAKES_ANY, TAKES_VALUE, Parser
from skillcheck.codebase.facts import Fact
from skillcheck.codebase.scopes import Member, Scope, members_of
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Token
from skillcheck.resolve.commands.command import Command, after
from skillcheck.resolve.commands.words import Certainty, Word

ParserOpener = Callable[[Tree], Parser | None]

HELP = ("-h", "--help")


def bind_arguments(command: Command, tree: Tree, open_parser: ParserOpener) -> Iterator[Word]:
    parser = open_parser(tree) if command.words else None
    return _Reader(command, tree, open_parser, parser).read() if parser else iter(())


def option_for(parser: Parser, flag: str) -> Member | None:
    """As written, by a pattern, cut short, or as a letter with its value or more letters."""
    options = parser.options
    fitting = (
        member
        for name, member in options.items()
        if (parser.abbreviates and name.startswith(flag))
        or (
            "pattern" in member.fact.traits
            and any(fnmatchcase(f, name) for f in (flag, f"{flag}="))
        )
    )
    return options.get(flag) or next(fitting, None) or options.get(flag[:2])


def _is_flag(text: str) -> bool:
    name = text.partition("=")[0]
    plain = name.lstrip("-").replace("-", "_")
    return name.startswith("-") and plain.isidentifier() and plain.isascii() and plain[-1] != "_"


def _unbracketed(word: Token) -> Token:
    """A usage line shows an option as `[--name]`."""
    if not word.text.startswith("[-"):
        return word
    return Token(word.text[1:].removesuffix("]"), word.start + 1)


class _Reader:
    def __init__(
        self, command: Command, tree: Tree, open_parser: ParserOpener, parser: Parser
    ) -> None:
        self._command, self._tree, self._open_parser = command, tree, open_parser
        self._parser, self._script = parser, parser.path
        self._names: tuple[str, ...] = ()
        self._pending = [_unbracketed(word) for word in command.words[::-1]]
        self._first = self._pending[-1]
        self._positionals = 0
        # Whether the next plain word may still be the value of an option.
        self._is_unsure = False

    def read(self) -> Iterator[Word]:
        while self._pending and (word := self._pending.pop()).text != "--":
            if _is_flag(word.text):
                yield from self._option(word)
            elif word.text.startswith("-"):
                self._is_unsure = True
            else:
                yield from self._plain(word)
            if self._parser.reads_first_only:
                return

    def _bound(self, name: Token, scope: Callable[[Parser], Scope | None]) -> Word:
        names = self._names

        def open_scope(tree: Tree) -> Scope | None:
            parser = command_of(self._open_parser(tree), names)
            return scope(parser) if parser else None

        return Word(name, self._tree, open_scope, Certainty.NAMED)

    def _scope(self, parser: Parser, noun: str, members: dict[str, Member], why: str) -> Scope:
        title = " ".join([self._script, *self._names])
        return Scope(title, noun, parser.path, parser.line, members, why)

    def _options(self, flag: str, parser: Parser) -> Scope:
        members = dict(parser.options)
        if option := option_for(parser, flag):
            members[flag] = option
        is_inner = any(option_for(inner, flag) for inner in parser.family())
        why_open = parser.open or ("it is an option of one of the commands" if is_inner else "")
        return self._scope(parser, "option", members, "" if self._lacks(parser, flag) else why_open)

    def _lacks(self, parser: Parser, flag: str) -> bool:
        """Whether the flag is the name of a required positional, which then gets no word at all."""
        required = (p.fact.name for p in parser.positionals if TAKES_VALUE in p.fact.traits)
        is_positional = flag.lstrip("-").replace("-", "_") in required
        return is_positional and all(_is_flag(word.text) for word in self._command.words)

    def _option(self, word: Token) -> Iterator[Word]:
        flag = word._replace(text=word.text.partition("=")[0])
        member = option_for(self._parser, flag.text)
        if flag.text in HELP and member is None:
            return
        yield self._bound(flag, partial(self._options, flag.text))
        option = member and member.fact
        self._is_unsure = option is None or TAKES_ANY in option.traits
        if option is None or (len(option.name) == 2 and option.name != flag.text):
            self._is_unsure = True
        elif flag != word:
            yield from self._choice(flag.text, after(word, len(flag.text) + 1))
        elif TAKES_VALUE in option.traits and self._pending:
            is_left_out = _is_flag(self._pending[-1].text) and not self._parser.stops_early
            yield from () if is_left_out else self._choice(flag.text, self._pending.pop())
        elif self._is_unsure and self._pending and not self._parser.commands:
            yield from self._choice(flag.text, self._pending[-1])

    def _choice(self, name: str, value: Token) -> Iterator[Word]:
        def choices(parser: Parser) -> Scope | None:
            option = option_for(parser, name) if name else next(iter(parser.positionals), None)
            if option is None or not option.fact.members:
                return None
            path, fact = option
            title = f"{fact.name} of {self._script}"
            return Scope(
                title, "choice", path, fact.line, members_of(path, fact.members), parser.open
            )

        if self._command.is_name(value, "-_."):
            yield self._bound(value, choices)

    def _commands(self, parser: Parser) -> Scope:
        members = {
            name: Member(inner.path, Fact(name, "target", inner.line, inner.line))
            for name, inner in parser.commands.items()
        }
        # A shell script has commands only where it provably refuses others.
        why_open = "" if parser.stops_early else parser.commands_open or parser.open
        return self._scope(parser, "command", members, why_open)

    def _plain(self, word: Token) -> Iterator[Word]:
        parser = self._parser
        if word.text in parser.commands:
            yield self._bound(word, self._commands)
            self._parser, self._names = parser.commands[word.text], (*self._names, word.text)
            self._positionals, self._is_unsure = 0, False
        elif parser.stops_early and (
            word is not self._first or any(fnmatchcase(word.text, name) for name in parser.commands)
        ):
            self._pending.clear()
        elif parser.commands and not parser.positionals and not self._is_unsure:
            self._pending.clear()
            if self._command.is_name(word, "-_"):
                # In a span, the program's name and a word may be a phrase, or a line of its output.
                is_doubtful = not self._command.reference.in_fence
                yield self._bound(word, self._commands)._replace(is_doubtful=is_doubtful)
        elif parser.stops_early or parser.commands or (parser.commands_open and not parser.open):
            self._pending.clear()
        elif not self._is_unsure:
            first = next(iter(parser.positionals), None)
            if first and not self._positionals and TAKES_VALUE in first.fact.traits:
                yield from self._choice("", word)
            self._positionals += 1
