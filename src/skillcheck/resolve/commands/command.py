"""A command line being resolved: its options, and the files that it meets."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import dropwhile, takewhile
from typing import NamedTuple

from skillcheck.codebase.commands.manifests import joined, united
from skillcheck.codebase.paths import parents
from skillcheck.codebase.project import files_named
from skillcheck.codebase.scopes import Scope
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Reference, Token
from skillcheck.resolve.commands.words import Certainty, Word
from skillcheck.resolve.context import Context
from skillcheck.resolve.paths.routes import routes
from skillcheck.resolve.results import Reason, Unknown
from skillcheck.resolve.roots import subjects

FileOpener = Callable[[Tree, str], Scope | None]

# The files in which each tool looks for a project's tasks.
MANIFESTS = {
    "make": ("GNUmakefile", "makefile", "Makefile"),
    "just": ("justfile", "Justfile", ".justfile"),
    "cargo": ("Cargo.toml",),
    "nox": ("noxfile.py",),
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), ("package.json",)),
}


class Line(NamedTuple):
    """A tool's own options, each with its value, and its other words."""

    options: list[tuple[str, Token | None]]
    plain: list[Token]

    def has(self, *names: str) -> bool:
        return any(name in names for name, _ in self.options)

    def values(self, *names: str) -> list[Token]:
        return [value for name, value in self.options if value and name in names]

    def value(self, *names: str) -> str:
        return next((value.text for value in self.values(*names)[::-1]), "")


class Manifest(NamedTuple):
    """It `is_certain` if the command itself says where it runs."""

    tree: Tree
    path: str
    is_certain: bool


class Command(NamedTuple):
    """`words` are those after the program."""

    context: Context
    reference: Reference
    program: str
    words: tuple[Token, ...]

    @property
    def tree(self) -> Tree:
        return subjects(self.context, self.reference.block)[0]

    def line(self, tool: str) -> Line:
        return split(self.words, self.context.packs[f"options.{tool}"])

    def is_name(self, word: Token, marks: str = "-_:.") -> bool:
        """Whether it is meant as it stands: no placeholder, pattern, variable or omission."""
        text = word.text
        is_plain = text.isascii() and all(c.isalnum() or c in marks for c in text)
        is_slot = text.isupper() or ".." in text or text.endswith(tuple(marks))
        return is_plain and text.lstrip("@")[:1].isalpha() and not is_slot

    def listed_after(self, *options: str) -> list[Token]:
        """The values of an option that takes every word up to the next option."""
        rest = list(dropwhile(lambda word: word.text.partition("=")[0] not in options, self.words))
        if rest and "=" in rest[0].text:
            return [after(rest[0], rest[0].text.index("=") + 1)]
        return list(takewhile(lambda word: not word.text.startswith("-"), rest[1:]))

    def manifest(
        self, names: Sequence[str], folder: str = "", *, upwards: bool = False
    ) -> Manifest | None:
        """The first of these files in the command's folder, or for some tools above it."""
        start = posixpath.join(self.reference.base, folder).rstrip("/")
        is_certain = bool(folder) or self._follows_cd()
        ways = routes(self.context, self.reference.block, "./", start)
        for route in [] if isinstance(ways, Unknown) else ways:
            if route.tentative or not (route.anchored or start in ("", ".")):
                continue
            for here in filter(route.tree.paths.is_folder, route.candidates):
                folders = (here, *parents(here)) if upwards else (here,)
                paths = (joined(above, name) for above in folders for name in names)
                if path := next(filter(route.tree.paths.is_file, paths), None):
                    return Manifest(route.tree, path, is_certain)
        return None

    def _follows_cd(self) -> bool:
        """A `cd` on an earlier line may belong to another of a list of commands."""
        start, block = self.reference.start, self.reference.block
        mention = self.reference.mention
        first = mention.start if mention else max(block.start, start - 300)
        before = block.document.plain[first:start].rpartition("\n")[2]
        return bool(self.reference.base) and "cd " in before and "&&" in before

    def _is_near(self, path: str) -> bool:
        """Whether the command's section names the folder of a file."""
        folder, section = posixpath.basename(posixpath.dirname(path)), self.reference.block.section
        texts = (section.title, *(block.text for block in section.blocks))
        return bool(folder) and any(folder.lower() in text.lower() for text in texts)

    def in_manifest(
        self, manifest: Manifest | None, names: Sequence[str], name: Token, open_file: FileOpener
    ) -> Iterator[Word]:
        """To the file where the command runs, or to all of these names if there is none."""

        def in_any(tree: Tree) -> Scope | None:
            """Only a file whose folder the text names can leave the others open."""
            scopes = ((path, open_file(tree, path)) for path in files_named(tree, *names))
            scope = united(
                "the repository",
                (
                    s._replace(open="") if s and s.open and not self._is_near(p) else s
                    for p, s in scopes
                ),
            )
            is_open = scope and (scope.open or manifest is None)
            return scope and scope._replace(open=Reason.UNPLACED.value if is_open else "")

        if manifest:
            certainty = Certainty.PLACED if manifest.is_certain else Certainty.ASSUMED
            path = manifest.path
            yield Word(name, manifest.tree, lambda t: open_file(t, path), certainty, in_any)
        elif not self.reference.base:
            yield Word(name, self.tree, in_any, is_only_source=True)


def after(word: Token, skipped: int) -> Token:
    return Token(word.text[skipped:], word.start + skipped)


def pieces(word: Token, separator: str) -> Iterator[Token]:
    start = word.start
    for piece in word.text.split(separator):
        if piece.strip():
            yield Token(piece.strip(), start + len(piece) - len(piece.lstrip()))
        start += len(piece) + len(separator)


def split(words: Sequence[Token], valued: Collection[str]) -> Line:
    """As getopt does, given the options that take a value. What follows `--` is not the tool's."""
    line, rest = Line([], []), iter(words)
    for word in rest:
        name, has_value, _ = word.text.partition("=")
        if word.text == "--":
            break
        if not name.startswith("-"):
            line.plain.append(word)
        elif name.startswith("--") or name in valued:
            value = after(word, len(name) + 1) if has_value else None
            line.options.append((name, value or (next(rest, None) if name in valued else None)))
        else:
            for end, letter in enumerate(word.text[1:], 2):
                if f"-{letter}" in valued:
                    value = after(word, end) if word.text[end:] else next(rest, None)
                    line.options.append((f"-{letter}", value))
                    break
                line.options.append((f"-{letter}", None))
    return line
