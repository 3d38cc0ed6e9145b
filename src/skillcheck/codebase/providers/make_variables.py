"""make's variables, and as much of its expansion as needs neither a shell nor other files."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from skillcheck import limits
from skillcheck.codebase.providers.reading import NotUnderstood, check_depth

# Stands in an expansion for a part that is not known.
UNKNOWN = "\0"


def outside_references(text: str, wanted: str) -> Iterator[int]:
    """Where these characters stand, unescaped and outside any brackets."""
    depth, is_escaped = 0, False
    for index, character in enumerate(text):
        if character in "({":
            depth += 1
        elif character in ")}":
            depth = max(depth - 1, 0)
        if character in wanted and not depth and not is_escaped:
            yield index
        is_escaped = character == "\\" and not is_escaped


def _patsubst(pattern: str, replacement: str, word: str) -> str:
    head, percent, tail = pattern.partition("%")
    if not percent:
        return replacement if word == pattern else word
    if word.startswith(head) and word[len(head) :].endswith(tail):
        return replacement.replace("%", word[len(head) : len(word) - len(tail)], 1)
    return word


# Functions that change each word of their last argument, with their number of arguments.
_BY_WORD: dict[str, tuple[int, Callable[..., str]]] = {
    "addprefix": (2, lambda prefix, word: prefix + word),
    "addsuffix": (2, lambda suffix, word: word + suffix),
    "notdir": (1, lambda word: word.rpartition("/")[2]),
    "patsubst": (3, _patsubst),
    "strip": (1, lambda word: word),
}


@dataclass
class _Variable:
    parts: list[str]
    is_expanded: bool
    is_certain: bool


class Variables:
    """The variables so far, as make would have them at this line."""

    def __init__(self) -> None:
        self._defined: dict[str, _Variable] = {}
        self._overridden: set[str] = set()
        self._is_certain = True
        self._spent = 0

    def expand(self, text: str) -> tuple[str, bool]:
        """The expansion, and whether it is the only one possible."""
        self._is_certain = True
        expanded = self._expand(text, 0)
        return expanded, self._is_certain and UNKNOWN not in expanded

    def assign(self, name: str, operator: str, text: str, is_certain: bool) -> None:
        old = self._defined.get(name)
        if old and operator == "?=":
            return
        appended = old if operator == "+=" else None
        is_expanded = appended.is_expanded if appended else operator.startswith(":")
        if is_expanded:
            text, is_only_one = self.expand(text)
            is_certain &= is_only_one
        is_certain &= name not in self._overridden
        if appended:
            appended.parts.append(text)
            appended.is_certain &= is_certain
        else:
            # With these two, the environment has a say.
            is_certain &= operator not in ("?=", "+=")
            parts = [UNKNOWN if operator == "!=" else text]
            self._defined[name] = _Variable(parts, is_expanded, is_certain)

    def override(self, name: str) -> None:
        self._overridden.add(name)

    def forget(self) -> None:
        """After an include, any variable may have another value."""
        self._defined.clear()

    def _spend(self, text: str) -> str:
        self._spent += len(text) + 1
        if self._spent > limits.EXPANDED_CHARACTERS:
            raise NotUnderstood("its variables expand to too much")
        return text

    def _expand(self, text: str, depth: int) -> str:
        check_depth(depth)
        self._spend(text)
        pieces, position = [], 0
        while (dollar := text.find("$", position)) >= 0:
            pieces.append(text[position:dollar])
            position = _reference_end(text, dollar + 1)
            reference = text[dollar + 1 : position]
            if reference[:1] + reference[-1:] in ("()", "{}"):
                pieces.append(self._reference(reference[1:-1], depth + 1))
            else:
                pieces.append("$" if reference == "$" else self._variable(reference, depth + 1))
        return "".join([*pieces, text[position:]])

    def _variable(self, name: str, depth: int) -> str:
        if not (variable := self._defined.get(name)):
            return UNKNOWN
        self._is_certain &= variable.is_certain
        text = " ".join(variable.parts)
        return self._spend(text) if variable.is_expanded else self._expand(text, depth)

    def _reference(self, text: str, depth: int) -> str:
        function, space, rest = text.replace("\t", " ").partition(" ")
        if space and ":" not in function:
            return self._call(function, rest.lstrip(), depth)
        name, colon, change = self._expand(text, depth).partition(":")
        value = self._variable(name, depth)
        if not colon:
            return value
        old, equals, new = change.partition("=")
        if not equals or UNKNOWN in change + value:
            return UNKNOWN
        old, new = (old, new) if "%" in old else (f"%{old}", f"%{new}")
        return " ".join(self._spend(_patsubst(old, new, word)) for word in value.split())

    def _call(self, function: str, text: str, depth: int) -> str:
        if function in ("error", "info", "warning"):
            return ""
        commas = list(outside_references(text, ","))
        spans = zip([-1, *commas], [*commas, len(text)], strict=True)
        arguments = [text[start + 1 : end] for start, end in spans]
        if function == "foreach" and len(arguments) == 3:
            return self._foreach(arguments, depth)
        if function not in _BY_WORD or len(arguments) != _BY_WORD[function][0]:
            return UNKNOWN
        *fixed, words = expanded = [self._expand(argument, depth) for argument in arguments]
        if any(UNKNOWN in argument for argument in expanded):
            return UNKNOWN
        return " ".join(self._spend(_BY_WORD[function][1](*fixed, w)) for w in words.split())

    def _foreach(self, arguments: list[str], depth: int) -> str:
        name, words = (self._expand(argument, depth).strip() for argument in arguments[:2])
        if UNKNOWN in name + words:
            return UNKNOWN
        outer, results = self._defined.get(name), []
        for word in words.split():
            self._defined[name] = _Variable([word], is_expanded=True, is_certain=True)
            results.append(self._expand(arguments[2], depth))
        self._defined.pop(name, None)
        if outer:
            self._defined[name] = outer
        return " ".join(results)


def _reference_end(text: str, start: int) -> int:
    opening = text[start : start + 1]
    if not (closing := {"(": ")", "{": "}"}.get(opening)):
        return start + 1
    depth = 0
    for index in range(start, len(text)):
        depth += (text[index] == opening) - (text[index] == closing)
        if not depth:
            return index + 1
    return len(text)
