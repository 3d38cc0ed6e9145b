"""A script's options, in any language."""

from __future__ import annotations

import re
from collections.abc import Sequence

from skillcheck.codebase.commands import argparse_calls
from skillcheck.codebase.commands.calls import Call
from skillcheck.codebase.commands.parsers import TAKES_ANY, Parser
from skillcheck.codebase.commands.python_programs import python_parser
from skillcheck.codebase.facts import Fact
from skillcheck.codebase.providers import outline, provider_of
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.scopes import Member, Scope, members_of
from skillcheck.codebase.source import SourceFile
from skillcheck.codebase.tree import Tree
from skillcheck.plumbing.syntax import descendants

_QUOTED_OPTION = re.compile(rb"""["'](?:-\w, )?(--[A-Za-z][\w-]*)(?:["'=]| [<\[])""")
_NOT_FOLLOWED = "nothing shows that it refuses other options"


@remembered
def parser_of(tree: Tree, path: str, entry: str) -> Parser | None:
    """What reads the arguments of a script, or of its function `entry` if that is not empty."""
    file = tree.file(path)
    if not file.data:
        return None
    language, first_line = provider_of(file.name), file.data[:100].partition(b"\n")[0]
    interpreter = first_line if language is None and first_line.startswith(b"#!") else b""
    if language == "python" or b"python" in interpreter:
        return python_parser(tree, path, entry) or _unfollowed_python(file)
    if language == "shell" or interpreter.endswith((b"/sh", b" sh", b"bash")):
        return _shell(path, file.outline if language else outline("script.sh", file.data))
    return _quoted_options(file)


def options_of(tree: Tree, path: str) -> Scope | None:
    """The options of a script and of all its commands. A fact's value is the default."""
    parser = parser_of(tree, path, "")
    if parser is None:
        return None
    family = list(parser.family())
    members = {name: member for one in family[::-1] for name, member in one.options.items()}
    why_open = next(filter(None, (one.open or one.commands_open for one in family)), "")
    why_open = why_open or (
        "it looks only at its first argument" if parser.reads_first_only else ""
    )
    return Scope(path, "option", parser.path, parser.line, members, why_open)


def command_of(parser: Parser | None, names: Sequence[str]) -> Parser | None:
    for name in names:
        parser = parser.commands.get(name) if parser else None
    return parser


def _shell(path: str, script: Fact) -> Parser | None:
    program = next((fact for fact in script.members if "program" in fact.traits), None)
    if program is None:
        return None
    options = members_of(path, program.members, "option")
    line = min((option.line for option in program.members), default=1)
    parser = Parser(path, line, program.open, stops_early=True, options=options)
    for word in (fact for fact in program.members if fact.kind == "target"):
        parser.commands[word.name] = Parser(path, word.line, _NOT_FOLLOWED, stops_early=True)
        parser.commands[word.name].options = options
    parser.reads_first_only = "first-only" in program.traits
    return parser


def _unfollowed_python(file: SourceFile) -> Parser:
    parser, code = Parser(file.path, 1, _NOT_FOLLOWED), file.python_syntax
    for node in descendants(code.root, "call") if b"add_argument" in file.data else ():
        call = Call(file, code, node)
        if call.name == "add_argument":
            argparse_calls.add_argument(parser, call)
    parser.options = _quoted_options(file).options | parser.options
    parser.positionals = []
    return parser


def _quoted_options(file: SourceFile) -> Parser:
    parser, line, offset = Parser(file.path, 1, _NOT_FOLLOWED), 1, 0
    for found in _QUOTED_OPTION.finditer(file.code):
        line, offset = line + file.code.count(b"\n", offset, found.start()), found.start()
        fact = Fact(found[1].decode(), "option", line, line, traits=(TAKES_ANY,))
        parser.options.setdefault(fact.name, Member(file.path, fact))
    return parser
