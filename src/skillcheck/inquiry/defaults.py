"""The defaults that the code gives to a variable, an option or a parameter."""

from __future__ import annotations

import posixpath
import re
from itertools import islice
from typing import NamedTuple

from skillcheck.codebase import literals
from skillcheck.codebase.commands.options import Interface, interface_of
from skillcheck.codebase.source import SourceFile
from skillcheck.codebase.tree import Tree
from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.python import table_owner
from skillcheck.instructions.claims import DefaultClaim

_MOST = 30


class Default(NamedTuple):
    """`value` is None where the code computes it. `context` is the code that might."""

    tree: Tree
    path: str
    line: int
    value: str | None
    context: str = ""


def defaults_of(inquiry: Inquiry, claim: DefaultClaim) -> list[Default]:
    if claim.name.startswith("--"):
        return _of_option(inquiry, claim)
    if not claim.name.isupper():
        return _of_parameter(inquiry, claim)
    for tree in inquiry.trees(claim.block):
        reads = list(islice(tree.environment_reads(claim.name), _MOST))
        # A short name such as MODEL means something else in every script.
        near = [read for read in reads if _is_near(claim, read.file)]
        reads = reads if "_" in claim.name and not near else near
        if reads:
            found = [
                Default(tree, r.file.path, r.line, literals.environment_default(r)) for r in reads
            ]
            has_fallback = {default.path for default in found if default.value is not None}
            is_shell = (read.before.endswith((b"$", b"${")) for read in reads)
            # In a script, `$X` after `${X:-1}` is no second opinion.
            return [
                d
                for d, shell in zip(found, is_shell, strict=True)
                if d.value is not None or not (shell and d.path in has_fallback)
            ]
    options = (
        pair for pair in inquiry.main.definitions(claim.name) if pair[1].value in ("ON", "OFF")
    )
    return [Default(inquiry.main, file.path, option.line, option.value) for file, option in options]


def _is_near(claim: DefaultClaim, file: SourceFile) -> bool:
    folder = posixpath.dirname(claim.document.path)
    is_beside = bool(folder) and file.path.startswith(f"{folder}/")
    return is_beside or posixpath.basename(file.path) in claim.document.plain


def _of_option(inquiry: Inquiry, claim: DefaultClaim) -> list[Default]:
    tree, found = inquiry.main, []
    for path in tree.words.candidates(*re.findall(r"[A-Za-z0-9_]+", claim.name)):
        file = tree.file(path)
        if claim.name.encode() in file.data and _is_near(claim, file):
            interface = interface_of(tree, file)
            option = interface.options.get(claim.name) if isinstance(interface, Interface) else None
            is_known = (
                option
                and option.default
                and literals.is_literal(option.default)
                and option.default != "None"
            )
            found.append(
                Default(
                    tree,
                    path,
                    option.line if option else 1,
                    option.default if option and is_known else None,
                )
            )
    return found


def _of_parameter(inquiry: Inquiry, claim: DefaultClaim) -> list[Default]:
    owner = inquiry.once(table_owner, claim.callees, claim.table or (claim.name,))
    parameter = owner[1].parameter(claim.name) if owner else None
    if owner is None or parameter is None or parameter.default is None:
        return []
    tree, symbol = owner[0], owner[1].symbol
    value = parameter.default if literals.is_literal(parameter.default) else None
    return [Default(tree, symbol.module.file.path, parameter.line, value, symbol.text)]
