"""Other places in the instructions that say the opposite, where the code settles nothing."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import SequenceMatcher

from skillcheck.codebase.reads import remembered
from skillcheck.instructions.document import Block, Document
from skillcheck.instructions.literals import Tie
from skillcheck.instructions.reading import Reading
from skillcheck.instructions.references import Form, Reference, Token
from skillcheck.instructions.shapes import is_distinctive
from skillcheck.instructions.stance import Stance
from skillcheck.plumbing.literals import normal
from skillcheck.resolve.context import Context
from skillcheck.resolve.paths.bind import resolve_path
from skillcheck.resolve.results import Found
from skillcheck.resolve.statements.denials import is_plainly_denied
from skillcheck.resolve.values.named import candidates, literals_of

_MOST_NAMESAKES = 20
_ALIKE = 0.6


@remembered
def _by_name(context: Context, reading: Reading) -> dict[str, list[Reference]]:
    found: dict[str, list[Reference]] = {}
    for reference in reading.of_form(Form.NAME):
        if reference.mention:
            found.setdefault(reference.name, []).append(reference)
    return found


def _namesakes(context: Context, name: str) -> Iterator[Reference]:
    for reading in context.readings_with(name):
        yield from _by_name(context, reading).get(name, [])[:_MOST_NAMESAKES]


def denial_of(context: Context, reference: Reference) -> Reference | None:
    """Where another document says that a name which this one uses does not exist."""
    name = reference.name
    if reference.is_piece or not is_distinctive(name) or context.main.has(name):
        return None
    if context.stance(reference) is not Stance.STATED:
        return None
    return next((d for d in _denials(context, name) if d.document is not reference.document), None)


@remembered
def _denials(context: Context, name: str) -> list[Reference]:
    return [other for other in _namesakes(context, name) if is_plainly_denied(context, other)]


def _default(context: Context, reference: Reference) -> Token | None:
    stated = (x for x in literals_of(context, reference) if x.tie is Tie.DEFAULT and x.is_whole)
    return next((literal.token for literal in stated), None)


def other_default(context: Context, reference: Reference) -> tuple[Token, Reference, Token] | None:
    """Its own default, and an earlier document's mention with another.

    Only variables are compared: a parameter of one name may belong to many functions.
    """
    name = reference.name
    ours = _default(context, reference) if name.isupper() and is_distinctive(name) else None
    if ours is None or any(v.text for v in candidates(context, reference, name, ()).values):
        return None
    stated = ((other, _default(context, other)) for other in _namesakes(context, name))
    first, theirs = min(
        ((other, default) for other, default in stated if default),
        key=lambda pair: pair[0].document.path,
        default=(reference, ours),
    )
    is_same = (normal(ours.text) or "0") == (normal(theirs.text) or "0")
    return None if is_same or first.document is reference.document else (ours, first, theirs)


def twin_row(context: Context, reference: Reference) -> Block | None:
    """An earlier row of an index that describes the same real path differently."""
    row = reference.block
    twin = _twins(context, row.document, row.table[0]).get(row) if row.table else None
    if twin is None or reference.mention is not row.mentions[0]:
        return None
    ours, theirs = (block.text.replace(reference.name, "").split()[:200] for block in (row, twin))
    # Rows about two sides of one file do not conflict; a row that was copied and edited does.
    is_copy = SequenceMatcher(None, ours, theirs).ratio() > _ALIKE
    if ours == theirs or not (is_copy or row.sentences[0].links):
        return None
    return twin if isinstance(resolve_path(context, reference).resolution, Found) else None


@remembered
def _twins(context: Context, document: Document, header: Block) -> dict[Block, Block]:
    """A table is an index when every row starts with a path, and nearly each with its own."""
    rows = header.table[1:]
    if not all(row.sentences and row.sentences[0].words == "§" and row.mentions for row in rows):
        return {}
    first: dict[str, Block] = {}
    twins = {row: first.setdefault(row.mentions[0].text, row) for row in rows}
    twins = {row: twin for row, twin in twins.items() if twin is not row}
    return twins if len(twins) <= max(1, len(rows) // 10) else {}
