"""One run's trees and documents, as resolvers and checks see them."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from skillcheck.codebase.history import history_of
from skillcheck.codebase.history.authorship import Authorship
from skillcheck.codebase.history.past import PastTree, tree_at
from skillcheck.codebase.reads import FILE, HEAD, UNSTEADY, WORDS, Memory, remembered
from skillcheck.codebase.tree import Tree
from skillcheck.codebase.words import words_of_text
from skillcheck.errors import GitError, PastLimit, Unreadable
from skillcheck.instructions.document import Document
from skillcheck.instructions.library import Library
from skillcheck.instructions.reading import Reading
from skillcheck.instructions.references import Form, Reference, Token
from skillcheck.instructions.stance import Stance, Wording
from skillcheck.instructions.structure import Neighbour, Structure
from skillcheck.packs import Packs

# How far before a line's own commit a thing that it names is still looked for.
_COMMITS_BACK = 30


@dataclass(eq=False)
class Context:
    """`home` holds the documents and `main` is the code that they describe; mostly one tree.

    `aliases` maps an absolute path to the root that documents mean by it. A `detailed` run also
    looks up each name's definition, and a `traced` one its history. Neither changes a verdict.
    """

    home: Tree
    main: Tree
    library: Library
    roots: Mapping[str, Tree] = field(default_factory=dict)
    aliases: Mapping[str, str] = field(default_factory=dict)
    declared_roots: Collection[str] = ()
    platform: str | None = None
    detailed: bool = False
    traced: bool = False
    notes: dict[str, None] = field(default_factory=dict)
    upstream: Tree | None = None

    @property
    def memory(self) -> Memory:
        return self.main.memory

    @property
    def packs(self) -> Packs:
        return self.main.packs

    def reading(self, document: Document) -> Reading:
        return self.library.reading(document.path)

    def readings_with(self, token: str) -> Iterator[Reading]:
        """Each document of the run whose text holds a token."""
        self.memory.record(WORDS, b" ".join(words_of_text(token)).decode())
        for path in self.library.paths_with(token):
            self.memory.record(FILE, path)
            if reading := self.library.reading_if_possible(path):
                yield reading

    @remembered
    def structure(self, document: Document) -> Structure:
        return Structure(self.reading(document))

    @remembered
    def wording(self, document: Document) -> Wording:
        return Wording(self.reading(document))

    def stance(self, reference: Reference) -> Stance:
        return self.wording(reference.document).stance(reference)

    def neighbours(self, reference: Reference, form: Form) -> list[Neighbour]:
        return self.structure(reference.document).neighbours(reference, form)

    def siblings(self, reference: Reference) -> list[Reference]:
        return self.structure(reference.document).siblings(reference)

    @cached_property
    def authorship(self) -> Authorship:
        return Authorship(history_of(self.home))

    def origin(self, reference: Reference, tree: Tree, token: Token | None = None) -> str | None:
        """The tree's commit at the time when the reference, or this token beside it, was written.

        None if that is unknown, or if it is not committed yet: no change came after it.
        """
        if not (history_of(tree).exists and history_of(self.home).exists):
            return None
        text, start = token or reference.subject
        line, _ = reference.document.position(start)
        written = self._written_at(reference.document, line, text.partition("\n")[0])
        if written is None or tree is self.home:
            return written
        return history_of(tree).as_of(history_of(self.home).time(written))

    @remembered
    def _written_at(self, document: Document, line: int, token: str) -> str | None:
        return self.authorship.written_at(document.path, document.lines, line, token)

    @remembered
    def last_revision(self, document: Document, tree: Tree) -> str | None:
        """The commit that last changed a document, if it is in the tree that it describes."""
        history = history_of(tree)
        path = history.earlier_name(history.head, document.path) if tree is self.home else None
        return next(iter(history.log("-1", history.head, paths=[path])), None) if path else None

    def when_written(
        self, reference: Reference, tree: Tree, token: Token | None = None
    ) -> PastTree | None:
        origin = self.origin(reference, tree, token)
        return tree_at(tree, origin) if origin else None

    def commits_before(self, origin: str | None, tree: Tree) -> list[str]:
        """The commit just before a line was written, and one a while before that."""
        history = history_of(tree)
        if not history.exists:
            return []
        if origin is None:
            self.memory.record(HEAD)
        before = history.parent(origin) if origin else history.head
        return (
            list(dict.fromkeys([before, history.ancestor(before, _COMMITS_BACK)])) if before else []
        )

    def note(self, text: str) -> None:
        """Tells the user what could not be checked. The document is then judged anew each run."""
        self.memory.record(UNSTEADY)
        self.notes[text] = None

    @contextmanager
    def asking_history(self) -> Iterator[None]:
        """Leaves the block when git cannot answer, and tells the user so once."""
        try:
            yield
        except PastLimit as error:
            self.note(f"some lines were not traced through history: {error}")
        except (GitError, Unreadable):
            repo = self.main.snapshot.repo
            self.note(
                "history is incomplete in this partial clone; clone without --filter for more"
                if repo and repo.is_partial
                else "some history could not be read; try git fetch --refetch"
            )
