"""`review --with`, with a scripted command in the model's place."""

import fcntl
import json
import os
import pty
import shlex
import struct
import subprocess
import sys
import termios
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from signal import SIGINT, default_int_handler
from signal import signal as set_handler

import pytest
from reviewer import lines_in as asked
from reviewing import FALSE, FILE, QUOTE, contradicted, document, ids, objection, plant, waiting
from support import COMMAND, PROJECT, run


class Model:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        os.mkfifo(folder / "alive")

    def command(self, *steps):
        script = PROJECT / "fixtures" / "reviewer.py"
        return shlex.join([sys.executable, str(script), str(self.folder), *steps])

    def review(self, *steps, options=("--jobs", 1)):
        return run("review", "--with", self.command(*steps), *options)

    def review_and_hang(self, *steps, options=("--jobs", 1)):
        """Returns only once the child of the hanging command has ended too."""
        reader = subprocess.Popen(["cat", self.folder / "alive"])
        try:
            done = self.review(*steps, options=options)
            with suppress(OSError):  # frees the reader if the command never came to hang
                os.close(os.open(self.folder / "alive", os.O_WRONLY | os.O_NONBLOCK))
            reader.wait(60)
        finally:
            reader.kill()
        return done

    def prepare(self, name, *answers, **bulk):
        (self.folder / name).write_text(json.dumps({"answers": answers, **bulk}))

    @property
    def prompts(self):
        return [path.read_text() for path in sorted(self.folder.glob("*.prompt"))]


@pytest.fixture
def model(repo, tmp_path):
    plant(repo)
    return Model(tmp_path / "the model")


def lengthen(repo, count):
    """Forty of these fill a prompt."""
    passages = (f"Water tree {number:03}. ".ljust(418, "-") for number in range(count))
    repo.commit({"CLAUDE.md": document(*passages)})


def test_the_command_gets_the_queue_and_its_answers_are_recorded(model):
    known = ids()
    model.prepare("reply", objection(known.pop(FALSE)), holds=list(known.values()))
    done = model.review("reply")
    (prompt,) = model.prompts
    assert done.returncode == 0
    assert f"sending 3 passages in 1 prompt, {len(prompt):,} characters" in done.stderr
    assert FALSE in prompt
    assert len(contradicted()) == 1
    assert model.review("crash").returncode == 0
    assert len(model.prompts) == 1


def test_batches_run_at_the_same_time_and_limit_bounds_them(model, repo):
    lengthen(repo, 70)
    done = model.review("meet+holds", options=["--jobs", 2, "--limit", 60, "--timeout", 60])
    assert done.returncode == 0
    assert sorted(len(asked(prompt)) for prompt in model.prompts) == [20, 40]
    assert len(waiting()) == 10


def test_a_terminal_shows_progress(model):
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 100, 0, 0))

    def read():
        shown = b""
        with suppress(OSError):
            while piece := os.read(screen, 4096):
                shown += piece
        return shown

    with ThreadPoolExecutor(1) as pool:
        shown = pool.submit(read)
        command = [*COMMAND, "review", "--with", model.command("holds")]
        subprocess.run(command, stderr=terminal, env={**os.environ, "TERM": "xterm"})
        os.close(terminal)
    os.close(screen)
    assert b"3/3" in shown.result()


@pytest.mark.parametrize(("second", "status"), [("right", 0), ("invented", 1)])
def test_a_refused_answer_goes_back_once_with_its_reason(model, second, status):
    known = ids()
    id = known.pop(FALSE)
    invented = objection(id, quotes=[QUOTE | {"text": "give_up()"}])
    model.prepare("mixed", invented, holds=list(known.values()))
    model.prepare("invented", invented)
    model.prepare("right", objection(id))
    done = model.review("mixed", second)
    _, again = model.prompts
    assert [line.partition(":")[2] for line in asked(again)] == ["7"]
    assert "was refused: 'give_up()' is not in orchard/press.py" in again
    assert (done.returncode, f"refused {id}" in done.stdout) == (status, bool(status))
    assert waiting() == [FALSE] * status


def test_passages_that_a_reply_leaves_out_are_asked_once_more(model):
    done = model.review("first")
    assert [len(asked(prompt)) for prompt in model.prompts] == [3, 2]
    assert done.returncode == 2
    assert "recorded 2 answers" in done.stdout
    assert "1 question got no answer" in done.stderr


def test_an_answer_for_a_passage_that_was_not_sent_is_refused(model):
    model.prepare("all", holds=list(ids().values()))
    assert model.review("all", options=["--limit", 1]).returncode == 1
    assert len(waiting()) == 2


@pytest.mark.parametrize(
    ("step", "message"),
    [("crash", "status 1; it said: not logged in"), ("nonsense", "the reply cannot be used")],
)
def test_a_failure_loses_no_answer_and_the_next_run_goes_on(model, repo, step, message):
    lengthen(repo, 80)
    done = model.review("holds", step, "holds")
    assert done.returncode == 2
    assert message in done.stderr
    assert "\x1b" not in done.stderr
    assert len(waiting()) == 40
    assert model.review("holds", step, "holds").returncode == 0
    assert asked(model.prompts[2]) == asked(model.prompts[1])
    assert waiting() == []


def test_the_whole_answers_of_a_reply_that_is_cut_off_are_kept(model):
    assert model.review("cut-off+crash", "crash").returncode == 2
    assert len(waiting()) == 1


def test_a_command_that_keeps_failing_is_given_up(model, repo):
    lengthen(repo, 200)
    assert model.review("crash").returncode == 2
    assert len(model.prompts) == 3
    assert not (repo.root / FILE).exists()


def test_a_command_that_hangs_is_ended_with_its_children(model):
    done = model.review_and_hang("hang", options=["--timeout", 1])
    assert done.returncode == 2
    assert "did not finish in 1 second (--timeout)" in done.stderr


@pytest.mark.parametrize("signal", ["SIGINT", "SIGTERM"])
def test_an_interruption_ends_the_command_and_keeps_all_that_it_printed(model, repo, signal):
    # A shell's background job ignores SIGINT, and so would the command that it starts.
    set_handler(SIGINT, default_int_handler)
    lengthen(repo, 120)
    done = model.review_and_hang("holds", f"first+{signal}+hang")
    assert done.returncode == 130
    assert "41 answers recorded; run the same command again" in done.stderr
    assert len(waiting()) == 79


def test_answers_outlive_a_killed_run(model, repo):
    lengthen(repo, 80)
    assert model.review("holds", "SIGKILL").returncode == -9
    assert len(waiting()) == 40


def test_nothing_is_run_when_untrusted_or_with_a_damaged_file_or_from_settings(model, repo):
    done = model.review("holds", options=["--untrusted"])
    assert (done.returncode, "refused under --untrusted" in done.stderr) == (2, True)
    repo.write({FILE: "{"})
    assert model.review("holds").returncode == 2
    repo.write({FILE: None, "skillcheck.toml": f"with = {json.dumps(model.command('holds'))}\n"})
    assert run("review").returncode == 2
    assert model.prompts == []


@pytest.mark.parametrize("command", ["", "no-such-model -p", "'unclosed"])
def test_a_command_that_cannot_be_run_is_an_error(model, command):
    done = run("review", "--with", command)
    assert (done.returncode, "error: --with" in done.stderr) == (2, True)
