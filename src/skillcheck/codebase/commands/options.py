"""The options and subcommands of a script: argparse, click, or a shell `case`."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from skillcheck.codebase.python.modules import Open
from skillcheck.codebase.python.scopes import Module, Symbol
from skillcheck.codebase.source import SourceFile
from skillcheck.plumbing.syntax import Parsed, descendants, first_line

if TYPE_CHECKING:
    from tree_sitter import Node

    from skillcheck.codebase.tree import Tree

_FLAG_ACTIONS = ("store_true", "store_false", "store_const", "count", "version", "Boolean")
_PASSES_ON = re.compile(
    rb"parse_known|REMAINDER|parents\s*=|fromfile_prefix|ignore_unknown|allow_extra"
    rb"|sys\.argv\s*=|sys\.argv\.(?:remove|pop)|in sys\.argv"
)


class Option(NamedTuple):
    line: int
    takes_value: bool = True
    choices: tuple[str, ...] | None = None
    default: str | None = None


@dataclass
class Interface:
    """Options are pooled over all subcommands, so that one is refuted only if none has it."""

    path: str
    line: int = 1
    options: dict[str, Option] = field(default_factory=dict)
    subcommands: set[str] | None = None
    abbreviates: bool = False
    has_unseen_options: bool = False

    def declare(self, name: str, option: Option) -> None:
        earlier = self.options.setdefault(name, option)
        if earlier.choices != option.choices or earlier.default != option.default:
            both = (
                (*earlier.choices, *option.choices) if earlier.choices and option.choices else None
            )
            self.options[name] = Option(earlier.line, earlier.takes_value, both)


class _Call(NamedTuple):
    node: Node
    receiver: str
    method: str
    positional: list[Node]
    keywords: dict[str, Node]


def interface_of(tree: Tree, file: SourceFile, entry: str | None = None) -> Interface | Open:
    """`entry` is the function that an installed command starts in."""
    if not file.path.endswith(".py"):
        return _shell(file)
    if _PASSES_ON.search(file.code):
        return Open("the script passes on options that it does not know")
    module = tree.modules.of_file(file)
    if b"ArgumentParser(" in file.code and b".parse_args(" in file.code:
        return _argparse(module)
    if b"import click" in file.code:
        return _click(tree, module, entry)
    return Open("the script's options are not declared in it")


def _calls(parsed: Parsed) -> list[_Call]:
    calls = []
    for node in descendants(parsed.root, "call"):
        receiver, _, method = parsed.field(node, "function").rpartition(".")
        given = [
            child for child in node.named_children[-1].named_children if child.type != "comment"
        ]
        named = [child for child in given if child.type == "keyword_argument"]
        keywords = {parsed.field(child, "name"): child.named_children[-1] for child in named}
        calls.append(_Call(node, receiver, method, [c for c in given if c not in named], keywords))
    return calls


def _strings(parsed: Parsed, nodes: list[Node]) -> tuple[str, ...] | None:
    """The values, if every node is a plain string or number."""
    texts = [parsed.text(node) for node in nodes if node.type != "comment"]
    is_plain = all(re.fullmatch(r"\"[^\"]*\"|'[^']*'|\d+", text) for text in texts)
    return tuple(text.strip("\"'") for text in texts) if is_plain else None


def _option(parsed: Parsed, call: _Call, choices: Node | None) -> Option:
    action = parsed.text(call.keywords.get("action"))
    is_flag = any(kind in action for kind in _FLAG_ACTIONS) or "is_flag" in call.keywords
    is_listed = choices is not None and choices.type in ("list", "tuple", "set")
    is_converted = (
        parsed.text(call.keywords.get("type")) not in ("", "str", "int")
        and "choices" in call.keywords
    )
    values = (
        _strings(parsed, choices.named_children)
        if choices and is_listed and not is_converted
        else None
    )
    default = parsed.text(call.keywords.get("default")) or None
    return Option(first_line(call.node), not is_flag, values, default)


def _argparse(module: Module) -> Interface | Open:
    parsed, calls = module.parsed, _calls(module.parsed)
    interface = Interface(
        module.file.path, abbreviates=b"allow_abbrev=False" not in module.file.code
    )
    parsers = {
        call.receiver
        for call in calls
        if call.method in ("add_argument", "parse_args", "add_parser")
    }
    for call in calls:
        handed = {parsed.text(node) for node in (*call.positional, *call.keywords.values())}
        own = module.scope.bindings.get(call.method, [])
        is_own = not call.receiver and any(
            getattr(node, "type", "") == "function_definition" for node in own
        )
        if handed & parsers and not is_own:
            return Open("other code adds options to the script's parser")
        if call.method == "ArgumentParser":
            interface.line = first_line(call.node)
        elif call.method in ("add_argument", "add_parser"):
            names = _strings(parsed, call.positional)
            if names is None:
                return Open("the script builds its options at run time")
            _declare(interface, parsed, call, names)
    has_positional = any(not name.startswith("-") for name in interface.options)
    if has_positional and b"add_subparsers" in module.file.code:
        first = min(o.line for name, o in interface.options.items() if not name.startswith("-"))
        if first < module.file.line_at(module.file.code.index(b"add_subparsers")):
            interface.subcommands = None
    return interface


def _declare(interface: Interface, parsed: Parsed, call: _Call, names: tuple[str, ...]) -> None:
    if call.method == "add_parser":
        aliases = call.keywords.get("aliases")
        extra = _strings(parsed, aliases.named_children) if aliases else ()
        interface.subcommands = {*(interface.subcommands or ()), *names, *(extra or ())}
        return
    option = _option(parsed, call, call.keywords.get("choices"))
    for name in names:
        interface.declare(name, option)
        if "BooleanOptional" in parsed.text(call.keywords.get("action")):
            interface.declare(f"--no-{name[2:]}", option)


def _click(tree: Tree, module: Module, entry: str | None) -> Interface | Open:
    parsed, calls = module.parsed, _calls(module.parsed)
    functions = [Symbol(module, node) for node in descendants(parsed.root, "function_definition")]
    commands = [
        f
        for f in functions
        if any(re.match(r"[\w.]+\.(?:command|group)\(", d) for d in f.decorators)
    ]
    started = {entry} if entry else {call.method for call in calls if not call.receiver}
    roots = [command for command in commands if command.name in started]
    decorators = [d for command in commands for d in command.decorators]
    is_plain = all(
        re.match(r"click\.|\w+\.(?:command|group)\(", d) and "cls=" not in d for d in decorators
    )
    added = [_added_name(parsed, call) for call in calls if call.method == "add_command"]
    if len(roots) != 1 or not is_plain or not all(added) or _is_extended(tree, roots[0]):
        return Open("the script's commands are put together at run time")
    interface = Interface(module.file.path, roots[0].line, subcommands=set(added) or None)
    handed = {parsed.text(call.positional[0]) for call in calls if call.method == "add_command"}
    interface.has_unseen_options = not handed <= {command.name for command in commands}
    for call in calls:
        if call.method == "version_option":
            interface.declare("--version", Option(first_line(call.node), takes_value=False))
        elif call.method == "option":
            names, kind = _strings(parsed, call.positional), call.keywords.get("type")
            if names is None:
                return Open("the script builds its options at run time")
            is_choice = kind and re.fullmatch(r"click\.Choice\([^=]*\)", parsed.text(kind))
            choices = next(descendants(kind, "list", "tuple"), None) if kind and is_choice else None
            for name in "/".join(names).split("/"):
                interface.declare(name.strip(), _option(parsed, call, choices))
    for command in commands:
        for decorator in command.decorators:
            if named := re.match(
                rf"{roots[0].name}\.\w+\(\s*(?:(?:name=)?[\"']([^\"']+))?", decorator
            ):
                hyphenated = command.name.replace("_", "-")
                implied = (
                    command.name,
                    hyphenated,
                    re.sub(r"-(?:command|cmd|group|grp)$", "", hyphenated),
                )
                interface.subcommands = {
                    *(interface.subcommands or ()),
                    *([named[1]] if named[1] else implied),
                }
    return interface


def _added_name(parsed: Parsed, call: _Call) -> str:
    """The name in `group.add_command(command, "name")`; empty for any other form."""
    given = [call.keywords["name"]] if "name" in call.keywords else call.positional[1:]
    names = _strings(parsed, given) if call.positional else None
    return names[0] if names else ""


def _is_extended(tree: Tree, group: Symbol) -> bool:
    """Whether another module registers commands on this group."""
    registers = (b".command(", b".group(", b".add_command(")
    uses = (use for use in tree.mentions(group.name) if use.after.startswith(registers))
    others = (use.file for use in uses if use.file.path != group.module.file.path)
    return any(f"def {group.name}(".encode() not in file.data for file in others)


def _shell(file: SourceFile) -> Interface | Open:
    """Closed only if a `case` refuses what it does not know, and nothing is forwarded."""
    if not file.path.endswith((".sh", ".bash")) or re.search(rb"\$\{?[@*]|\bgetopt", file.code):
        return Open("the script may forward its arguments")
    parsed = Parsed("bash", file.data)
    interface, refuses = Interface(file.path), False
    for case in descendants(parsed.root, "case_statement"):
        items = [item for item in case.named_children if item.type == "case_item"]
        patterns = [
            (parsed.text(value).strip("\"'"), item)
            for item in items
            for value in item.children_by_field_name("value")
        ]
        if any(text.startswith("--") for text, _ in patterns):
            interface.line = first_line(case)
            for text, item in patterns:
                refuses |= text in ("*", "-*", "--*") and bool(
                    re.search(r"\b(?:exit [1-9]|die|usage)", parsed.text(item))
                )
                interface.declare(text.partition("=")[0].rstrip("*"), Option(first_line(item)))
    return interface if refuses else Open("the script does not refuse unknown options")
