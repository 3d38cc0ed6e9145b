"""A stated default, constant, set or setting differs from the code.

Defaults are those of parameters, command-line options and environment variables. Sets are compared
with the literals of the function, constant or enum that the sentence names, or whose name ends in
the sentence's subject. Line length, Python and tool versions and submodules are compared with their
configuration files. A value that the code computes is unknown.

Wrong, for `os.environ.get("ORCHARD_MODE", "auto")`:

    `ORCHARD_MODE` defaults to `cold`.

Right:

    `ORCHARD_MODE` defaults to `auto`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from skillcheck.checks.wrong_value.settings import setting
from skillcheck.codebase import literals
from skillcheck.codebase.languages.base import Definition
from skillcheck.codebase.source import SourceFile
from skillcheck.codebase.tree import Tree
from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.defaults import Default, defaults_of
from skillcheck.inquiry.outcome import Outcome, Proof, refuted, seen, unknown, verified
from skillcheck.instructions.claims import ConstantClaim, DefaultClaim, SetClaim, SettingClaim
from skillcheck.plumbing.phrases import listed

_COMPUTED = "the code gives no literal to compare with"


def default(claim: DefaultClaim, inquiry: Inquiry) -> Iterator[Outcome]:
    defaults = inquiry.once(defaults_of, claim)
    stated = literals.normal(claim.value)
    for found in defaults:
        if found.value is not None and literals.normal(found.value) == stated:
            yield verified(seen(found.tree, "the default", found.path, found.line))
            return
    if not defaults or not all(_contradicts(claim, found) for found in defaults):
        yield unknown(_COMPUTED)
        return
    first = defaults[0]
    evidence = [seen(d.tree, f"the default is {d.value}", d.path, d.line) for d in defaults[:3]]
    message = f"{claim.name} defaults to {first.value}, not {claim.value}."
    yield refuted(Proof.CLOSED_SET, message, *evidence, doubtful=first.value == "None")


def _contradicts(claim: DefaultClaim, found: Default) -> bool:
    if found.value is None or re.search(r"[$<{(~/ ]", claim.value):
        return False
    stated, real = literals.normal(claim.value), literals.normal(found.value)
    if real == "":
        # An empty default usually stands for one that the function fills in further down.
        filled_in = re.search(
            rf"(?<![\w.]){re.escape(claim.value.strip(chr(34) + chr(39)))}(?![\w.])", found.context
        )
        return bool(found.context) and not filled_in and stated != "0" and stated.isdigit()
    is_number = [bool(re.fullmatch(r"[-\d.e+]+", value)) for value in (stated, real)]
    return stated != "" and is_number[0] == is_number[1]


def constant(claim: ConstantClaim, inquiry: Inquiry) -> Iterator[Outcome]:
    tree = inquiry.subjects(claim.block)[0]
    found = [(use, use.definition()) for use in islice(tree.uses(claim.name), 300)]
    defined = [(use.file, d) for use, d in found if d]
    for file, definition in defined:
        if literals.normal(definition.value) == literals.normal(claim.value):
            yield verified(seen(tree, "defined", file.path, definition.line))
            return
    is_set_elsewhere = any(re.match(rb" ?=[^=]", use.after) and not d for use, d in found)
    if len(defined) == 1 and len(found) < 300 and not is_set_elsewhere:
        file, definition = defined[0]
        if (
            literals.is_literal(definition.value)
            and definition.scope != "()"
            and definition.kind != "parameter"
        ):
            message = f"{claim.name} is {definition.value}, not {claim.value}."
            yield refuted(
                Proof.CLOSED_SET, message, seen(tree, "defined", file.path, definition.line)
            )
            return
    yield unknown(_COMPUTED)


def value_set(claim: SetClaim, inquiry: Inquiry) -> Iterator[Outcome]:
    tree = inquiry.subjects(claim.block)[0]
    stated = frozenset(map(literals.normal, claim.values))
    named = [pair for name in claim.names for pair in _holders(tree, name)]
    alike: list[tuple[SourceFile, Definition]] = []
    if "_" in claim.topic.strip("_"):
        endings = (f"_{claim.topic.lower()}s", f"_{claim.topic.upper()}S")
        names = [name for ending in endings for name in tree.words.ending_with(ending)]
        alike = [pair for name in names[:10] for pair in _holders(tree, name)]
    for holders in (named, alike):
        sets = [
            (file, d, text, values) for file, d in holders for text, values in _sets_of(file, d)
        ]
        for file, definition, _, values in sets:
            if values == stated:
                yield verified(seen(tree, f"in {definition.name}", file.path, definition.line))
                return
        related = [entry for entry in sets if entry[3] & stated]
        # A function that answers the question outranks a variable that some script keeps.
        related = [entry for entry in related if entry[1].kind == "function"] or related
        is_elsewhere = any(
            stated == values
            for file, *_ in related
            for _, values in literals.collections(file.code.decode(errors="replace"))
        )
        if related and not is_elsewhere and len({entry[1].name for entry in related}) == 1:
            file, definition = related[0][:2]
            real = listed(dict.fromkeys(entry[2] for entry in related))
            evidence = seen(tree, f"{definition.name} is defined here", file.path, definition.line)
            message = f"{definition.name} gives {real}, not {claim.subject}."
            yield refuted(Proof.CLOSED_SET, message, evidence, doubtful=holders is alike)
            return
    if claim.names:
        yield unknown(_COMPUTED)


def _holders(tree: Tree, name: str) -> list[tuple[SourceFile, Definition]]:
    found = (pair for pair in tree.definitions(name) if pair[1].kind != "parameter")
    return [pair for pair in islice(found, 5) if "test" not in pair[0].path]


def _sets_of(file: SourceFile, definition: Definition) -> Iterator[tuple[str, frozenset[str]]]:
    lines = file.code.decode(errors="replace").split("\n")[
        definition.line - 1 : definition.end_line
    ]
    text = "\n".join(lines)
    if definition.kind == "function":
        for returned in re.findall(r"\breturn\b[^;\n]*", text):
            yield from literals.collections(re.sub(r"\b(?:frozenset|set|tuple)\(", " ", returned))
    elif definition.kind != "class":
        yield from literals.collections(re.sub(r"\b(?:frozenset|set|tuple)\(", " ", text))
    elif re.search(r"\benum\b|Enum\)", " ".join(lines[:2])):
        members = re.findall(r"(?:[{,]\s*|\n {1,4})([A-Za-z]\w*)\s*(?==|,|\})", text)
        yield f"{{{', '.join(members)}}}", frozenset(map(literals.normal, members))


JUDGES = {
    DefaultClaim: default,
    ConstantClaim: constant,
    SetClaim: value_set,
    SettingClaim: setting,
}
