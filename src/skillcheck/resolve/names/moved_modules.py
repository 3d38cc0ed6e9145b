"""Where an import should point, now that its module or its name has moved."""

from __future__ import annotations

from typing import NamedTuple

from skillcheck.codebase.declarations import functions_named
from skillcheck.codebase.history import history_of
from skillcheck.codebase.history.past import tree_at
from skillcheck.codebase.modules import folder_of, locate
from skillcheck.codebase.project import python_packages
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Form, Reference, Role, Token
from skillcheck.resolve.binding import Time
from skillcheck.resolve.context import Context
from skillcheck.resolve.results import Found, Gone, Place, Proof, place_of


class ModuleMove(NamedTuple):
    """The module `written` went to `path` in `commit`. It is imported as `dotted`, if at all."""

    written: Token
    path: str
    dotted: str | None
    commit: str | None
    is_sure: bool


def dotted_name(tree: Tree, path: str) -> str | None:
    stem = folder_of(path) or path.rpartition(".")[0]
    for name, folder in python_packages(tree).items():
        if f"{stem}/".startswith(f"{folder}/"):
            return name + stem[len(folder) :].replace("/", ".")
    return None


def written_module(reference: Reference, count: int) -> Token | None:
    """The first names of a reference, if they stand together as in `a.b.c`."""
    text = ".".join(part.text for part in reference.parts[:count])
    start = reference.parts[0].start
    return Token(text, start) if reference.document.text.startswith(text, start) else None


def moved_module(
    context: Context, reference: Reference, tree: Tree, then: str
) -> ModuleMove | None:
    """The longest module of the reference that was there at a commit, if it has moved since."""
    for count in range(len(reference.parts), 0, -1):
        written = written_module(reference, count)
        old = written and locate(tree_at(tree, then), written.text, "")
        if written is None or not old:
            continue
        if locate(tree, written.text, ""):
            return None
        with context.asking_history():
            departure = history_of(tree).departure(folder_of(old) or old)
            if departure and (new := departure.successor):
                dotted = dotted_name(tree, new)
                return ModuleMove(written, new, dotted, departure.commit, departure.is_sure)
        return None
    return None


class TopLevelModules:
    """The scope of an import's first name. Any that was never ours may be a dependency's."""

    def __init__(self, context: Context, reference: Reference, tree: Tree) -> None:
        self.context, self.reference, self.tree = context, reference, tree

    def find(self, name: str) -> Found | None:
        path = locate(self.tree, name, "")
        return Found(Place(self.tree, path)) if path else None

    def find_earlier(self, name: str, time: Time) -> Gone | None:
        if not history_of(self.tree).vanished_since(time.commit).with_stem(name):
            return None
        move = moved_module(self.context, self.reference, self.tree, time.commit)
        if move is None or move.dotted is None:
            return None
        return Gone(Place(self.tree, move.path), *time, move.commit, move.dotted, move.is_sure)

    def lack(self, name: str) -> None:
        return None


def defined_elsewhere(tree: Tree, name: str) -> Place | None:
    """The one Python module that defines a name."""
    found = functions_named(tree, name)
    if len(found) != 1 or found[0].owner.kind != "file" or not found[0].file.path.endswith(".py"):
        return None
    return place_of(tree, found[0].file.path, found[0].fact)


def new_source(
    context: Context, reference: Reference, gone: Gone, now: Place
) -> tuple[Token, str] | None:
    """For `from a import name` alone on its line: a, and the module that the name moved to."""
    references = context.structure(reference.document).in_block(reference.block, Form.NAME)
    is_shared = any(r.parts[0] == reference.parts[0] for r in references if r is not reference)
    is_import = reference.role is Role.IMPORT
    source, dotted = written_module(reference, -1), dotted_name(now.tree, now.path)
    was_there = tree_at(now.tree, gone.then).file(now.path).definitions(now.name)
    if gone.proof is not Proof.DRIFT or was_there or (is_import and is_shared):
        return None
    return (source, dotted) if source and dotted and locate(now.tree, source.text, "") else None
