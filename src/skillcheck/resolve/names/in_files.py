"""A file or a folder that the text names beside a token, as its scope."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from itertools import islice

from skillcheck.codebase.history import history_of
from skillcheck.codebase.history.removals import trace_removal
from skillcheck.codebase.scopes import Scope, members_of
from skillcheck.codebase.source import SourceFile
from skillcheck.codebase.tree import Tree
from skillcheck.codebase.usages import find_usage, ownership
from skillcheck.instructions.references import Form, Reference, Role, Token
from skillcheck.instructions.shapes import is_telling
from skillcheck.instructions.structure import Nearness, words_between
from skillcheck.resolve.binding import Binding, Kind, Resolved, Tie, Time
from skillcheck.resolve.context import Context
from skillcheck.resolve.listed import not_in
from skillcheck.resolve.names.named_files import NamedFile, files_named_near, is_placed_in
from skillcheck.resolve.names.whole_tree import definition_of
from skillcheck.resolve.paths.bind import folders_near
from skillcheck.resolve.results import (
    Found,
    Gone,
    NotIn,
    Place,
    Proof,
    Reason,
    Unknown,
    place_at,
    place_of,
)

_ENOUGH_SIBLINGS = 3
_CLOSE_WORDS = 5


def bind_to_stated_file(context: Context, reference: Reference) -> Iterator[Binding]:
    name, stated = _token_of(reference), _stated_file(context, reference)
    if name is None or stated is None:
        return
    # If the file has its last part, the qualifier is the narrower scope.
    if reference.parts[1:] and not reference.base and _holds(stated, name.text):
        return
    is_named = is_telling(reference, name.text) or reference.role is Role.CALL
    is_whole = (
        reference.form is Form.NAME and not reference.is_piece and name.text == reference.name
    )
    scope = FileScope(context, reference, stated, is_stated=True)
    tie = Tie.STATED if is_named and is_whole else Tie.NEARBY
    yield Binding(reference, name, stated.tree, scope, Kind.CONTENT, tie)


def bind_to_nearby_files(context: Context, reference: Reference) -> Iterator[Binding]:
    name, named = _token_of(reference), files_named_near(context, reference)
    if name is None or any(_holds(file, name.text) for file in named):
        return
    for file in () if _stated_file(context, reference) else named:
        scope = FileScope(context, reference, file, is_stated=False)
        tie = Tie.LIKELY if scope.siblings_there else Tie.NEARBY
        yield Binding(reference, name, file.tree, scope, Kind.CONTENT, tie)
    # A module is often listed by its bare name, beside the folder that holds it.
    if not (reference.is_piece or reference.parts[1:]) and context.siblings(reference):
        for folder in folders_near(context, reference):
            if not _has_module(folder, name.text):
                modules = ModulesOfFolder(folder)
                yield Binding(reference, name, folder.tree, modules, Kind.CONTENT, Tie.NEARBY)


def _token_of(reference: Reference) -> Token | None:
    """The last part, unless that is so plain that only `sys.modules` as a whole says anything."""
    last = reference.parts[-1]
    is_plain = reference.parts[1:] and not is_telling(reference, last.text) and not reference.base
    is_whole = is_plain and reference.parts[0].text.islower() and reference.mention
    name = reference.subject if is_whole else last
    return None if "*" in name.text or reference.role is Role.IMPORT or len(name.text) < 3 else name


def _stated_file(context: Context, reference: Reference) -> NamedFile | None:
    named = files_named_near(context, reference)
    return next((file for file in named if is_placed_in(context, reference, file)), None)


def _holds(named: NamedFile, name: str) -> bool:
    return any(file.has(name) for file in named.files)


def _home_of(tree: Tree, name: str) -> Place | None:
    usage = find_usage(tree, name)
    definition = definition_of(tree, name) if usage else None
    return definition.place if definition else place_at(tree, usage.use) if usage else None


class FileScope:
    """It `is_stated` if the text puts the name there, and does not merely mention both."""

    def __init__(
        self, context: Context, reference: Reference, named: NamedFile, *, is_stated: bool
    ) -> None:
        self.context, self.reference, self.is_stated = context, reference, is_stated
        self.named, self.tree = named, named.tree

    def find(self, name: str) -> Resolved | None:
        for file in self.named.files:
            if use := next(file.uses(name), None):
                defined = file.definitions(name) if self.context.detailed else []
                if defined and defined[0].fact.kind != "parameter":
                    return Found(place_of(self.tree, file.path, defined[0].fact), defined[0].fact)
                return self._only_borrowed(file, name) or Found(place_at(self.tree, use))
        return None

    def _only_borrowed(self, file: SourceFile, name: str) -> NotIn | None:
        """To import or call a name is not to define it."""
        tree, mention = self.tree, self.reference.mention
        if mention is None or "defined in" not in mention.after[:60] or file.definitions(name):
            return None
        is_imported = any(fact.kind == "import" for fact in file.outline.named(name))
        # The files of a Go package share their names with no import.
        is_called = all(use.after[:1] == b"(" for use in file.uses(name))
        is_borrowed = is_imported or (
            is_called and not (file.outline.open or ownership(file, name))
        )
        home = definition_of(tree, name) if is_borrowed else None
        if home is None:
            return None
        lack = NotIn(Place(tree, file.path), file.path, "definition of", Proof.CLOSED_SET)
        return lack._replace(elsewhere=home.place, is_doubtful=True)

    def find_earlier(self, name: str, time: Time) -> Gone | None:
        tree, history, (_, path, _, files) = self.tree, history_of(self.tree), self.named
        is_certain = len(files) == 1 or (path is not None and "{" in path.name)
        if not is_certain or time.proof is not Proof.DRIFT:
            return None
        for file in files:
            is_changed = history.change_to(time.commit, file.path)
            then = history.file_at(time.commit, file.path) if is_changed else None
            use = next(then.uses(name), None) if then else None
            # The file must have been named by then, too.
            if not (then and use) or (path and self.context.origin(path, tree) is None):
                continue
            is_meant = self.is_stated or self._was_its_own(name, then)
            if removal := is_meant and trace_removal(history, time.commit, file.path, name):
                now = _home_of(tree, removal.successor or name)
                is_doubtful = not self.is_stated and not removal.is_sure
                gone = Gone(place_at(tree, use), time.commit, time.proof, *removal)
                return gone._replace(now=now, scope=file.path, is_doubtful=is_doubtful)
        return None

    def _was_its_own(self, name: str, then: SourceFile) -> bool:
        """The further away a file is named, the more it must have done than use the token."""
        context, reference, (nearness, path, *_) = self.context, self.reference, self.named
        is_odd = is_telling(reference, name) or not name.replace(" ", "").replace("_", "").isalnum()
        is_entry = path is not None and path.role is Role.ENTRY
        is_in_row = is_entry or (nearness <= Nearness.BLOCK and bool(reference.block.table))
        if is_odd and path and (is_in_row or _stands_close(context, reference, path)):
            # A file may stop calling one of our functions without making anything said false.
            is_plain = not context.wording(reference.document).may_tell_of_a_change(reference)
            if is_plain and definition_of(self.tree, name) is None:
                return True
        owner, definitions = ownership(then, name), then.definitions(name)
        if owner is None or not owner.is_defined or nearness is Nearness.SECTION:
            return False
        if definitions and all(found.fact.kind == "parameter" for found in definitions):
            return False
        if reference.in_fence and not is_entry:
            is_shown = reference.role in (Role.KEY, Role.DECLARATION)
            return is_odd and is_shown and nearness is Nearness.LEAD
        is_called = reference.role is Role.CALL and not reference.parts[1:]
        return is_odd or is_called or is_in_row or nearness is Nearness.SENTENCE

    @property
    def siblings_there(self) -> Scope | None:
        """The others of its list, if one file defines nearly all of them and no code has this."""
        reference = self.reference
        others = self.context.siblings(reference)
        siblings = [s.name for s in others if s.form is reference.form and s.name != reference.name]
        if len(siblings) < _ENOUGH_SIBLINGS or reference.parts[1:] or self.tree.has(reference.name):
            return None
        for file in self.named.files[:3]:
            defined = [found[0].fact for name in siblings if (found := file.definitions(name))]
            if len(defined) >= max(_ENOUGH_SIBLINGS, 0.75 * len(siblings)):
                return Scope(file.path, "", file.path, None, members_of(file.path, defined), "")
        return None

    def lack(self, name: str) -> Resolved | None:
        tree, file = self.tree, self.named.files[0]
        if not self.is_stated:
            siblings = self.siblings_there
            is_module = tree.paths.by_stem(name)
            return not_in(tree, siblings, name) if siblings and not is_module else None
        if name in file.path.replace(".", "/").split("/") or file.path in tree.unreadable:
            return None
        if why := _why_open(tree, file, name):
            return Unknown(Reason.OPEN_SCOPE, why)
        comment, elsewhere = next(file.mentions(name), None), _home_of(tree, name)
        place = Place(tree, file.path, comment.line if comment else None)
        # If no file has the name, the path may be the end of another project's.
        proof = Proof.CLOSED_SET if elsewhere else Proof.NAMESPACE
        return NotIn(place, file.path, "", proof, elsewhere=elsewhere)


def _stands_close(context: Context, reference: Reference, path: Reference) -> bool:
    run = context.structure(reference.document).run_of(reference)
    between = words_between(run[0] if path.start < reference.start else run[-1], path)
    return between is not None and len(between.split()) <= _CLOSE_WORDS


def _why_open(tree: Tree, file: SourceFile, name: str) -> str:
    homes = islice(tree.definitions(name), 10) if b"#include" in file.data else ()
    if (b"import *" in file.data and tree.has(name)) or any(file.has(h.file.name) for h in homes):
        return "the file gets it from another"
    if file.path.rpartition(".")[2] in tree.packs["generated.inputs"]:
        return "it may be generated from that file"
    is_in_data = not tree.is_code(file.path) and name.encode() in file.data
    return "it may be part of a longer key" if is_in_data else ""


def _has_module(folder: Place, name: str) -> bool:
    paths = folder.tree.paths.with_stem(name)
    return any(posixpath.dirname(path) == folder.path for path in paths)


class ModulesOfFolder:
    """Only history ties a bare name to a folder."""

    def __init__(self, folder: Place) -> None:
        self.tree, self.folder = folder.tree, folder.path

    def find(self, name: str) -> None:
        return None

    def find_earlier(self, name: str, time: Time) -> Gone | None:
        tree, folder, history = self.tree, self.folder, history_of(self.tree)
        for path in history.vanished_since(time.commit).with_stem(name):
            departure = history.departure(path) if posixpath.dirname(path) == folder else None
            if departure and not tree.file(f"{folder}/__init__.py").has(name):
                now = Place(tree, departure.successor) if departure.successor else None
                gone = Gone(Place(tree, path), *time, departure.commit)
                return gone._replace(now=now, scope=folder, is_doubtful=True)
        return None

    def lack(self, name: str) -> None:
        return None
