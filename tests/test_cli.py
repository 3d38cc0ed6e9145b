import json
import os
import pty
import subprocess
from dataclasses import FrozenInstanceError

import pytest
from support import COMMAND, DRIFT, PROJECT, report, run, subjects

import skillcheck
from skillcheck import checks


def test_the_json_report_has_the_documented_shape(drifted):
    drifted.write({"CLAUDE.md": drifted.read("CLAUDE.md") + "Again: `press.py:2`.\n"})
    drifted.git("commit", "-qam", "More")
    result = report()
    assert result["version"] == 1
    verdicts = {"files": 1, "claims": 5, "verified": 2, "refuted": 3, "unknown": 0}
    passages = {"passages": 1, "unreviewed": 1, "unsupported": 0}
    assert result["summary"] == verdicts | passages | {"statements": 0, "unaccounted": 0}
    assert result["findings"][2].pop("cause")
    assert result["findings"][2] == {
        "rule": "stale-citation",
        "severity": "error",
        "file": "CLAUDE.md",
        "line": 5,
        "column": 19,
        "end_line": 5,
        "end_column": 29,
        "subject": "press.py:2",
        "message": "The cited line moved to 4.",
        "also": [],
        "evidence": [
            {
                "note": 'moved by "Drift"',
                "file": "orchard/press.py",
                "line": 4,
                "commit": drifted.commits[1][:8],
            },
            {
                "note": "the citation was written here",
                "file": None,
                "line": None,
                "commit": drifted.commits[0][:8],
            },
        ],
        "fix": {"safe": True, "replacement": "press.py:4"},
        "fixes": [
            {
                "line": 5,
                "column": 19,
                "safe": True,
                "original": "press.py:2",
                "replacement": "press.py:4",
            }
        ],
    }


def test_a_subject_is_reported_once_a_file(repo):
    repo.commit({"csrc/a.cu": "", "CLAUDE.md": "`csrc/b.cu`\n\nand `csrc/b.cu`\n"})
    (finding,) = skillcheck.verify().findings
    assert (finding.line, finding.also) == (1, (skillcheck.Position(3, 6),))


def test_text_output_points_at_the_subject(drifted):
    done = run("verify", "--select", "missing-path")
    assert done.stdout.splitlines()[:7] == [
        "error[missing-path]: orchard/vat.py moved to orchard/tank.py.",
        "  --> CLAUDE.md:3:6",
        "   |",
        "  3| See `orchard/vat.py`.",
        "   |      ^^^^^^^^^^^^^^",
        f'   = orchard/tank.py: moved by "Drift" ({drifted.commits[1][:8]})',
        "   = --fix writes orchard/tank.py",
    ]


def on_a_terminal(**variables):
    master, slave = pty.openpty()
    subprocess.run(
        [*COMMAND, "verify"], stdout=slave, env={**os.environ, "TERM": "xterm", **variables}
    )
    output = os.read(master, 65536)
    os.close(master)
    os.close(slave)
    return output


def test_colour_is_for_terminals_that_want_it(drifted):
    assert b"\x1b[1;31merror" in on_a_terminal()
    assert b"\x1b" not in on_a_terminal(NO_COLOR="1")
    assert "\x1b" not in run("verify").stdout


@pytest.mark.parametrize(
    ("severity", "options", "status"),
    [
        ("error", [], 1),
        ("error", ["--fail-on", "never"], 0),
        ("warning", [], 0),
        ("warning", ["--fail-on", "warning"], 1),
        ("note", ["--fail-on", "warning"], 0),
        ("off", [], 0),
        ("off", ["--select", "missing-path"], 1),
        ("error", ["--ignore", "broken-link,missing-path"], 0),
    ],
)
def test_exit_status(repo, severity, options, status):
    settings = f'[tool.skillcheck.severity]\nmissing-path = "{severity}"\n'
    repo.commit({"csrc/a.cu": "", "CLAUDE.md": "`csrc/b.cu`", "pyproject.toml": settings})
    assert run("verify", *options).returncode == status


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nope.md"], "nope.md does not exist"),
        (["--select", "missing-paths"], "did you mean missing-path"),
        (["--rev", "nope"], "'nope' names no commit"),
        (["--rev=--output=x"], "names no commit"),
        (["--since", "nope"], "'nope' names no commit"),
        (["--repo", "nope"], "nope is not a folder"),
        (["--root", "A=nope"], "the root A"),
        (["--root", "A"], "expected NAME=DIR"),
        (["--config", "nope.toml"], "cannot read nope.toml"),
        (["--baseline", "nope.json"], "cannot read nope.json"),
        (["--fix", "--rev", "HEAD"], "cannot go with --rev"),
        (["--unsafe-fixes"], "needs --fix or --diff"),
        (["--output", "no/folder.txt"], "cannot write no/folder.txt"),
    ],
)
def test_a_run_that_cannot_start_names_the_cause(drifted, arguments, cause):
    done = run("verify", *arguments)
    assert done.returncode == 2
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("exlude = []", "did you mean exclude"),
        ('include = "docs"', "include must be a list"),
        ('platform = "metal"', "one of rocm, cuda"),
        ('severity = {missing-path = "fatal"}', "one of error, warning, note, off"),
        ('severity = {missing-file = "off"}', "unknown rule 'missing-file'"),
        ("roots = {A = 3}", "roots.A must be a path"),
        ('roots = {A = {alias = "x"}}', "did you mean aliases"),
        ('packs = ["CLAUDE.md"]', "CLAUDE.md is not valid TOML"),
        ('packs = ["pack.toml"]', "did you mean names"),
        ("= 1", "not valid TOML"),
    ],
)
def test_settings_are_validated(drifted, settings, cause):
    drifted.write({"skillcheck.toml": settings, "pack.toml": "[[external]]\nname = ['A']"})
    with pytest.raises(skillcheck.SkillcheckError, match=cause):
        skillcheck.verify()


