"""`skillcheck review`: print the queue, record answers or have an agent give them, and repair."""

from __future__ import annotations

import shlex
import sys
from argparse import Namespace
from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from skillcheck import fix, limits
from skillcheck.engine import Session
from skillcheck.engine.request import Request
from skillcheck.engine.reviewing import ReviewRun, open_review
from skillcheck.errors import SkillcheckError, Unreadable
from skillcheck.frontends.cli.commands import emit_patch, shared_request
from skillcheck.frontends.console import complain, emit, progress
from skillcheck.frontends.correcting import (
    Corrections,
    annotated_patch,
    plan_corrections,
    reasons_of,
)
from skillcheck.frontends.reviewers import Reviewer
from skillcheck.frontends.reviewers.asking import GO_ON, ask_all
from skillcheck.plumbing.encoding import decode
from skillcheck.plumbing.phrases import plural
from skillcheck.report.json_report import dump
from skillcheck.report.review.entries import name_entry, passage_entry
from skillcheck.report.review.prompt import Prompter
from skillcheck.report.wording import printable
from skillcheck.review.answers import Outcome
from skillcheck.review.queue import Batch
from skillcheck.review.replies import reply_in
from skillcheck.review.storage import FOLDER


def review(arguments: Namespace) -> int:
    _require_sense(arguments)
    request = replace(shared_request(arguments), untrusted=arguments.untrusted)
    outcome, left, lines = Outcome(), 0, []
    with Session() as session:
        if _is_answering(arguments):
            outcome, left = _answer(session, request, arguments)
            lines = _receipt(outcome, arguments)
        elif not (arguments.fix or arguments.diff):
            with ExitStack() as cleanup:
                run = _open(session, request, arguments, cleanup)
                emit(_queue(run, request, arguments), arguments.output)
            return 0
        content = _receipt_data(outcome)
        if arguments.fix or arguments.diff:
            corrections = plan_corrections(request, session.verify)
            lines += _repair(corrections, arguments)
            content["fixed"] = [
                {"file": f.file, "line": f.line, "subject": f.subject} for f in corrections.mended
            ]
    if arguments.diff:
        for line in lines:
            complain(line)
    else:
        text = "".join(f"{printable(line)}\n" for line in lines)
        emit(dump(content) if arguments.format == "json" else text, arguments.output)
    if left:
        raise SkillcheckError(f"{plural(left, 'question')} got no answer; {GO_ON}")
    return int(bool(outcome.refused))


def _repair(corrections: Corrections, arguments: Namespace) -> list[str]:
    """Shows or writes them, and returns what there is to say."""
    repair, mended = corrections
    done = f"{plural(len(mended), 'finding')} in {plural(len(repair.contents), 'file')}"
    left = len(repair.remaining.findings)
    if arguments.diff:
        emit_patch(annotated_patch(corrections), arguments.output)
        return [*repair.remaining.notes, f"would fix {done}, and leave {left}"]
    fix.write(repair)
    lines = [f"fixed {reasons_of(finding)[0]}" for finding in mended]
    return [*lines, *repair.remaining.notes, f"fixed {done}, and left {left}"]


def _is_answering(arguments: Namespace) -> bool:
    return any(v is not None for v in (arguments.record, arguments.reviewer, arguments.agent))


def _require_sense(arguments: Namespace) -> None:
    if arguments.untrusted and (arguments.reviewer is not None or arguments.agent):
        raise SkillcheckError(
            f"{'--agent' if arguments.agent else '--with'} is refused under --untrusted: "
            "a stranger's text must not steer your agent"
        )
    is_other_state = arguments.rev is not None or arguments.staged or arguments.tracked
    if is_other_state and (_is_answering(arguments) or (arguments.fix and not arguments.diff)):
        raise SkillcheckError(
            "answers and fixes are written to the work tree, so --record, --with, --agent and "
            "--fix cannot go with --rev, --staged or --tracked"
        )


def _open(
    session: Session, request: Request, arguments: Namespace, cleanup: ExitStack
) -> ReviewRun:
    is_recording = arguments.record is not None
    with progress() as show:
        return cleanup.enter_context(
            open_review(
                session,
                replace(request, since=None if is_recording else arguments.since, progress=show),
                limit=arguments.limit,
                only_names=arguments.names,
            )
        )


