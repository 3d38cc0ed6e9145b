"""How much of one file's own content is in another."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from skillcheck.codebase.source import SourceFile
from skillcheck.plumbing.encoding import readable

_COMMENTS = ("# ", "//", "/*", "<!--", "-- ", "; ", "% ")
_IMPORTS = ("import ", "from ", "#include", "#pragma", "#!", "using ", "use ", "package ")
_LICENCE = ("copyright", "spdx-license", "licensed under", "permission is hereby", '"as is"')


@lru_cache(maxsize=256)
def telling_lines(file: SourceFile) -> set[str]:
    """Its lines without comments, licence and layout."""
    paragraphs = readable(file.code).split("\n\n")
    # Where comments are not known, a licence is still a paragraph near the top.
    is_lexed = file.code != file.data
    kept = (
        text
        for at, text in enumerate(paragraphs)
        if is_lexed or at > 4 or not any(mark in text.lower() for mark in _LICENCE)
    )
    lines = {" ".join(line.split()) for text in kept for line in text.split("\n")}
    comments = () if file.path.endswith((".md", ".mdc")) else _COMMENTS
    return {line for line in lines if any(map(str.isalnum, line)) and not line.startswith(comments)}


def shared_content(old: SourceFile, new: Iterable[SourceFile]) -> float:
    """From 0 to 1. Imports count only in a file that has nothing else."""
    ours = telling_lines(old)
    theirs = {line for file in new for line in telling_lines(file)}
    if own := {line for line in ours if not line.startswith(_IMPORTS)}:
        ours, theirs = own, {line for line in theirs if not line.startswith(_IMPORTS)}
    shared, before, after = (sum(map(len, lines)) for lines in (ours & theirs, ours, theirs))
    # A file may grow as it moves, but a few lines in a large file are not that file.
    return shared / max(1, before, after / 2)
