"""Finds the parser that reads a Python program's arguments, by following where parsers flow.

Nothing is run. Every branch counts, and a parser that reaches code which is not followed is open.
"""

from __future__ import annotations

from collections import ChainMap
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from skillcheck import limits
from skillcheck.codebase.commands import argparse_calls
from skillcheck.codebase.commands.calls import Call, definition_of
from skillcheck.codebase.commands.click_commands import click_parser
from skillcheck.codebase.commands.parsers import Parser
from skillcheck.codebase.modules import follow
from skillcheck.codebase.providers.trees import parts_of
from skillcheck.codebase.scopes import Member
from skillcheck.codebase.source import SourceFile
from skillcheck.codebase.tree import Tree
from skillcheck.plumbing.syntax import Parsed, descendants, first_line

if TYPE_CHECKING:
    from tree_sitter import Node

_MOST_CALLS = 500
_GROUPS = ("add_argument_group", "add_mutually_exclusive_group")
_HARMLESS = (
    *("error", "exit", "set_defaults", "get_default"),
    *("print_help", "print_usage", "format_help", "format_usage"),
)
_STRICT = ("parse_args", "parse_intermixed_args")
_TESTS = ("comparison_operator", "not_operator", "if_statement", "expression_statement")
_SKIPPED = ("class_definition", "decorated_definition", "import_statement", "import_from_statement")


class _Arguments(Enum):
    ALL = auto()  # sys.argv, as it came
    NONE = auto()  # which argparse takes to mean the same


class _Part(NamedTuple):
    """A parser's method, or the object that `add_subparsers` returns."""

    parser: Parser
    name: str


_Value = Parser | _Part | _Arguments | Member | None


class _Frame(NamedTuple):
    """A name that is bound to a Member is a function or class of the repository."""

    file: SourceFile
    code: Parsed
    names: ChainMap[str, _Value]
    returned: list[_Value]


def python_parser(tree: Tree, path: str, entry: str) -> Parser | None:
    """Of a script, or of the function `entry` in it. None if no parser is found."""
    flow = _Flow(tree, path)
    frame = flow.module(path)
    if entry and (function := follow(tree, path, entry)):
        flow.run(function, [], {})
    return flow.result(frame)


