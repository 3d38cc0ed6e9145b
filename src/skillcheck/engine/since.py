"""`--since`: the difference of two whole runs."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from skillcheck.codebase.history import history_of
from skillcheck.engine.baseline import open_baseline
from skillcheck.engine.checkpoints import Checkpoints
from skillcheck.engine.documents import choose, read_documents
from skillcheck.engine.examination import Examination
from skillcheck.engine.findings import Key, findings_of, key_of
from skillcheck.engine.places import as_before, narrowed
from skillcheck.engine.replay import replay
from skillcheck.engine.unaccounted import unaccounted_of
from skillcheck.engine.workspace import workspace_at
from skillcheck.errors import GitError, SkillcheckError, Unreadable
from skillcheck.model import FAILING, Evidence, Finding, Unaccounted, bare
from skillcheck.plumbing.phrases import short
from skillcheck.resolve.results import Proof
from skillcheck.verdicts import changed


class Base:
    """What the same run would have reported at an earlier commit, for these documents."""

    def __init__(
        self, now: Examination, commit: str, files: Collection[str], checkpoints: Checkpoints
    ) -> None:
        self._now, self._commit = now, commit
        self.old_names = {file: _old_name(now, commit, file) for file in sorted(files)}
        # Whether it failed the run, for each file, rule, subject and scope.
        self._reported: dict[tuple[Key, str], bool] = {}
        self._absent: set[tuple[str, str]] = set()
        self._unfetched: str | None = None
        if files:
            self._take(_examine_base(now, commit, set(self.old_names.values()), checkpoints))

    def _take(self, before: Examination) -> None:
        self._unfetched = _unfetched(before, set(self.old_names.values()))
        findings = findings_of(before)
        self._absent = {(f.file, bare(f.subject)) for f in findings}
        self._absent.update((name.file, bare(name.subject)) for name in unaccounted_of(before))
        with suppress(SkillcheckError):
            if baseline := open_baseline(before.request, before.workspace):
                findings = baseline.unaccepted(findings, {})
        for place in (place for finding in findings for place in finding._places):
            key = _key(place, place.file), place._scope
            self._reported[key] = self._reported.get(key, False) or _fails(before, place)

    def new_findings(self, findings: list[Finding]) -> list[Finding]:
        if findings and self._unfetched:
            raise SkillcheckError(
                f"--since cannot tell which findings are new: this partial clone has not fetched "
                f"{self._unfetched} at {short(self._commit)}; "
                f"run git diff {short(self._commit)} once to fetch it"
            )
        drifted = {
            (path, verdict.subject.text)
            for path, judgement in self._now.judgements.items()
            for verdict in judgement.verdicts
            if verdict.proof is Proof.DRIFT
        }
        return [
            new
            if (new.file, new.subject) in drifted
            else _with_change(self._now, new, self._commit)
            for finding in findings
            if (new := narrowed(finding, self._is_new))
        ]

    def new_names(self, names: list[Unaccounted]) -> list[Unaccounted]:
        return [n for n in names if (self.old_names[n.file], bare(n.subject)) not in self._absent]

    def _is_new(self, place: Finding) -> bool:
        """So is one that fails only now, be it through the code or through the settings."""
        old = as_before(place, self.old_names)
        has_failed = self._reported.get((_key(old, old.file), old._scope))
        return has_failed is None or (_fails(self._now, place) and not has_failed)


def _fails(run: Examination, finding: Finding) -> bool:
    return finding.severity in FAILING[run.request.fail_on or run.workspace.settings.fail_on]


def _examine_base(
    now: Examination, base: str, wanted: set[str], checkpoints: Checkpoints
) -> Examination:
    workspace = workspace_at(now.request, now.workspace, base)
    home = workspace.home
    if home is now.workspace.home:
        documents = now.documents
    else:
        paths, excluded = choose(workspace)
        if now.workspace.named:
            paths = [
                p for p in {*now.documents.sources, *wanted.intersection(paths)} if p in home.files
            ]
        documents = read_documents(home, workspace.packs, sorted(paths), excluded)
    cache, readings = now.context.main.cache, now.context.library.readings
    before = Examination(now.request, workspace, documents, cache, readings)
    before.judge(checkpoints, sorted(wanted & documents.sources.keys()))
    with suppress(SkillcheckError):  # the change may be what repairs the review file
        replay(before)
    return before


def _unfetched(before: Examination, documents: set[str]) -> str | None:
    """A file without which the base cannot be judged, and which a partial clone lacks."""
    tree, repo = before.context.main, before.workspace.main.repo
    lacking = documents & before.documents.unreadable.keys()
    lacking.update(filter(tree.is_code, tree.unreadable))
    blobs = ((path, tree.snapshot.files.get(path, "")) for path in sorted(lacking))
    return next((path for path, blob in blobs if repo and not repo.has_fetched(blob)), None)


def _key(finding: Finding, file: str) -> Key:
    """A finding about a whole file has no subject that lasts."""
    is_whole = finding.rule in ("foreign-file", "unreadable-file")
    return key_of(file, finding.rule, "" if is_whole else finding.subject)


def _old_name(now: Examination, base: str, path: str) -> str:
    if now.workspace.home is now.workspace.main:
        with suppress(GitError, Unreadable):
            return history_of(now.context.main).earlier_name(base, path) or path
    return path


def _with_change(now: Examination, finding: Finding, base: str) -> Finding:
    """Names the change at fault."""
    tree = now.context.main
    history = history_of(tree)
    step = Evidence("it was not reported at this commit", commit=short(base))
    with now.context.asking_history():
        changes = history.changes_since(base)
        document = history.file_at(base, finding.file)
        is_new_text = finding.file in changes and not (
            document and finding.subject in document.text
        )
        suspects = (
            [finding.file]
            if is_new_text
            else [e.file for e in finding.evidence if e.file in changes]
        )
        if suspects and suspects[0]:
            commits = history.commits_touching(base, suspects[0])
            commit = (
                None if history.change_to(history.head, suspects[0]) or not commits else commits[-1]
            )
            step = changed(tree, "written" if is_new_text else "changed", commit, suspects[0])
    return replace(finding, evidence=(*finding.evidence, step))
