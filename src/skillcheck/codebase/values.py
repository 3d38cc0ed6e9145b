"""The values that a name has in a tree: its own initialiser, default or fallback, and no other."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

from skillcheck.codebase.commands.options import options_of
from skillcheck.codebase.facts import Fact
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.source import Occurrence, SourceFile
from skillcheck.codebase.tree import Tree
from skillcheck.plumbing.literals import LITERAL, is_literal, number_of, unquote

DATA_FILES = (".yaml", ".yml", ".json", ".jsonc", ".toml", ".ini", ".cfg")

_USES_IN_A_FILE = 40
_GIVEN = rf"(?:{LITERAL}|[A-Z_][A-Z\d_]+)(?![\w.(\[])"
# What follows a variable's name: a second argument, or what an empty result gives way to.
_FALLBACK = re.compile(
    rf"""["']\s*,\s*(?:default\w*\s*=\s*)?(?P<argument>{_GIVEN})\s*,?\s*\)(?!\s*or\b)
      | (?:["'](?:,\s*(?:""|''))?[)\]]+)?\s*(?:or|\|\||\?\?|\.unwrap_or(?:_else)?\((?:\|_?\|)?)
        \s*(?P<otherwise>{_GIVEN}|"[^"\\\n]*"(?=\.(?:to_|into)))
      | ["']\s*,\s*(?P<computed>[A-Za-z_][\w.]*(?:\([^()]*\))?)\s*\)(?!\s*or\b)
      | :?[-=](?P<shell>[^${{}}`\n]+)\}}""",
    re.VERBOSE,
)
_SPELT = re.compile(rf"""["']?\s*[:=]\s*({LITERAL})\s*(?:[,;)}}\\#"']|//|$)""")


class Source(Enum):
    """Where a value comes from. What a user can set has a default, and the rest just is."""

    CONSTANT = auto()
    KEY = auto()
    FIELD = auto()
    PARAMETER = auto()
    OPTION = auto()
    ENVIRONMENT = auto()

    @property
    def is_default(self) -> bool:
        return self not in (Source.CONSTANT, Source.KEY)


class Value(NamedTuple):
    """`text` is None where the code computes it. `owners` hold the fact, the outermost first."""

    path: str
    fact: Fact
    owners: tuple[Fact, ...]
    source: Source
    text: str | None

    @property
    def address(self) -> tuple[str, ...]:
        """What stays the same while the value changes."""
        return self.path, *(owner.name for owner in self.owners), self.fact.name


def lineages(fact: Fact, owners: tuple[Fact, ...] = ()) -> Iterator[tuple[Fact, tuple[Fact, ...]]]:
    """Each fact below this one, with all that hold it."""
    for member in fact.members:
        yield member, owners
        if member.members:
            yield from lineages(member, (*owners, member))


@remembered
def values_in(tree: Tree, path: str, name: str) -> list[Value]:
    file = tree.file(path)
    uses = list(islice(file.uses(name), _USES_IN_A_FILE))
    if name.startswith("-"):
        return _of_option(tree, file, name) if uses else []
    if any(use.reads_environment() for use in uses):
        return [_of_variable(file, fact) for fact in fallbacks_of(file, name)]
    if not any(map(_may_give_value, uses)):
        return []
    return [
        Value(path, fact, owners, source, _literal(file, fact.value, source))
        for fact, owners in lineages(file.outline)
        if fact.name == name and (source := _source(fact, owners))
    ]


@remembered
def spelt_in(tree: Tree, path: str, name: str) -> Fact | None:
    """`name: 2` or `name=2` in any language, if the file gives the name no second value."""
    uses = islice(tree.file(path).uses(name), _USES_IN_A_FILE)
    given = {
        found[1]: use.line
        for use in uses
        if (found := _SPELT.match(use.rest_of_line[1].decode(errors="replace")))
    }
    facts = [Fact(name, "key", line, line, text) for text, line in given.items()]
    return facts[0] if len(facts) == 1 else None


def _may_give_value(use: Occurrence) -> bool:
    """A look at the line, which spares parsing the files that only use a name."""
    before, after = use.rest_of_line
    if use.is_macro_head or before.lower().rstrip().endswith((b"option(", b"set(", b"arg")):
        return True
    is_enumerator = before.rstrip()[-1:] in (b"", b"{", b",") and after.strip()[:1] in b",}/"
    # Only in Go does a bare type stand between a name and its value.
    may_lead = after.lstrip()[:1] in (b",", b"[") or use.file.path.endswith(".go")
    is_assigned = (
        may_lead and b"=" in after.replace(b"==", b"") and not before.endswith((b"(", b"["))
    )
    return (
        after.lstrip(b"\"' ?+")[:1] in (b"=", b":")
        or is_assigned
        or (is_enumerator and b"enum" in use.file.data)
    )


def _source(fact: Fact, owners: tuple[Fact, ...]) -> Source | None:
    if fact.kind == "parameter":
        return Source.PARAMETER if fact.value else None
    if fact.kind in ("key", "option"):
        return Source.KEY if fact.kind == "key" else Source.OPTION
    if fact.kind not in ("variable", "macro") or ("instance" in fact.traits and not fact.value):
        return None
    if "instance" in fact.traits and (fact.value or "").isidentifier():
        return Source.FIELD if is_literal(fact.value or "") else None
    if "?=" in fact.traits:
        return Source.OPTION
    is_field = bool(owners) and owners[-1].kind == "class" and not is_constant_name(fact.name)
    return Source.FIELD if is_field else Source.CONSTANT


def is_constant_name(name: str) -> bool:
    return name.isupper() or (name[:1] == "k" and name[1:2].isupper())


def _literal(file: SourceFile, text: str | None, source: Source) -> str | None:
    """Looks through `field(default=1)`, and through a constant of the same file."""
    if text is None or "${" in text:
        return None
    maker, _, arguments = text.partition("(")
    if maker.rpartition(".")[2] in ("field", "Field"):
        text = (arguments.partition("default=")[2] or arguments).partition(",")[0].strip(" )\n")
    if text.isidentifier() and not is_literal(text):
        named = file.outline.named(text)
        text = (named[0].value if len(named) == 1 else None) or ""
    if number_of(text) is not None or is_literal(text):
        # An empty default stands for one that is filled in later.
        return text if unquote(text) or not source.is_default else None
    return None


def fallbacks_of(file: SourceFile, variable: str) -> list[Fact]:
    """Each read from the environment, with what stands in for an unset value, as it is written.

    One of the shell's has the trait "text": it is no expression.
    """
    found = []
    for read in islice(file.uses(variable), _USES_IN_A_FILE):
        if not read.reads_environment():
            continue
        given = _FALLBACK.match(read.after.decode(errors="replace"))
        fact = Fact(variable, "variable", read.line, read.line)
        if not read.before.endswith((b"$", b"${")):
            value = given and (given["argument"] or given["otherwise"] or given["computed"])
            found.append(fact._replace(value=value or None))
        elif given and given["shell"]:  # `$X` after `${X:-1}` is no second opinion
            found.append(fact._replace(value=given["shell"], traits=("text",)))
    return found


def _of_variable(file: SourceFile, fact: Fact) -> Value:
    text = fact.value if "text" in fact.traits else _literal(file, fact.value, Source.ENVIRONMENT)
    return Value(file.path, fact, (), Source.ENVIRONMENT, text)


def _of_option(tree: Tree, file: SourceFile, name: str) -> list[Value]:
    scope = options_of(tree, file.path)
    member = scope.members.get(name) if scope else None
    if member is None:
        return []
    text = _literal(tree.file(member.path), member.fact.value, Source.OPTION)
    return [Value(*member, (), Source.OPTION, None if text == "None" else text)]
