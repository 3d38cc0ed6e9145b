"""The files that structure gives as a reference's scope, and whether the text puts it there."""

from __future__ import annotations

from typing import NamedTuple

from skillcheck.codebase.reads import remembered
from skillcheck.codebase.source import SourceFile
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Form, Reference, Role
from skillcheck.instructions.shapes import has_file_type
from skillcheck.instructions.structure import Nearness, words_between
from skillcheck.resolve.context import Context
from skillcheck.resolve.paths.bind import resolve_path
from skillcheck.resolve.paths.routes import files_meant, link_of
from skillcheck.resolve.results import Found

_MOST = 8


class NamedFile(NamedTuple):
    """A mention of a file, and the files that it may mean. `path` is None for `a.py::name`."""

    nearness: Nearness
    path: Reference | None
    tree: Tree
    files: list[SourceFile]


@remembered
def files_named_near(context: Context, reference: Reference) -> list[NamedFile]:
    """Nearest first. Prose files are no evidence, and are left out."""
    if reference.form is Form.NAME and reference.base:
        meant = files_meant(context, reference.block, reference.base, link_of(reference))
        return [NamedFile(Nearness.SENTENCE, None, *meant)] if meant else []
    found = []
    for nearness, path in context.neighbours(reference, Form.PATH)[:_MOST]:
        if path.in_fence:
            is_own_entry = path.role is Role.ENTRY and _is_on_the_line_of(reference, path)
            # Otherwise only a comment names the file that a listing is from.
            is_caption = path.is_piece and path.role is Role.PLAIN and path.start < reference.start
            if not (is_own_entry or is_caption):
                continue
            nearness = Nearness.SENTENCE if is_own_entry else Nearness.LEAD
        if meant := _evidence_meant(context, path):
            found.append(NamedFile(nearness, path, *meant))
    return found


def _is_on_the_line_of(reference: Reference, entry: Reference) -> bool:
    plain = reference.document.plain
    return entry.end < reference.start and plain.find("\n", entry.end, reference.start) < 0


@remembered
def _evidence_meant(context: Context, path: Reference) -> tuple[Tree, list[SourceFile]] | None:
    if not has_file_type(path.name, context.packs) and not path.name.endswith("file"):
        return None
    written = path.name
    if path.role is Role.ENTRY:
        entry = resolve_path(context, path).resolution
        written = entry.place.path if isinstance(entry, Found) else ""
    meant = files_meant(context, path.block, written, link_of(path))
    return (
        meant if meant and all(meant[0].is_evidence(f.path) and f.data for f in meant[1]) else None
    )


def is_placed_in(context: Context, reference: Reference, named: NamedFile) -> bool:
    """Whether the text puts the name in that file, and does not merely mention both."""
    path, mention = named.path, reference.mention
    if path is None:
        return True
    if (
        mention is None
        or path.mention is None
        or mention.is_bare
        or path.block is not reference.block
    ):
        return False
    cues = context.reading(reference.document).cues
    run = context.structure(reference.document).run_of(reference)
    if path.mention.sentence is not mention.sentence:
        return _is_in_row(context, run[0], path)
    # Of "in a.py and b.py", either may hold any of the names.
    if context.structure(reference.document).run_of(path)[1:]:
        return False
    if path.start < reference.start:
        return cues["holds"].ends(words_between(path, run[0]) or "§", 0) and "§" not in (
            words_between(path, run[0]) or ""
        )
    *words, last = (words_between(run[-1], path) or "§").replace("(", " ").replace(
        ",", " "
    ).split() or [""]
    if last not in ("in", "from") or "§" in words or len(words) > 4:
        return False
    if words and cues["lies-in"].is_word(words[-1]):
        return True
    # "Use X in a.py" tells the reader to put it there.
    first = run[0].mention
    is_told = last == "in" and first is not None and cues["instructs"].ends(first.before, 3)
    return not words and not is_told


def _is_in_row(context: Context, first: Reference, path: Reference) -> bool:
    """A "test file" or a "config file" goes with the row's name, and need not hold it."""
    ours, theirs = first.mention, path.mention
    if ours is None or theirs is None or not path.block.table or ours.before:
        return False
    cue = context.reading(path.document).cues["place-columns"]
    cues = context.reading(path.document).cues
    words = theirs.sentence.header.split()
    is_home = bool(words) and all(cue.is_word(w) or cues["lies-in"].is_word(w) for w in words)
    is_content = ours.sentence.column == 0 or cues["kinds"].is_word(
        ours.sentence.header.removesuffix("s")
    )
    return is_home and is_content and len(theirs.sentence.mentions) == 1
