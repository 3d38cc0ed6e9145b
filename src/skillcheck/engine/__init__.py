"""From a request to a result."""

from __future__ import annotations

from contextlib import ExitStack
from threading import Lock

from skillcheck.codebase.tree import Tree
from skillcheck.engine.baseline import Baseline, open_baseline
from skillcheck.engine.documents import choose, read_documents
from skillcheck.engine.examination import Examination, key_of
from skillcheck.engine.excerpts import excerpts
from skillcheck.engine.impact import Impact, impact_of
from skillcheck.engine.request import Request
from skillcheck.engine.since import new_findings
from skillcheck.engine.workspace import Workspace, inside, open_workspace
from skillcheck.errors import GitError, SkillcheckError, Unreadable
from skillcheck.model import Finding, Result, summarise
from skillcheck.plumbing.phrases import plural, short


class Session:
    """Everything that is kept between runs. It may live long, and threads may share it."""

    def __init__(self) -> None:
        self._lock = Lock()

    def __enter__(self) -> Session:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def verify(self, request: Request) -> Result:
        """Sees the files and HEAD as they are now, with the request's overlay on top."""
        with self._lock:
            return run(request)

    def close(self) -> None:
        """Saves what later runs can use."""


def run(request: Request) -> Result:
    with ExitStack() as cleanup:
        try:
            return _run(request, cleanup)
        except Unreadable as error:
            raise SkillcheckError(f"a file that this run needs cannot be read: {error}") from None


def _run(request: Request, cleanup: ExitStack) -> Result:
    workspace = open_workspace(request, cleanup)
    baseline = open_baseline(request, workspace)
    paths, excluded = choose(workspace)
    impact = _impact(request, workspace, paths)
    is_wanted = impact.reaches_document if impact else None
    documents = read_documents(workspace.home, workspace.packs, paths, excluded, is_wanted)
    examination = Examination(request, workspace, documents)
    examination.judge(impact.reaches if impact else None)
    findings = examination.findings()
    notes = [*workspace.notes, *examination.notes()]
    if workspace.base:
        everything, findings = findings, new_findings(examination, findings, workspace.base)
        scope = "the claims that the change can affect" if impact else "all claims"
        older = f"; {plural(len(everything) - len(findings), 'older finding')} left out" * (
            len(everything) > len(findings)
        )
        notes.append(
            f"checked {scope}, and reported what is new since {short(workspace.base)}{older}"
        )
    if baseline:
        findings = _apply_baseline(examination, baseline, findings, notes)
    claims = tuple(examination.claims())
    files = len(documents.sources) + len(documents.unreadable)
    passages = tuple(examination.passages())
    return Result(
        _passages=passages,
        findings=tuple(findings),
        claims=claims,
        summary=summarise(files, claims, passages),
        notes=tuple(notes)
        if files
        else ("found no instruction files, such as CLAUDE.md, AGENTS.md or SKILL.md",),
        fail_on=request.fail_on or workspace.settings.fail_on,
        _sources=documents.sources,
        _excerpts=excerpts(claims, workspace.main, workspace.roots) if request.detailed else {},
    )


def _impact(request: Request, workspace: Workspace, documents: list[str]) -> Impact | None:
    edited = request.changed_file
    if workspace.base is None:
        return None
    only = inside(workspace.main.root, edited) if edited else None
    only = only and workspace.main.real_path(only)
    try:
        tree = Tree(workspace.main, workspace.packs, documents=frozenset(documents))
        return impact_of(tree, workspace.base, only)
    except (GitError, Unreadable):
        return None


def _apply_baseline(
    examination: Examination, baseline: Baseline, findings: list[Finding], notes: list[str]
) -> list[Finding]:
    workspace, documents = examination.workspace, examination.documents
    keys = {key_of(finding.file, finding.rule, finding.subject): finding for finding in findings}
    # An entry is stale only if this run could have found it.
    stale = sorted(
        (file, rule, subject)
        for file, rule, subject in baseline.entries - keys.keys()
        if rule in workspace.rules and not workspace.base
        if file in documents.sources or file not in workspace.home.files
    )
    if examination.request.write_baseline:
        entries = (set(baseline.entries) - set(stale)) | keys.keys()
        baseline.write(entries)
        notes.append(f"wrote {plural(len(entries), 'finding')} to {baseline.path.name}")
        return []
    kept = [finding for key, finding in keys.items() if key not in baseline.entries]
    if len(kept) < len(findings):
        notes.append(
            f"{plural(len(findings) - len(kept), 'finding')} accepted by {baseline.path.name}"
        )
    notes += [
        f"a baseline entry no longer matches; --write-baseline drops it: {file} {rule} {subject}"
        for file, rule, subject in stale
    ]
    return kept
