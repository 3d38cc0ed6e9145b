"""Choosing and reading the documents of a run."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from skillcheck import limits
from skillcheck.engine.workspace import Workspace, inside
from skillcheck.errors import SkillcheckError, Unreadable
from skillcheck.inquiry.places import link_path
from skillcheck.instructions.claims import LinkClaim
from skillcheck.instructions.discovery import MARKDOWN, discover, matching
from skillcheck.model import Source
from skillcheck.packs import Packs
from skillcheck.plumbing import globs
from skillcheck.plumbing.encoding import decode
from skillcheck.repository.snapshot import Snapshot, WorkTree, walk

if TYPE_CHECKING:
    from skillcheck.instructions.extract.reading import Reading

DANGLING = "it is a link that leads to no file of the repository"


@dataclass
class Documents:
    """Each by its real path. `unreadable` gives the reason for those that were not read."""

    sources: dict[str, Source] = field(default_factory=dict)
    readings: dict[str, Reading] = field(default_factory=dict)
    unreadable: dict[str, str] = field(default_factory=dict)


def choose(workspace: Workspace) -> tuple[list[str], set[str]]:
    """The files to check, and those that the settings exclude. A named file is never excluded."""
    home, settings = workspace.home, workspace.settings
    try:
        known = discover(home, workspace.packs, settings.include)
        excluded = (
            matching(settings.exclude, [*known, *home.files], endings=("",))
            if settings.exclude
            else set()
        )
        if not workspace.named:
            return [path for path in known if path not in excluded], excluded
        named = (_expand(home, path, known, excluded) for path in workspace.named)
        return sorted({path for paths in named for path in paths}), excluded
    except Unreadable as error:
        raise SkillcheckError(f"a pattern of files cannot be used: {error}") from None


def _expand(home: Snapshot, named: Path, known: list[str], excluded: set[str]) -> list[str]:
    path = inside(home.root, named)
    if path is None:
        if not os.path.lexists(named):
            raise SkillcheckError(f"{named} does not exist")
        raise SkillcheckError(
            f"{named} is outside {home.root}; check each repository's files in a run of their own"
        )
    if path == ".":
        return [file for file in known if file not in excluded]
    real = home.real_path(path)
    if real is None or (
        real not in home.files and path in home.files and not (home.root / real).is_dir()
    ):
        return [path]
    on_disk = home.root / real
    is_listed = real in home.files or any(file.startswith(f"{real}/") for file in home.files)
    if not is_listed and isinstance(home, WorkTree) and os.path.lexists(on_disk):
        # git ignores it, but the user asks for it by name.
        home.add_untracked(
            walk(home.root, on_disk) if on_disk.is_dir() and not on_disk.is_symlink() else [real]
        )
    if real in home.files:
        return [real]
    is_folder = any(file.startswith(f"{real}/") for file in home.files) or on_disk.is_dir()
    if is_folder:
        files = (file for file in home.files if file.endswith(MARKDOWN) or file in known)
        return [file for file in files if file.startswith(f"{real}/") and file not in excluded]
    if (globs.is_glob(path) or "{" in path) and (found := matching([path], list(home.files))):
        return sorted(found - excluded)
    raise SkillcheckError(f"{path} does not exist in {home.root}")


def read_documents(
    snapshot: Snapshot,
    packs: Packs,
    paths: Iterable[str],
    excluded: set[str],
    is_wanted: Callable[[str, str], bool] | None = None,
) -> Documents:
    """Reads these files, and whatever Markdown they import. Only wanted ones are parsed."""
    documents = Documents()
    pending = list(paths)[::-1]
    while pending:
        path = pending.pop()
        try:
            real = snapshot.real_path(path)
            if real is None or real not in snapshot.files:
                raise Unreadable(DANGLING)
            if (
                real in documents.sources
                or real in documents.unreadable
                or (real != path and real in excluded)
            ):
                continue
            path = real
            data = snapshot.read(path, limits.DOCUMENT_BYTES)
            source = Source(snapshot.root, path, data, decode(data).text)
            if is_wanted is None or is_wanted(path, source.text):
                from skillcheck.instructions.extract import read_claims

                reading = documents.readings[path] = read_claims(path, source.text, packs)
                pending += [path for path in _imports(snapshot, reading) if path not in excluded]
            documents.sources[path] = source
        except Unreadable as error:
            documents.unreadable[path] = str(error)
    return documents


def _imports(snapshot: Snapshot, reading: Reading) -> list[str]:
    claims = (claim for claim in reading.of_kind(LinkClaim) if claim.style == "import")
    targets = (
        link_path(reading.document, claim.target.partition("#")[0])
        for claim in claims
        if claim.target[0] not in "/~"
    )
    real = (snapshot.real_path(target) for target in targets if target)
    files = (path for path in real if path and path in snapshot.files)
    return [
        path
        for path in files
        if path.endswith((*MARKDOWN, ".txt")) or "." not in posixpath.basename(path)
    ]
