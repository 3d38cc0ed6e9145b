"""Output as the same bytes under any locale, and progress for a long run."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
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
    stream = sys.stdout if output is None else _stream_behind(output)
    if output is not None and stream is None and _is_replaceable(output):
        write_atomically(output, data)
        return
    try:
        if stream is not None:
            _write(stream, data)
        elif output is not None:
            output.write_bytes(data)
    except BrokenPipeError:
        pass  # A reader that has seen enough, such as head, changes no verdict.
    except OSError as error:
        raise SkillcheckError(f"cannot write {output or 'the report'}: {error.strerror}") from None


def _stream_behind(output: Path) -> TextIO | None:
    """The standard stream that a path such as /dev/stdout leads to."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):
            if os.path.samestat(output.stat(), os.fstat(stream.fileno())):
                return stream
    return None


def _is_replaceable(output: Path) -> bool:
    """A device, a pipe and an open descriptor are not."""
    is_descriptor = os.path.realpath(output.parent) == os.path.realpath("/dev/fd")
    return not is_descriptor and (output.is_file() or not output.exists())


def _write(stream: TextIO, data: bytes) -> None:
    try:
        stream.flush()
        stream.buffer.write(data)
        stream.buffer.flush()
    except OSError:
        # Python would try to flush again at exit, and then change the exit status.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise


def write_to_stderr(text: str) -> None:
    """A failure has nowhere to be told, and must not change the exit status."""
    if sys.stderr is not None:
        with suppress(OSError):
            _write(sys.stderr, text.encode())


def complain(message: str) -> None:
    write_to_stderr(f"skillcheck: {printable(message)}\n")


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
            write_to_stderr(f"\r\x1b[K{line[:width]}")
            finished.wait(0.1)
        write_to_stderr("\r\x1b[K")

    thread = threading.Thread(target=show if is_terminal(sys.stderr) else None, daemon=True)
    thread.start()
    try:
        yield steps.append
    finally:
        finished.set()
        thread.join()
