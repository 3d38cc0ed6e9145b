"""`review --with`: sending batches to a command, and recording each reply as it comes."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from threading import Lock
from typing import Any, NamedTuple

from skillcheck import limits
from skillcheck.engine.desk import Desk
from skillcheck.errors import SkillcheckError
from skillcheck.frontends.console import complain, is_terminal
from skillcheck.plumbing.phrases import plural
from skillcheck.report.queue import REPLY, as_prompt
from skillcheck.report.wording import printable
from skillcheck.review.answers import Outcome, Refusal, answers_in
from skillcheck.review.queue import Question, batches
from skillcheck.review.standing import cut

# A command that fails this often in a row is not logged in, or has run out of credit.
_MOST_FAILURES = 3
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
GO_ON = "run the same command again to go on"


class Reviewer:
    """A command line, which no shell reads. It gets a prompt, and prints answers."""

    def __init__(self, command: str, seconds: int) -> None:
        try:
            words = shlex.split(command)
        except ValueError as error:
            raise SkillcheckError(f"--with cannot be read: {error}") from None
        program = shutil.which(words[0]) if words else None
        if program is None:
            raise SkillcheckError(f"--with names no program that can be run: {command!r}")
        self._words, self._seconds = [os.path.abspath(program), *words[1:]], seconds
        self._running: set[subprocess.Popen[bytes]] = set()
        self._lock, self._is_stopped = Lock(), False

    def ask(self, prompt: str, folder: Path) -> list[Any]:
        """Whole answers count even if the command then fails."""
        with TemporaryFile() as given, TemporaryFile() as reply, TemporaryFile() as errors:
            given.write(prompt.encode("utf-8", "replace"))
            given.seek(0)
            fault = self._run(folder, stdin=given, stdout=reply, stderr=errors)
            reply.seek(0)
            errors.seek(0)
            text, said = (
                stream.read(limits.REVIEW_BYTES).decode("utf-8", "replace").strip()
                for stream in (reply, errors)
            )
        try:
            return answers_in(text, salvage=True)
        except SkillcheckError as error:
            last = cut(_COLOUR.sub("", said or text).strip().rpartition("\n")[2])
            why = fault or f"the reply cannot be used: {error}"
            raise SkillcheckError(f"{why}; it said: {last}" if last else why) from None

    def _run(self, folder: Path, **streams: Any) -> str | None:
        """What went wrong, if anything did."""
        with self._lock:
            if self._is_stopped:
                return "the command was not started"
            process = subprocess.Popen(self._words, cwd=folder, start_new_session=True, **streams)
            self._running.add(process)
        try:
            status = process.wait(self._seconds)
            return f"the command ended with status {status}" if status else None
        except subprocess.TimeoutExpired:
            _end(process)
            process.wait()
            return f"the command did not finish in {plural(self._seconds, 'second')} (--timeout)"
        finally:
            with self._lock:
                self._running.remove(process)

    def stop(self) -> None:
        with self._lock:
            self._is_stopped = True
            for process in self._running:
                _end(process)


def _end(process: subprocess.Popen[bytes]) -> None:
    """With its children, which an agent has many of."""
    with suppress(ProcessLookupError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)


class _Batch(NamedTuple):
    questions: Sequence[Question]
    prompt: str
    is_last_try: bool = False


def _batch(desk: Desk, questions: Sequence[Question], refused: Sequence[Refusal] = ()) -> _Batch:
    reasons = [f"Your last answer for {id} was refused: {reason}" for id, reason in refused]
    return _Batch(questions, as_prompt(questions, desk.roots, "\n".join([*reasons, REPLY])))


@contextmanager
def _pool(reviewer: Reviewer, jobs: int) -> Iterator[ThreadPoolExecutor]:
    """However this process is asked to end, the commands end with it."""
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ThreadPoolExecutor(jobs) as pool:
        try:
            yield pool
        finally:
            reviewer.stop()
            signal.signal(signal.SIGTERM, earlier)


def ask_all(reviewer: Reviewer, desk: Desk, limit: int | None, jobs: int) -> tuple[Outcome, int]:
    """What became of the answers, and how many passages got none."""
    from tqdm import tqdm

    queue = [desk.question(passage) for passage in desk.waiting[:limit]]
    pending = [_batch(desk, questions) for questions in batches(queue)][::-1]
    complain(
        f"sending {plural(len(queue), 'passage')} in {plural(len(pending), 'prompt')}, "
        f"{sum(len(batch.prompt) for batch in pending):,} characters in all"
    )
    total, failures = Outcome(), 0
    running: dict[Future[list[Any]], _Batch] = {}
    bar = tqdm(total=len(queue), unit="passage", disable=not is_terminal(sys.stderr))
    try:
        with bar, _pool(reviewer, jobs) as pool:
            while running or (pending and failures < _MOST_FAILURES):
                while pending and len(running) < jobs and failures < _MOST_FAILURES:
                    batch = pending.pop()
                    running[pool.submit(reviewer.ask, batch.prompt, desk.root)] = batch
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    if fault := future.exception():
                        bar.write(f"skillcheck: {printable(str(fault))}", sys.stderr)
                    again = [] if fault else _record(desk, running[future], future.result(), total)
                    failures = failures + 1 if fault else 0
                    pending += again
                    done = len(running.pop(future).questions)
                    bar.update(done - sum(len(retry.questions) for retry in again))
    except KeyboardInterrupt:
        # The commands have ended by now, and some may have printed answers first.
        for future, batch in running.items():
            if future.done() and not future.exception():
                _record(desk, batch, future.result(), total)
        complain(f"{plural(len(total.accepted), 'answer')} recorded; {GO_ON}")
        raise
    settled = total.accepted.keys() | {refusal.id for refusal in total.refused}
    return total, sum(question.id not in settled for question in queue)


def _record(desk: Desk, batch: _Batch, answers: list[Any], total: Outcome) -> list[_Batch]:
    """Returns the second try for passages that were refused or left out, if they have had none."""
    outcome = desk.record(answers, {question.id for question in batch.questions})
    total.accepted |= outcome.accepted
    again = [q for q in batch.questions if q.id not in outcome.accepted and not batch.is_last_try]
    retried = {question.id for question in again}
    total.refused += [refusal for refusal in outcome.refused if refusal.id not in retried]
    reasons = [refusal for refusal in outcome.refused if refusal.id in retried]
    return [_batch(desk, again, reasons)._replace(is_last_try=True)] if again else []
