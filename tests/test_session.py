"""A session reuses what a change has not touched, and that never shows in a result."""

import os
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from support import DRIFT, report, run

from skillcheck.engine import Session
from skillcheck.engine.editing import EditorSession
from skillcheck.engine.request import Request
from skillcheck.plumbing.parallel import shared

SCRIPT = "import argparse\np = argparse.ArgumentParser()\np.add_argument('--%s')\np.parse_args()\n"
PRESS = """\
import os
from orchard.base import Machine

DEPTH_LIMIT = {depth}
MODE = os.environ.get("ORCHARD_{variable}", "{mode}")
OTHER = os.environ.get("ORCHARD_VAT"), os.environ.get("ORCHARD_ROW")


class FruitPress(Machine):
    def {method}(self): ...


def squeeze_fruit(crates, {parameter}=1):
    return sum(crates) * {parameter}
"""
BASE = "class Machine:\n    def %s(self): ...\n"
PRESSES = [
    PRESS.format(depth=4, variable="MODE", mode="auto", method="drain_vat", parameter="force"),
    PRESS.format(depth=8, variable="MODE", mode="cold", method="drain_vat", parameter="force"),
    PRESS.format(depth=4, variable="STYLE", mode="auto", method="fill_vat", parameter="weight"),
]
# The versions that each file may take. The first is where a history starts; None is no file.
VERSIONS = {
    "orchard/__init__.py": [""],
    "orchard/press.py": [*PRESSES, "\n\n" + PRESSES[0], None],
    "orchard/base.py": [BASE % "start_motor", BASE % "stop_motor"],
    "orchard/ladder.py": ["RUNGS = (16, 32)\n", None],
    "orchard/tuning/ladder.py": [None, "RUNGS = (16, 32)\n"],
    "orchard/extra.py": [None, "def fast_press(): ...\n", "def weigh_crates(): ...\n", "# x\n"],
    "tests/test_press.py": [None, "NAMES = ['ORCHARD_MODE']\n"],
    "csrc/tile.h": [
        "#define TILE_CHECK_A 1\n#define TILE_CHECK_B 1\nenum class Kind { Red, Green };\n",
        "#define TILE_CHECK_A 1\n#define TILE_CHECK_C 1\nenum class Kind { Red };\n",
    ],
    "tools/tally.py": [SCRIPT % "brief", SCRIPT % "short"],
    "Makefile": ["include rules.mk\nall:\n\ttrue\n", "all:\n\ttrue\n"],
    "rules.mk": ["lint:\n\ttrue\n", "tidy:\n\ttrue\n"],
    "config/vat.yaml": ["vat:\n  litres: 200\n", "vat:\n  litres: 300\n"],
    ".gitignore": [None, "ladder.py\n"],
    "docs/guide.md": ["# Guide\n\n## Frost\n\nSee `orchard/frost.py`.\n", "# Guide\n"],
    "skillcheck.toml": [None, 'include = ["docs"]\n'],
    "CLAUDE.md": [
        "`DEPTH_LIMIT` is 4. `ORCHARD_MODE` defaults to `auto`.\n\nSee `orchard/ladder.py`.\n",
        "`DEPTH_LIMIT` is 4.\n\n"
        "See `orchard/ladder.py`, and call `weigh_crate()`.\n@docs/guide.md\n",
    ],
    "a/AGENTS.md": [
        "Call `FruitPress.start_motor()` and `FruitPress.drain_vat()`, at `orchard/press.py:10`.\n"
        "\n```python\nfrom orchard.press import squeeze_fruit\nsqueeze_fruit(c, force=2)\n```\n"
    ],
    "b/AGENTS.md": ["Run `make lint`, then `python tools/tally.py --brief`.\n", None],
    "c/AGENTS.md": ["There is no `fast_press` function. Use `TILE_CHECK_B` and `Kind::Green`.\n"],
    "d/AGENTS.md": [
        "Read [this](../docs/guide.md#frost). `config/vat.yaml` sets `litres: 200`.\n",
        "Call `fast_press()`.\n",
    ],
}


def change(repo, rng):
    for path in rng.sample(sorted(VERSIONS), rng.randint(1, 3)):
        text = rng.choice(VERSIONS[path])
        if text is not None or (repo.root / path).exists():
            repo.write({path: text})


def afresh(monkeypatch, **options):
    with monkeypatch.context() as patch:
        patch.setenv("SKILLCHECK_NO_CACHE", "1")
        return Session().verify(Request(**options))


def keys(result):
    return {(finding.file, finding.rule, finding.subject) for finding in result.findings}


@pytest.mark.parametrize("seed", range(8))
def test_reuse_changes_no_result_and_since_is_the_difference_of_two_runs(repo, monkeypatch, seed):
    rng, session, seen = random.Random(seed), Session(), set()
    repo.commit({path: texts[0] for path, texts in VERSIONS.items() if texts[0] is not None})
    for step in range(12):
        change(repo, rng)
        if rng.random() < 0.5:
            repo.commit()
        now = afresh(monkeypatch)
        # A kept session and a new process take turns, so both ways of reuse are tried.
        assert (session if step % 3 else Session()).verify(Request()) == now
        base = rng.choice(repo.commits[-2:])
        new = keys(now) - keys(afresh(monkeypatch, rev=base))
        assert keys(session.verify(Request(since=base))) == new
        seen |= new
    assert len(seen) > 1


def judged(session, **options):
    steps = []
    session.verify(Request(progress=steps.append, **options))
    return [step.split()[-1] for step in steps]


