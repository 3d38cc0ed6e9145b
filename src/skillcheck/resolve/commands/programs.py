"""The repository's own scripts, modules and installed commands."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from functools import partial

from skillcheck.codebase.commands.manifests import joined
from skillcheck.codebase.commands.options import parser_of
from skillcheck.codebase.commands.parsers import Parser
from skillcheck.codebase.commands.python_projects import (
    entry_point,
    installed_commands,
    installed_package,
)
from skillcheck.codebase.modules import (
    as_member,
    folder_of,
    locate,
    module_path,
    module_scope,
    why_unlisted,
)
from skillcheck.codebase.project import unquoted
from skillcheck.codebase.scopes import Scope
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.command_lines import is_python, script_of
from skillcheck.instructions.references import Token
from skillcheck.resolve.commands.arguments import bind_arguments
from skillcheck.resolve.commands.command import Command, pieces
from skillcheck.resolve.commands.words import Certainty, Word
from skillcheck.resolve.paths.routes import routes
from skillcheck.resolve.results import Unknown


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


def module(command: Command, dotted: Token) -> Iterator[Word]:
    tree, parts = command.tree, list(pieces(dotted, "."))
    if not all(part.text.isidentifier() for part in parts) or not command.is_name(dotted, "._"):
        return
    base = command.reference.base
    near = f"{base}/_".lstrip("/") if base else command.reference.document.path
    if not locate(tree, parts[0].text, near):
        near = next(iter(installed_package(tree, parts[0].text)), near)
    if locate(tree, dotted.text, near):
        yield Word(dotted, tree, partial(_importable, dotted.text, near))
        yield from bind_arguments(command, tree, partial(_module_parser, dotted.text, near))
    elif not locate(tree, parts[0].text, near):
        top = partial(_importable, parts[0].text, near)
        yield Word(parts[0], tree, top, Certainty.ANYONES, is_only_source=True, at=dotted)
    else:
        names = [part.text for part in parts]
        depth = next(
            n for n in range(1, len(parts)) if not locate(tree, ".".join(names[: n + 1]), near)
        )
        opener = partial(_submodules, ".".join(names[:depth]), names[depth])
        yield Word(parts[depth], tree, opener, Certainty.NAMED, at=dotted)


def _importable(dotted: str, near: str, tree: Tree) -> Scope:
    path = locate(tree, dotted, near)
    members = {dotted: as_member(path)} if path else {}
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


def program(command: Command) -> Iterator[Word]:
    script = script_of(command.reference.parts)
    if script is None or (script is command.reference.parts[0] and "bin/" in script.text):
        yield from _installed(command)
    words = tuple(word for word in command.words if script and word.start > script.start)
    if script and words and (file := file_of(command, script)):
        tree, path = file
        opener = partial(_script_parser, path)
        yield from bind_arguments(command._replace(words=words), tree, opener)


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


def _installed(command: Command) -> Iterator[Word]:
    tree, first = command.tree, command.reference.parts[0]
    if command.program in tree.packs["programs.names"] or is_python(command.program):
        return
    name = Token(command.program, first.end - len(command.program))
    scope = installed_commands(tree)
    if scope and name.text in scope.members:
        yield from bind_arguments(command, tree, partial(_entry_parser, name.text))
    elif scope and scope.members and "-" in name.text and command.is_name(name):
        yield Word(name, tree, installed_commands, Certainty.ANYONES)


def _entry_parser(name: str, tree: Tree) -> Parser | None:
    scope = installed_commands(tree)
    if scope is None or name not in scope.members:
        return None
    command = scope.members[name]
    if command.path.endswith("package.json"):
        return parser_of(tree, joined(posixpath.dirname(command.path), unquoted(command.fact)), "")
    dotted, function, near = entry_point(command)
    path = module_path(tree, dotted, near)
    return parser_of(tree, path, function) if path and function else None
