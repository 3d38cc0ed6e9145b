"""The repository's own scripts, modules and installed commands."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from skillcheck.codebase.commands.options import parser_of
from skillcheck.codebase.commands.parsers import Parser
from skillcheck.codebase.commands.python_projects import entry_point, installed_commands
from skillcheck.codebase.modules import (
    as_member,
    folder_of,
    locate,
    module_path,
    module_scope,
    why_unlisted,
)
from skillcheck.codebase.scopes import Scope
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.command_lines import is_python, script_of
from skillcheck.instructions.references import Token
from skillcheck.resolve.commands.arguments import resolve_arguments
from skillcheck.resolve.commands.command import Answer, Command, answers, pieces
from skillcheck.resolve.paths.routes import routes
from skillcheck.resolve.results import Found, Gone, Place, Unknown


def module_run_by(command: Command) -> tuple[Token, tuple[Token, ...]] | None:
    """The module of `python -m`, and the words after it."""
    words = command.words
    if command.program == "-m":  # what `uv run -m` launches
        return (words[0], words[1:]) if words else None
    texts = [word.text for word in words]
    is_module_run = is_python(command.program) and "-m" in texts[:-1]
    if not is_module_run or script_of(command.reference.parts):
        return None
    at = texts.index("-m")
    return words[at + 1], words[at + 2 :]


def module(command: Command, dotted: Token) -> Iterator[Answer]:
    tree, parts = command.tree, list(pieces(dotted, "."))
    if not all(part.text.isidentifier() for part in parts) or not command.is_name(dotted, "._"):
        return
    base = command.reference.base
    near = f"{base}/_".lstrip("/") if base else command.reference.document.path
    if path := locate(tree, dotted.text, near):
        yield Answer(Found(Place(tree, path)), dotted)
        yield from resolve_arguments(command, tree, partial(_module_parser, dotted.text, near))
        return
    if not locate(tree, parts[0].text, near):
        gone = command.drift(tree, parts[0], partial(_top_level, parts[0].text, near))
        yield from answers(gone, parts[0], dotted)
        return
    for depth, part in enumerate(parts[1:], 1):
        package = ".".join(outer.text for outer in parts[:depth])
        if not locate(tree, f"{package}.{part.text}", near):
            result = command.look_up(tree, part, partial(_submodules, package, part.text))
            yield from answers(result, part, dotted)
            return


def _top_level(name: str, near: str, tree: Tree) -> Scope:
    path = module_path(tree, name, near)
    members = {name: as_member(path)} if path else {}
    return Scope("the repository", "module", "", None, members, "it may be installed")


def _submodules(package: str, name: str, tree: Tree) -> Scope | None:
    scope, path = module_scope(tree, package), locate(tree, package, "")
    if scope is None or path is None:
        return None
    members = {n: m for n, m in scope.members.items() if m.fact.kind == "file"}
    # What a package's code binds cannot be run, so only its folder decides.
    is_plain = path.endswith("__init__.py") and b"__path__" not in tree.file(path).data
    why_open = why_unlisted(tree, path, name) or ("" if is_plain else scope.open)
    return scope._replace(noun="module", members=members, open=why_open)


def _module_parser(dotted: str, near: str, tree: Tree) -> Parser | None:
    path = locate(tree, dotted, near)
    if path and folder_of(path) is not None:
        path = module_path(tree, f"{dotted}.__main__", near)
    return parser_of(tree, path, "") if path else None


def program(command: Command) -> Iterator[Answer]:
    script = script_of(command.reference.parts)
    if script is None or (script is command.reference.parts[0] and "bin/" in script.text):
        yield from _installed(command)
    words = tuple(word for word in command.words if script and word.start > script.start)
    if script and words and (file := file_of(command, script)):
        tree, path = file
        opener = partial(_script_parser, path)
        yield from resolve_arguments(command._replace(words=words), tree, opener)


def _script_parser(path: str, tree: Tree) -> Parser | None:
    return parser_of(tree, path, "")


def file_of(command: Command, path: Token) -> tuple[Tree, str] | None:
    """`python train.py` could be anyone's script; it is ours only right where it is said to be."""
    ways = routes(command.context, command.reference.block, path.text, command.reference.base)
    for route in [] if isinstance(ways, Unknown) else ways:
        files = list(filter(route.tree.paths.is_file, route.matches()))
        if len(files) == 1 and not route.tentative and (route.strictly() or "/" in route.suffix):
            return route.tree, files[0]
    return None


def _installed(command: Command) -> Iterator[Answer]:
    tree, first = command.tree, command.reference.parts[0]
    if command.program in tree.packs["programs.names"] or is_python(command.program):
        return
    name = Token(command.program, first.end - len(command.program))
    scope = installed_commands(tree)
    if scope and name.text in scope.members:
        yield from resolve_arguments(command, tree, partial(_entry_parser, name.text))
    elif scope and scope.members and "-" in name.text and command.is_name(name):
        result = command.look_up(tree, name, installed_commands)
        yield from answers(result, name) if isinstance(result, Gone) else ()


def _entry_parser(name: str, tree: Tree) -> Parser | None:
    scope = installed_commands(tree)
    if scope is None or name not in scope.members:
        return None
    dotted, function, near = entry_point(scope.members[name])
    path = module_path(tree, dotted, near)
    return parser_of(tree, path, function) if path and function else None
