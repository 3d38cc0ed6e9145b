"""The record on disk: a file for each document, and in it a line for each answer."""

from __future__ import annotations

import json
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from skillcheck import limits
from skillcheck.errors import SkillcheckError, Unreadable
from skillcheck.plumbing.encoding import decode
from skillcheck.plumbing.files import write_atomically
from skillcheck.repository.snapshot import Snapshot, WorkTree
from skillcheck.review.passages import digest
from skillcheck.review.record import Entry, from_json, to_json

FOLDER = "skillcheck-reviews"
# git ignores this folder. It has the lock, and the answers about documents that git ignores.
_LOCAL = f"{FOLDER}/local"
_VERSION_1 = f"{FOLDER}.json"
_HEADER = {"format": FOLDER, "version": 2}
_SUFFIX = ".jsonl"
_NAME_CHARACTERS = 80
# With it, git keeps the lines that two branches add at one place.
ATTRIBUTES, _UNION = f"{FOLDER}/.gitattributes", f"*{_SUFFIX} merge=union\n".encode()


def read_record(snapshot: Snapshot) -> list[Entry]:
    """That of the state that is checked. A work tree's counts even if git ignores it."""
    if isinstance(snapshot, WorkTree) and snapshot.shows_untracked:
        files = _read_from_disk(snapshot)
    else:
        files = {path: _read(snapshot, path) for path in snapshot.files if _is_record(path)}
    return [entry for path in sorted(files) for entry in files[path]]


def update_record(
    snapshot: Snapshot,
    change: Callable[[list[Entry]], Iterable[Entry]],
    is_private: Callable[[str], bool],
) -> None:
    """Reads the record again under a lock, so that runs at the same time lose no answer."""
    from filelock import FileLock

    root = snapshot.root
    _require_plain_folders(root)
    (root / _LOCAL).mkdir(parents=True, exist_ok=True)
    with FileLock(root / _LOCAL / "lock"):
        if not os.path.lexists(root / _LOCAL / ".gitignore"):
            write_atomically(root / _LOCAL / ".gitignore", b"*\n")
        old = _read_from_disk(snapshot)
        local = {e.file for path in old if path.startswith(f"{_LOCAL}/") for e in old[path]}
        # git cannot be asked about a document that is gone.
        gone = {file for file in local if not os.path.lexists(root / file)}
        new: dict[str, list[Entry]] = defaultdict(list)
        for entry in dict.fromkeys(change([e for path in sorted(old) for e in old[path]])):
            new[_path_for(entry.file, entry.file in gone or is_private(entry.file))].append(entry)
        changed = {p: _serialised(p, e) for p, e in new.items() if set(e) != set(old.get(p, ()))}
        is_shared = any(not path.startswith(f"{_LOCAL}/") for path in changed)
        if is_shared and not os.path.lexists(root / ATTRIBUTES):
            changed[ATTRIBUTES] = _UNION
        for path, data in changed.items():
            write_atomically(root / path, data)
        for path in old.keys() - new.keys():  # last, so that a crash loses nothing
            (root / path).unlink(missing_ok=True)


def shared_files(root: Path) -> list[str]:
    """Those on disk that are meant to be committed."""
    return [path for path in _on_disk(root) if not path.startswith(f"{_LOCAL}/")]


def _is_record(path: str) -> bool:
    return path == _VERSION_1 or (path.startswith(f"{FOLDER}/") and path.endswith(_SUFFIX))


def _path_for(document: str, is_private: bool) -> str:
    """One flat name, which no ignore pattern for the document's folders matches."""
    name = "-".join(re.findall(r"[a-z0-9]+", document.lower()))[-_NAME_CHARACTERS:].strip("-")
    return f"{_LOCAL if is_private else FOLDER}/{name or 'file'}-{digest(document, 6)}{_SUFFIX}"


def _require_plain_folders(root: Path) -> None:
    for path in (FOLDER, _LOCAL, f"{_LOCAL}/lock"):
        if os.path.islink(root / path):
            raise SkillcheckError(f"{path} cannot be used, since it is a link")


def _on_disk(root: Path) -> list[str]:
    found = [path for folder in (FOLDER, _LOCAL) for path in (root / folder).glob(f"*{_SUFFIX}")]
    paths = sorted(path.relative_to(root).as_posix() for path in found)
    return paths + [_VERSION_1] * os.path.lexists(root / _VERSION_1)


def _read_from_disk(snapshot: Snapshot) -> dict[str, list[Entry]]:
    """What a sparse checkout leaves out comes from the index."""
    _require_plain_folders(snapshot.root)
    disk = WorkTree(snapshot.root, None, None)
    disk.add_untracked(_on_disk(snapshot.root))
    files = {path: _read(snapshot, path) for path in snapshot.sparse if _is_record(path)}
    for path in disk.files:
        try:
            files[path] = _read(disk, path)
        except SkillcheckError:
            if os.path.lexists(disk.root / path):  # else another run has just removed it
                raise
    return files


def _read(snapshot: Snapshot, path: str) -> list[Entry]:
    try:
        if path in snapshot.symlinks:
            raise Unreadable("it is a link")
        text = decode(snapshot.read(path, limits.REVIEW_BYTES)).text
        return list(_version_1(text) if path == _VERSION_1 else _version_2(path, text))
    except (ValueError, Unreadable, RecursionError) as error:
        why = f"it is not valid JSON: {error}" if isinstance(error, json.JSONDecodeError) else error
        raise SkillcheckError(
            f"{path} cannot be used, since {why}; repair it, restore it with git, or delete it"
        ) from None


def _require_version(path: str, header: object, version: int) -> None:
    if not isinstance(header, dict) or header.get("format") != FOLDER:
        raise ValueError("it is not a review file")
    if header.get("version") != version:
        raise SkillcheckError(
            f"{path} has version {header.get('version')!r}, which needs a newer skillcheck"
        )


def _entry(row: object, place: str) -> Entry:
    try:
        return from_json(row)
    except TypeError:
        raise ValueError(f"its {place} is damaged") from None


def _version_1(text: str) -> Iterator[Entry]:
    content = json.loads(text)
    _require_version(_VERSION_1, content, 1)
    if not isinstance(content.get("answers"), list):
        raise ValueError("it has no list of answers")
    for number, row in enumerate(content["answers"], 1):
        yield _entry(row, f"answer number {number}")


def _version_2(path: str, text: str) -> Iterator[Entry]:
    """A merge may repeat the header."""
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                row = json.loads(line)
            except json.JSONDecodeError as error:
                raise ValueError(f"its line {number} is not valid JSON: {error.msg}") from None
            if number == 1 or (isinstance(row, dict) and "format" in row):
                _require_version(path, row, 2)
            else:
                yield _entry(row, f"line {number}")


def _serialised(path: str, entries: Iterable[Entry]) -> bytes:
    # Without the merge attribute, git merges changes to two lines only if another is between them.
    rows = sorted(json.dumps(to_json(entry), ensure_ascii=False) for entry in entries)
    data = ("\n\n".join([json.dumps(_HEADER), *rows]) + "\n").encode("utf-8", "backslashreplace")
    if len(data) > limits.REVIEW_BYTES:
        raise SkillcheckError(f"{path} would pass its limit of {limits.REVIEW_BYTES} bytes")
    return data
