"""Sharing long work among the cores. Short work stays in one process, where it costs the least."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

# Others are started once work has taken this long, if twice as much seems to be left: each of
# them has to learn again what the others find out.
PATIENCE_SECONDS = 2.0
# Each one may come to need as much memory as the first.
_MOST_PROCESSES = 4

# What a forked process is to do. It inherits this, so nothing but results need be pickled.
_work: Callable[[int], Any]


def usable_cores() -> int:
    """Only on Linux is it safe to fork without starting another program."""
    return min(len(os.sched_getaffinity(0)), _MOST_PROCESSES) if sys.platform == "linux" else 1


def shared(
    work: Callable[[T], R],
    items: Sequence[T],
    sizes: Sequence[int],
    processes: int,
    release: Callable[[], None],
) -> Generator[R, None, None]:
    """`map(work, items)`. Of what `work` does, only its result is sure to reach this process.

    `release` saves and closes whatever two processes cannot have open together.
    """
    started, done, left = time.process_time(), 0, sum(sizes)
    total = left
    while done < len(items):
        elapsed = time.process_time() - started
        is_long = min(elapsed, elapsed * left / max(1, total - left) / 2) >= PATIENCE_SECONDS
        if is_long and processes > 1 and len(items) - done > 1:
            for result in _forked(work, items[done:], processes, release):
                done += 1
                yield result
            processes = 1  # whatever they left undone is done here
        else:
            yield work(items[done])
            left -= sizes[done]
            done += 1


def _forked(
    work: Callable[[T], R], items: Sequence[T], processes: int, release: Callable[[], None]
) -> Iterator[R]:
    """Ends early in a worker, where processes cannot be started, or one of them is killed."""
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context, parent_process

    def work_on(number: int) -> R:
        try:
            return work(items[number])
        finally:
            release()

    if parent_process():
        return
    release()
    count = min(processes, len(items))
    with suppress(OSError, NotImplementedError, BrokenExecutor):
        pool = ProcessPoolExecutor(count, get_context("fork"), _start_worker, (work_on,))
        try:
            yield from pool.map(_do_work, range(len(items)))
        finally:
            pool.shutdown(cancel_futures=True)


def _start_worker(work: Callable[[int], Any]) -> None:
    import signal
    from multiprocessing import parent_process
    from threading import Thread

    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # no traceback

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    Thread(target=end_with_parent, daemon=True).start()


def _do_work(number: int) -> Any:
    return _work(number)
