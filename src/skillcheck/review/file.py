"""The review file: one answer a line, sorted, with nothing in it that a moved line would change."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from skillcheck import limits
from skillcheck.errors import SkillcheckError, Unreadable
from skillcheck.model import Answer
from skillcheck.plumbing.encoding import decode
from skillcheck.plumbing.files import write_atomically
from skillcheck.repository.snapshot import Snapshot, WorkTree
from skillcheck.review.grounds import Absence, Ground

NAME = "skillcheck-reviews.json"
FORMAT = "skillcheck-reviews"
VERSION = 1
ANSWERS: tuple[Answer, ...] = ("holds", "false", "unclear", "no-claim")

_Row = TypeVar("_Row", Ground, Absence)


class Objection(NamedTuple):
    """Words of a passage that a model found false, with its proof."""

    words: str
    why: str
    quotes: tuple[Ground, ...] = ()
    absent: tuple[Absence, ...] = ()


class Review(NamedTuple):
    """The answer for one passage. `opening` is only for whoever reads the file."""

    file: str
    id: str
    opening: str
    verdict: Answer
    objections: tuple[Objection, ...] = ()
    quotes: tuple[Ground, ...] = ()
    absent: tuple[Absence, ...] = ()
    rests_on: tuple[Ground, ...] = ()

    @property
    def all_quotes(self) -> list[Ground]:
        return [*self.quotes, *(q for objection in self.objections for q in objection.quotes)]

    @property
    def all_absent(self) -> list[Absence]:
        return [*self.absent, *(a for objection in self.objections for a in objection.absent)]


def read_reviews(snapshot: Snapshot) -> list[Review]:
    """Those of the state that is checked. A work tree's file counts even if git ignores it."""
    if NAME in snapshot.files:
        return _read(snapshot)
    is_on_disk = isinstance(snapshot, WorkTree) and snapshot.shows_untracked
    return _read_from_disk(snapshot.root) if is_on_disk else []


def update_reviews(root: Path, change: Callable[[list[Review]], Iterable[Review]]) -> None:
    """Reads the file again under a lock, so that two runs at once lose no answer."""
    from tempfile import gettempdir

    from filelock import FileLock

    lock = f"{FORMAT}-{sha256(os.fsencode(root)).hexdigest()[:16]}.lock"
    with FileLock(Path(gettempdir(), lock)):
        data = _serialised(change(_read_from_disk(root)))
        if len(data) > limits.REVIEW_BYTES:
            raise SkillcheckError(f"{NAME} would pass its limit of {limits.REVIEW_BYTES} bytes")
        write_atomically(root / NAME, data)


def _read_from_disk(root: Path) -> list[Review]:
    if not os.path.lexists(root / NAME):
        return []
    disk = WorkTree(root, None, None)
    disk.add_untracked([NAME])
    return _read(disk)


def _read(snapshot: Snapshot) -> list[Review]:
    try:
        if NAME in snapshot.symlinks:
            raise Unreadable("it is a link")
        return _parsed(json.loads(decode(snapshot.read(NAME, limits.REVIEW_BYTES)).text))
    except (ValueError, Unreadable, RecursionError) as error:
        why = f"it is not valid JSON: {error}" if isinstance(error, json.JSONDecodeError) else error
        raise SkillcheckError(
            f"{NAME} cannot be used, since {why}; repair it, restore it with git, or delete it"
        ) from None


def _parsed(content: Any) -> list[Review]:
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise ValueError("it is not a review file")
    if content.get("version") != VERSION:
        raise SkillcheckError(
            f"{NAME} has version {content.get('version')!r}, which needs a newer skillcheck"
        )
    if not isinstance(content.get("answers"), list):
        raise ValueError("it has no list of answers")
    reviews = []
    for number, entry in enumerate(content["answers"], 1):
        try:
            reviews.append(_review(**entry))
        except TypeError:
            raise ValueError(f"its answer number {number} is damaged") from None
    return reviews


def _review(file: Any, id: Any, opening: Any, verdict: Any, **lists: Any) -> Review:
    """Raises TypeError for a field that is missing, unknown or of the wrong kind."""
    _require_text([file, id, opening])
    objections = tuple(_objection(**entry) for entry in lists.pop("objections", ()))
    if verdict not in ANSWERS or (verdict == "false") != bool(objections):
        raise TypeError
    absent = _rows(Absence, lists.pop("absent", ()))
    grounds = {key: _rows(Ground, rows) for key, rows in lists.items()}
    return Review(file, id, opening, verdict, objections, absent=absent, **grounds)


def _objection(words: Any, why: Any, quotes: Any = (), absent: Any = ()) -> Objection:
    _require_text([words, why])
    if not (quotes or absent):
        raise TypeError
    return Objection(words, why, _rows(Ground, quotes), _rows(Absence, absent))


def _rows(kind: type[_Row], entries: Any) -> tuple[_Row, ...]:
    rows = tuple(kind(**entry) for entry in entries)
    _require_text(value for row in rows for value in row)
    return rows


def _require_text(values: Iterable[object]) -> None:
    if not all(isinstance(value, str) for value in values):
        raise TypeError


def _plain(value: Any) -> Any:
    """As JSON, without the fields that are empty and may be left out."""
    if hasattr(value, "_asdict"):
        fields = value._asdict().items()
        return {k: _plain(v) for k, v in fields if v or k not in value._field_defaults}
    return list(map(_plain, value)) if isinstance(value, tuple) else value


def _serialised(reviews: Iterable[Review]) -> bytes:
    # git merges changes to two lines only if another line stands between them.
    ordered = sorted(reviews, key=lambda review: (review.file, review.id))
    rows = ",\n\n".join(json.dumps(_plain(review), ensure_ascii=False) for review in ordered)
    text = f'{{"format": "{FORMAT}", "version": {VERSION}, "answers": [\n\n{rows}\n\n]}}\n'
    return text.encode("utf-8", "backslashreplace")
