"""The file of accepted findings with which an old repository adopts the tool."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from skillcheck.engine.examination import Examination
from skillcheck.engine.findings import Key, key_of
from skillcheck.engine.request import Request
from skillcheck.engine.workspace import Workspace, inside
from skillcheck.errors import SkillcheckError, Unreadable
from skillcheck.model import Finding
from skillcheck.plumbing.encoding import decode
from skillcheck.plumbing.files import write_atomically
from skillcheck.plumbing.phrases import plural
from skillcheck.settings import Settings, read_named_file

DEFAULT_NAME = "skillcheck-baseline.json"
FORMAT = "skillcheck-baseline"
VERSION = 1
_FIELDS = ("file", "rule", "subject")


@dataclass
class Baseline:
    path: Path
    entries: frozenset[Key]

    def write(self, entries: set[Key]) -> None:
        """One sorted entry a line, so that the file diffs and merges well."""
        rows = ",\n".join(
            f"    {json.dumps(dict(zip(_FIELDS, e, strict=True)))}" for e in sorted(entries)
        )
        head = f'{{\n  "format": "{FORMAT}",\n  "version": {VERSION},\n  "findings": [\n'
        write_atomically(self.path, f"{head}{rows}{chr(10) * bool(rows)}  ]\n}}\n".encode())

    def entry_for(self, finding: Finding) -> Key | None:
        """A later release may prove the same mistake by another rule, so any rule matches."""
        key = key_of(finding.file, finding.rule, finding.subject)
        return key if key in self.entries else self._by_subject.get((key[0], key[2]))

    @cached_property
    def _by_subject(self) -> dict[tuple[str, str], Key]:
        return {
            (file, subject): (file, rule, subject) for file, rule, subject in sorted(self.entries)
        }

    def apply(self, findings: list[Finding], run: Examination, notes: list[str]) -> list[Finding]:
        """The findings that it does not accept; none, if the run is to write it."""
        workspace, used = run.workspace, set(map(self.entry_for, findings))
        # An entry is stale only if this run could have found it.
        stale = sorted(
            (file, rule, subject)
            for file, rule, subject in self.entries - used
            if rule in workspace.rules and not workspace.base
            if file in run.documents.sources or file not in workspace.home.files
        )
        if run.request.write_baseline:
            entries = set(self.entries - used) - set(stale)
            entries.update(key_of(f.file, f.rule, f.subject) for f in findings)
            self.write(entries)
            notes.append(f"wrote {plural(len(entries), 'finding')} to {self.path.name}")
            return []
        kept = [finding for finding in findings if self.entry_for(finding) is None]
        if len(kept) < len(findings):
            notes.append(
                f"{plural(len(findings) - len(kept), 'finding')} accepted by {self.path.name}"
            )
        notes += [
            f"a baseline entry no longer matches; --write-baseline drops it: {' '.join(entry)}"
            for entry in stale
        ]
        return kept


def open_baseline(request: Request, workspace: Workspace) -> Baseline | None:
    home, settings = workspace.home, workspace.settings
    own = (
        inside(home.root, request.baseline.absolute())
        if request.baseline and request.untrusted
        else None
    )
    if request.baseline and own is None:
        is_new = request.write_baseline and not request.baseline.exists()
        entries = (
            frozenset() if is_new else _parse(request.baseline, read_named_file(request.baseline))
        )
        return Baseline(request.baseline, entries)
    name = own or settings.baseline or DEFAULT_NAME
    settings = settings if name == settings.baseline else Settings()
    path = (settings.folder or home.root) / name
    if not request.write_baseline:
        is_expected = own or settings.baseline or name in home.files
        return Baseline(path, _parse(path, settings.read(home, name))) if is_expected else None
    real = Path(os.path.realpath(path))
    if settings.folder is None and (
        not real.is_relative_to(home.root) or ".git" in real.relative_to(home.root).parts
    ):
        raise SkillcheckError(f"the baseline {name} is outside the repository")
    return Baseline(real, _parse(path, read_named_file(real)) if real.exists() else frozenset())


def _parse(path: Path, data: bytes) -> frozenset[Key]:
    try:
        content = json.loads(decode(data).text)
    except (ValueError, Unreadable, RecursionError) as error:
        raise SkillcheckError(f"the baseline {path} is not valid JSON: {error}") from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise SkillcheckError(f"{path} is not a skillcheck baseline")
    if content.get("version") != VERSION:
        raise SkillcheckError(
            f"the baseline {path} has version {content.get('version')!r}, "
            f"which needs a newer skillcheck"
        )
    entries = content.get("findings")
    if not isinstance(entries, list) or not all(map(_is_entry, entries)):
        raise SkillcheckError(
            f"in the baseline {path}, each of findings needs a file, a rule and a subject"
        )
    return frozenset(key_of(*(entry[name] for name in _FIELDS)) for entry in entries)


def _is_entry(entry: object) -> bool:
    return isinstance(entry, dict) and all(isinstance(entry.get(name), str) for name in _FIELDS)
