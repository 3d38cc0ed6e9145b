"""Which families of names a repository owns, builds from parts, or nearly has."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Literal, NamedTuple

from skillcheck.codebase.source import Occurrence, SourceFile

if TYPE_CHECKING:
    from skillcheck.codebase.tree import Tree

_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z\d]+")
# What follows the first piece of a name that is pasted or formatted, and what precedes the last.
_JOINED_AFTER = re.compile(rb"\s*##|\{|\$|%[sd(]|[\"']")
_JOINED_BEFORE = re.compile(rb"(?:##\s*|\}|%[sd]|\+\s*[\"'])$")
_SAMPLE = 200


class Sibling(NamedTuple):
    name: str
    place: Occurrence


def words_of(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def prefixes_of(name: str) -> list[str]:
    """`A_B_C` gives `A_B_` and `A_`."""
    cuts = [found.end() for found in re.finditer(r"(?<=[^_])_(?=.)", name)]
    return [name[:cut] for cut in reversed(cuts[:12])]


class Namespaces:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._siblings: dict[tuple[str, str], list[Sibling]] = {}
        self._settings_files: dict[str, list[SourceFile]] = {}
        self._builders: dict[tuple[str, bool], Occurrence | None] = {}

    def siblings(self, prefix: str, kind: Literal["variable", "macro"]) -> list[Sibling]:
        """Some names of this prefix that the code reads from the environment, or #defines."""
        if (prefix, kind) not in self._siblings:
            names = self.tree.words.starting_with(prefix)[: 5 * _SAMPLE]
            found = (self._sibling(name, kind) for name in names if name != prefix)
            self._siblings[prefix, kind] = list(islice(filter(None, found), 12))
        return self._siblings[prefix, kind]

    def _sibling(self, name: str, kind: str) -> Sibling | None:
        for place in islice(self.tree.mentions(name), _SAMPLE):
            is_macro = bool(re.search(rb"#[ \t]*define[ \t]+$", place.before))
            # A helper with any name may do the reading: setting("ACME_DEBUG").
            is_read = place.reads_environment() or bool(re.search(rb"\w\([\"']$", place.before))
            is_kind = is_macro if kind == "macro" else is_read
            if is_kind and not place.file.is_comment(place.offset):
                return Sibling(name, place)
        return None

    def builder_of(self, name: str) -> Occurrence | None:
        """Code that may make this name by token pasting, or from a prefix at run time."""
        for prefix in prefixes_of(name):
            rest = name[len(prefix) :]
            builder = self._builder(prefix, is_prefix=True)
            if builder and self._has_piece(rest):
                return builder
            builder = self._builder(f"_{rest}", is_prefix=False) if len(rest) > 2 else None
            if builder and self._has_piece(prefix[:-1]):
                return builder
        return self._upper_cased(name) if name.isupper() else None

    def _builder(self, piece: str, *, is_prefix: bool) -> Occurrence | None:
        if (piece, is_prefix) not in self._builders:
            uses = islice(self.tree.uses(piece), _SAMPLE)
            if is_prefix:
                joined = (
                    use
                    for use in uses
                    if _JOINED_AFTER.match(use.after) and b"with(" not in use.before[-12:]
                )
            else:
                joined = (use for use in uses if _JOINED_BEFORE.search(use.before[-20:]))
            self._builders[piece, is_prefix] = next(joined, None)
        return self._builders[piece, is_prefix]

    def _has_piece(self, piece: str) -> bool:
        return (
            piece.isdigit()
            or self.tree.has(piece)
            or (piece.isupper() and self.tree.has(piece.lower()))
        )

    @cached_property
    def _name_makers(self) -> list[SourceFile]:
        files = (file for word in ("upper", "env_prefix") for file in self.tree.files_with(word))
        return [file for file in files if b".upper()" in file.data or b"env_prefix" in file.data]

    def _upper_cased(self, name: str) -> Occurrence | None:
        """A settings class may turn its field `dump_ir` into `ACME_DEBUG_DUMP_IR`."""
        owner = name.partition("_")[0]
        if owner not in self._settings_files:
            quoted = re.compile(rb"(?i)[\"']%s_?[\"'{]" % re.escape(owner.encode()))
            self._settings_files[owner] = [f for f in self._name_makers if quoted.search(f.data)]
        for file in self._settings_files[owner]:
            for prefix in prefixes_of(name):
                for use in file.uses(name[len(prefix) :].lower()):
                    starts_line = not use.before.rpartition(b"\n")[2].strip()
                    if starts_line and use.after.lstrip()[:1] in b":=":
                        return use
        return None

    def near_misses(self, name: str) -> Iterator[str]:
        """Names in the tree that are an underscore, a plural or one added word away."""
        words = words_of(name)
        opening = re.match(r"_*([A-Z]+(?![a-z])|[A-Z]?[a-z]+)", name)
        if opening is None or len(words) < 2:
            return
        squeezed = "".join(words)
        for other in (
            *self.tree.words.starting_with(opening[1]),
            *self.tree.words.starting_with(f"_{opening[1]}"),
        ):
            if other == name or not -2 <= len(other) - len(name) <= 14:
                continue
            if words[-1].removesuffix("s") not in other.lower().replace("_", ""):
                continue
            theirs = words_of(other)
            is_respelt = "".join(theirs) in (squeezed, f"{squeezed}s", squeezed.removesuffix("s"))
            shortened = (
                theirs[:at] + theirs[at + 1 :] for at in range(1, len(theirs) - (len(words) < 4))
            )
            if is_respelt or (len(theirs) == len(words) + 1 and words in shortened):
                yield other
