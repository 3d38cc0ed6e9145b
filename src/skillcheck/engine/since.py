"""Keeping only the findings that a change brought about."""

from __future__ import annotations

from dataclasses import replace

from skillcheck.engine.documents import read_documents
from skillcheck.engine.examination import Examination, key_of
from skillcheck.errors import GitError, Unreadable
from skillcheck.inquiry.outcome import changed
from skillcheck.instructions.claims import Claim
from skillcheck.model import Evidence, Finding
from skillcheck.plumbing.phrases import short
from skillcheck.repository.snapshot import commit_snapshot


def new_findings(now: Examination, findings: list[Finding], base: str) -> list[Finding]:
    """The base is judged only where today's side has findings."""
    if not findings:
        return []
    workspace, history = now.workspace, now.inquiry.main.history
    then = commit_snapshot(history.repo, base)
    is_one_tree = workspace.home is workspace.main
    home = then if is_one_tree else workspace.home
    needs_all = any(finding.rule == "conflicting-claims" for finding in findings)
    files = now.documents.sources if needs_all else {finding.file for finding in findings}
    old_names = {
        file: _old_name(now, base, file) if is_one_tree else file for file in sorted(files)
    }
    present = [name for name in old_names.values() if name in home.files]
    documents = read_documents(home, workspace.packs, present, set())
    before = Examination(now.request, replace(workspace, home=home, main=then), documents)
    subjects = {key_of("", "", finding.subject)[2].split(" ")[0] for finding in findings}
    is_all = any(finding.rule in ("unused-ignore", "foreign-file") for finding in findings)

    def is_wanted(claim: Claim) -> bool:
        text = claim.document.text[claim.block.start : max(claim.end, claim.block.end)]
        return any(subject in text for subject in subjects)

    before.judge(None if is_all or len(subjects) > 200 else is_wanted)
    known = {key_of(finding.file, finding.rule, _stable(finding)) for finding in before.findings()}
    fresh = (
        f
        for f in findings
        if key_of(old_names.get(f.file, f.file), f.rule, _stable(f)) not in known
    )
    return [_with_cause(now, finding, base) for finding in fresh]


def _stable(finding: Finding) -> str:
    """A finding about a whole file has no subject that lasts."""
    return "" if finding.rule in ("foreign-file", "unreadable-file") else finding.subject


def _old_name(now: Examination, base: str, path: str) -> str:
    try:
        return now.inquiry.main.history.earlier_name(base, path) or path
    except (GitError, Unreadable):
        return path


def _with_cause(now: Examination, finding: Finding, base: str) -> Finding:
    """Names the change at fault, unless the proof does so already."""
    tree = now.inquiry.main
    if any(' by "' in e.note or "uncommitted" in e.note for e in finding.evidence):
        return finding
    cause = Evidence("it was not reported at this commit", commit=short(base))
    with now.inquiry.asking_history():
        changes = tree.history.changes_since(base)
        document = tree.history.file_at(base, finding.file)
        is_new_text = finding.file in changes and not (
            document and finding.subject in "\n".join(document.lines)
        )
        suspects = (
            [finding.file]
            if is_new_text
            else [e.file for e in finding.evidence if e.file and e.file in changes]
        )
        if suspects:
            is_dirty = any(change.path == suspects[0] for change in tree.snapshot.uncommitted)
            commits = tree.history.commits_touching(base, suspects[0])
            commit = None if is_dirty or not commits else commits[-1]
            cause = changed(tree, "written" if is_new_text else "changed", commit, suspects[0])
    return replace(finding, evidence=(*finding.evidence, cause))
