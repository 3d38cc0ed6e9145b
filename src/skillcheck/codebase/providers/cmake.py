"""CMake: targets, options, variables, definitions, and what a file brings in."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from skillcheck import limits
from skillcheck.codebase.facts import Fact, Kind
from skillcheck.codebase.providers.reading import MALFORMED, Listing, NotUnderstood, read, untyped
from skillcheck.packs import load_packs

_TOKEN = re.compile(
    r"""\#?\[(?P<level>=*)\[(?P<bracketed>.*?)(?:\](?P=level)\]|\Z)
      | \#[^\n]*
      | "(?P<quoted>(?:\\.|[^"\\])*)"?
      | [()]
      | (?:\\.|"(?:\\.|[^"\\])*"?|[^\s()\#"])+""",
    re.DOTALL | re.VERBOSE,
)
_TARGETS = ("add_executable", "add_library", "add_custom_target", "include_external_msproject")
# Modules' commands that make the target which they are given, and perhaps others.
_TARGET_ENDINGS = ("_add_executable", "_add_library", "_add_module", "externalproject_add")
_IMPORTS = (
    *("include", "add_subdirectory", "subdirs", "find_package"),
    *("fetchcontent_declare", "fetchcontent_makeavailable"),
)
_SEARCHES = ("find_file", "find_library", "find_path", "find_program")


class Call(NamedTuple):
    command: str
    arguments: list[str]
    line: int
    end_line: int

    def fact(self, name: str, kind: Kind, value: str | None = None, *traits: str) -> Fact:
        return Fact(name, kind, self.line, self.end_line, value, traits=traits)


def outline(source: bytes) -> Fact:
    return read(source, _members)


@cache
def _own_commands() -> frozenset[str]:
    listed = {*load_packs()["programs.cmake-commands"], *_IMPORTS, "cmake_dependent_option"}
    return frozenset(listed - {"cmake_language"})  # It can call any other.


def _members(text: str) -> Listing:
    members: list[Fact] = []
    definitions: list[int] = []  # Where in `members` the unfinished ones are.
    why_open, project = "", "${PROJECT_NAME}"
    conditions: list[list[str]] = []  # That of each branch which is still open.
    for call in calls_in(text):
        if call.command in ("elseif", "else", "endif"):
            del conditions[-1:]
        if call.command in ("if", "elseif", "else"):
            conditions.append(call.arguments if call.command != "else" else [])
        if call.command not in _own_commands():
            why_open = why_open or f"{call.command}() on line {call.line} may define more"
        if call.command in ("endfunction", "endmacro") and definitions:
            index = definitions.pop()
            members[index] = members[index]._replace(end_line=call.end_line)
        for fact in _facts(call) if call.arguments else ():
            if fact.kind in ("target", "option") and _is_computed(fact.name):
                why_open = why_open or f"the name on line {call.line} is computed"
                fact = fact._replace(name=fact.name.replace("${PROJECT_NAME}", project, 1))
            if fact.kind in ("function", "macro"):
                definitions.append(len(members))
            elif fact.kind == "key":
                project = call.arguments[0][: limits.MENTION_CHARACTERS]
            elif fact.kind != "import" and _is_computed(fact.name):
                continue
            if conditions[-1:] in ([["NOT", "DEFINED", fact.name]], [["NOT", fact.name]]):
                fact = fact._replace(traits=(*fact.traits, "?="))  # as Make writes a default
            if not (fact.kind == "variable" and definitions):
                members.append(fact)
    return members, MALFORMED if definitions else why_open


def _is_computed(name: str) -> bool:
    return any(mark in name for mark in "$@;")


def _facts(call: Call) -> Iterator[Fact]:
    command, (name, *rest) = call.command, call.arguments
    if command in _TARGETS or command.endswith(_TARGET_ENDINGS):
        marks = [word.lower() for word in rest[:2] if word in ("ALIAS", "IMPORTED", "INTERFACE")]
        yield call.fact(name, "target", None, command, *marks)
    elif command in ("option", "cmake_dependent_option"):
        yield call.fact(name, "option", untyped(rest[1]) if len(rest) > 1 else "OFF", command)
    elif command in _SEARCHES:
        yield call.fact(name, "option", None, command)
    elif command == "set" and "CACHE" in rest:
        yield call.fact(name, "option", _value(rest[: rest.index("CACHE")]), command)
    elif command == "set":
        yield call.fact(name, "variable", _value([w for w in rest if w != "PARENT_SCOPE"]))
    elif command in ("function", "macro"):
        parameters = tuple(call.fact(word, "parameter") for word in rest)
        fact = call.fact(name, "macro" if command == "macro" else "function")
        yield fact._replace(members=parameters, open="it can take more arguments, in ARGN")
    elif command == "project":
        versions = rest[rest.index("VERSION") + 1 :][:1] if "VERSION" in rest else []
        keys = tuple(call.fact("VERSION", "key", untyped(version)) for version in versions)
        yield call.fact("project", "key", untyped(name))._replace(members=keys)
    elif command == "cmake_minimum_required" and rest:
        yield call.fact("cmake", "dependency", rest[0], "minimum")
    elif command in _IMPORTS:
        takes_many = command in ("subdirs", "fetchcontent_makeavailable")
        for imported in call.arguments if takes_many else [name]:
            yield call.fact(imported, "import", imported, command)


def _value(words: list[str]) -> str | None:
    values = [untyped(word) for word in words]
    return f"[{', '.join(values)}]" if len(values) > 1 else next(iter(values), None)


def calls_in(text: str) -> Iterator[Call]:
    command, depth, first, line, offset = "", 0, 0, 1, 0
    arguments: list[str] = []
    for token in _TOKEN.finditer(text):
        line, offset = line + text.count("\n", offset, token.start()), token.start()
        word = token[0]
        if word.startswith("#"):
            continue
        if word == "(" and command:
            depth += 1
        elif word == ")" and depth:
            depth -= 1
            if not depth:
                yield Call(command, arguments, first, line)
                command, arguments = "", []
        elif depth:
            arguments.append(
                next(t for t in (*token.group("quoted", "bracketed"), word) if t is not None)
            )
        elif word.isidentifier() and not command:
            command, first = word.lower(), line
        else:
            raise NotUnderstood(MALFORMED)
    if command:
        raise NotUnderstood(MALFORMED)
