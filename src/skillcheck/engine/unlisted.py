"""Instruction files that agents load from the disk although git does not list them.

Only the places where agents look are searched, so an ignored tree of packages costs nothing.
"""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile

from skillcheck.instructions.discovery import instruction_files, is_skill
from skillcheck.packs import Packs
from skillcheck.plumbing import globs
from skillcheck.repository.snapshot import Snapshot


@dataclass
class Unlisted:
    """Real paths. `material` is all that the skills among the documents hold."""

    documents: set[str] = field(default_factory=set)
    material: set[str] = field(default_factory=set)
    # Links out of the repository, and other repositories inside it.
    elsewhere: set[str] = field(default_factory=set)


def find_unlisted(snapshot: Snapshot, packs: Packs, folders: Iterable[str]) -> Unlisted:
    """Looks where an agent that works in one of these folders would."""
    found = Unlisted()
    real_paths: dict[str, str] = {}
    for place in _places(snapshot, packs, folders):
        real_paths.update(_files_under(snapshot, place, found.elsewhere))
    new = {name: real for name, real in real_paths.items() if real not in snapshot.files}
    # A tracked skill's ignored files are its output, so only a new skill brings its folder.
    documents = instruction_files(list(new), packs)
    skills = tuple(f"{posixpath.dirname(name)}/" for name in documents if is_skill(name))
    found.material = {real for name, real in new.items() if name.startswith(skills)}
    # An ignored link may also lead to a file that git lists.
    links = [name for name, real in real_paths.items() if name != real and name not in new]
    found.documents = {real_paths[name] for name in documents | instruction_files(links, packs)}
    return found


def _places(snapshot: Snapshot, packs: Packs, folders: Iterable[str]) -> Iterator[str]:
    """The fixed start of each pattern, such as `.claude/rules`, wherever it may exist."""
    starts: dict[str, set[str]] = {}
    for pattern in packs["agents.files"]:
        parts = pattern.removeprefix("**/").split("/")
        fixed = list(takewhile(lambda part: not globs.is_glob(part), parts))
        if fixed and (fixed == parts or fixed[0].startswith(".")):
            starts.setdefault(fixed[0], set()).add("/".join(fixed))
    names = set(starts)
    for folder in folders:
        with suppress(OSError):
            for name in names.intersection(os.listdir(f"{snapshot.root}/{folder}")):
                yield from (posixpath.join(folder, start) for start in starts[name])


def _files_under(snapshot: Snapshot, place: str, elsewhere: set[str]) -> Iterator[tuple[str, str]]:
    """Each file's name as an agent reaches it, and its real path."""
    pending = [place] if os.path.exists(snapshot.root / place) else []
    seen = set()
    while pending:
        name = pending.pop()
        real = _real_path(snapshot, name)
        if real is None:
            # A listed link to a file is reported when it is read.
            if name not in snapshot.files or os.path.isdir(snapshot.root / name):
                elsewhere.add(name)
        elif os.path.isfile(snapshot.root / real):
            yield name, real
        elif real and real not in seen and not os.path.exists(snapshot.root / real / "pyvenv.cfg"):
            seen.add(real)
            with suppress(OSError), os.scandir(snapshot.root / real) as entries:
                for entry in sorted(entries, key=lambda entry: entry.name):
                    if entry.is_file(follow_symlinks=False):
                        yield f"{name}/{entry.name}", f"{real}/{entry.name}"
                    elif entry.name != "node_modules":
                        pending.append(f"{name}/{entry.name}")


def _real_path(snapshot: Snapshot, name: str) -> str | None:
    """None if it lies outside this repository's own files."""
    real = os.path.relpath(os.path.realpath(snapshot.root / name), snapshot.root)
    parts = [] if real == "." else real.split(os.sep)
    above = ("/".join(parts[:depth]) for depth in range(1, len(parts) + 1))
    if ".." in parts or ".git" in parts:
        return None
    is_nested = any(os.path.lexists(f"{snapshot.root}/{folder}/.git") for folder in above)
    return None if is_nested else "/".join(parts)
