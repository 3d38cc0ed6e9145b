"""The options and commands that click's decorators declare."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skillcheck import limits
from skillcheck.codebase.commands.calls import Call, decorators_of, definition_of
from skillcheck.codebase.commands.parsers import TAKES_ANY, TAKES_VALUE, Parser
from skillcheck.codebase.modules import follow
from skillcheck.codebase.scopes import Member
from skillcheck.codebase.source import SourceFile
from skillcheck.codebase.tree import Tree
from skillcheck.plumbing.syntax import descendants

if TYPE_CHECKING:
    from tree_sitter import Node

_MAKERS = ("command", "group")
_ADDERS = (*_MAKERS, "add_command")
_READY_MADE = {"version_option": "--version", "confirmation_option": "--yes"}
_ADD_NOTHING = ("pass_context", "pass_obj")
# click 8.2 and later leave these out of a command's name.
_SUFFIXES = ("command", "cmd", "group", "grp")


def click_parser(tree: Tree, file: SourceFile, function: Node, depth: int = 0) -> Parser | None:
    """None unless the function is a click command."""
    maker = _maker(file, function)
    if maker is None or (depth == 0 and not file.has("click")):
        return None
    parser = Parser(file.path, maker.line)
    settings = maker.text("context_settings")
    is_lax = "ignore_unknown" in settings or "extra_args" in settings or "normalize" in settings
    is_unseen = settings and not settings.startswith(("{", "dict("))
    if is_lax or is_unseen or maker.splats or not {"cls", "params"}.isdisjoint(maker.keywords):
        parser.doubt(f"{maker.where} changes how click reads the arguments")
    for node in decorators_of(function):
        call = Call(file, maker.code, node)
        if call.name not in (*_MAKERS, *_ADD_NOTHING):
            _add_parameter(parser, call)
    if maker.name == "group" and depth < limits.SCOPE_NESTING:
        _add_commands(tree, file, maker.code.field(function, "name"), parser, depth)
    if is_lax or not {"cls", "chain"}.isdisjoint(maker.keywords):
        for command in parser.family():
            command.doubt(f"{maker.where} changes how click reads the arguments")
    return parser


def _maker(file: SourceFile, function: Node) -> Call | None:
    calls = (Call(file, file.python_syntax, node) for node in decorators_of(function))
    return next((call for call in calls if call.name in _MAKERS), None)


def _add_parameter(parser: Parser, call: Call) -> None:
    declared = [call.string(node) for node in call.positional]
    is_clicks = call.callee in (call.name, f"click.{call.name}") and "cls" not in call.keywords
    if is_clicks and call.name == "argument":
        parser.positionals.append(Member(call.file.path, call.option("", TAKES_ANY, None)))
    elif is_clicks and call.name in _READY_MADE:
        for name in filter(None, [*declared, _READY_MADE[call.name]]):
            parser.add(call.file.path, call.option(name, "", None))
    elif is_clicks and call.name in ("option", "help_option") and None not in declared:
        names = [name.strip() for both in declared for name in (both or "").split("/")]
        is_flag = len(names) > len(declared) or "True" in (call.text("is_flag"), call.text("count"))
        is_plain = not call.splats and {"nargs", "flag_value", "prompt"}.isdisjoint(call.keywords)
        is_plain = is_plain and not call.text("type").startswith(("(", "click.Tuple"))
        trait = "" if is_flag else TAKES_VALUE if is_plain else TAKES_ANY
        for name in (name for name in names if name.startswith("-")):
            parser.add(call.file.path, call.option(name, trait, _choices(call)))
    else:
        parser.open = parser.open or f"the decorator at {call.where} may add options"


def _choices(option: Call) -> list[str] | None:
    kind = Call(option.file, option.code, option.keywords["type"]) if option.text("type") else None
    is_exact = kind and kind.name == "Choice" and len(kind.positional) == 1 and not kind.keywords
    return kind.strings(kind.positional[0]) if kind and is_exact else None


def _add_commands(tree: Tree, file: SourceFile, group: str, parser: Parser, depth: int) -> None:
    code = file.python_syntax
    adders = [f"{group}.{adder}" for adder in _ADDERS]
    for function in descendants(code.root, "function_definition"):
        maker = _maker(file, function)
        if maker and maker.callee in adders:
            command = click_parser(tree, file, function, depth + 1)
            _register(parser, maker, _names(maker, function), command)
    for node in descendants(code.root, "identifier"):
        if code.text(node) == group and node.parent:
            _read_use(tree, file, node, parser, depth)
    stem = file.name.removesuffix(".py")
    for other in tree.files_with(group, "import"):
        is_importer = other.path != file.path and (stem.startswith("__") or other.has(stem))
        if is_importer and any(other.has(adder) for adder in _ADDERS[2:] + tuple(adders)):
            parser.commands_open = f"{other.path} may add commands"
            break


def _read_use(tree: Tree, file: SourceFile, group: Node, parser: Parser, depth: int) -> None:
    """Any use may add commands, other than to define the group, run it or add it to another."""
    code, holder = file.python_syntax, group.parent
    if holder is None or holder.parent is None or holder.type in ("function_definition", "call"):
        return
    call = Call(file, code, holder.parent)
    is_receiver = holder.type == "attribute" and holder.named_children[0] == group
    method = code.field(holder, "attribute") if is_receiver else ""
    outer = holder.parent.parent if holder.parent.type == "call" else holder.parent
    if method == "add_command" and call.positional:
        _add_existing(tree, call, parser, depth)
    elif method in _MAKERS and outer and outer.type == "decorator":
        return
    elif is_receiver or (
        holder.type not in ("attribute", "dotted_name") and call.name != "add_command"
    ):
        parser.commands_open = f"{call.where} may add commands"


def _add_existing(tree: Tree, call: Call, parser: Parser, depth: int) -> None:
    member = follow(tree, call.file.path, call.code.text(call.positional[0]))
    file = tree.file(member.path) if member else call.file
    function = definition_of(file, member.fact) if member else None
    maker = _maker(file, function) if function else None
    given = call.keywords.get("name") or next(iter(call.positional[1:]), None)
    if given:
        names = list(filter(None, [call.string(given)]))
    else:
        names = _names(maker, function) if maker and function else []
    _register(parser, call, names, function and click_parser(tree, file, function, depth + 1))


def _register(parser: Parser, call: Call, names: list[str], command: Parser | None) -> None:
    if not names:
        parser.commands_open = f"{call.where} adds a command whose name is not known"
    why = "a command that is declared elsewhere may take it"
    command = command or Parser(call.file.path, call.line, why, why)
    parser.commands.update(dict.fromkeys(names, command))


def _names(maker: Call, function: Node) -> list[str]:
    if given := maker.keywords.get("name") or next(iter(maker.positional), None):
        return list(filter(None, [maker.string(given)]))
    name = maker.code.field(function, "name").lower().replace("_", "-")
    stem, _, suffix = name.rpartition("-")
    return [name, stem] if stem and suffix in _SUFFIXES else [name]
