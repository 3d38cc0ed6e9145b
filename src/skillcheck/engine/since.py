"""`--since`: the difference of two whole runs."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from skillcheck.codebase.history import history_of
from skillcheck.engine.baseline import open_baseline
from skillcheck.engine.checkpoints import Checkpoints
from skillcheck.engine.documents import choose, read_documents
from skillcheck.engine.examination import Examination
from skillcheck.engine.findings import Key, findings_of, key_of
from skillcheck.engine.replay import replay
from skillcheck.engine.workspace import workspace_at
from skillcheck.errors import GitError, SkillcheckError, Unreadable
from skillcheck.model import Evidence, Finding
from skillcheck.plumbing.phrases import short
from skillcheck.resolve.results import Proof
from skillcheck.verdicts import changed


def new_findings(
    now: Examination, findings: list[Finding], base: str, checkpoints: Checkpoints
) -> list[Finding]:
    """A document without findings has no new ones, so the base judges only the others."""
    if not findings:
        return []
    old_names = {file: _old_name(now, base, file) for file in sorted({f.file for f in findings})}
    before = _examine_base(now, base, set(old_names.values()), checkpoints)
    known = {_key(finding, finding.file): finding._scopes for finding in _unaccepted(before)}
    proofs = {
        (path, v.subject.text): v.proof
        for path, j in now.judgements.items()
        for v in j.verdicts
        if v.is_refuted
    }
    fresh = []
    for finding in findings:
        scopes = known.get(_key(finding, old_names[finding.file]))
        if scopes is None or len(finding._scopes) > len(scopes):
            is_explained = proofs.get((finding.file, finding.subject)) is Proof.DRIFT
            fresh.append(finding if is_explained else _with_change(now, finding, base))
    return fresh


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
    before = Examination(now.request, workspace, documents, now.context.main.cache)
    before.judge(checkpoints, sorted(wanted & documents.sources.keys()))
    with suppress(SkillcheckError):  # the change may be what repairs the review file
        replay(before)
    repo = workspace.main.repo
    lacking = sorted(
        wanted & documents.unreadable.keys()
        | set(filter(before.context.main.is_code, before.context.main.unreadable))
    )
    if repo and (
        unfetched := [p for p in lacking if not repo.has_fetched(workspace.main.files.get(p, ""))]
    ):
        raise SkillcheckError(
            f"--since cannot tell which findings are new: this partial clone has not fetched "
            f"{unfetched[0]} at {short(base)}; run git diff {short(base)} once to fetch it"
        )
    return before


def _unaccepted(before: Examination) -> list[Finding]:
    findings = findings_of(before)
    with suppress(SkillcheckError):
        if baseline := open_baseline(before.request, before.workspace):
            return [finding for finding in findings if baseline.entry_for(finding) is None]
    return findings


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
