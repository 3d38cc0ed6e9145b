"""Where one change took a file or folder, and whether its content proves that."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from skillcheck.codebase.history.change import Change, Reader
from skillcheck.codebase.history.contents import shared_content, telling_lines
from skillcheck.codebase.source import SourceFile
from skillcheck.errors import Unreadable
from skillcheck.repository.git import FileChange

_SURE = 0.7
_SURE_FOR_NAMESAKE = 0.4
_LIKELY = 0.4
_CLEAR_LEAD = 0.1
_SPLIT_OFF = 0.15
_COMPARED_FILES = 200
_EMPTY_BLOBS = ("e69de29bb2d1d643", "473a0f4c3be8a936")  # in SHA-1 and in SHA-256

Counting = Callable[[str], int]


class Move(NamedTuple):
    path: str
    is_sure: bool


def find_move(change: Change, path: str, files_before: Counting) -> Move | None:
    """`files_before` counts the files that a folder held before the change."""
    if path not in change.removed:
        return _folder_move(change, path, files_before)
    move = _file_move(change, path)
    if move and move.is_sure:
        return move
    return _into_package(change, path) or _with_its_folder(change, path, files_before) or move


def _file_move(change: Change, path: str) -> Move | None:
    row = change.renames.get(path)
    if row is None or (row.old or "").startswith(_EMPTY_BLOBS):
        return None
    is_identical = row.similarity == 100
    try:
        old, new = change.before(path), change.after(row.path)
    except Unreadable:
        return Move(row.path, is_identical)
    if not old.data:  # it is binary
        return Move(row.path, is_identical)
    shared = shared_content(old, [new])
    is_namesake = posixpath.basename(path) == posixpath.basename(row.path)
    if not (is_identical or is_namesake) and (not shared or _has_rival(change, new, shared)):
        return None
    if is_namesake or is_identical:
        return Move(row.path, shared >= (_SURE_FOR_NAMESAKE if is_namesake else _SURE))
    return Move(row.path, shared >= _SURE and not _was_split(change, old, new))


def _was_split(change: Change, old: SourceFile, new: SourceFile) -> bool:
    """Whether a good part of it went to other new files, so that it has no one successor."""
    ours, ending = telling_lines(old), posixpath.splitext(old.path)[1]
    lost, elsewhere = ours - telling_lines(new), set[str]()
    others = sorted(path for path in change.added if path.endswith(ending))
    for path in others[:_COMPARED_FILES] if lost else ():
        with suppress(Unreadable):
            elsewhere |= lost & telling_lines(change.after(path))
    return sum(map(len, elsewhere)) > _SPLIT_OFF * sum(map(len, ours))


def _has_rival(change: Change, new: SourceFile, shared: float) -> bool:
    """Whether another deleted file is as much in the new one, which then merges the two."""
    ending = posixpath.splitext(new.path)[1]
    deleted = sorted(p for p in change.removed if p not in change.renames and p.endswith(ending))
    for path in deleted[:_COMPARED_FILES]:
        with suppress(Unreadable):
            if shared_content(change.before(path), [new]) >= max(_LIKELY, shared - _CLEAR_LEAD):
                return True
    return False


def _into_package(change: Change, path: str) -> Move | None:
    """`a.py` became `a/__init__.py`, perhaps with its content spread over the package."""
    folder = path.removesuffix(".py")
    if f"{folder}/__init__.py" not in change.added:
        return None
    others = (old for old, row in change.renames.items() if row.path == f"{folder}/__init__.py")
    if any(old != path and _file_move(change, old) for old in others):
        return None
    files = [change.after(new) for new in change.added if new.startswith(f"{folder}/")]
    shared = shared_content(change.before(path), files)
    return Move(f"{folder}/__init__.py", shared >= _SURE_FOR_NAMESAKE)


def _with_its_folder(change: Change, path: str, files_before: Counting) -> Move | None:
    """A file that has nothing of its own to show goes where the files beside it went."""
    folder, name = posixpath.split(path)
    move = _folder_move(change, folder, files_before) if folder else None
    if move is None or f"{move.path}/{name}" not in change.added:
        return None
    return Move(f"{move.path}/{name}", move.is_sure and not telling_lines(change.before(path)))


def _folder_move(change: Change, folder: str, files_before: Counting) -> Move | None:
    gone = sorted(path for path in change.removed if path.startswith(f"{folder}/"))
    gone = gone[:: 1 + len(gone) // _COMPARED_FILES]
    moves = {old: move.path for old in gone if (move := _file_move(change, old)) and move.is_sure}
    votes = Counter(
        new.removesuffix(old[len(folder) :])
        for old, new in moves.items()
        if new.endswith(old[len(folder) :])
    )
    target = max(votes, key=votes.__getitem__, default=None)
    # A folder whose files went up into its parent was dissolved, not moved.
    if target is None or folder.startswith(f"{target}/"):
        return None
    arrived = sum(
        moves.get(old, "").startswith(f"{target}/") or target + old[len(folder) :] in change.added
        for old in gone
    )
    if arrived * 2 <= len(gone) or _is_merged(change, folder, target, files_before):
        return None
    # Files that joined a larger folder did not make it theirs.
    return Move(target, arrived * 3 >= len(gone) * 2 and files_before(target) < arrived)


def _is_merged(change: Change, folder: str, target: str, files_before: Counting) -> bool:
    """Whether another folder, at least half as large, was emptied into the same one."""
    sources = Counter(
        old.removesuffix(row.path[len(target) :])
        for old, row in change.renames.items()
        if row.path.startswith(f"{target}/") and old.endswith(row.path[len(target) :])
    )
    return any(
        2 * count > sources[folder]
        and files_before(other) == sum(path.startswith(f"{other}/") for path in change.removed)
        for other, count in sources.items()
        if other != folder
    )


def with_renames(rows: Sequence[FileChange], before: Reader, after: Reader) -> list[FileChange]:
    """Pairs deleted files with new ones, the best matches first. git does that only if staged."""
    added = [row.path for row in rows if row.exists and row.old is None]
    pairs = []
    for gone in (row for row in rows if row.old and not row.exists):
        old, name = before(gone.path), posixpath.basename(gone.path)
        alike = [path for path in added if path.endswith(name.rpartition(".")[2])]
        alike.sort(key=lambda path: posixpath.basename(path) != name)
        for path in alike[:_COMPARED_FILES]:
            if old and old.data and (new := after(path)):
                score = 100 if old.data == new.data else int(99 * shared_content(old, [new]))
                pairs.append(FileChange(path, gone.old, True, gone.path, score))

    def rank(row: FileChange) -> tuple[int, int]:
        return row.similarity, len(posixpath.commonprefix([row.path[::-1], str(row.source)[::-1]]))

    renames, taken = [], set[str | None]()
    for row in sorted(pairs, key=rank, reverse=True):
        if row.similarity >= 100 * _LIKELY and taken.isdisjoint((row.path, row.source)):
            renames.append(row)
            taken.update((row.path, row.source))
    return [*renames, *(row for row in rows if row.path not in taken)]
