"""What each of argparse's own calls does to a parser."""

from __future__ import annotations

from skillcheck.codebase.commands.calls import Call
from skillcheck.codebase.commands.parsers import TAKES_ANY, TAKES_VALUE, Parser
from skillcheck.codebase.scopes import Member

_WITHOUT_VALUE = ("store_true", "store_false", "store_const", "append_const", "count", "version")
_WITH_VALUE = ("store", "append", "extend")


def configure(parser: Parser, call: Call) -> None:
    """Applies the keywords of `ArgumentParser` or `add_parser`, other than `parents`."""
    if call.text("allow_abbrev") == "False":
        parser.abbreviates = False
    if "prefix_chars" in call.keywords or call.splats:
        parser.doubt(f"{call.where} sets up the parser in a way that is not followed")


def add_argument(parser: Parser, call: Call) -> None:
    names = [call.string(node) for node in call.positional]
    if None in names or not names:
        parser.doubt(f"{call.where} computes an option's name")
    nargs = call.text("nargs").strip("\"'")
    if nargs.endswith(("REMAINDER", "PARSER", "...")):
        parser.doubt(f"{call.where} takes all remaining arguments")
    action = call.string(call.keywords.get("action")) if "action" in call.keywords else "store"
    is_negatable = call.text("action").endswith("BooleanOptionalAction")
    if action in _WITHOUT_VALUE or is_negatable:
        trait = ""
    else:
        is_plain = action in _WITH_VALUE and not nargs and not call.splats
        trait = TAKES_VALUE if is_plain else TAKES_ANY
    # A conversion comes before the comparison, so it may turn any word into a choice.
    is_converted = call.text("type") not in ("", "str") or bool(call.splats)
    choices = None if is_converted else call.strings(call.keywords.get("choices"))
    for name in filter(None, names):
        fact = call.option(name, trait, choices)
        if not name.startswith("-"):
            parser.positionals.append(Member(call.file.path, fact))
            continue
        parser.add(call.file.path, fact)
        if name.startswith("--") and (action is None or call.splats):
            parser.add(call.file.path, call.option(f"--no-{name[2:]}", "", None))


def add_parser(parser: Parser, call: Call) -> Parser:
    name = call.string(call.positional[0] if call.positional else call.keywords.get("name"))
    aliases = call.strings(call.keywords["aliases"]) if "aliases" in call.keywords else []
    if name is None or aliases is None:
        parser.commands_open = f"{call.where} computes a command's name"
    command = parser.commands.get(name or "") or Parser(call.file.path, call.line, abbreviates=True)
    parser.commands.update(dict.fromkeys(filter(None, [name, *(aliases or ())]), command))
    return command
