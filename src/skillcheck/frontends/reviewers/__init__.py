"""The program that answers a review: an agent that `rules/reviewers/` knows, or any command."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from threading import Lock
from typing import Any, NamedTuple

from skillcheck import limits
from skillcheck.errors import SkillcheckError
from skillcheck.packs import parse_toml, shipped
from skillcheck.plumbing.phrases import plural
from skillcheck.review.passages import cut
from skillcheck.review.replies import Reply, reply_in

_COLOUR = re.compile(r"\x1b\[[\d;]*m")


class Invocation(NamedTuple):
    """How to start a reviewer. `rules/reviewers/claude.toml` explains the fields."""

    command: Sequence[str]
    environment: Mapping[str, str] = {}
    add_folder: Sequence[str] = ()
    starts_outside: bool = False
    files: Mapping[str, str] = {}


def words_of(command: str, *, is_windows: bool = sys.platform == "win32") -> list[str]:
    """On Windows a backslash is part of a path, and escapes nothing."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    lexer.escape = "" if is_windows else lexer.escape
    return list(lexer)


class Reviewer:
    """A command line, which no shell reads. It gets a prompt, and prints answers."""

    def __init__(self, program: str, invocation: Invocation, seconds: int) -> None:
        self._program, self.invocation, self._seconds = (
            os.path.abspath(program),
            invocation,
            seconds,
        )
        self._running: set[subprocess.Popen[bytes]] = set()
        self._lock, self._is_stopped = Lock(), False

    @classmethod
    def of_command(cls, command: str, seconds: int) -> Reviewer:
        try:
            words = words_of(command)
        except ValueError as error:
            raise SkillcheckError(f"--with cannot be read: {error}") from None
        program = shutil.which(words[0]) if words else None
        if program is None:
            raise SkillcheckError(f"--with names no program that can be run: {command!r}")
        return cls(program, Invocation(words), seconds)

    @classmethod
    def of_agent(cls, name: str, seconds: int) -> Reviewer:
        """Only the shipped data counts: no repository's pack may set a command line."""
        known = {label.removesuffix(".toml"): data for label, data in shipped("reviewers/*.toml")}
        if name not in known:
            raise SkillcheckError(f"there is no agent {name!r}; choose one of {', '.join(known)}")
        data = parse_toml(name, known[name])
        invocation = Invocation(
            **{k.replace("-", "_"): v for k, v in data.items() if k != "source"}
        )
        program = shutil.which(invocation.command[0])
        if program is None:
            raise SkillcheckError(
                f"--agent {name} needs {invocation.command[0]}, which is not on PATH"
            )
        return cls(program, invocation, seconds)

    def ask(self, prompt: str, root: Path, others: Iterable[Path]) -> Reply:
        """Whole answers count even if the command then fails."""
        with TemporaryFile() as given, TemporaryFile() as reply, TemporaryFile() as errors:
            given.write(prompt.encode("utf-8", "replace"))
            given.seek(0)
            with TemporaryDirectory(prefix="skillcheck-", ignore_cleanup_errors=True) as scratch:
                words, options = self._prepared(Path(scratch), root, others)
                fault = self._run(words, stdin=given, stdout=reply, stderr=errors, **options)
            reply.seek(0)
            errors.seek(0)
            text, said = (
                stream.read(limits.REVIEW_BYTES).decode("utf-8", "replace").strip()
                for stream in (reply, errors)
            )
        try:
            return reply_in(text, salvage=True)
        except SkillcheckError as error:
            last = cut(_COLOUR.sub("", said or text).strip().rpartition("\n")[2])
            why = fault or f"the reply cannot be used: {error}"
            raise SkillcheckError(f"{why}; it said: {last}" if last else why) from None

    def _prepared(
        self, scratch: Path, root: Path, others: Iterable[Path]
    ) -> tuple[list[str], dict[str, Any]]:
        how = self.invocation
        for name, content in how.files.items():
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / name).write_text(content, encoding="utf-8")
        words = [word.replace("{scratch}", str(scratch)) for word in how.command[1:]]
        for folder in (*[root] * how.starts_outside, *others):
            words += [word.replace("{folder}", str(folder)) for word in how.add_folder]
        options = {
            "cwd": scratch if how.starts_outside else root,
            "env": {**os.environ, **how.environment},
        }
        return [self._program, *words], options

    def _run(self, words: list[str], **options: Any) -> str | None:
        """What went wrong, if anything did."""
        with self._lock:
            if self._is_stopped:
                return "the command was not started"
            process = subprocess.Popen(words, start_new_session=True, **options)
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
    if sys.platform == "win32":
        taskkill = Path(os.environ["SYSTEMROOT"], "System32", "taskkill.exe")
        subprocess.run([taskkill, "/F", "/T", "/PID", str(process.pid)], capture_output=True)
        process.kill()
    else:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
