"""One side of a run: documents judged against trees, and grouped into findings."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import cast

from skillcheck.codebase.tree import Tree
from skillcheck.codebase.words import expected_words
from skillcheck.engine.documents import DANGLING, Documents
from skillcheck.engine.ignores import apply_ignores
from skillcheck.engine.judging import Judged, judge_document
from skillcheck.engine.request import Request
from skillcheck.engine.workspace import Workspace
from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.outcome import Proof
from skillcheck.inquiry.places import NOT_GIVEN
from skillcheck.instructions.claims import Claim
from skillcheck.model import (
    Anchor,
    CheckedClaim,
    Evidence,
    Finding,
    Fix,
    Passage,
    Position,
    Severity,
)
from skillcheck.plumbing.phrases import plural, short

Key = tuple[str, str, str]


def key_of(file: str, rule: str, subject: str) -> Key:
    """What makes a finding the same finding, wherever its line has moved."""
    return file, rule, " ".join(subject.split()).lstrip("@$").removesuffix("()")


class Examination:
    def __init__(self, request: Request, workspace: Workspace, documents: Documents) -> None:
        self.request, self.workspace, self.documents = request, workspace, documents
        self.judged: list[Judged] = []
        packs = workspace.packs
        expected = expected_words(source.text for source in documents.sources.values())
        unproving = {*documents.sources, "skillcheck.toml", *workspace.settings.packs}
        home = Tree(workspace.home, packs, expected, frozenset(unproving))
        main = home if workspace.main is workspace.home else Tree(workspace.main, packs, expected)
        roots = workspace.settings.roots
        self.inquiry = Inquiry(
            home,
            main,
            {reading.document: reading.claims for reading in documents.readings.values()},
            {
                name: Tree(root, packs, expected, name=name)
                for name, root in workspace.roots.items()
            },
            {alias: name for name, root in roots.items() for alias in root.aliases},
            workspace.settings.platform,
            request.detailed,
        )

    def judge(self, is_wanted: Callable[[Claim], bool] | None = None) -> None:
        inquiry, rules = self.inquiry, self.workspace.rules
        inquiry.main.expects_few_questions = is_wanted is not None
        repo = inquiry.main.snapshot.repo
        has_history = repo is not None and not repo.is_shallow and not repo.is_partial
        for number, (document, claims) in enumerate(inquiry.claims.items(), 1):
            self.request.progress(f"{number}/{len(inquiry.claims)} {document.path}")
            wanted = [claim for claim in claims if is_wanted is None or is_wanted(claim)]
            judged = judge_document(inquiry, document, wanted, rules)
            lacks_root = any(entry.outcome.text.startswith(NOT_GIVEN) for entry in judged)
            is_complete = has_history and len(wanted) == len(claims) and not lacks_root
            self.judged += apply_ignores(document, judged, rules, is_complete=is_complete)

    def findings(self) -> list[Finding]:
        groups: dict[Key, list[Judged]] = defaultdict(list)
        for entry in self.judged:
            if entry.is_refuted:
                groups[key_of(entry.document.path, entry.rule, entry.subject)].append(entry)
        findings = [*map(_finding, groups.values()), *self._unreadable()]
        levels = self.workspace.settings.severity
        for index, finding in enumerate(findings):
            if levels.get(finding.rule, "off") != "off":
                findings[index] = replace(finding, severity=cast(Severity, levels[finding.rule]))
        return sorted(findings, key=lambda f: (f.file, f.line, f.column, f.rule))

    def _unreadable(self) -> Iterator[Finding]:
        if "unreadable-file" not in self.workspace.rules:
            return
        whole = [(path, 1, "file", reason) for path, reason in self.documents.unreadable.items()]
        parts = [
            (
                path,
                reading.document.position(reading.skipped[0][0].start)[0],
                "example",
                reading.skipped[0][1],
            )
            for path, reading in self.documents.readings.items()
            if reading.skipped
        ]
        for path, line, what, reason in (*whole, *parts):
            yield Finding(
                rule="unreadable-file",
                severity="error" if what == "file" and reason != DANGLING else "warning",
                file=path,
                line=line,
                column=1,
                end_line=line,
                end_column=1,
                subject=path,
                message=f"This {what} was not checked, because {reason}.",
                evidence=(Evidence("fix it, or list the file under exclude in the settings"),),
            )

    def claims(self) -> Iterator[CheckedClaim]:
        for entry in sorted(self.judged, key=lambda entry: entry.document.path):
            if entry.claim is not None:
                line, column = entry.document.position(entry.start)
                end_line, end_column = entry.document.position(entry.end)
                places = (e for e in entry.outcome.evidence if e.file)
                anchors = (Anchor(e.file or "", e.line, e.line, root=e.root) for e in places)
                yield CheckedClaim(
                    end_line=end_line,
                    end_column=end_column,
                    depth="name" if entry.rule.startswith("missing") else "statement",
                    _anchor=next(anchors, None),
                    rule=entry.rule,
                    file=entry.document.path,
                    line=line,
                    column=column,
                    subject=entry.subject,
                    verdict=entry.outcome.verdict,
                    reason=entry.outcome.text,
                    evidence=entry.outcome.evidence,
                )

    def passages(self) -> Iterator[Passage]:
        for path, reading in sorted(self.documents.readings.items()):
            position = reading.document.position
            for block in reading.document.blocks:
                if block.kind in ("paragraph", "row", "fence"):
                    line, end_line = position(block.start)[0], position(block.end)[0]
                    yield Passage(file=path, line=line, end_line=end_line, text=block.text)

    def notes(self) -> Iterator[str]:
        """What could not be checked, each said once."""
        inquiry = self.inquiry
        for tree in (inquiry.main, *inquiry.roots.values()):
            yield from _tree_notes(tree)
        outcomes = [entry.outcome for entry in self.judged]
        for name, tree in inquiry.roots.items():
            count = sum(any(e.root == name for e in outcome.evidence) for outcome in outcomes)
            at = f" at {short(tree.history.head)}" if tree.history.exists else ""
            yield f"{plural(count, 'claim')} checked against {name}{at}"
        missing = Counter(
            o.text.removeprefix(NOT_GIVEN) for o in outcomes if o.text.startswith(NOT_GIVEN)
        )
        for name, count in sorted(missing.items()):
            yield f"{plural(count, 'claim')} not checked: {name} is not given (--root {name}=DIR)"
        yield from list(inquiry.notes)[:20]


def _tree_notes(tree: Tree) -> Iterator[str]:
    repo, title = tree.snapshot.repo, tree.name or "this folder"
    if repo is None:
        yield f"{title} has no git history, so renames, line drift and commits were not checked"
    elif not tree.history.exists:
        yield f"{title} has no commit yet, so renames, line drift and commits were not checked"
    elif repo.is_shallow:
        yield (
            f"{tree.name or 'this clone'} is shallow, so older renames, line drift and commits "
            f"were not checked; run git fetch --unshallow"
        )
    skipped = sorted(tree.skipped().items())
    if skipped:
        more = f" (and {len(skipped) - 1} more)" if skipped[1:] else ""
        yield f"skipped {skipped[0][0]}{more}: {skipped[0][1]}"


def _finding(entries: list[Judged]) -> Finding:
    entries = sorted(entries, key=lambda entry: entry.start)
    first = entries[0]
    # The first place shows the best proof that any of the places has.
    outcome = min(
        (entry.outcome for entry in entries), key=lambda o: (o.severity != "error", not o.edits)
    )
    outcome = (
        first.outcome
        if first.outcome.severity == outcome.severity and first.outcome.edits
        else outcome
    )
    document = first.document
    replacement, own = (
        first.subject,
        [e for e in first.outcome.edits if first.start <= e.start and e.end <= first.end],
    )
    for edit in sorted(own, reverse=True):
        replacement = (
            replacement[: edit.start - first.start]
            + edit.text
            + replacement[edit.end - first.start :]
        )
    (line, column), (end_line, end_column) = map(document.position, (first.start, first.end))
    is_drift = outcome.proof is Proof.HISTORY and outcome.evidence
    others = dict.fromkeys(entry.start for entry in entries if entry.start != first.start)
    return Finding(
        rule=first.rule,
        severity=outcome.severity,
        file=document.path,
        line=line,
        column=column,
        end_line=end_line,
        end_column=end_column,
        subject=first.subject,
        message=outcome.text,
        also=tuple(Position(*document.position(start)) for start in others),
        evidence=outcome.evidence,
        cause=(outcome.evidence[0].commit if is_drift else None) or outcome.text,
        fix=Fix(all(edit.safe for edit in own), replacement) if own else None,
        _edits=tuple(edit for entry in entries for edit in entry.outcome.edits),
    )
