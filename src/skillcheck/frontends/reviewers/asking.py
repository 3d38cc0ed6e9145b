"""Sending a review's batches to a reviewer, and recording each reply as it comes."""

from __future__ import annotations

import signal
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import NamedTuple

from skillcheck.engine.reviewing import ReviewRun
from skillcheck.frontends.console import complain, is_terminal
from skillcheck.frontends.reviewers import Reviewer
from skillcheck.plumbing.phrases import plural
from skillcheck.report.review.guide import REPLY
from skillcheck.report.review.prompt import Prompter
from skillcheck.report.wording import printable
from skillcheck.review.answers import Outcome, Refusal
from skillcheck.review.queue import Batch
from skillcheck.review.replies import Reply

# A command that fails this often in a row is not logged in, or has run out of credit.
_MOST_FAILURES = 3
GO_ON = "run the same command again to go on"


class _Job(NamedTuple):
    ids: list[str]
    prompt: str
    is_last_try: bool


class _Conversation:
    def __init__(self, reviewer: Reviewer, run: ReviewRun) -> None:
        self._run, self._prompter = run, Prompter(run.state, run.locator, run.roots)
        self._whereabouts = [f"The repository is at {run.root}. Paths start there."]
        self._whereabouts *= reviewer.invocation.starts_outside
        self.total = Outcome()

    def job(self, batch: Batch, refused: Sequence[Refusal] | None = None) -> _Job:
        reasons = [f"Your last answer for {r.id} was refused: {r.reason}" for r in refused or ()]
        prompt = self._prompter.prompt(batch, REPLY, [*self._whereabouts, *reasons])
        return _Job(batch.ids, prompt, is_last_try=refused is not None)

    def record(self, job: _Job, reply: Reply) -> list[_Job]:
        """Returns the second try for what was refused or left out, if it has had none."""
        outcome = self._run.record(reply, job.ids, last_try=job.is_last_try)
        passages = self._run.state.passages
        # Labels are not asked about, but one that was called false deserves its second try.
        about = {id for refusal in outcome.refused for id in refusal.about if id in passages}
        labels = {id for id in about if passages[id].span.is_label}
        again = set() if job.is_last_try else (set(job.ids) | labels) - set(outcome.settled)
        self.total.add(outcome, [r for r in outcome.refused if again.isdisjoint(r.about)])
        return [
            self.job(batch, [r for r in outcome.refused if not r.about.isdisjoint(batch.ids)])
            for batch in (self._run.batches(again) if again else ())
        ]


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


def ask_all(reviewer: Reviewer, run: ReviewRun, jobs: int) -> tuple[Outcome, int]:
    """What became of the answers, and how many questions got none."""
    from tqdm import tqdm

    conversation = _Conversation(reviewer, run)
    pending = [conversation.job(batch) for batch in reversed(run.batches())]
    ids, total = [id for job in pending for id in job.ids], conversation.total
    names = f" and {plural(len(run.names), 'name')}" * bool(run.names)
    size = f"{plural(len(pending), 'prompt')}, {sum(len(job.prompt) for job in pending):,}"
    complain(f"sending {plural(len(run.passages), 'passage')}{names} in {size} characters in all")
    failures = 0
    running: dict[Future[Reply], _Job] = {}
    bar = tqdm(total=len(ids), unit="question", disable=not is_terminal(sys.stderr))
    try:
        with bar, _pool(reviewer, jobs) as pool:
            while running or (pending and failures < _MOST_FAILURES):
                while pending and len(running) < jobs and failures < _MOST_FAILURES:
                    job = pending.pop()
                    running[pool.submit(reviewer.ask, job.prompt, run.root, run.roots.values())] = (
                        job
                    )
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    if fault := future.exception():
                        bar.write(f"skillcheck: {printable(str(fault))}", sys.stderr)
                    again = [] if fault else conversation.record(running[future], future.result())
                    failures = failures + 1 if fault else 0
                    pending += again
                    bar.update(len(running.pop(future).ids) - sum(len(job.ids) for job in again))
    except KeyboardInterrupt:
        # The commands have ended by now, and some may have printed answers first.
        for future, job in running.items():
            if future.done() and not future.exception():
                conversation.record(job, future.result())
        complain(f"{plural(len(total.verdicts), 'answer')} recorded; {GO_ON}")
        raise
    seen_to = {*total.settled, *(id for refusal in total.refused for id in refusal.about)}
    return total, sum(id not in seen_to for id in ids)
