"""Choosing and reading the documents of a run."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from skillcheck import limits
from skillcheck.codebase.paths import PathIndex
from skillcheck.engine.unlisted import find_unlisted
from skillcheck.engine.workspace import Workspace, inside
from skillcheck.errors import SkillcheckError, Unreadable
from skillcheck.inquiry.places import link_path
from skillcheck.instructions.claims import LinkClaim
from skillcheck.instructions.discovery import MARKDOWN, discover, matching
from skillcheck.model import Source
from skillcheck.packs import Packs
from skillcheck.plumbing import globs
from skillcheck.plumbing.encoding import decode
from skillcheck.plumbing.phrases import listed, plural
from skillcheck.repository.snapshot import Index, Snapshot, WorkTree, walk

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
        unlisted = _add_unlisted(workspace)
        known = sorted({*discover(home, workspace.packs, settings.include), *unlisted})
        excluded = (
            matching(settings.exclude, [*known, *home.files], endings=("",))
            if settings.exclude
            else set()
        )
        if not workspace.named:
            left_out = {path for path in known if home.is_left_out(path)}
            _note_skipped(workspace, left_out, "outside this sparse checkout, and not fetched")
            return [
                path for path in known if path not in excluded and path not in left_out
            ], excluded
        named = (_expand(home, path, known, excluded) for path in workspace.named)
        return sorted({path for paths in named for path in paths}), excluded
    except Unreadable as error:
        raise SkillcheckError(f"a pattern of files cannot be used: {error}") from None


def _add_unlisted(workspace: Workspace) -> set[str]:
    """Agents load files that git ignores. A run on the work tree takes them in; others say so."""
    home = workspace.home
    if home.repo is None or not isinstance(home, WorkTree | Index):
        return set()
    tree = home if isinstance(home, WorkTree) and home.shows_untracked else None
    # A commit hook must be quick, so it looks only at the root.
    found = find_unlisted(home, workspace.packs, PathIndex(home.files).folders if tree else [""])
    _note_skipped(workspace, found.elsewhere, "outside this repository, or in another one")
    if tree is None:
        _note_skipped(workspace, found.documents - home.files.keys(), "not tracked by git")
        return set()
    tree.add_untracked(sorted(found.documents | found.material))
    return found.documents


def _note_skipped(workspace: Workspace, paths: set[str], reason: str) -> None:
    skipped = sorted(paths - matching(workspace.settings.exclude, list(paths), endings=("",)))
    if skipped and not workspace.named:
        count = plural(len(skipped), "path")
        workspace.notes.append(
            f"{count} with instructions not read, as {reason}: {listed(skipped)}"
        )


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
            source = Source(
                snapshot.root, path, data, decode(data).text, path not in snapshot.sparse
            )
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
    files = (
        path for path in real if path and path in snapshot.files and not snapshot.is_left_out(path)
    )
    return [
        path
        for path in files
        if path.endswith((*MARKDOWN, ".txt")) or "." not in posixpath.basename(path)
    ]
