"""The accepted findings and names with which an old repository adopts the tool."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from skillcheck.engine.baseline_file import Entry, parse_entries, write_entries
from skillcheck.engine.examination import Examination
from skillcheck.engine.places import as_before, narrowed
from skillcheck.engine.request import Request
from skillcheck.engine.workspace import Workspace, inside
from skillcheck.errors import SkillcheckError
from skillcheck.model import UNACCOUNTED, Finding, bare
from skillcheck.plumbing.phrases import plural
from skillcheck.settings import Settings, read_named_file

DEFAULT_NAME = "skillcheck-baseline.json"


class Baseline:
    """The entries of documents that git ignores are kept apart, where no commit can take them."""

    def __init__(self, path: Path, entries: set[Entry], private_path: Path | None) -> None:
        self.path, self._private_path = path, private_path
        self._private: set[Entry] = set()
        if private_path and private_path.exists():
            self._private = parse_entries(private_path, read_named_file(private_path))
        self._entries = entries | self._private
        self._by_subject: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        for entry in self._entries:
            self._by_subject[entry.file, entry.subject].append(entry)

    def _accepting(self, place: Finding) -> list[Entry]:
        """A later release may prove the same mistake by another rule, so any rule matches.

        But to put off a question is not to accept that the name is false.
        """
        return [
            entry
            for entry in self._by_subject.get((place.file, bare(place.subject)), ())
            if (
                entry.scope == place._scope or not (entry.scope and place._scope)
                if entry.rule == place.rule
                else entry.rule != UNACCOUNTED
            )
        ]

    def accepts(self, place: Finding, old_names: Mapping[str, str]) -> bool:
        return bool(self._accepting(place) or self._accepting(as_before(place, old_names)))

    def unaccepted(self, findings: list[Finding], old_names: Mapping[str, str]) -> list[Finding]:
        left = (narrowed(f, lambda place: not self.accepts(place, old_names)) for f in findings)
        return list(filter(None, left))

    def stale(self, run: Examination, reported: list[Finding]) -> list[Entry]:
        """The entries that accept nothing, although this run could have found it."""
        used = {e for finding in reported for p in finding._places for e in self._accepting(p)}
        return sorted(entry for entry in self._entries - used if _was_checked(run, entry))

    def rewrite(self, run: Examination, findings: list[Finding], stale: list[Entry]) -> list[str]:
        """Accepts these findings too, and says what was written."""
        places = [place for finding in findings for place in finding._places]
        replaced = {entry for place in places for entry in self._accepting(place)}
        entries = self._entries.difference(replaced, stale)
        entries.update(Entry(p.file, p.rule, bare(p.subject), p._scope) for p in places)
        home = run.workspace.home
        private = {
            entry
            for entry in entries
            if entry.file in home.private
            or (entry in self._private and entry.file not in run.documents.sources)
        }
        write_entries(self.path, entries - private)
        notes = [f"wrote {plural(len(entries - private), 'finding')} to {self.path.name}"]
        if self._private_path and (private or self._private):
            self._private_path.parent.mkdir(exist_ok=True)
            write_entries(self._private_path, private)
            count = plural(len(private), "finding")
            notes.append(f"kept {count} of files that git ignores in {self._private_path}")
        return notes


def _was_checked(run: Examination, entry: Entry) -> bool:
    workspace, source = run.workspace, run.documents.sources.get(entry.file)
    home, repo = workspace.home, workspace.main.repo
    if entry.rule not in workspace.rules:
        return False
    if source is None:
        return entry.file not in home.files and not os.path.lexists(home.root / entry.file)
    if entry.subject not in " ".join(source.text.split()):
        return True
    judgement = run.judgements[entry.file]
    has_history = repo is not None and not repo.is_shallow and not repo.is_partial
    has_roots = not any(verdict.needs_root for verdict in judgement.verdicts) and all(
        name in workspace.roots for name, root in workspace.settings.roots.items() if root.path
    )
    is_refutable = has_roots and not judgement.unread
    # A folder that is in no repository never had more to go by, but a copy of a clone has lost it.
    return is_refutable and (has_history or (repo is None and _is_verified(run, entry)))


def _is_verified(run: Examination, entry: Entry) -> bool:
    verdicts = run.judgements[entry.file].verdicts
    return any(v.status == "verified" and bare(v.subject.text) == entry.subject for v in verdicts)


def open_baseline(request: Request, workspace: Workspace) -> Baseline | None:
    repo = workspace.home.repo
    private_path = repo.private_folder / "baseline.json" if repo else None
    path, data = _read(request, workspace)
    if data is None and not request.write_baseline:
        return None
    return Baseline(path, set() if data is None else parse_entries(path, data), private_path)


def _read(request: Request, workspace: Workspace) -> tuple[Path, bytes | None]:
    """The baseline's path, and its content if there is such a file or has to be."""
    home, settings, given = workspace.home, workspace.settings, request.baseline
    own = inside(home.root, given.absolute()) if given and request.untrusted else None
    if given and own is None:
        is_new = request.write_baseline and not given.exists()
        return given, None if is_new else read_named_file(given)
    name = own or settings.baseline or DEFAULT_NAME
    settings = settings if name == settings.baseline else Settings()
    path = (settings.folder or home.root) / name
    if not request.write_baseline:
        is_expected = own or settings.baseline or name in home.files
        return path, settings.read(home, name) if is_expected else None
    real = Path(os.path.realpath(path))
    if settings.folder is None and (
        not real.is_relative_to(home.root) or ".git" in real.relative_to(home.root).parts
    ):
        raise SkillcheckError(f"the baseline {name} is outside the repository")
    return real, read_named_file(real) if real.exists() else None