class _Flow:
    def __init__(self, tree: Tree, script: str) -> None:
        self._tree, self._script = tree, script
        self._modules: dict[str, _Frame] = {}
        self._running: list[Member] = []
        self._calls = 0
        self._seen: set[tuple[str, int]] = set()
        self._barren: set[tuple[str, int]] = set()  # functions that return no parser
        self._classes: dict[Parser, Member] = {}
        self._unused: list[Parser] = []
        self._parsing: list[Parser] = []
        self._why_open = ""

    def result(self, script: _Frame) -> Parser | None:
        if not self._parsing:
            return None
        parser, *others = self._parsing
        for other in (*others, *(p for p in self._unused if p not in self._parsing)):
            parser.inherit(other)
        for node in descendants(script.code.root, "call"):
            call = Call(script.file, script.code, node)
            if (call.file.path, call.line) not in self._seen and call.name == "add_argument":
                self._why_open = f"{call.where} adds an option to a parser that was not followed"
                argparse_calls.add_argument(parser, call)
        if script.file.has("parse_known_args"):
            self._why_open = "it lets unknown options pass"
        if script.code.root.has_error:
            self._why_open = "it has syntax errors"
        for member in parser.family() if self._why_open else ():
            member.doubt(self._why_open)
        return parser

    def module(self, path: str) -> _Frame:
        if path not in self._modules:
            file = self._tree.file(path)
            frame = self._modules[path] = _Frame(file, file.python_syntax, ChainMap(), [])
            for node in frame.code.root.named_children:
                is_guarded = "__main__" in frame.code.field(node, "condition")
                if path == self._script or not is_guarded:
                    self._value(frame, node)
        return self._modules[path]

    def _lose(self, frame: _Frame, node: Node, value: _Value) -> None:
        where = f"{frame.file.path}:{first_line(node)}"
        if value is _Arguments.ALL:
            self._why_open = f"{where} reads the arguments in another way"
        elif isinstance(value, _Part) and value.name == "add_subparsers":
            value.parser.commands_open = f"{where} lets other code add commands"
        elif isinstance(value, Parser | _Part):
            for parser in (value.parser if isinstance(value, _Part) else value).family():
                parser.doubt(f"{where} hands the parser to other code")

    def _value(self, frame: _Frame, node: Node) -> _Value:
        code, parts = frame.code, parts_of(node)
        match node.type:
            case "none":
                return _Arguments.NONE
            case "identifier" | "attribute" | "subscript":
                return self._named(frame, node)
            case "call":
                return self._call(frame, Call(frame.file, code, node))
            case "assignment" | "named_expression" if len(parts) > 1:
                return self._assign(frame, parts[0], self._value(frame, parts[-1]))
            case "return_statement":
                frame.returned.extend(self._value(frame, part) for part in parts)
            case "conditional_expression" | "boolean_operator" | "parenthesized_expression":
                return self._either(frame, node, [self._value(frame, part) for part in parts])
            case "function_definition":
                self._read_closure(frame, node)
            case kind if kind not in _SKIPPED:
                for part in parts:
                    value = self._value(frame, part)
                    is_searched = value is _Arguments.ALL and " in " in code.text(node)[:200]
                    if kind not in _TESTS or (is_searched and kind == "comparison_operator"):
                        self._lose(frame, part, value)
        return None

    def _either(self, frame: _Frame, node: Node, values: list[_Value]) -> _Value:
        known = [value for value in values if value not in (None, _Arguments.NONE)]
        for other in known[1:]:
            if other is not known[0]:
                self._lose(frame, node, known[0])
                self._lose(frame, node, other)
        return next(iter(known or values), None)

    def _read_closure(self, frame: _Frame, function: Node) -> None:
        """An inner function is not followed, so whatever it can reach is lost."""
        for name in descendants(function, "identifier") if len(frame.names.maps) > 1 else ():
            self._lose(frame, name, frame.names.maps[0].get(frame.code.text(name)))

    def _assign(self, frame: _Frame, target: Node, value: _Value) -> _Value:
        name = frame.code.text(target)
        if name.startswith("sys.argv") and name != "sys.argv[0]":
            self._lose(frame, target, _Arguments.ALL)
        if target.type != "identifier":
            self._lose(frame, target, value)
        frame.names[name] = value
        return value

    def _named(self, frame: _Frame, node: Node) -> _Value:
        name = frame.code.text(node)
        if name in frame.names:
            return frame.names[name]
        if name == "sys.argv" or (name == "argv" and frame.file.has("from sys import")):
            return _Arguments.ALL
        owner = self._value(frame, node.named_children[0]) if node.type != "identifier" else None
        if isinstance(owner, Parser | _Part) and node.type == "attribute":
            parser = owner.parser if isinstance(owner, _Part) else owner
            attribute = frame.code.field(node, "attribute")
            is_text = attribute in ("prog", "description", "usage", "epilog")
            return None if is_text else _Part(parser, attribute)
        if owner is _Arguments.ALL and name.endswith(("[0]", "[1:]")):
            return owner if name.endswith("[1:]") else None
        self._lose(frame, node, owner)
        return None

    def _call(self, frame: _Frame, call: Call) -> _Value:
        if call.callee in ("len", "list") and len(call.positional) == 1:
            value = self._value(frame, call.positional[0])
            return value if call.callee == "list" else None
        if call.callee == "super().__init__" and isinstance(frame.names.get("self"), Parser):
            return self._initialise(frame, call, frame.names["self"])
        target = self._value(frame, call.function)
        if isinstance(target, _Part):
            return self._method(frame, call, target)
        if call.name == "ArgumentParser" and not self._definition(frame, call):
            return self._initialise(frame, call, self._new_parser(call))
        given = [self._value(frame, node) for node in call.positional]
        named = {name: self._value(frame, node) for name, node in call.keywords.items()}
        values = [*given, *named.values()]
        is_handed = any(isinstance(v, Parser | _Part) or v is _Arguments.ALL for v in values)
        # Once the arguments have been read, only a call that is given a parser can matter.
        member = self._definition(frame, call) if is_handed or not self._parsing else None
        if member and self._is_parser_class(member):
            return self._instance(call, member, given, named)
        is_spread = call.splats or any(node.type == "list_splat" for node in call.positional)
        if member and member.fact.kind == "function" and not (is_spread and is_handed):
            if "@classmethod" in member.fact.traits:
                given.insert(0, None)
            if is_handed or self._may_parse(member):
                result = self.run(member, given, named)
                if result is None and not is_handed:
                    self._barren.add((member.path, member.fact.line))
                return result
        for value in values:
            self._lose(frame, call.function, value)
        if call.name.endswith("ArgumentParser"):
            return self._new_parser(call, f"{call.name} may have options of its own")
        return None

    def _definition(self, frame: _Frame, call: Call) -> Member | None:
        first, *rest = call.callee.split(".")
        is_plain = all(map(str.isidentifier, (first, *rest))) and first not in frame.names
        found = follow(self._tree, frame.file.path, call.callee) if is_plain else None
        if found or not (is_plain and rest):
            return found
        owner = follow(self._tree, frame.file.path, call.callee.rpartition(".")[0])
        methods = owner.fact.named(call.name) if owner and owner.fact.kind == "class" else []
        return Member(owner.path, methods[-1]) if owner and methods else None

    def _may_parse(self, function: Member) -> bool:
        if (function.path, function.fact.line) in self._barren:
            return False
        file = self._tree.file(function.path)
        return file.path == self._script or any(w in file.data for w in (b"arser", b"click"))

    def run(self, function: Member, given: list[_Value], named: dict[str, _Value]) -> _Value:
        file = self._tree.file(function.path)
        node = definition_of(file, function.fact)
        if node and (command := click_parser(self._tree, file, node)):
            self._parsing.append(command)
            return None
        self._calls += 1
        is_too_far = len(self._running) > limits.SCOPE_NESTING or self._calls > _MOST_CALLS
        if function in self._running and not any(isinstance(v, Parser | _Part) for v in given):
            return None
        if node is None or is_too_far:
            self._why_open = "its calls are too many to follow"
            return None
        module = self.module(function.path)
        frame = _Frame(file, module.code, module.names.new_child(), [])
        self._bind(frame, node, given, named)
        self._running.append(function)
        self._value(frame, node.named_children[-1])
        self._running.pop()
        return self._either(frame, node, frame.returned)

    def _bind(
        self, frame: _Frame, function: Node, given: list[_Value], named: dict[str, _Value]
    ) -> None:
        given, named = list(given), dict(named)
        for parameter in parts_of(function.child_by_field_name("parameters")):
            name = frame.code.text((parameter.named_children or [parameter])[0])
            if frame.code.text(parameter).startswith("*"):
                for value in given:
                    self._lose(frame, parameter, value)
                given = []
            elif name != "/":
                default = (
                    _Arguments.NONE if frame.code.field(parameter, "value") == "None" else None
                )
                frame.names[name] = given.pop(0) if given else named.pop(name, default)
        for value in (*given, *named.values()):
            self._lose(frame, function, value)

    def _new_parser(self, call: Call, why_open: str = "") -> Parser:
        self._unused.append(Parser(call.file.path, call.line, why_open, why_open, abbreviates=True))
        return self._unused[-1]

    def _is_parser_class(self, member: Member) -> bool:
        return any(base.endswith("ArgumentParser") for base in member.fact.bases)

    def _instance(
        self, call: Call, kind: Member, given: list[_Value], named: dict[str, _Value]
    ) -> Parser:
        parser = self._new_parser(call)
        self._classes[parser] = kind
        methods = {member.name for member in kind.fact.members}
        is_direct = kind.fact.bases in (("ArgumentParser",), ("argparse.ArgumentParser",))
        reading = (m for m in methods if m == "add_argument" or m.startswith(("parse_", "_parse")))
        if not is_direct or any(reading) or "parents" in call.keywords:
            parser.doubt(f"{kind.fact.name} may read the arguments in its own way")
        for constructor in kind.fact.named("__init__"):
            self.run(Member(kind.path, constructor), [parser, *given], named)
        return parser

    def _initialise(self, frame: _Frame, call: Call, parser: _Value) -> _Value:
        assert isinstance(parser, Parser)
        if call.callee != "super().__init__" or not call.splats:
            argparse_calls.configure(parser, call)
        listed = call.keywords.get("parents")
        for node in parts_of(listed) if listed and listed.type in ("list", "tuple") else [listed]:
            parent = self._value(frame, node) if node else None
            if isinstance(parent, Parser) and parent is not parser:
                parser.inherit(parent)
                self._unused = [other for other in self._unused if other is not parent]
            elif node:
                parser.doubt(f"{call.where} takes options from a parser that was not followed")
        return parser

    def _method(self, frame: _Frame, call: Call, method: _Part) -> _Value:
        parser, name = method
        self._seen.add((call.file.path, call.line))
        kind = self._classes.get(parser)
        if name == "add_argument":
            argparse_calls.add_argument(parser, call)
        elif name in _GROUPS:
            return parser
        elif name == "add_subparsers":
            if kind or "parser_class" in call.keywords or "action" in call.keywords:
                self._why_open = f"{call.where} makes commands of another class"
            return method
        elif name == "add_parser":
            return self._initialise(frame, call, argparse_calls.add_parser(parser, call))
        elif name.startswith("parse_"):
            self._parse(frame, call, method)
        elif kind and (own := kind.fact.named(name)):
            given = [self._value(frame, node) for node in call.positional]
            return self.run(Member(kind.path, own[0]), [parser, *given], {})
        elif name not in _HARMLESS:
            self._lose(frame, call.function, parser)
        return None

    def _parse(self, frame: _Frame, call: Call, method: _Part) -> None:
        source = call.positional[0] if call.positional else call.keywords.get("args")
        if method.name not in _STRICT:
            self._why_open = "it lets unknown options pass"
        elif source and not isinstance(self._value(frame, source), _Arguments):
            self._why_open = f"{call.where} parses other words than the program's arguments"
        if method.parser not in self._parsing:
            self._parsing.append(method.parser)
