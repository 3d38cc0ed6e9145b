"""A command line being resolved: its options, the files that it meets, and its look-ups."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Collection, Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from skillcheck.codebase.commands.manifests import joined, united
from skillcheck.codebase.paths import parents
from skillcheck.codebase.project import files_named, plain_name
from skillcheck.codebase.scopes import Scope
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Form, Reference, Token
from skillcheck.instructions.shapes import is_stand_in
from skillcheck.resolve.context import Context
from skillcheck.resolve.lookup import Opener, look_up
from skillcheck.resolve.paths.routes import routes, skill_folder
from skillcheck.resolve.results import Found, Gone, NotIn, Proof, Reason, Unknown, place_of
from skillcheck.resolve.roots import root_not_given, subjects

Result = Found | Gone | NotIn | Unknown
FileOpener = Callable[[Tree, str], Scope | None]

MANIFESTS = {
    "make": ("GNUmakefile", "makefile", "Makefile"),
    "just": ("justfile", "Justfile", ".justfile"),
    "cargo": ("Cargo.toml",),
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), ("package.json",)),
}


class Doubt(Enum):
    OWN_OF_TOOL = "{} provides it"
    ANY_PROJECT = "among the commands of tools that this project does not use"
    UNPLACED = "nothing says in which folder the command is run"


class Answer(NamedTuple):
    """What became of `name`. The finding's subject is `at`, or else the name."""

    resolution: Result
    name: Token
    at: Token | None = None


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

    def look_up(self, tree: Tree, name: Token, open_scope: Opener) -> Result | None:
        result = look_up(self.context, self.reference, name, tree, open_scope)
        if not isinstance(result, NotIn) or name.text.startswith("-"):
            return result
        # As in `make target` or `-p crate-name`, a word may say only what belongs in its place.
        is_slot = name.text in result.noun.split() or plain_name(name.text).endswith("_name")
        return Unknown(Reason.STAND_IN) if is_slot or is_stand_in(name.text, tree.packs) else result

    def look_up_ours(self, tree: Tree, name: Token, open_scope: Opener) -> Result | None:
        """For a scope that the command does not name, so that it may mean another project's."""
        result = self.look_up(tree, name, open_scope)
        if not isinstance(result, NotIn):
            return result
        if self._is_among_strangers(tree):
            return Unknown(Doubt.ANY_PROJECT)
        if not result.meant and self._may_be_for_others(open_scope(tree)):
            return Unknown(Reason.ANOTHER_PROJECT)
        missing = root_not_given(self.context, self.reference.block)
        return missing or result._replace(proof=Proof.NAMESPACE)

    def drift(self, tree: Tree, name: Token, open_scope: Opener) -> Gone | None:
        """For an open scope, where the caller has shown that nothing else provides the name."""

        def closed(then: Tree) -> Scope | None:
            scope = open_scope(then)
            return scope and scope._replace(open="")

        result = self.look_up(tree, name, closed)
        return result if isinstance(result, Gone) else None

    def _may_be_for_others(self, scope: Scope | None) -> bool:
        """A skill that no agent loads from where it lies is shipped to other projects.

        It is about this one if another of its commands names something that the scope has.
        """
        document = self.reference.document
        if document.path.startswith(".") or skill_folder(self.context.home, document) is None:
            return False
        commands = self.context.reading(document).of_form(Form.COMMAND)
        words = {
            word.text.removeprefix("-D").partition("=")[0]
            for other in commands
            if other.parts[0].text == self.reference.parts[0].text
            for word in other.parts[1:]
        }
        return scope is None or words.isdisjoint(scope.members)

    def _is_among_strangers(self, tree: Tree) -> bool:
        """As in "run `make test`, `npm test` or `cargo test`, whichever there is"."""
        block = self.reference.block
        others = self.context.structure(block.document).in_block(block, Form.COMMAND)[:50]
        tools = {other.parts[0].text for other in others if not other.base} & MANIFESTS.keys()
        return any(not files_named(tree, *MANIFESTS[tool]) for tool in tools)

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
    ) -> Iterator[Answer]:
        """Text often leaves out a `cd`, so another file of the kind may be meant."""
        if manifest is None and self.reference.base:
            return
        tree = manifest.tree if manifest else self.tree

        def in_any(then: Tree) -> Scope | None:
            scopes = (open_file(then, path) for path in files_named(then, *names))
            return united("the repository", scopes)

        result = manifest and self.look_up_ours(tree, name, lambda t: open_file(t, manifest.path))
        is_drift = isinstance(result, Gone) and result.proof is Proof.DRIFT
        is_settled = isinstance(result, Found) or (is_drift and not self.reference.base)
        others = None if is_settled else in_any(tree)
        member = others and others.members.get(name.text)
        if member and manifest and manifest.is_certain:
            if isinstance(result, NotIn):
                result = result._replace(elsewhere=place_of(tree, *member))
        elif member:
            result = Found(place_of(tree, *member), member.fact)
        elif manifest and isinstance(result, NotIn) and others and others.open:
            paths = () if manifest.is_certain else filter(self._is_near, files_named(tree, *names))
            scopes = (open_file(tree, path) for path in paths)
            result = Unknown(Doubt.UNPLACED) if any(s and s.open for s in scopes) else result
        elif others and not manifest:
            result = self.drift(tree, name, in_any) or Unknown(Doubt.UNPLACED)
        if result:
            yield Answer(result, name)


def answers(result: Result | None, name: Token, at: Token | None = None) -> Iterator[Answer]:
    if result:
        yield Answer(result, name, at)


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