def _answer(session: Session, request: Request, arguments: Namespace) -> tuple[Outcome, int]:
    """What became of the answers, and how many questions got none."""
    with ExitStack() as cleanup:
        if arguments.record is not None:
            reply = reply_in(_read(arguments.record))
            run = _open(session, request, arguments, cleanup)
            answered = run.record(reply), 0
        else:
            reviewer = (
                Reviewer.of_agent(arguments.agent, arguments.timeout)
                if arguments.agent
                else Reviewer.of_command(arguments.reviewer, arguments.timeout)
            )
            run = _open(session, request, arguments, cleanup)
            answered = ask_all(reviewer, run, arguments.jobs)
        for note in run.notes:
            complain(note)
    return answered


def _read(name: str) -> str:
    if name == "-" and (sys.stdin is None or sys.stdin.isatty()):
        raise SkillcheckError("--record - needs the answers piped to standard input")
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as stream:
            data = stream.read(limits.REVIEW_BYTES + 1)
        if len(data) > limits.REVIEW_BYTES:
            raise Unreadable(f"they are larger than {limits.REVIEW_BYTES} bytes")
        return decode(data).text
    except (OSError, Unreadable) as error:
        why = error.strerror if isinstance(error, OSError) else error
        raise SkillcheckError(f"cannot read the answers in {name}: {why}") from None


def _queue(run: ReviewRun, request: Request, arguments: Namespace) -> str:
    if arguments.format == "json":
        passages = [passage_entry(passage, run.state, run.locator) for passage in run.passages]
        names = list(map(name_entry, run.names))
        return dump(
            {"version": 1, "passages": passages, "names": names, "waiting": len(run.all_waiting)}
        )
    batches = run.batches()
    if not batches:
        return f"No {'name' if arguments.names else 'passage'} is waiting for review.\n"
    if arguments.limit and batches[0].sections:
        shown = [batch for batch in batches if batch.sections]
        batches = [
            Batch([s for b in shown for s in b.sections], [n for b in shown for n in b.names])
        ]
    closing = [
        f"Pass that JSON object on standard input to: {_record_command(request)}",
        "If an answer is refused, correct it as the reason says, and record that one again.",
    ]
    if len(batches) > 1:
        count = f"{plural(len(batches) - 1, 'more prompt')} after this one"
        closing.append(f"Then run the same command again: {count}.")
        complain(count)
    else:
        closing.append(
            "Then skillcheck review --diff shows the corrections, and --fix writes them."
        )
    return Prompter(run.state, run.locator, run.roots).prompt(batches[0], "\n".join(closing))


def _record_command(request: Request) -> str:
    """It must see the same files and trees as the queue did."""
    words = ["skillcheck", "review", "--record", "-"]
    words += [f"--root={name}={folder}" for name, folder in request.roots.items()]
    words += [f"--upstream={request.upstream}"] if request.upstream else []
    options = {"--repo": request.repo, "--config": request.config}
    words += [f"{option}={value}" for option, value in options.items() if value]
    return shlex.join([*words, *request.paths])


def _receipt_data(outcome: Outcome) -> dict[str, Any]:
    refused = [{"id": refusal.id, "reason": refusal.reason} for refusal in outcome.refused]
    return {"version": 1, "recorded": [*outcome.reviews, *outcome.names], "refused": refused}


def _receipt(outcome: Outcome, arguments: Namespace) -> list[str]:
    verdicts = Counter(outcome.verdicts)
    counts = ", ".join(f"{count} {verdict}" for verdict, count in sorted(verdicts.items()))
    summary = f"recorded {plural(verdicts.total(), 'answer')}"
    summary += f" in {FOLDER}/, one for each passage or name ({counts})" * bool(counts)
    summary += f"; refused {len(outcome.refused)}" * bool(outcome.refused)
    if "false" in verdicts and not (arguments.fix or arguments.diff):
        summary += "; skillcheck verify shows what is false, and review --diff the corrections"
    return [*(f"refused {refusal.id}: {refusal.reason}" for refusal in outcome.refused), summary]
