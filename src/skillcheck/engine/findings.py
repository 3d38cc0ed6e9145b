"""An examination's verdicts as findings, claims, passages and notes."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from skillcheck.codebase.tree import Tree
from skillcheck.engine.examination import Examination
from skillcheck.engine.forks import fork_notes
from skillcheck.engine.grading import fix_of, graded
from skillcheck.engine.places import merged
from skillcheck.engine.unaccounted import as_finding, unaccounted_of
from skillcheck.instructions.document import Document
from skillcheck.model import CheckedClaim, Evidence, Finding, Passage, Severity, bare
from skillcheck.plumbing.phrases import plural, short
from skillcheck.verdicts.record import Verdict

Key = tuple[str, str, str]

_HOUSEKEEPING = ("unused-ignore", "foreign-file")


def key_of(file: str, rule: str, subject: str) -> Key:
    """What makes a finding the same finding, wherever its line has moved."""
    return file, rule, bare(subject)


def _judged(run: Examination) -> Iterator[tuple[Document, list[Verdict]]]:
    for path, judgement in sorted(run.judgements.items()):
        yield Document(path, run.documents.sources[path].text), judgement.verdicts


def findings_of(run: Examination) -> list[Finding]:
    """One for each file, rule and subject."""
    workspace = run.workspace
    places = list(_unreadable(run)) if "unreadable-file" in workspace.rules else []
    for document, verdicts in _judged(run):
        refuted = [verdict for verdict in verdicts if verdict.is_refuted]
        places += [
            run.review.attached(_finding(document, v), v)
            for v in graded(document, refuted, workspace.packs)
        ]
    levels = workspace.settings.severity
    if run.request.strict or workspace.settings.strict:
        places += map(as_finding, unaccounted_of(run))
        levels = {"contradicted": "error", **levels}
    groups: dict[Key, list[Finding]] = defaultdict(list)
    for place in places:
        if levels.get(place.rule, "off") != "off":
            place = replace(place, severity=cast(Severity, levels[place.rule]))
        groups[key_of(place.file, place.rule, place.subject)].append(place)
    return sorted(map(merged, groups.values()), key=lambda f: (f.file, f.line, f.column, f.rule))


def _finding(document: Document, verdict: Verdict) -> Finding:
    subject = verdict.subject
    (line, column), (end_line, end_column) = map(document.position, (subject.start, subject.end))
    return Finding(
        rule=verdict.rule,
        severity=verdict.severity,
        file=document.path,
        line=line,
        column=column,
        end_line=end_line,
        end_column=end_column,
        subject=subject.text,
        message=verdict.text,
        evidence=tuple(dict.fromkeys(verdict.evidence)),
        fix=fix_of(document, verdict),
        cause=verdict.cause or verdict.text,
        _edits=verdict.edits,
        _scope=verdict.scope,
    )


def _unreadable(run: Examination) -> Iterator[Finding]:
    documents = run.documents
    unread = [(path, 1, "file", reason) for path, reason in documents.unreadable.items()]
    for path, judgement in run.judgements.items():
        if judgement.unread:
            offset, what, reason = judgement.unread
            unread.append(
                (path, documents.sources[path].text.count("\n", 0, offset) + 1, what, reason)
            )
    for path, line, what, reason in unread:
        yield Finding(
            rule="unreadable-file",
            severity="error" if what == "file" and path not in documents.dangling else "warning",
            file=path,
            line=line,
            column=1,
            end_line=line,
            end_column=1,
            subject=path,
            message=f"This {what} was not checked, because {reason}.",
            evidence=(Evidence("fix it, or list the file under exclude in the settings"),),
            cause=f"{path} is unreadable",
            _scope=what,
        )


def claims_of(run: Examination) -> Iterator[CheckedClaim]:
    for document, verdicts in _judged(run):
        for verdict in (verdict for verdict in verdicts if verdict.rule not in _HOUSEKEEPING):
            subject = verdict.subject
            (line, column), (end_line, end_column) = map(
                document.position, (subject.start, subject.end)
            )
            yield CheckedClaim(
                rule=verdict.rule,
                file=document.path,
                line=line,
                column=column,
                end_line=end_line,
                end_column=end_column,
                subject=subject.text,
                verdict=verdict.status,
                reason=verdict.text,
                evidence=verdict.evidence,
                depth=verdict.depth,
                unaccounted=verdict.is_unaccounted,
                explained_by=verdict.explainer,
                _bound_to=verdict.bound_to,
                _anchor=verdict.anchor,
            )


def passages_of(run: Examination) -> Iterator[Passage]:
    for document, verdicts in _judged(run):
        starts = [verdict.subject.start for verdict in verdicts]
        for start, end, headings, *_, is_label in run.judgements[document.path].passages:
            inside = verdicts[bisect_left(starts, start) : bisect_left(starts, end)]
            passage = Passage(
                file=document.path,
                line=document.position(start)[0],
                end_line=document.position(end)[0],
                text=document.text[start:end],
                headings=headings,
                rests_on=tuple(
                    dict.fromkeys(verdict.anchor for verdict in inside if verdict.anchor)
                ),
            )
            passage = run.review.answered(passage, start)
            if passage.objections or not is_label:
                yield passage


def notes_of(run: Examination) -> Iterator[str]:
    """What could not be checked, each said once."""
    context = run.context
    for tree in (context.main, *context.roots.values()):
        yield from _tree_notes(tree)
    verdicts = [verdict for judgement in run.judgements.values() for verdict in judgement.verdicts]
    for name, tree in context.roots.items():
        count = sum(any(step.root == name for step in verdict.evidence) for verdict in verdicts)
        at = f" at {short(tree.snapshot.head)}" if tree.snapshot.head else ""
        yield f"{plural(count, 'claim')} checked against {name}{at}"
    missing = Counter(verdict.needs_root for verdict in verdicts if verdict.needs_root)
    for name, count in sorted(missing.items()):
        yield f"{plural(count, 'claim')} not checked: {name} is not given (--root {name}=DIR)"
    yield from fork_notes(run)
    yield from list(context.notes)[:20]


def _tree_notes(tree: Tree) -> Iterator[str]:
    repo, title = tree.snapshot.repo, tree.name or "this folder"
    if repo is None:
        yield f"{title} has no git history, so renames, line drift and commits were not checked"
    elif tree.snapshot.head is None:
        yield f"{title} has no commit yet, so renames, line drift and commits were not checked"
    elif repo.is_shallow:
        yield (
            f"{tree.name or 'this clone'} is shallow, so older renames, line drift and commits "
            f"were not checked; run git fetch --unshallow"
        )
    if skipped := sorted(tree.skipped().items()):
        more = f" (and {len(skipped) - 1} more)" if skipped[1:] else ""
        yield f"skipped {skipped[0][0]}{more}: {skipped[0][1]}"
