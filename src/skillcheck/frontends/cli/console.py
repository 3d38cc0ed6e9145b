"""Output as the same bytes under any locale, and progress for a long run."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from skillcheck.errors import SkillcheckError
from skillcheck.plumbing.files import write_atomically
from skillcheck.report.wording import printable

_PATIENCE_SECONDS = 1.0


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty() and os.environ.get("TERM") != "dumb"


def wants_colour(output: Path | None) -> bool:
    return output is None and is_terminal(sys.stdout) and not os.environ.get("NO_COLOR")


def emit(report: str | bytes, output: Path | None = None) -> None:
    data = report.encode("utf-8", "replace") if isinstance(report, str) else report
    if output is not None and (output.is_file() or not output.exists()):
        write_atomically(output, data)
        return
    try:
        if output is not None:
            output.write_bytes(data)  # a device or a pipe
        elif sys.stdout is not None:
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
    except OSError as error:
        if output is None:
            # Python would try to flush again at exit, and complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # A reader that has seen enough, such as head, changes no verdict.
        if not isinstance(error, BrokenPipeError):
            raise SkillcheckError(
                f"cannot write {output or 'the report'}: {error.strerror}"
            ) from None


def complain(message: str) -> None:
    if sys.stderr is not None:
        sys.stderr.buffer.write(f"skillcheck: {printable(message)}\n".encode())
        sys.stderr.buffer.flush()


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """Shows the latest step on a terminal, once the run has lasted a second."""
    steps = ["reading the files"]
    finished = threading.Event()

    def show() -> None:
        if finished.wait(_PATIENCE_SECONDS):
            return
        while not finished.is_set():
            width = (os.get_terminal_size(sys.stderr.fileno()).columns or 80) - 1
            line = printable(f"checking: {steps[-1]}").encode("ascii", "replace").decode()
            print(f"\r\x1b[K{line[:width]}", end="", file=sys.stderr, flush=True)
            finished.wait(0.1)
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    thread = threading.Thread(target=show if is_terminal(sys.stderr) else None, daemon=True)
    thread.start()
    try:
        yield steps.append
    finally:
        finished.set()
        thread.join()
