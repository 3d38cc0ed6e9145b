"""Justfiles: recipes with their parameters, aliases, variables, settings, imports and modules."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from skillcheck.codebase.facts import Fact
from skillcheck.codebase.providers.reading import MALFORMED, Listing, NotUnderstood, quoted, read

_TOKEN = re.compile(
    r"""[xf]?(?:'''.*?(?:'''|\Z) | "{3}(?:\\.|[^\\])*?(?:"{3}|\Z)
      | '[^']*'? | "(?:\\.|[^"\\])*"?)
      | ```.*?(?:```|\Z) | `[^`]*`? | \#[^\n]* | \\\n | [\w-]+ | := | :: | .""",
    re.DOTALL | re.VERBOSE,
)


@dataclass
class _Statement:
    """Its words are tokens, but all that is in brackets is one word."""

    words: list[str]
    line: int
    end_line: int


def outline(source: bytes) -> Fact:
    return read(source, _members)


def _members(text: str) -> Listing:
    members, why_open = [], ""
    has_options = False
    for statement in _statements(text):
        span = (statement.line, statement.end_line)
        match statement.words:
            case [attributes] if attributes.startswith("["):
                has_options |= "arg(" in attributes
                continue
            case ["alias", name, ":=", *recipe]:
                members.append(Fact(name, "target", *span, "".join(recipe), traits=("alias",)))
            case [name, ":=", *value] | ["export" | "eager", name, ":=", *value]:
                members.append(Fact(name, "variable", *span, _value(value)))
            case ["@", name, *rest] | [name, *rest] if ":" in rest and name[0] != "[":
                parameters = tuple(_parameters(rest[: rest.index(":")], statement.line))
                why = "its attributes give it options" if has_options else ""
                members.append(Fact(name, "target", *span, members=parameters, open=why))
            case ["set", name, *value]:
                members.append(Fact(name, "key", *span, _value(value[1:] or ["true"])))
                if name == "fallback" and value[1:] != ["false"]:
                    why_open = why_open or "it falls back on a justfile further up"
            case ["import", "?", path] | ["import", path] if path[0] in "'\"":
                members.append(Fact(path[1:-1], "import", *span, path[1:-1], traits=("import",)))
            case ["mod", "?", name, *paths] | ["mod", name, *paths]:
                file = paths[0][1:-1] if paths else None
                members.append(Fact(name, "import", *span, file, traits=("mod",)))
                why = "its recipes are in another file"
                members.append(Fact(name, "target", *span, open=why, traits=("mod",)))
            case ["unexport", _]:
                pass
            case _:
                why_open = why_open or f"line {statement.line} is not understood"
        has_options = False
    return members, why_open


def _value(words: list[str]) -> str:
    text = " ".join(words)
    is_raw_string = len(words) == 1 and text.startswith("'") and text.count("'") == 2
    return quoted(text[1:-1]) if is_raw_string else text


def _parameters(words: list[str], line: int) -> list[Fact]:
    parameters: list[Fact] = []
    traits: tuple[str, ...] = ()
    for before, word in zip(["", *words], words, strict=False):
        if parameters and (before == "=" or word.startswith("(")):
            value = word if before == "=" else f"{before}{word}"
            parameters[-1] = parameters[-1]._replace(value=_value([value]))
        elif word in ("*", "+"):
            traits = ("variadic", "optional") if word == "*" else ("variadic",)
        elif word not in ("=", "$"):
            parameters.append(Fact(word, "parameter", line, line, traits=traits))
    return parameters


def _statements(text: str) -> list[_Statement]:
    statements: list[_Statement] = []
    text += "\n"
    position, line = 0, 1
    while position < len(text):
        if text[position] in " \t":
            end = text.find("\n", position) + 1
            if statements and text[position:end].strip():
                statements[-1].end_line = line
        else:
            spans = list(_words(text, position))
            end = spans[-1][1]
            if words := [text[start:stop] for start, stop in spans[:-1]]:
                statements.append(
                    _Statement(words, line, line + text.count("\n", position, end - 1))
                )
        position, line = end, line + text.count("\n", position, end)
    return statements


def _words(text: str, position: int) -> Iterator[tuple[int, int]]:
    """Where each word of one statement is, and last where its line ends."""
    depth = start = 0
    for token in _TOKEN.finditer(text, position):
        start = start if depth else token.start()
        depth += (token[0] in ("(", "[", "{")) - (token[0] in (")", "]", "}"))
        if not depth and token[0] == "\n":
            yield token.span()
            return
        if not depth and token[0][0] not in " \t#\\":
            yield start, token.end()
    raise NotUnderstood(MALFORMED)
