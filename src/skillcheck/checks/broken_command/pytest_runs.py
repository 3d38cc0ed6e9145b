"""pytest's node ids and markers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from skillcheck.codebase.python.modules import Missing, Open
from skillcheck.codebase.tree import Tree
from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.outcome import Outcome, Proof, refuted, seen, unknown, verified
from skillcheck.inquiry.places import find_files
from skillcheck.inquiry.python import explain_missing, label
from skillcheck.instructions.claims import CommandClaim, Token
from skillcheck.instructions.shapes import IDENTIFIER, is_stand_in, tokens

_NODE_ID = re.compile(r"([^\s:]+\.py)((?:::\w+)+)(?:\[.*\])?")
_CONFIGURATION = ("pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini", "conftest.py")


def pytest(claim: CommandClaim, inquiry: Inquiry, words: list[Token]) -> Iterator[Outcome]:
    tree = inquiry.subjects(claim.block)[0]
    for before, word in zip([None, *words], words, strict=False):
        if before and before.text == "-m" and not re.search(r"[$<]", word.text):
            names = tokens(IDENTIFIER, word.text, word.start)
            yield from (
                _marker(tree, name) for name in names if name.text not in ("not", "and", "or")
            )
        elif (node := _NODE_ID.fullmatch(word.text)) and not is_stand_in(word.text):
            yield from _node(
                claim, inquiry, node[1], tokens(IDENTIFIER, node[2], word.start + node.start(2))
            )


def _node(
    claim: CommandClaim, inquiry: Inquiry, path: str, names: tuple[Token, ...]
) -> Iterator[Outcome]:
    tree, files = find_files(inquiry, claim.block, path, None) or (inquiry.main, [])
    if len(files) != 1 or not names:
        return
    found = tree.modules.follow(tree.modules.of_file(files[0]), [name.text for name in names])
    if isinstance(found, Missing) and not re.fullmatch(
        r"test_?(?:name|function|func|case|method)|Test(?:Class|Name)\w*", found.name
    ):
        name = next(name for name in names if name.text == found.name)
        message = f"{label(found.container)} has no {found.name}."
        evidence = explain_missing(inquiry, claim, tree, found)
        # Examples make up test names freely, so only history counts against an example.
        proof = Proof.HISTORY if evidence[-1] else Proof.NAMESPACE
        yield refuted(proof, message, *evidence, at=name)
    elif isinstance(found, Missing | Open):
        yield unknown(found.reason if isinstance(found, Open) else "a placeholder", at=names[-1])
    else:
        yield verified(seen(tree, "found", files[0].path), at=names[-1])


def _marker(tree: Tree, name: Token) -> Outcome:
    if name.text in tree.packs["python.markers"]:
        return unknown("one of pytest's own markers", at=name)
    for use in islice(tree.uses(name.text), 5000):
        if use.before.endswith(b"mark.") or use.file.path.endswith(_CONFIGURATION):
            return verified(seen(tree, "the marker", use.file.path, use.line), at=name)
    marked = next((use for use in tree.uses("pytest") if use.after.startswith(b".mark.")), None)
    if marked is None:
        return unknown("no test here has a marker", at=name)
    evidence = seen(tree, "no test carries it, and no configuration registers it")
    return refuted(Proof.NAMESPACE, f"There is no marker {name.text}.", evidence, at=name)
