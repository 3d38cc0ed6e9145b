"""The Action's repair: a patch and the body of its pull request. The checkout stays as it is."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from difflib import diff_bytes, unified_diff
from pathlib import Path
from typing import NamedTuple

from skillcheck import fix, limits
from skillcheck.engine import Session
from skillcheck.engine.request import IgnoredFiles, Request
from skillcheck.engine.reviewing import open_review
from skillcheck.frontends.correcting import Corrections, plan_corrections, reasons_of
from skillcheck.frontends.reviewers import Reviewer
from skillcheck.frontends.reviewers.asking import ask_all
from skillcheck.plumbing.phrases import plural
from skillcheck.report.markdown import escaped
from skillcheck.review.storage import ATTRIBUTES, shared_files

# GitHub's limit for the body of a pull request.
BODY_CHARACTERS = 65_536
_CLOSING_CHARACTERS = 200
_MOST_REASONS, _MOST_NOTES = 8, 10


class Proposal(NamedTuple):
    patch: bytes
    body: str
    fixed: int


def propose(request: Request, agent: str) -> Proposal:
    """The safe fixes and, with an agent, its corrections and the answers that it gave."""
    notes, answers = [], b""
    with Session() as session:
        if not agent:
            corrections = plan_corrections(request, session.verify, replacements=False)
        else:
            # The new answers are not tracked yet.
            request = replace(request, tracked=False, ignored_files=IgnoredFiles.NAMED)
            reviewer = Reviewer.of_agent(agent, limits.REVIEW_SECONDS)
            with ExitStack() as cleanup:
                with open_review(session, request) as run:
                    root = run.home
                    before = cleanup.enter_context(_restoring(root))
                    outcome, left = ask_all(reviewer, run, limits.REVIEW_JOBS)
                corrections = plan_corrections(request, session.verify)
                answers = b"".join(_changes(before, _record_of(root)))
            notes.append(f"{agent} gave {plural(len(outcome.verdicts), 'answer')}")
            notes += [f"{plural(left, 'question')} got no answer"] * bool(left)
    body = pull_request_body(corrections, [*notes, *corrections.repair.remaining.notes])
    return Proposal(fix.patch(corrections.repair) + answers, body, len(corrections.mended))


def _record_of(root: Path) -> dict[str, bytes]:
    paths = [*shared_files(root), *[ATTRIBUTES] * (root / ATTRIBUTES).is_file()]
    return {path: (root / path).read_bytes() for path in paths}


@contextmanager
def _restoring(root: Path) -> Iterator[dict[str, bytes]]:
    before = _record_of(root)
    try:
        yield before
    finally:
        for path in _record_of(root).keys() - before.keys():
            (root / path).unlink()
        for path, data in before.items():
            (root / path).write_bytes(data)


def _changes(before: dict[str, bytes], after: dict[str, bytes]) -> Iterator[bytes]:
    for path in sorted(before.keys() | after.keys()):
        old, new = (side.get(path, b"").splitlines(keepends=True) for side in (before, after))
        source = f"a/{path}" if path in before else "/dev/null"
        target = f"b/{path}" if path in after else "/dev/null"
        for line in diff_bytes(unified_diff, old, new, source.encode(), target.encode()):
            yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


def pull_request_body(corrections: Corrections, notes: Sequence[str]) -> str:
    repair, mended = corrections
    left = len(repair.remaining.findings)
    body = f"skillcheck corrected {plural(len(mended), 'finding')} in the instruction files"
    body += f", and left {left} that it cannot.\n\n" if left else ".\n\n"
    body += "".join(f"> {escaped(note)}\n\n" for note in notes[:_MOST_NOTES])
    for number, finding in enumerate(mended):
        entry = "- " + "\n  - ".join(map(escaped, reasons_of(finding)[:_MOST_REASONS])) + "\n"
        # GitHub may count a character outside the basic plane twice.
        if (
            len((body + entry).encode("utf-16-le", "replace")) // 2
            > BODY_CHARACTERS - _CLOSING_CHARACTERS
        ):
            return f"{body}\n{len(mended) - number} more are left out here.\n"
        body += entry
    return body