def test_a_pack_of_external_names_and_generated_files(repo):
    pack = '[[external]]\nnames = ["orchard_plugin"]\n[[generated]]\npatterns = ["csrc/*_gen.cu"]\n'
    repo.commit({"csrc/a.cu": "", "CLAUDE.md": "Use `@orchard_plugin`. See `csrc/b_gen.cu`."})
    assert subjects() == ["@orchard_plugin", "csrc/b_gen.cu"]
    repo.write({"skillcheck.toml": 'packs = ["pack.toml"]', "pack.toml": pack})
    assert subjects() == []


def test_rev_checks_a_commit_and_not_the_disk(drifted):
    assert subjects(rev="HEAD~") == []
    drifted.write({"CLAUDE.md": "Nothing.\n"})
    assert (subjects(), subjects(rev="HEAD")) == ([], DRIFT)


def test_repo_is_the_codebase_for_files_that_live_elsewhere(drifted, tmp_path):
    (tmp_path / "pack").mkdir()
    (tmp_path / "pack/SKILL.md").write_text(
        "`orchard/tank.py`, `orchard/pump.py` and [me](SKILL.md)"
    )
    result = report("--repo", drifted.root, "SKILL.md", cwd=tmp_path / "pack")
    assert [(f["file"], f["subject"]) for f in result["findings"]] == [
        ("SKILL.md", "orchard/pump.py")
    ]


def test_claims_lists_every_verdict(drifted):
    drifted.write({"AGENTS.md": "`lay_out_press` waits on `AMD_SERIALIZE_KERNEL`.\n"})
    claims = json.loads(run("claims", "--format", "json").stdout)["claims"]
    by_subject = {
        claim["subject"]: claim for claim in claims if claim["rule"] != "changed-since-pin"
    }
    assert by_subject["lay_out_press"]["evidence"][0]["note"] == "function defined here"
    assert by_subject["AMD_SERIALIZE_KERNEL"]["reason"] == "belongs to the HIP runtime"
    assert by_subject["plan_press"]["verdict"] == "refuted"


def test_claims_about_a_file_or_a_name(drifted):
    drifted.write({"AGENTS.md": "Call `lay_out_press`. See `orchard/tank.py`.\n"})

    def about(wanted):
        claims = json.loads(run("claims", "--format", "json", "--about", wanted).stdout)["claims"]
        return {claim["subject"] for claim in claims}

    assert about("orchard/press.py") == {"lay_out_press", "plan_press", "press.py:2"}
    assert about("lay_out_press") == {"lay_out_press"}


def test_claims_traces_an_unpinned_passage_without_failing(repo):
    repo.commit(
        {"a.py": "def drain_vat():\n    return 1\n", "CLAUDE.md": "`drain_vat` gives one.\n"}
    )
    repo.commit({"a.py": "def drain_vat():\n    return 2\n"}, "Give two")
    done = run("claims")
    assert done.returncode == 0
    assert "drain_vat has changed since" in done.stdout
    assert 'changed by "Give two"' in done.stdout


def test_explain():
    assert [line.split()[0] for line in run("explain").stdout.splitlines()] == list(checks.RULES)
    assert "Rewording" in run("explain", "stale-citation").stdout
    assert run("explain", "stale").returncode == 2


def test_the_library_returns_a_frozen_value(drifted, monkeypatch):
    monkeypatch.chdir(PROJECT.parent)
    result = skillcheck.verify(repo=drifted.root, select="missing-path")
    assert result.failed
    assert result.findings[0].fix == skillcheck.Fix(True, "orchard/tank.py")
    assert result == skillcheck.verify(repo=drifted.root, select=["missing-path"])
    with pytest.raises(FrozenInstanceError):
        result.findings = ()
