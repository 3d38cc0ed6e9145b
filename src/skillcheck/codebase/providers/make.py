"""Makefiles: targets, variables and includes.

What a line means depends on the variables before it, so lines are read in order, without a grammar.
make also accepts a file that exists, or that a built-in rule can make; bytes cannot tell of those.
"""

from __future__ import annotations

from collections.abc import Iterator

from skillcheck.codebase.facts import Fact
from skillcheck.codebase.providers.make_variables import UNKNOWN, Variables, outside_references
from skillcheck.codebase.providers.reading import MALFORMED, Listing, joined_lines, read, untyped

_MODIFIERS = ("export", "unexport", "override", "private")
_CONDITIONS = ("ifeq", "ifneq", "ifdef", "ifndef")
_INCLUDES = ("include", "-include", "sinclude")
_CHANGE_THE_RULES = (".RECIPEPREFIX", ".DEFAULT", "VPATH", "MAKECMDGOALS")


def outline(source: bytes) -> Fact:
    return read(source, lambda text: _Makefile(text).listing())


class _Makefile:
    def __init__(self, text: str) -> None:
        self._lines = joined_lines(text)
        self._span = (1, 1)
        self._variables = Variables()
        self._members: list[Fact] = []
        self._phony: list[Fact] = []
        self._rule: list[Fact] = []  # The targets whose recipe is being read.
        self._rule_end = 0
        self._conditions = 0
        self._why_open = ""

    def listing(self) -> Listing:
        for line, end_line, text in self._lines:
            self._span = (line, end_line)
            if self._rule_end and text.startswith("\t"):
                self._rule_end = end_line
            elif text := text[: next(outside_references(text, "#"), None)].strip():
                self._statement(text)
        self._end_rule()
        ruled = {fact.name for fact in self._members if fact.kind == "target"}
        members = self._members + [fact for fact in self._phony if fact.name not in ruled]
        members.sort(key=lambda fact: fact.line)
        return members, MALFORMED if self._conditions else self._why_open

    def _doubt(self, reason: str) -> None:
        self._why_open = self._why_open or f"line {self._span[0]} {reason}"

    def _note_eval(self, text: str) -> None:
        if "$(eval" in text or "${eval" in text:
            self._doubt("calls eval")

    def _end_rule(self) -> None:
        self._members += [target._replace(end_line=self._rule_end) for target in self._rule]
        self._rule, self._rule_end = [], 0

    def _statement(self, text: str) -> None:
        self._note_eval(text)
        words = text.split()
        if words[0] in (*_CONDITIONS, "else", "endif"):
            self._conditions += (words[0] in _CONDITIONS) - (words[0] == "endif")
            return
        self._end_rule()
        modifiers = words[: next((n for n, w in enumerate(words) if w not in _MODIFIERS), None)]
        first = words[len(modifiers) :][:1]
        mark = next(outside_references(text, ":="), None)
        if first == ["define"] and len(words) > len(modifiers) + 1:
            self._define(words[len(modifiers) + 1].rstrip(":+?!="))
        elif mark is not None and text[mark:].lstrip(":").startswith("="):
            self._assignment(text, modifiers)
        elif mark is not None:
            self._targets(text[:mark], text[mark:].lstrip(":"))
        elif words[0] in _INCLUDES:
            for path in self._names(text.removeprefix(words[0])):
                self._members.append(Fact(path, "import", *self._span, path, traits=(words[0],)))
            self._variables.forget()
        elif not words[0].endswith("export") and self._variables.expand(text)[0].strip():
            self._doubt("is not understood")
        elif not modifiers and not self._variables.expand(text)[1]:
            self._doubt("may expand to a rule")

    def _define(self, name: str) -> None:
        self._variables.assign(name, "=", UNKNOWN, is_certain=False)
        depth = 1
        for _, end_line, text in self._lines:
            self._note_eval(text)
            first = [] if text.startswith("\t") else text.split()[:1]
            depth += (first == ["define"]) - (first == ["endef"])
            if not depth:
                self._members.append(Fact(name, "variable", self._span[0], end_line))
                return
        self._doubt("has no endef")

    def _assignment(self, text: str, modifiers: list[str]) -> None:
        equals = next(outside_references(text, "="))
        head, value = text[:equals].rstrip(":+?!"), text[equals + 1 :].strip()
        operator = text[len(head) : equals + 1]
        name, is_certain = self._variables.expand(" ".join(head.split()[len(modifiers) :]))
        if not is_certain:
            self._variables.forget()  # It may be any of them.
            return
        if name in _CHANGE_THE_RULES:
            self._doubt(f"sets {name}")
        self._variables.assign(name, operator, value, not self._conditions)
        if "override" in modifiers:
            self._variables.override(name)
        whole = None if operator in ("+=", "!=") else untyped(" ".join(value.split()))
        self._members.append(Fact(name, "variable", *self._span, whole, traits=(operator,)))

    def _targets(self, targets: str, rest: str) -> None:
        prerequisites = rest[: next(outside_references(rest, ";"), None)]
        if next(outside_references(prerequisites, "="), None) is not None:
            return  # A variable for these targets, which is no rule.
        self._rule_end = self._span[1]
        for name in self._names(targets.removesuffix("&")):
            if name in ("%", *_CHANGE_THE_RULES) or (name == ".SUFFIXES" and prerequisites):
                self._doubt("lets make build other names")
            elif name == ".PHONY":
                self._phony += [Fact(n, "target", *self._span) for n in self._names(prerequisites)]
            elif not (name.startswith(".") and name.isupper()):
                traits = ("pattern",) if "%" in name else ()
                self._rule.append(Fact(name, "target", *self._span, traits=traits))
                if name.startswith(".") and name.count(".") == 2 and "/" not in name:
                    made = (
                        f"%{name[name.rindex('.') :]}"  # `.c.o` is the old way to say `%.o: %.c`.
                    )
                    self._rule.append(Fact(made, "target", *self._span, traits=("pattern",)))

    def _names(self, text: str) -> Iterator[str]:
        expanded, is_certain = self._variables.expand(text)
        if not is_certain:
            self._doubt("has a name that is computed")
        for word in expanded.split():
            if any(mark in word.replace("\\:", "") for mark in f"*?[(~\\:;={UNKNOWN}"):
                self._doubt("has a name that is not plain")
            else:
                yield word.replace("\\:", ":").removeprefix("./")
