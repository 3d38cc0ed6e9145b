"""Choosing and reading the documents of a run."""

from __future__ import annotations

import json
import os
import posixpath
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from skillcheck import limits
from skillcheck.codebase.paths import folders_of
from skillcheck.engine.request import IgnoredFiles
from skillcheck.engine.unlisted import find_unlisted
from skillcheck.engine.workspace import Workspace, inside
from skillcheck.errors import SkillcheckError, Unreadable
from skillcheck.instructions.bases import joined, project_folder
from skillcheck.instructions.configuration import shown_text
from skillcheck.instructions.discovery import MARKDOWN, decoded, discover, is_prompt, matching
from skillcheck.instructions.references import Form, Role
from skillcheck.model import Source
from skillcheck.packs import Packs
from skillcheck.plumbing import globs
from skillcheck.plumbing.agent_json import is_configuration
from skillcheck.plumbing.encoding import decode
from skillcheck.plumbing.phrases import listed, plural
from skillcheck.repository.git import object_id
from skillcheck.repository.snapshot import Index, Snapshot, WorkTree, walk


@dataclass
class Documents:
    """Each by its real path. `unreadable` gives the reason for those that were not read."""

    sources: dict[str, Source] = field(default_factory=dict)
    unreadable: dict[str, str] = field(default_factory=dict)
    dangling: set[str] = field(default_factory=set)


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
        named = (_expand(workspace, path, known, excluded) for path in workspace.named)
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
    found = find_unlisted(home, workspace.packs, folders_of(home.files) if tree else [""])
    _note_skipped(workspace, found.elsewhere, "outside this repository, or in another one")
    if tree is None:
        _note_skipped(workspace, found.documents - home.files.keys(), "not tracked by git")
        return set()
    ignored = (found.documents | found.material) - tree.files.keys()
    if workspace.ignored_files is IgnoredFiles.NAMED:
        if count := len(found.documents & ignored):
            workspace.notes.append(
                f"left out {plural(count, 'file')} that git ignores; name one to have it shown"
            )
        return found.documents - ignored
    if workspace.ignored_files is IgnoredFiles.INSTRUCTIONS:
        # A skill's scripts belong to it, but its data may be someone's secrets.
        code = workspace.packs["files.code"]
        tree.withheld = {p for p in ignored - found.documents if p.rpartition(".")[2] not in code}
    tree.private |= ignored
    tree.add_untracked(sorted(ignored))
    return found.documents


def _note_skipped(workspace: Workspace, paths: set[str], reason: str) -> None:
    skipped = sorted(paths - matching(workspace.settings.exclude, list(paths), endings=("",)))
    if skipped and not workspace.named:
        count = plural(len(skipped), "path")
        workspace.notes.append(
            f"{count} with instructions not read, as {reason}: {listed(skipped)}"
        )


def _expand(workspace: Workspace, named: Path, known: list[str], excluded: set[str]) -> list[str]:
    home = workspace.home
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
    is_unlisted = not is_listed and os.path.lexists(on_disk)
    if workspace.ignored_files is not IgnoredFiles.INSTRUCTIONS:
        home.private.discard(real)
    elif is_unlisted or (real in home.private and real not in known):
        raise SkillcheckError(f"git ignores {path}, and it is no instruction file")
    if is_unlisted and isinstance(home, WorkTree):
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
    snapshot: Snapshot, packs: Packs, paths: Iterable[str], excluded: set[str]
) -> Documents:
    """Reads these files, and whatever Markdown they import."""
    documents = Documents()
    pending = list(paths)[::-1]
    while pending:
        path = pending.pop()
        try:
            real = snapshot.real_path(path)
            if real is None or real not in snapshot.files:
                documents.dangling.add(path)
                raise Unreadable("it is a link that leads to no file of the repository")
            is_known = real in documents.sources or real in documents.unreadable
            if is_known or (real != path and real in excluded):
                continue
            path = real
            data = snapshot.read(path, limits.DOCUMENT_BYTES)
            text = decode(data).text
            text = shown_text(path, text, packs) if is_configuration(path) else text
            source = Source(snapshot.root, path, data, text, path not in snapshot.sparse)
            imports = (path for path in _imports(snapshot, packs, source) if path not in excluded)
            pending += [path for path in imports if not snapshot.is_left_out(path)]
            documents.sources[path] = source
        except Unreadable as error:
            documents.unreadable[path] = str(error)
    return documents


def _imports(snapshot: Snapshot, packs: Packs, source: Source) -> list[str]:
    """Only a document that has the name of such a file after an @ is parsed for this."""
    bases = [posixpath.dirname(source.path)]
    if "@" in source.text and is_prompt([source.path], packs):
        bases.insert(0, project_folder(source.path))

    def imported(written: str) -> str | None:
        path = decoded(written.partition("#")[0]) if written[:1] not in "/~" else ""
        targets = (joined(base, path) for base in bases if path)
        target = next((t for t in targets if t and snapshot.real_path(t) in snapshot.files), None)
        real = snapshot.real_path(target) if target else None
        is_text = real and (
            real.endswith((*MARKDOWN, ".txt")) or "." not in posixpath.basename(real)
        )
        return real if is_text and real in snapshot.files else None

    rests = (rest[:300].split() or [""] for rest in source.text.split("@")[1:])
    if is_configuration(source.path) or not any(
        imported(words[0].rstrip(".,:;!?*|)")) or words[0][-1:] == "\\" for words in rests
    ):
        return []

    def targets() -> bytes:
        from skillcheck.instructions.extract import read_references

        links = read_references(source.path, source.text, packs).of_form(Form.LINK)
        return json.dumps([link.name for link in links if link.role is Role.IMPORT]).encode()

    written = json.loads(snapshot.store.recall(f"imports {object_id(source.data)}", targets))
    return list(filter(None, map(imported, written)))
