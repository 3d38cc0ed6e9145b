"""One run's trees and documents, as the checks see them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

from skillcheck.codebase.tree import Tree
from skillcheck.errors import GitError, PastLimit, Unreadable
from skillcheck.instructions.claims import Claim
from skillcheck.instructions.document import Block, Document, Section
from skillcheck.packs import Packs
from skillcheck.repository.snapshot import commit_snapshot

C = TypeVar("C", bound=Claim)
T = TypeVar("T")

_VARIABLE = re.compile(r"\$\{?([A-Za-z_]\w*)\}?[/\"]")
_ASSIGNED_PATH = re.compile(r"\b([A-Z_][A-Z0-9_]*)=[\"']?(?:\$\{\1:-)?((?:/[\w.-]+){2,})")
_NAMES_A_TREE = re.compile(r"(.*?)_?(?:ROOT|REPO|SRC|CHECKOUT)(?:_DIR|_PATH)?")
_THIS_TREE = ("", "REPO", "PROJECT", "GIT", "WORKSPACE", "CLAUDE_PROJECT", "GITHUB")


@dataclass(eq=False)
class Inquiry:
    """`home` holds the documents and `main` is the code that they describe; mostly one tree."""

    home: Tree
    main: Tree
    claims: Mapping[Document, Sequence[Claim]]
    roots: Mapping[str, Tree] = field(default_factory=dict)
    aliases: Mapping[str, str] = field(default_factory=dict)
    platform: str | None = None
    detailed: bool = False
    is_past: bool = False
    notes: dict[str, None] = field(default_factory=dict)
    _memo: dict[Any, Any] = field(default_factory=dict, init=False)

    @property
    def packs(self) -> Packs:
        return self.main.packs

    def once(self, function: Callable[..., T], *arguments: Any) -> T:
        """`function(self, *arguments)`, computed once in this run."""
        key = (function, *arguments)
        if key not in self._memo:
            self._memo[key] = function(self, *arguments)
        result: T = self._memo[key]
        return result

    def of_kind(self, kind: type[C]) -> Iterator[C]:
        return (claim for claims in self.claims.values() for claim in claims if type(claim) is kind)

    @contextmanager
    def asking_history(self) -> Iterator[None]:
        """Leaves the block when git cannot answer, and tells the user so once."""
        try:
            yield
        except (GitError, Unreadable) as error:
            repo = self.main.snapshot.repo
            if isinstance(error, PastLimit):
                note = f"some lines were not traced through history: {error}"
            elif repo and repo.is_partial:
                note = (
                    "history is incomplete in this partial clone; clone without --filter for more"
                )
            else:
                note = f"some history could not be read ({error}); try git fetch --refetch"
            if not any(known.startswith(note[:20]) for known in self.notes):
                self.notes[note] = None

    def origin(
        self, claim: Claim, tree: Tree, token: str = "", offset: int | None = None
    ) -> str | None:
        """The tree's commit at the time when the claim was written; None if that is unknown.

        For a claim that is not committed yet, the answer is None too: no change came after it.
        """
        if self.is_past or not (tree.history.exists and self.home.history.exists):
            return None
        document = claim.document
        line, _ = document.position(claim.start if offset is None else offset)
        token = (token or claim.subject).partition("\n")[0]
        written = self.once(_written_at, document, line, token)
        if written is None or tree is self.home:
            return written
        return self.once(_as_of, tree, self.home.history.time(written))

    def lines_of(self, document: Document) -> list[str]:
        return self.once(_lines, document)

    def at(self, pin: str) -> Inquiry | None:
        """The same inquiry about an earlier commit, if the hash is one of this repository's."""
        return self.once(_pinned, pin)

    def is_own_root(self, variable: str) -> bool:
        """`$REPO_ROOT` and `$ACME_DIR` mean this repository."""
        owner = _NAMES_A_TREE.fullmatch(variable) or re.fullmatch(
            r"(.+)_(?:DIR|WORKSPACE)", variable
        )
        return bool(
            owner and (owner[1] in _THIS_TREE or owner[1].lower() in self.main.project.names)
        )

    def is_missing_root(self, variable: str) -> bool:
        is_known = variable in self.roots or variable in self.packs["agents.variables"]
        is_root = variable in self.aliases.values() or _NAMES_A_TREE.fullmatch(variable)
        return bool(is_root) and not is_known and not self.is_own_root(variable)

    @cached_property
    def all_aliases(self) -> dict[str, str]:
        """The settings' aliases, and each `NAME=/abs/path` that a document assigns to a root."""
        found = (m for document in self.claims for m in _ASSIGNED_PATH.finditer(document.plain))
        assigned = {m[2]: m[1] for m in found if m[1] in self.roots or self.is_missing_root(m[1])}
        return assigned | dict(self.aliases)

    def roots_named(self, block: Block) -> list[str]:
        """The other trees, given or not, that the text around a block is about."""
        named = self.once(_roots_by_section, block.document)
        return next((named[above] for above in block.section.lineage() if named.get(above)), [])

    def trees(self, block: Block) -> list[Tree]:
        """Where a name in this block may be; the likeliest first."""
        named = [self.roots[name] for name in self.roots_named(block) if name in self.roots]
        return list(dict.fromkeys([*named, self.main, self.home, *self.roots.values()]))

    def subjects(self, block: Block) -> list[Tree]:
        """The trees in which absence counts: those that the block is known to be about."""
        named = [self.roots[name] for name in self.roots_named(block) if name in self.roots]
        return [*named, self.main]


def _lines(_: Inquiry, document: Document) -> list[str]:
    return document.text.split("\n")


def _written_at(inquiry: Inquiry, document: Document, line: int, token: str) -> str | None:
    lines = inquiry.once(_lines, document)
    return inquiry.home.history.authorship.written_at(document.path, lines, line, token)


def _as_of(_: Inquiry, tree: Tree, time: int) -> str | None:
    return tree.history.as_of(time)


def _pinned(inquiry: Inquiry, pin: str) -> Inquiry | None:
    main, repo = inquiry.main, inquiry.main.snapshot.repo
    commit = repo.commit(pin) if repo and main.history.exists else None
    if repo is None or commit is None:
        return None
    then = Tree(commit_snapshot(repo, commit), main.packs, main.expected, main.documents)
    return replace(
        inquiry, main=then, home=then if inquiry.home is main else inquiry.home, is_past=True
    )


def _roots_by_section(inquiry: Inquiry, document: Document) -> dict[Section, list[str]]:
    """A section also takes the roots of its subsections, but the document's title does not."""
    named: dict[Section, list[str]] = {}
    for block in document.blocks:
        text = block.text
        variables = _VARIABLE.findall(text) if "$" in text else []
        names = [
            name for name in variables if name in inquiry.roots or inquiry.is_missing_root(name)
        ]
        names += [name for alias, name in inquiry.all_aliases.items() if alias in text]
        for section in block.section.lineage() if names else ():
            if section is block.section or section.level > 1:
                named[section] = list(dict.fromkeys([*named.get(section, []), *names]))
    return named