def test_only_the_documents_that_read_a_changed_file_are_judged_again(repo):
    documents = {"a/CLAUDE.md": "Call `press_crates`.\n", "b/CLAUDE.md": "Call `fill_vat`.\n"}
    code = {"press.py": "def press_crates(): ...\n", "vat.py": "def fill_vat(): ...\n"}
    repo.commit({**documents, **code, "other.py": "X = 1\n"})
    assert judged(Session()) == ["a/CLAUDE.md", "b/CLAUDE.md"]
    repo.commit({"other.py": "X = 2\n"})
    assert judged(Session()) == []
    repo.write({"vat.py": "def fill_vat(litres): ...\n"})
    assert judged(Session()) == ["b/CLAUDE.md"]
    repo.write({"also.py": "press_crates = None\n"})
    assert "a/CLAUDE.md" in judged(Session())


def test_a_session_sees_unsaved_text_and_then_forgets_it(drifted):
    session = Session()
    draft = {"CLAUDE.md": b"See `orchard/pump.py`.\n"}
    assert [f.subject for f in session.verify(Request(overlay=draft)).findings] == [
        "orchard/pump.py"
    ]
    assert [f.subject for f in session.verify(Request()).findings] == DRIFT


def test_threads_share_a_session_and_leave_the_environment_alone(drifted, monkeypatch):
    monkeypatch.setenv("GIT_DIR", "/nowhere")
    session, before = Session(), dict(os.environ)
    request = Request(repo=drifted.root)
    requests = [request, replace(request, rev="HEAD~")] * 4
    with ThreadPoolExecutor(4) as pool:
        counts = [len(result.findings) for result in pool.map(session.verify, requests)]
    assert (counts, dict(os.environ)) == ([3, 0] * 4, before)


def test_one_change_is_one_cause_and_two_mistakes_are_two(repo):
    files = {f"tools/gen/{name}.py": f"def make_{name}(): return '{name}'\n" for name in "ab"}
    text = "See `tools/gen/a.py`, `tools/gen/b.py`, `tools/x.py` and `tools/y.py`.\n"
    repo.commit({**files, "tools/keep.py": "", "CLAUDE.md": text})
    repo.move("tools/gen", "scripts/gen")
    repo.commit()
    moved, moved_too, invented, invented_too = (f["cause"] for f in report()["findings"])
    assert moved == moved_too and len({moved, invented, invented_too}) == 3
    assert run("verify").stdout.count("error[missing-path]") == 3


PASSAGES = [
    "See `orchard/vat.py`.",
    "Call `plan_press`, then `weigh_crates()`.",
    "## Presses",
    "- It is checked at `press.py:2`.",
    "Read [this](#presses) and [that](gone.md).",
    "```python\nfrom orchard.press import plan_press\n```",
    "```python\ndef weigh_crates(): ...\n```",
    "<!-- skillcheck: ignore missing-path -->",
]


@pytest.mark.parametrize("seed", range(3))
def test_what_is_shown_while_typing_is_what_a_whole_run_finds(drifted, monkeypatch, seed):
    rng, session = random.Random(seed), EditorSession()
    passages = drifted.read("CLAUDE.md").split("\n\n")
    session.verify(Request())
    for _ in range(15):
        at = rng.randrange(len(passages) + 1)
        passages[at : at + (rng.random() < 0.3)] = [rng.choice(PASSAGES)]
        overlay = {"CLAUDE.md": "\n\n".join(passages).encode()}
        typed, whole = (
            session.verify_edit(Request(overlay=overlay)),
            afresh(monkeypatch, overlay=overlay),
        )
        assert typed == whole
        assert [f._edits for f in typed.findings] == [f._edits for f in whole.findings]


def test_an_edit_leaves_the_disk_to_the_next_whole_run(drifted):
    session, text = EditorSession(), drifted.read("CLAUDE.md")
    session.verify(Request())
    drifted.write({"orchard/vat.py": ""})
    request = Request(overlay={"CLAUDE.md": f"[a](gone.md)\n\n{text}".encode()})
    assert [f.subject for f in session.verify_edit(request).findings][:2] == ["gone.md", DRIFT[0]]
    assert DRIFT[0] not in [f.subject for f in session.verify(request).findings]


def test_a_session_keeps_two_versions_of_a_file_that_changes_again_and_again(drifted):
    session = Session()
    for number in range(6):
        session.verify(Request(overlay={"orchard/press.py": b"plan_press = %d\n" % number}))
    kept = [file.data for file in session._cache.files.values() if file.name == "press.py"]
    assert kept == [b"plan_press = 4\n", b"plan_press = 5\n"]


@pytest.mark.skipif(sys.platform != "linux", reason="only there are processes forked")
def test_work_shared_among_processes_gives_the_same_result(repo, monkeypatch):
    repo.commit({path: texts[0] for path, texts in VERSIONS.items() if texts[0] is not None})
    repo.commit(
        {"orchard/press.py": PRESSES[2], "orchard/extra.py": " " * 500 + "def fast_press(): 1"}
    )
    alone = afresh(monkeypatch)
    forks = []
    os.register_at_fork(before=lambda: forks.append(1))
    monkeypatch.setattr("skillcheck.plumbing.parallel.PATIENCE_SECONDS", 0)
    assert Session().verify(Request(processes=2)) == alone
    assert len(forks) == 2 and len(alone.findings) > 2
    assert any("skipped orchard/extra.py" in note for note in alone.notes)
    assert judged(Session()) == []


@pytest.mark.skipif(sys.platform != "linux", reason="only there are processes forked")
def test_the_work_of_a_process_that_is_killed_is_done_again(monkeypatch):
    monkeypatch.setattr("skillcheck.plumbing.parallel.PATIENCE_SECONDS", 0)
    parent = os.getpid()

    def square(number):
        if number == 3 and os.getpid() != parent:
            os._exit(1)
        return number * number

    assert list(shared(square, range(6), [1] * 6, 2, lambda: None)) == [0, 1, 4, 9, 16, 25]
