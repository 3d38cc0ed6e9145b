"""What a name turned out to be, and what became of its claim."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from skillcheck.codebase.source import Occurrence
from skillcheck.codebase.tree import Tree
from skillcheck.inquiry.outcome import Outcome, seen
from skillcheck.model import Evidence

Kind = Literal["symbol", "macro", "variable"]


class NameVerdict(NamedTuple):
    kind: Kind
    outcome: Outcome


def kind_at(use: Occurrence) -> Kind:
    if use.before.rstrip().endswith(b"define"):
        return "macro"
    return "variable" if use.reads_environment() or is_held_in_constant(use) else "symbol"


def is_held_in_constant(use: Occurrence) -> bool:
    """As in `VARIABLE = "ACME_DEBUG"`, which some other line then reads."""
    return use.file.data[use.offset : use.end].isupper() and bool(
        re.search(rb"[A-Z] = [\"']$", use.before[-5:])
    )


def leftovers(tree: Tree, name: str) -> list[Evidence]:
    comment = next(tree.mentions(name), None)
    return (
        [seen(tree, "it survives only in a comment", comment.file.path, comment.line)]
        if comment
        else []
    )
