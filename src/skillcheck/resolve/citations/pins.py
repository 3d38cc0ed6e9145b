"""The code that a pinned passage describes, and the commits that have changed it since the pin."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from skillcheck.codebase.fingerprints import definition_fingerprint, fingerprint, has_code_of
from skillcheck.codebase.history import history_of
from skillcheck.codebase.history.past import tree_at
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.source import Definition, SourceFile
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.document import Block, Document, Section
from skillcheck.instructions.references import Form, Reference, Role
from skillcheck.instructions.stance import Stance
from skillcheck.resolve.citations.commits import find_commit
from skillcheck.resolve.citations.content import Citation, citation_of
from skillcheck.resolve.context import Context
from skillcheck.resolve.paths.routes import routes

_MOST_REFERENCES = 20
_MOST_HOMES = 2
_MOST_COMMITS = 50
_NOT_OURS = (Stance.DENIED, Stance.FOREIGN, Stance.LOCAL)


class Subject(NamedTuple):
    """Code that a passage describes. `content` tells it apart in any version of its file."""

    pin: str
    path: str
    content: Callable[[SourceFile], object]
    name: str = ""


@remembered
def pinned_subjects(context: Context, document: Document) -> dict[Reference, list[Subject]]:
    found: dict[Reference, list[Subject]] = {}
    with context.asking_history():
        for block, pin in _pins(context, document).items():
            if block.kind in ("paragraph", "row"):
                found |= _subjects(context, block, pin)
    return found


def _pins(context: Context, document: Document) -> dict[Block, str]:
    """A sentence pins its paragraph and what that introduces; a comment or heading, its section."""
    stated: dict[Block | Section | None, str] = {}
    for reference in context.reading(document).of_form(Form.HASH):
        is_pin, block = reference.role in (Role.PIN, Role.SECTION_PIN), reference.block
        if commit := is_pin and find_commit(context.main, reference.name):
            is_of_section = reference.role is Role.SECTION_PIN or block.kind == "heading"
            stated[block.section if is_of_section else block] = commit.hash
    pins: dict[Block, str] = {}
    for block in document.blocks if stated else ():
        holders = (block, block.lead, *block.section.lineage())
        if pin := next(filter(None, map(stated.get, holders)), None):
            pins[block] = stated[block] = pin
    return pins


def _subjects(context: Context, block: Block, pin: str) -> dict[Reference, list[Subject]]:
    """Definitions and cited lines, or else whole files."""

    def of_form(form: Form, within: Block = block) -> list[Reference]:
        references = context.structure(block.document).in_block(within, form)[:_MOST_REFERENCES]
        return [reference for reference in references if context.stance(reference) not in _NOT_OURS]

    then = tree_at(context.main, pin)
    files = {path: ref for ref in of_form(Form.PATH) for path in _file(context, ref, then)}

    def definitions(within: Block) -> dict[Reference, list[Subject]]:
        names = {reference.name: reference for reference in reversed(of_form(Form.NAME, within))}
        found = {ref: _definitions(then, pin, name, set(files)) for name, ref in names.items()}
        return {reference: subjects for reference, subjects in found.items() if subjects}

    subjects = definitions(block)
    # A paragraph often leaves the function's name to its heading.
    if not subjects and not block.lead and block.section.heading:
        subjects = definitions(block.section.heading)
    for reference in of_form(Form.LINES):
        citation = citation_of(context, reference)
        if isinstance(citation, Citation) and citation.tree is context.main:
            subjects[reference] = _cited(citation, pin)
    return subjects or {ref: [Subject(pin, path, _whole)] for path, ref in files.items()}


def _file(context: Context, reference: Reference, then: Tree) -> Iterator[str]:
    """The one file that a path meant at the pin."""
    ways = routes(context, reference.block, reference.name, reference.base)
    for route in ways if isinstance(ways, list) else ():
        found = replace(route, tree=then).matches() if route.tree is context.main else []
        if len(found) == 1 and then.paths.is_file(found[0]):
            yield found[0]
            return


def _whole(file: SourceFile) -> str:
    return fingerprint(file, 1, len(file.lines))


def _is_described(definition: Definition) -> bool:
    kind = definition.fact.kind
    is_constant = kind == "variable" and definition.owner.kind in ("file", "namespace")
    return is_constant or kind in ("function", "class", "enum", "macro")


def _definitions(then: Tree, pin: str, name: str, named_files: set[str]) -> list[Subject]:
    found = islice(filter(_is_described, then.definitions(name)), 10)
    homes = {definition.file.path for definition in found}
    homes = homes & named_files or homes
    return [
        definition_subject(pin, home, name)
        for home in (sorted(homes) if len(homes) <= _MOST_HOMES else ())
    ]


def definition_subject(pin: str, path: str, name: str) -> Subject:
    return Subject(pin, path, lambda file: definition_fingerprint(file, name), name)


def _cited(citation: Citation, pin: str) -> list[Subject]:
    """A citation is kept up to date, so it gives today's code, to be sought at the pin."""
    file, lines = citation.file, citation.lines
    path = history_of(citation.tree).earlier_name(pin, file.path)
    if path is None or citation.is_past_the_end:
        return []
    return [Subject(pin, path, lambda version: has_code_of(version, file, *lines))]


def changes_to(tree: Tree, subject: Subject) -> tuple[str, list[str | None]]:
    """The subject's file today, and the commits that changed it; None is uncommitted work."""
    history, (pin, path, content, name) = history_of(tree), subject
    if history.change_to(pin, path) is None:
        return path, []
    departure = None if tree.paths.is_file(path) else history.departure(path)
    new_path = (departure and departure.successor) or path

    def content_at(commit: str | None) -> object:
        file = history.file_at(commit, path) or history.file_at(commit, new_path)
        return content(file) if file else None

    previous, now = content_at(pin), content_at(None)
    if previous == now:
        return new_path, []
    for moved in islice(tree.definitions(name), 10) if name and now is None else ():
        if content(moved.file) == previous:
            return moved.file.path, []
    commits: list[str | None] = []
    for commit in history.commits_touching(pin, path, new_path)[:_MOST_COMMITS]:
        if (current := content_at(commit)) != previous:
            commits.append(commit)
        previous = current
    is_uncommitted = content_at(history.head) != now
    # A pin on another branch may differ without any commit of this one.
    return new_path, (commits + [None] * is_uncommitted) or [history.head]
