"""What a run reports of all that it found: what is new, and what no baseline accepts."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from skillcheck.engine.baseline import DEFAULT_NAME, Baseline
from skillcheck.engine.checkpoints import Checkpoints
from skillcheck.engine.examination import Examination
from skillcheck.engine.findings import findings_of
from skillcheck.engine.ignores import unclosed_comments
from skillcheck.engine.replay import record_notes
from skillcheck.engine.reread import to_reread
from skillcheck.engine.since import Base
from skillcheck.engine.unaccounted import as_finding, unaccounted_of
from skillcheck.model import Finding, Reread, Unaccounted
from skillcheck.plumbing.phrases import plural, short
from skillcheck.repository.snapshot import Index, WorkTree


@dataclass
class Reported:
    findings: list[Finding]
    names: list[Unaccounted]
    reread: tuple[Reread, ...] = ()
    notes: list[str] = field(default_factory=list)
    # What each document was called at the base of --since.
    old_names: Mapping[str, str] = field(default_factory=dict)


def to_report(run: Examination, baseline: Baseline | None, checkpoints: Checkpoints) -> Reported:
    reported = Reported(findings_of(run), unaccounted_of(run))
    if run.workspace.base:
        _keep_new(reported, run, run.workspace.base, checkpoints)
    reported.reread = to_reread(run, reported.findings)
    if baseline:
        _keep_unaccepted(reported, run, baseline)
    reported.notes += [*unclosed_comments(run.documents.sources.values()), *_unread_records(run)]
    return reported


def _keep_new(reported: Reported, run: Examination, commit: str, checkpoints: Checkpoints) -> None:
    """A document with nothing to report has nothing new, so the base judges only the others."""
    files = {finding.file for finding in reported.findings} | {n.file for n in reported.names}
    base = Base(run, commit, files, checkpoints)
    new = base.new_findings(reported.findings)
    older = len(reported.findings) - len(new)
    left_out = f"; {plural(older, 'older finding')} left out" if older else ""
    reported.notes.append(f"reported what is new since {short(commit)}{left_out}")
    reported.findings, reported.names = new, base.new_names(reported.names)
    reported.old_names = base.old_names


def _keep_unaccepted(reported: Reported, run: Examination, baseline: Baseline) -> None:
    findings, names, notes = reported.findings, reported.names, reported.notes
    asked = list(map(as_finding, names))
    stale = [] if run.workspace.base else baseline.stale(run, [*findings, *asked])
    if run.request.write_baseline:
        notes += baseline.rewrite(run, findings, stale)
        reported.findings = []
        written = {(finding.file, finding.subject) for finding in findings}
        names = [name for name in names if (name.file, name.subject) not in written]
    else:
        reported.findings = baseline.unaccepted(findings, reported.old_names)
        if accepted := len(findings) - len(reported.findings):
            notes.append(f"{plural(accepted, 'finding')} accepted by {baseline.path.name}")
        notes += [
            f"a baseline entry no longer matches; --write-baseline drops it: {' '.join(entry[:3])}"
            for entry in stale
        ]
    reported.names = [n for n in names if not baseline.accepts(as_finding(n), reported.old_names)]
    if accepted := len(names) - len(reported.names):
        notes.append(f"{plural(accepted, 'unaccounted name')} accepted by {baseline.path.name}")
    if any(baseline.accepts(f, reported.old_names) != baseline.accepts(f, {}) for f in findings):
        notes.append("the baseline names a file that was renamed; run --write-baseline")


def _unread_records(run: Examination) -> Iterator[str]:
    """A rule such as `*.json` easily hides them from git, and so from this run and from CI."""
    home = run.workspace.home
    if home.repo is None or not isinstance(home, WorkTree | Index):
        return
    name = DEFAULT_NAME
    if not run.request.baseline and name not in home.files and os.path.isfile(home.root / name):
        if home.repo.ignored([name]):
            yield f"{name} does not count, as git ignores it; run git add -f {name}"
        elif not run.request.write_baseline:
            yield f"{name} does not count, as git does not track it; run git add {name}"
    yield from record_notes(run)
