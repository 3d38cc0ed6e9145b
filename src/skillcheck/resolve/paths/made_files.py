"""A file that no tree holds, since the code makes or reads it: the code's string is its scope."""

from __future__ import annotations

import posixpath

from skillcheck.codebase.history import history_of
from skillcheck.codebase.history.past import files_that_had
from skillcheck.codebase.history.removals import trace_removal
from skillcheck.codebase.source import Occurrence
from skillcheck.codebase.usages import is_product
from skillcheck.instructions.references import Reference, Token
from skillcheck.instructions.shapes import has_file_type
from skillcheck.resolve.context import Context
from skillcheck.resolve.results import Gone, Proof, place_at
from skillcheck.resolve.roots import root_not_given


def renamed_by_code(context: Context, reference: Reference) -> tuple[Gone, Token] | None:
    """With the file's name. Only a new name in the old one's place proves that the two are one."""
    tree, name = context.main, posixpath.basename(reference.name)
    if not has_file_type(name, context.packs) or not reference.subject.text.endswith(name):
        return None
    if tree.is_code(name) or root_not_given(context, reference.block):
        return None
    if any(is_product(tree, use.file.path) for use in tree.uses(name)):
        return None
    history, token = history_of(tree), Token(name, reference.end - len(name))
    with context.asking_history():
        origin = context.origin(reference, tree, token)
        if origin is None:
            return None
        files = (f for f in files_that_had(history, origin, name) if is_product(tree, f.path))
        use = next((use for file in files for use in file.uses(name) if _ends_a_string(use)), None)
        removal = use and trace_removal(history, origin, use.file.path, name)
        if use and removal and removal.successor and has_file_type(removal.successor, tree.packs):
            return Gone(place_at(tree, use), origin, Proof.DRIFT, *removal), token
    return None


def _ends_a_string(use: Occurrence) -> bool:
    return use.before[-1:] in (b'"', b"'", b"/") and use.after[:1] in (b'"', b"'")
