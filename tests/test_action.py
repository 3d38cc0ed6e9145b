"""action.sh on a locally built, shallow checkout of a pull request's merge commit."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml
from reviewing import objection
from suites import Repository
from support import PROJECT

import skillcheck
from skillcheck.fix import Repair
from skillcheck.frontends.action_repair import pull_request_body
from skillcheck.frontends.correcting import Corrections

ACTION = yaml.safe_load((PROJECT / "action.yml").read_text())
(STEP,) = ACTION["runs"]["steps"]


@pytest.fixture(scope="module")
def runner_temp(tmp_path_factory, offline):
    """The script installs into a venv that it finds; this one can see the dependencies."""
    folder = tmp_path_factory.mktemp("runner")
    environment = folder / "skillcheck-environment"
    packages = Path(sysconfig.get_path("purelib", "posix_prefix", {"base": environment}))
    packages.mkdir(parents=True)
    (packages / "offline.pth").write_text(offline["PYTHONPATH"])
    return folder


@pytest.fixture
def pull_request(drifted):
    """main has three old findings; the pull request shifts another cited line."""
    base = drifted.commit({"b.py": "one()\n", "AGENTS.md": "See `b.py:1`.\n"})
    drifted.git("checkout", "-qb", "feature")
    head = drifted.commit(
        {
            "b.py": "zero()\none()\n",
            "pip.py": "raise SystemExit('ran')",
            "venv.py": "raise SystemExit('ran')",
        },
        "Prepend",
    )
    drifted.git("checkout", "-q", "--detach", "main")
    drifted.git("merge", "-q", "--no-ff", "--no-edit", "feature")
    drifted.git("update-ref", "refs/pull/1/merge", "HEAD")
    return SimpleNamespace(
        origin=drifted, base=base, head=head, merge=drifted.git("rev-parse", "HEAD")
    )


@pytest.fixture
def act(pull_request, tmp_path, runner_temp, offline, source_repository):
    checkout = Repository(tmp_path / "work" / "orchard")
    checkout.git("remote", "add", "origin", pull_request.origin.root.as_uri())
    checkout.git(
        "fetch", "-q", "--depth=1", "origin", "+refs/pull/1/merge:refs/remotes/pull/1/merge"
    )
    checkout.git("checkout", "-q", "--detach", "refs/remotes/pull/1/merge")

    def run(event="pull_request", **inputs):
        values = {name: entry["default"] for name, entry in ACTION["inputs"].items()}
        values |= {"python": sys.executable} | {k.replace("_", "-"): v for k, v in inputs.items()}
        step = {
            variable: values[found[1]]
            if (found := re.search(r"inputs\.([\w-]+)", value))
            else pull_request.head
            if "head.sha" in value
            else pull_request.base
            for variable, value in STEP["env"].items()
        }
        files = {name: tmp_path / name for name in ("GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT")}
        for file in files.values():
            file.write_text("")
        runner = {
            "GITHUB_ACTIONS": "true",
            "GITHUB_ACTION_PATH": str(source_repository.root),
            "GITHUB_EVENT_NAME": event,
            "GITHUB_REF": "refs/pull/1/merge",
            "GITHUB_SHA": pull_request.merge,
            "GITHUB_BASE_REF": "main",
            "RUNNER_TEMP": str(runner_temp),
        }
        environment = {
            **os.environ,
            **offline,
            **runner,
            **step,
            **{k: str(v) for k, v in files.items()},
        }
        done = subprocess.run(
            ["bash", "-c", STEP["run"]],
            cwd=checkout.root,
            env=environment,
            capture_output=True,
            text=True,
        )
        assert "Traceback" not in done.stderr
        outputs = dict(
            line.split("=", 1) for line in files["GITHUB_OUTPUT"].read_text().splitlines()
        )
        summary = files["GITHUB_STEP_SUMMARY"].read_text()
        return SimpleNamespace(
            status=done.returncode, log=done.stdout + done.stderr, summary=summary, outputs=outputs
        )

    run.checkout = checkout
    return run


def test_a_pull_request_is_told_what_it_broke(act):
    result = act(sarif_file="reports/new/out.sarif", fetch_history="True")
    assert result.status == 1, result.log
    assert re.findall(r"(?m)^::error file=([^,]+),line=1,", result.log) == ["AGENTS.md"]
    assert 'moved by "Prepend"' in result.summary
    assert "+See `b.py:2`." in result.summary
    assert "0 unknown" in result.summary
    assert result.outputs.keys() == ACTION["outputs"].keys()
    assert (result.outputs["errors"], result.outputs["warnings"]) == ("1", "0")
    assert (
        len(json.loads(Path(result.outputs["sarif-file"]).read_text())["runs"][0]["results"]) == 1
    )
    assert act.checkout.git("diff") == ""


@pytest.mark.parametrize("event", ["push", "schedule"])
def test_other_events_report_everything(act, event):
    result = act(event, fail_on="never")
    assert (result.status, result.outputs["findings"]) == (0, "4")


def test_a_checkout_of_the_head_commit_finds_its_base(act):
    act.checkout.git("fetch", "-q", "--depth=1", "origin", "feature")
    act.checkout.git("checkout", "-q", "FETCH_HEAD")
    assert act().outputs["findings"] == "1"


def test_pull_request_target_checks_the_pull_request_or_fails(act, pull_request):
    assert act("pull_request_target", fetch_history="false").status == 1
    shutil.rmtree(act.checkout.root)
    checkout = Repository(act.checkout.root)
    checkout.git("remote", "add", "origin", pull_request.origin.root.as_uri())
    checkout.git("fetch", "-q", "--depth=1", "origin", "main")
    checkout.git("checkout", "-q", "FETCH_HEAD")
    refused = act("pull_request_target", fetch_history="False")
    assert (refused.status, "does not hold the pull request" in refused.log) == (2, True)
    result = act("pull_request_target")
    assert (result.status, result.outputs["findings"]) == (1, "1")
    assert not (checkout.root / "pip.py").exists()


def test_history_that_cannot_be_fetched_is_said_plainly(act, tmp_path):
    act.checkout.git("remote", "set-url", "origin", str(tmp_path / "gone"))
    result = act()
    for text in ("history was not fetched", "base commit is not available", "is shallow"):
        assert text in result.summary
        assert text in result.log


def test_strict_fails_on_a_name_that_nothing_explains(act):
    act.checkout.commit({"GEMINI.md": "Call `crush_apples()`.\n"})
    results = [act("push", paths="GEMINI.md", strict=value) for value in ("false", "true")]
    assert [result.status for result in results] == [0, 1]


def test_a_repair_is_a_patch_and_a_body_and_leaves_the_checkout_alone(act):
    outputs = act("schedule", repair="true").outputs
    assert (outputs["fixed"], act.checkout.git("status", "--porcelain")) == ("4", "")
    assert 'moved by "Prepend"' in Path(outputs["body-file"]).read_text()
    act.checkout.git("apply", outputs["patch-file"])
    outputs = act("schedule", repair="true").outputs
    assert (outputs["findings"], outputs["patch-file"]) == ("0", "")


def test_an_agent_repairs_on_a_schedule_and_never_runs_on_a_pull_request(
    act, tmp_path, monkeypatch
):
    act.checkout.commit({"GEMINI.md": "`b.py` calls three things.\n"})
    quotes = [{"file": "b.py", "line": 1, "text": "zero()"}]
    answer = objection(
        "GEMINI.md:1", words="three", why="Ask @all.", quotes=quotes, replacement="two"
    )
    agent = tmp_path / "claude"
    agent.write_text(f"#!/bin/sh\ntouch $0.ran\necho '{json.dumps({'answers': [answer]})}'\n")
    agent.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    refused = act(agent="claude")
    assert (refused.status, "no agent runs" in refused.log) == (2, True)
    assert not agent.with_suffix(".ran").exists()
    outputs = act("schedule", agent="claude", paths="GEMINI.md").outputs
    assert act.checkout.git("status", "--porcelain") == ""
    assert "Ask \\@all." in Path(outputs["body-file"]).read_text()
    act.checkout.git("apply", outputs["patch-file"])
    assert act.checkout.read("GEMINI.md") == "`b.py` calls two things.\n"
    assert "?? skillcheck-reviews/" in act.checkout.git("status", "--porcelain")


def test_the_body_of_a_large_repair_fits_a_pull_request(drifted):
    result = skillcheck.verify()
    body = pull_request_body(Corrections(Repair(result), list(result.findings) * 1000), [])
    assert 60_000 < len(body) <= 65_536
    assert body.endswith(" more are left out here.\n")


def test_inputs_are_data(act):
    result = act(paths="$(touch ran)\n--fix", select="missing-path")
    assert result.status == 2
    assert "::error title=skillcheck could not run::" in result.log
    assert not (act.checkout.root / "ran").exists()
    assert "${{" not in STEP["run"]


def test_a_root_that_the_pull_request_adds_is_not_read(act, tmp_path):
    Repository(tmp_path / "work" / "private").commit({"secret.py": ""})
    act.checkout.write(
        {"skillcheck.toml": 'roots = {A_ROOT = "../private"}', "GEMINI.md": "`$A_ROOT/a.py`"}
    )
    act.checkout.git("add", "-A")
    for inputs in ({}, {"config": "skillcheck.toml"}):
        result = act(**inputs)
        assert "new in this change" in result.summary
        assert "secret" not in result.log + result.summary
