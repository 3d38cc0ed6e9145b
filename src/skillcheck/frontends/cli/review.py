"""`skillcheck review`: print the queue, record answers, or have a command give them."""

from __future__ import annotations

import shlex
import sys
from argparse import Namespace
from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from skillcheck import limits
from skillcheck.engine import Session
from skillcheck.engine.desk import Desk, open_desk
from skillcheck.engine.request import Request
from skillcheck.errors import SkillcheckError, Unreadable
from skillcheck.frontends.cli.commands import shared_request
from skillcheck.frontends.cli.reviewer import GO_ON, Reviewer, ask_all
from skillcheck.frontends.console import complain, emit, progress
from skillcheck.plumbing.encoding import decode
from skillcheck.plumbing.phrases import plural
from skillcheck.report import queue as formats
from skillcheck.report.json_report import dump
from skillcheck.report.wording import printable
from skillcheck.review.answers import Outcome, answers_in
from skillcheck.review.file import NAME
from skillcheck.review.queue import fitting


def review(arguments: Namespace) -> int:
    _require_sense(arguments)
    answers = None if arguments.record is None else answers_in(_read(arguments.record))
    reviewer = (
        None if arguments.reviewer is None else Reviewer(arguments.reviewer, arguments.timeout)
    )
    since = arguments.since if answers is None else None
    request = replace(shared_request(arguments), since=since, untrusted=arguments.untrusted)
    with Session() as session, ExitStack() as cleanup:
        with progress() as show:
            desk = cleanup.enter_context(open_desk(session, replace(request, progress=show)))
        if answers is not None:
            outcome, left = desk.record(answers), 0
        elif reviewer is not None:
            outcome, left = ask_all(reviewer, desk, arguments.limit, arguments.jobs)
        else:
            emit(_queue(desk, request, arguments), arguments.output)
            return 0
    emit(_report(outcome, arguments.format), arguments.output)
    if left:
        raise SkillcheckError(f"{plural(left, 'passage')} got no answer; {GO_ON}")
    return int(bool(outcome.refused))


def _require_sense(arguments: Namespace) -> None:
    if arguments.reviewer is not None and arguments.untrusted:
        raise SkillcheckError(
            "--with is refused under --untrusted: a stranger's text must not steer your agent"
        )
    is_writing = arguments.record is not None or arguments.reviewer is not None
    if is_writing and (arguments.rev is not None or arguments.staged or arguments.tracked):
        raise SkillcheckError(
            f"answers are written to the work tree's {NAME}, "
            "so --record and --with cannot go with --rev, --staged or --tracked"
        )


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


def _queue(desk: Desk, request: Request, arguments: Namespace) -> str:
    questions = map(desk.question, desk.waiting[: arguments.limit])
    if arguments.format == "json":
        return formats.as_json(questions, len(desk.waiting))
    queue = list(questions) if arguments.limit else next(fitting(questions), [])
    if not queue:
        return "No passage is waiting for review.\n"
    closing = f"Pass that JSON object on standard input to: {_record_command(request)}"
    closing += "\nIf an answer is refused, correct it as the reason says, and record it again."
    if len(queue) < len(desk.waiting):
        count = f"{len(queue)} of {plural(len(desk.waiting), 'waiting passage')}"
        closing += f"\nThese are {count}. Once they are recorded, get the queue again."
        complain(f"this is the most doubtful {count}")
    return formats.as_prompt(queue, desk.roots, closing)


def _record_command(request: Request) -> str:
    """It must see the same files and trees as the queue did."""
    words = ["skillcheck", "review", "--record", "-"]
    words += [f"--root={name}={folder}" for name, folder in request.roots.items()]
    options = {"--repo": request.repo, "--config": request.config}
    words += [f"{option}={value}" for option, value in options.items() if value]
    return shlex.join([*words, *request.paths])


def _report(outcome: Outcome, format_name: str) -> str:
    if format_name == "json":
        refused = [refusal._asdict() for refusal in outcome.refused]
        return dump({"version": 1, "recorded": list(outcome.accepted), "refused": refused})
    verdicts = Counter(review.verdict for review in outcome.accepted.values())
    counts = ", ".join(f"{count} {verdict}" for verdict, count in sorted(verdicts.items()))
    summary = f"recorded {plural(len(outcome.accepted), 'answer')}"
    summary += f" in {NAME} ({counts})" * bool(counts)
    summary += f"; refused {len(outcome.refused)}" * bool(outcome.refused)
    summary += "; skillcheck verify shows what is false" * ("false" in verdicts)
    lines = [*(f"refused {id}: {reason}" for id, reason in outcome.refused), summary]
    return "".join(f"{printable(line)}\n" for line in lines)
