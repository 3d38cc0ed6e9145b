"""The sessions of a noxfile, and the environments that tox is configured with."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator

from skillcheck.codebase.commands.calls import Call, decorators_of
from skillcheck.codebase.facts import Fact
from skillcheck.codebase.project import dig, unquoted
from skillcheck.codebase.scopes import Member, Scope, members_of
from skillcheck.codebase.tree import Tree
from skillcheck.plumbing import globs
from skillcheck.plumbing.syntax import descendants

TOX_FILES = ("tox.ini", "tox.toml", "setup.cfg", "pyproject.toml")

_INTERPRETER = re.compile(r"(?:py|pypy|cpython|graalpy|jython)?[\d.]*t?")
_CONDITION = re.compile(r"(?:^|= *)[ \t]*([\w.,!{}-]+):\s", re.MULTILINE)
_ENVIRONMENT = re.compile(r"(?:[\w.-]|\{[^{}]*\})+")


def nox_sessions(tree: Tree, path: str, name: str) -> Scope | None:
    """`name` is a member too if it is a session with one of its interpreters."""
    if not tree.paths.is_file(path):
        return None
    file, members, why_open = tree.file(path), {}, ""
    code = file.python_syntax
    for function in descendants(code.root, "function_definition"):
        for call in (Call(file, code, node) for node in decorators_of(function)):
            own = code.field(function, "name")
            title = call.string(call.keywords["name"]) if "name" in call.keywords else own
            if call.name == "session" and title and not call.splats:
                members[title] = Member(path, Fact(title, "target", call.line, call.end_line))
            elif call.name != "parametrize":
                why_open = f"{call.where} may make a session of another name"
    calls = (node for node in descendants(code.root, "call") if node.parent)
    makers = (n for n in calls if Call(file, code, n).name == "session")
    if any(node.parent and node.parent.type != "decorator" for node in makers):
        why_open = "it makes sessions in code"
    for fact in (fact for fact in file.outline.members if fact.kind == "import"):
        module = (fact.value or "").partition(".")[0]
        if module != "nox" and module not in sys.stdlib_module_names:
            why_open = f"{module or 'a module'}, which it imports, may add sessions"
    session, _, interpreter = name.rpartition("-")
    if session in members and interpreter and _INTERPRETER.fullmatch(interpreter):
        members.setdefault(name, members[session])
    return Scope(path, "session", path, None, members, file.outline.open or why_open)


def tox_environments(tree: Tree, path: str, name: str) -> Scope | None:
    """tox also runs a `name` whose every factor is an interpreter, or one that its settings use."""
    file = tree.file(path)
    top = dig(file.outline, "tool", "tox") if file.name == "pyproject.toml" else file.outline
    if top is None or not tree.paths.is_file(path):
        return None
    if file.name == "setup.cfg" and not top.named("tox:tox"):
        return None
    members = members_of(path, _environments(top))
    written = [*members, *_CONDITION.findall(file.text)]
    known = {factor for text in written for factor in re.findall(r"[\w.]+", text)}
    if all(factor in known or _INTERPRETER.fullmatch(factor) for factor in name.split("-")):
        members.setdefault(name, Member(path, Fact(name, "target", top.line, top.line)))
    is_embedded = bool(top.named("legacy_tox_ini"))
    why_open = file.outline.open or ("its settings are one string" if is_embedded else "")
    return Scope(path, "environment", path, None, members, why_open)


def _environments(top: Fact) -> Iterator[Fact]:
    written = [(f, f.name.removeprefix("testenv:")) for f in top.members if "testenv:" in f.name]
    tables = dig(top, "env")
    written += [(fact, fact.name) for fact in (tables.members if tables else ())]
    for holder in (top, *top.named("tox"), *top.named("tox:tox")):
        lists = (*holder.named("envlist"), *holder.named("env_list"))
        written += [(fact, unquoted(fact).replace("\\n", ",")) for fact in lists]
    for fact, text in written:
        for pattern in _ENVIRONMENT.findall(text):
            yield from (fact._replace(name=name) for name in globs.expand_braces(pattern))
