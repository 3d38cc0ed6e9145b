"""What is kept of an answer. It holds nothing that a moved line would change."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from types import UnionType
from typing import Any, Literal, NamedTuple, get_args, get_origin, get_type_hints

from skillcheck.model import Answer

NameKind = Literal["external", "example", "created", "generated", "past", "prose", "false"]
SearchKind = Literal["files", "definitions", "matches"]
OBJECTING: tuple[Answer, ...] = ("false", "code-wrong")


class Ground(NamedTuple):
    """A definition by its dotted `name` and `fingerprint`, whole lines by their `text`, or both.

    A fingerprint without a name is that of the whole file. Where the definition, or else the file,
    has the same lines more than once, `occurrence` counts the earlier ones.
    """

    file: str
    name: str = ""
    fingerprint: str = ""
    text: str = ""
    root: str = ""
    is_document: bool = False
    occurrence: int = 0


class Absence(NamedTuple):
    """Text that no code holds, `within` a file or folder, or else anywhere in the tree."""

    text: str
    within: str = ""
    root: str = ""


class Search(NamedTuple):
    """A search that skillcheck repeats, with a digest of what it found."""

    kind: SearchKind
    pattern: str
    digest: str
    within: str = ""
    root: str = ""


Proof = Ground | Absence | Search


class Objection(NamedTuple):
    """Words of a passage that are at odds with the code. Without proof, a rule must refute them.

    `occurrence` counts from 0. `sentence` lets the objection outlast an edit to its neighbours.
    `replacement` takes the place of `replaces`, or else of the words.
    """

    words: str
    why: str
    quotes: tuple[Ground, ...] = ()
    absent: tuple[Absence, ...] = ()
    searches: tuple[Search, ...] = ()
    occurrence: int = 0
    sentence: str = ""
    replaces: str = ""
    replacement: str | None = None
    blames_code: bool = False

    @property
    def proofs(self) -> tuple[Proof, ...]:
        return (*self.quotes, *self.absent, *self.searches)


class Review(NamedTuple):
    """The answer for one passage. `opening` is only for whoever reads the record.

    `context` is a digest of what introduces the passage, and `reported` has the rules' findings
    that the reviewer saw. A partial review has objections, but nobody has read the rest.
    """

    file: str
    id: str
    opening: str
    verdict: Answer
    objections: tuple[Objection, ...] = ()
    quotes: tuple[Ground, ...] = ()
    absent: tuple[Absence, ...] = ()
    searches: tuple[Search, ...] = ()
    rests_on: tuple[Ground, ...] = ()
    context: str = ""
    reported: tuple[str, ...] = ()
    is_partial: bool = False

    @property
    def proofs(self) -> tuple[Proof, ...]:
        return (*self.quotes, *self.absent, *self.searches)

    @property
    def all_quotes(self) -> Iterator[Ground]:
        yield from self.quotes
        yield from (quote for objection in self.objections for quote in objection.quotes)

    def with_objections(self, objections: tuple[Objection, ...]) -> Review:
        if not objections:
            return self
        is_false = not all(objection.blames_code for objection in objections)
        return self._replace(objections=objections, verdict="false" if is_false else "code-wrong")


class NameAnswer(NamedTuple):
    """Why the tree lacks a name, for the one sentence of which `sentence` is a digest."""

    file: str
    name: str
    sentence: str
    kind: NameKind
    why: str = ""
    replaces: str = ""
    replacement: str | None = None

    @property
    def key(self) -> tuple[str, str, str]:
        return self.file, self.name, self.sentence


Entry = Review | NameAnswer


def to_json(value: Any) -> Any:
    """Without the fields that have their default."""
    if hasattr(value, "_asdict"):
        defaults = value._field_defaults
        return {k: to_json(v) for k, v in value._asdict().items() if defaults.get(k, ...) != v}
    return list(map(to_json, value)) if isinstance(value, tuple) else value


def from_json(row: Any) -> Entry:
    """Raises TypeError for a field that is missing, unknown or of the wrong kind."""
    entry: Entry = _typed(NameAnswer if isinstance(row, dict) and "name" in row else Review, row)
    if isinstance(entry, Review) and (entry.verdict in OBJECTING) != bool(entry.objections):
        raise TypeError
    return entry


_fields = cache(get_type_hints)


def _typed(kind: Any, value: Any) -> Any:
    if type(value) is kind:
        return value
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is tuple and isinstance(value, list):
        return tuple(_typed(arguments[0], item) for item in value)
    if (origin is Literal and value in arguments) or (
        origin is UnionType and type(value) in arguments
    ):
        return value
    if hasattr(kind, "_fields") and isinstance(value, dict):
        return kind(**{key: _typed(_fields(kind).get(key), item) for key, item in value.items()})
    raise TypeError
