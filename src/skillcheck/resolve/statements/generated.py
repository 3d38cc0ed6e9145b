"""Whether a sentence calls the files of a pattern generated, and which of them are not."""

from __future__ import annotations

from enum import Enum
from itertools import pairwise
from typing import NamedTuple

from skillcheck.codebase.tree import Tree
from skillcheck.instructions.cues import Cues
from skillcheck.instructions.document import Mention
from skillcheck.instructions.references import Form, Reference
from skillcheck.resolve.context import Context
from skillcheck.resolve.results import Unknown

_OPENING = 2000
_FEW = 3
_MOST_FILES = 200


class GeneratedReason(Enum):
    UNMARKED = "most of the many matches have no mark, so the generator may leave none"


class Matches(NamedTuple):
    pattern: str
    hand_written: list[str]


def resolve_generated(context: Context, reference: Reference) -> Matches | Unknown | None:
    mention, tree = reference.mention, context.main
    pattern = mention and _pattern(mention)
    if not mention or not pattern or not _is_called_generated(context, reference, mention):
        return None
    paths = context.structure(reference.document).in_block(reference.block, Form.PATH)
    named = [f"/{path.name.strip('/')}/" for path in paths]
    tracked = [
        path
        for path in tree.paths.ending_in(pattern)[:_MOST_FILES]
        if tree.paths.is_file(path) and path not in tree.snapshot.untracked
        # A file or folder that the passage names is its exception.
        if not any(name in f"/{path}/" for name in named)
    ]
    unmarked = [path for path in tracked if tree.is_code(path) and not _is_marked(tree, path)]
    if len(unmarked) > max(_FEW, len(tracked) / 2):
        return Unknown(GeneratedReason.UNMARKED)
    return Matches(pattern, unmarked)


def _pattern(mention: Mention) -> str | None:
    """`*.hip`, `gen/*_pb2.py`, or the bare ending `.hip`."""
    text = mention.text
    if text[:1] == "." and text[1:].isalpha():
        return f"*{text}"
    name = text.rpartition("/")[2]
    return text if "*" in name and "." in name and " " not in text else None


def _is_called_generated(context: Context, reference: Reference, mention: Mention) -> bool:
    cues, lead = context.reading(reference.document).cues, reference.block.lead
    before, after = _own_words(context, reference, mention)
    if not before and lead and lead.sentences and mention.sentence.column == 0:
        before = lead.sentences[-1].words
    # "The generated `*.cu` files" leaves room for others, unless it is a label or a ban.
    is_label = before.endswith((":", "(", "—"))
    is_general = is_label or cues["unwanted"].is_in(before) or "regenerates" in before
    words = f"{before if is_general else ''} {_without_other_objects(cues, after)}"
    if not cues["generated"].is_in(words) or cues["hedges"].is_in(mention.sentence.words):
        return False
    is_narrowed = after.removeprefix("files ").startswith(("in ", "under ", "that ", "with "))
    return not (is_narrowed or "not generated" in words or _is_input(cues, before))


def _own_words(context: Context, reference: Reference, mention: Mention) -> tuple[str, str]:
    """The words around a pattern's enumeration, as far as the next pattern on either side."""
    sentence = mention.sentence
    run = [r.mention or mention for r in context.structure(reference.document).run_of(reference)]
    first, last = run[0], run[-1]
    others = [other for other in sentence.mentions[:50] if other not in run and _pattern(other)]
    earlier = [other for other in others if other.start < first.start]
    later = [other for other in others if other.start > last.start]
    before = sentence.between(earlier[-1], first) if earlier else first.before
    after = sentence.between(last, later[0]) if later else last.after
    return before.rpartition(";")[2], after.partition(";")[0] if later else after


def _without_other_objects(cues: Cues, after: str) -> str:
    """Drops the verb of "generates the bindings", and keeps that of "generates them"."""
    pairs = pairwise([*after.split(), ""])
    return " ".join(
        word
        for word, following in pairs
        if not cues["generated"].is_word(word)
        or word.endswith(("ed", "en"))
        or following.startswith(("them", "these", "it"))
    )


def _is_input(cues: Cues, before: str) -> bool:
    """As in "generated from `*.cu`" and "edit `*.cu`, since the rest is generated"."""
    is_banned = cues["unwanted"].ends(before, 3) and not cues["generated"].is_in(before)
    is_banned = is_banned or before.endswith(("(", ":"))
    return cues["inputs"].ends(before, 1) and not is_banned


def _is_marked(tree: Tree, path: str) -> bool:
    opening = tree.file(path).data[:_OPENING].lower()
    marks = tree.packs["generated.marks"]
    return not opening or any(mark.lower().encode() in opening for mark in marks)
