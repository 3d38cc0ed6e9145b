"""A name is not in the file that the text gives for it.

This covers "X is defined in Y", "X comes from Y", `file.py::name`, and tables from files to
symbols. A name that merely stands beside a file is reported only when history shows that it left
that file. A name that the file gets through `import *` or an `#include` counts as in it.

Wrong, where `csrc/shapes.h` defines it:

    `CHECK_CRATE_SHAPE` is defined in `csrc/checks.h`.

Right:

    `CHECK_CRATE_SHAPE` is defined in `csrc/shapes.h`.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from itertools import islice

from skillcheck.codebase.languages.base import Definition
from skillcheck.codebase.source import SourceFile
from skillcheck.codebase.tree import Tree
from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.names import why_absent
from skillcheck.inquiry.names.removed import never_there
from skillcheck.inquiry.outcome import Outcome, Proof, refuted, seen, unknown, verified
from skillcheck.inquiry.places import find_files
from skillcheck.inquiry.python import lost_from
from skillcheck.instructions.claims import LocationClaim

_INCLUDE = re.compile(rb'#[ \t]*include[ \t]*["<]([^">\n]+)')


def location(claim: LocationClaim, inquiry: Inquiry) -> Iterator[Outcome]:
    tree, files = find_files(inquiry, claim.block, claim.path, claim.link) or (inquiry.main, [])
    name = claim.name
    if not files or any(file.path in tree.unreadable or not file.data for file in files):
        return
    for file in files:
        if use := next(file.uses(name), None):
            is_imported = (
                claim.relation == "defined" and len(files) == 1 and _only_imports(file, name)
            )
            home = _home(tree, name, file) if is_imported else None
            if home is None:
                yield verified(seen(tree, "found", file.path, use.line))
            else:
                evidence = seen(tree, "it is defined here", home[0].path, home[1].line)
                yield refuted(
                    Proof.CLOSED_SET, f"{file.path} only imports {name}.", evidence, doubtful=True
                )
            return
    if name not in re.split(r"[/.]", files[0].path):
        yield _absent(claim, inquiry, tree, files[0])


def _only_imports(file: SourceFile, name: str) -> bool:
    imported = re.compile(rb"\bimport (?:\([^()]*|[\w, ]*)$")
    is_imported = file.path.endswith(".py") and any(
        imported.search(use.before) for use in islice(file.uses(name), 3)
    )
    return is_imported and next(file.definitions(name), None) is None


def _home(tree: Tree, name: str, besides: SourceFile) -> tuple[SourceFile, Definition] | None:
    found = (pair for pair in tree.definitions(name) if pair[1].kind != "parameter")
    return next((pair for pair in found if pair[0].path != besides.path), None)


def _absent(claim: LocationClaim, inquiry: Inquiry, tree: Tree, file: SourceFile) -> Outcome:
    name = claim.name
    lost = lost_from(inquiry, claim, tree, file.path, name)
    if lost is None and claim.relation == "beside":
        return unknown("it only stands beside the file's name")
    if claim.relation != "defined" and lost is None and _is_passed_on(tree, file, name):
        return unknown("the file gets it from another")
    is_anywhere = tree.has(name)
    if not is_anywhere and (excuse := why_absent(inquiry, claim, name)):
        return excuse
    if lost is None and not tree.is_code(file.path) and name.encode() in file.data:
        return unknown("it may be part of a longer key")
    if lost is None and file.path.rpartition(".")[2] in tree.packs["generated.inputs"]:
        return unknown("it may be generated from that file")
    home = _home(tree, name, file) if is_anywhere else None
    use = next(tree.environment_reads(name), None) or next(tree.uses(name), None)
    comment = next(file.mentions(name), None)
    evidence = [
        lost,
        seen(tree, "it is defined here", home[0].path, home[1].line) if home else None,
        seen(tree, "it is used here", use.file.path, use.line) if use and not home else None,
        seen(tree, "that file has it only in a comment", file.path, comment.line)
        if comment
        else None,
    ]
    if not is_anywhere:
        evidence += [
            seen(tree, "no other file has it either"),
            None if lost else never_there(inquiry, claim, tree, name),
        ]
    # If no file has the name, the path may be the end of another project's.
    proof = Proof.HISTORY if lost else Proof.CLOSED_SET if is_anywhere else Proof.NAMESPACE
    return refuted(
        proof, f"{name} is not in {file.path}.", *evidence, doubtful=claim.relation == "beside"
    )


def _is_passed_on(tree: Tree, file: SourceFile, name: str) -> bool:
    if b"import *" in file.code:
        return tree.has(name)
    headers = {
        posixpath.basename(found.decode(errors="replace")) for found in _INCLUDE.findall(file.code)
    }
    return bool(headers) and any(
        posixpath.basename(home.path) in headers for home, _ in islice(tree.definitions(name), 10)
    )


JUDGES = {LocationClaim: location}
