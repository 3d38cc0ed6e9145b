"""A file that no tree holds, since the code makes or reads it: the code's strings are its scope."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from skillcheck.codebase.history import history_of
from skillcheck.codebase.history.past import files_that_had
from skillcheck.codebase.history.removals import trace_removal
from skillcheck.codebase.source import Occurrence
from skillcheck.codebase.tree import Tree
from skillcheck.codebase.usages import is_product
from skillcheck.instructions.references import Reference, Token
from skillcheck.instructions.shapes import has_file_type
from skillcheck.resolve.binding import Binding, Kind, Tie, Time
from skillcheck.resolve.context import Context
from skillcheck.resolve.results import Gone, place_at
from skillcheck.resolve.roots import root_not_given


def bind_to_code_strings(context: Context, reference: Reference) -> Iterator[Binding]:
    tree, name = context.main, posixpath.basename(reference.name)
    if not has_file_type(name, context.packs) or not reference.subject.text.endswith(name):
        return
    if tree.is_code(name) or root_not_given(context, reference.block):
        return
    if not any(is_product(tree, use.file.path) for use in tree.uses(name)):
        token = Token(name, reference.end - len(name))
        yield Binding(reference, token, tree, CodeStrings(tree), Kind.PATH, Tie.NEARBY)


class CodeStrings:
    """Only a new name in the old one's place proves that the text meant that string."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree

    def find(self, name: str) -> None:
        return None

    def find_earlier(self, name: str, time: Time) -> Gone | None:
        tree, history = self.tree, history_of(self.tree)
        files = (f for f in files_that_had(history, time.commit, name) if is_product(tree, f.path))
        use = next((use for file in files for use in file.uses(name) if _ends_a_string(use)), None)
        removal = use and trace_removal(history, time.commit, use.file.path, name)
        if use and removal and removal.successor and has_file_type(removal.successor, tree.packs):
            return Gone(place_at(tree, use), time.commit, time.proof, *removal)
        return None

    def lack(self, name: str) -> None:
        return None


def _ends_a_string(use: Occurrence) -> bool:
    return use.before[-1:] in (b'"', b"'", b"/") and use.after[:1] in (b'"', b"'")
