"""--since, --staged and baselines."""

import json

import pytest
from suites import cases_of
from support import DRIFT, notes, run, subjects

import skillcheck
from skillcheck import checks

WITH_HISTORY = [
    pytest.param(case, id=case.title)
    for rule in checks.RULES
    for case in cases_of(rule)
    if any(step.startswith("commit") for step, _ in case.steps[:-1])
    if not any(step == "root UPSTREAM" for step, _ in case.steps)
]


def test_since_reports_a_code_change_under_an_untouched_document(drifted):
    assert (subjects(since="HEAD~"), subjects(since="HEAD")) == (DRIFT, [])


def test_old_findings_stay_old_when_their_document_moves_and_grows(drifted):
    drifted.move("CLAUDE.md", "AGENTS.md")
    drifted.write({"AGENTS.md": "Read `orchard/pump.py`.\n" + drifted.read("AGENTS.md")})
    assert subjects(since="HEAD") == ["orchard/pump.py"]
    written = drifted.commit(subject="Add a pump")
    (finding,) = skillcheck.verify(since="HEAD~").findings
    assert (finding.evidence[-1].note, finding.evidence[-1].commit) == (
        'written by "Add a pump"',
        written[:8],
    )


def test_since_starts_at_the_merge_base(drifted):
    drifted.git("checkout", "-qb", "other", "HEAD~")
    drifted.commit({"orchard/vat.py": None})
    assert subjects(since="main") == ["orchard/vat.py"]


@pytest.mark.parametrize("case", WITH_HISTORY)
def test_narrowing_to_a_change_loses_no_finding(case, tmp_path):
    repository, _ = case.build(tmp_path)
    base = repository.commits[-2 if repository.git("diff", "HEAD~") else -3]
    before, after = (set(subjects(repo=repository.root, rev=rev)) for rev in (base, "HEAD"))
    assert set(subjects(repo=repository.root, since=base)) == after - before


@pytest.mark.parametrize(
    ("old", "new", "claim"),
    [
        (
            "def time_press(fn): ...",
            "def time_press(fn, n): ...",
            "```python\nfrom orchard.a import time_press\ntime_press(f)\n```",
        ),
        (
            "def time_press(\n    fn,\n): ...",
            "def time_press(\n    fn,\n    n,\n): ...",
            "```python\nimport orchard.a\norchard.a.time_press(f)\n```",
        ),
        (
            "M = os.getenv('ORCHARD_M', 'a')",
            "M = os.getenv('ORCHARD_M', 'b')",
            "`ORCHARD_M` defaults to `a`.",
        ),
        (
            "if True:\n    os.getenv('ORCHARD_M')",
            "if IS_CUDA:\n    os.getenv('ORCHARD_M')",
            "On ROCm, set `ORCHARD_M=1`.",
        ),
        ("", "def fast_press(): ...", "There is no `fast_press` function."),
        (
            "p = ArgumentParser()\np.add_argument('--a')\np.parse_args()",
            "p = ArgumentParser()\np.parse_args()",
            "`python -m orchard.a --a 1`",
        ),
        (
            "def sizes_of():\n    return {1, 2}",
            "def sizes_of():\n    return {1, 3}",
            "`sizes_of()` gives `{1, 2}`.",
        ),
    ],
)
def test_a_change_to_the_code_reaches_each_kind_of_fact(repo, old, new, claim):
    repo.commit({"orchard/__init__.py": "", "orchard/a.py": old, "CLAUDE.md": claim})
    assert subjects() == []
    repo.write({"orchard/a.py": new})
    assert len(subjects(since="HEAD")) == 1


def test_a_change_to_the_settings_can_bring_findings(repo):
    repo.commit({"CLAUDE.md": "Hello\n", "docs/a.md": "See `docs/b.md`.\n", "docs/c.md": ""})
    repo.write({"skillcheck.toml": 'include = ["docs"]\n'})
    assert subjects(since="HEAD") == ["docs/b.md"]
    repo.commit()
    assert subjects(since="HEAD") == []


def test_a_second_script_that_loses_an_option_is_news(repo):
    script = (
        "import argparse\np = argparse.ArgumentParser()\np.add_argument('--%s')\np.parse_args()\n"
    )
    text = "```bash\npython rinse.py --gentle\npython weigh.py --gentle\n```\n"
    repo.commit({"CLAUDE.md": text, "rinse.py": script % "hot", "weigh.py": script % "gentle"})
    assert subjects(since="HEAD") == []
    repo.write({"weigh.py": script % "tare"})
    (finding,) = skillcheck.verify(since="HEAD").findings
    assert (finding.line, "rinse.py" in finding.message) == (3, False)
    assert "weigh.py" in finding.message


def test_a_partial_clone_does_not_blame_a_change_for_an_old_finding(repo, tmp_path):
    repo.commit({"orchard/a.py": "", "CLAUDE.md": "See `orchard/none.py`.\n"})
    repo.commit({"CLAUDE.md": "See `orchard/none.py`.\n\nHello.\n"})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--filter=blob:none", f"file://{repo.root}", str(tmp_path / "partial"))
    done = run("verify", "--since", "HEAD~", cwd=tmp_path / "partial")
    assert (done.returncode, "has not fetched CLAUDE.md" in done.stderr) == (2, True)
    repo.git("-C", str(tmp_path / "partial"), "diff", "HEAD~")
    assert run("verify", "--since", "HEAD~", cwd=tmp_path / "partial").returncode == 0


def test_staged_reads_the_index(drifted):
    drifted.git("reset", "-q", "HEAD~")
    assert subjects(staged=True) == []
    drifted.git("add", "-A")
    drifted.write({"CLAUDE.md": "Nothing.\n"})
    assert subjects(staged=True, since="HEAD") == DRIFT


def test_a_baseline_accepts_old_findings_and_points_out_dead_entries(drifted):
    assert run("verify", "--write-baseline").returncode == 0
    assert drifted.read("skillcheck-baseline.json").splitlines() == [
        "{",
        '  "format": "skillcheck-baseline",',
        '  "version": 1,',
        '  "findings": [',
        '    {"file": "CLAUDE.md", "rule": "missing-path", "subject": "orchard/vat.py"},',
        '    {"file": "CLAUDE.md", "rule": "missing-symbol", "subject": "plan_press"},',
        '    {"file": "CLAUDE.md", "rule": "stale-citation", "subject": "press.py:2"}',
        "  ]",
        "}",
    ]
    drifted.commit(
        {"CLAUDE.md": "`orchard/pump.py`\n" + drifted.read("CLAUDE.md").replace("vat", "tank")}
    )
    assert subjects() == ["orchard/pump.py"]
    assert "2 findings accepted" in notes()
    assert "drops it: CLAUDE.md missing-path orchard/vat.py" in notes()


def test_writing_a_baseline_for_some_files_keeps_the_others(drifted):
    drifted.write({"AGENTS.md": "`orchard/pump.py`\n"})
    for name in ("AGENTS.md", "CLAUDE.md"):
        run("verify", name, "--baseline", "old.json", "--write-baseline")
    assert len(json.loads(drifted.read("old.json"))["findings"]) == 4
    assert subjects(baseline="old.json") == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "not valid JSON"),
        ('{"name": "a package"}', "not a skillcheck baseline"),
        ('{"format": "skillcheck-baseline", "version": 2}', "needs a newer skillcheck"),
        ('{"format": "skillcheck-baseline", "version": 1, "findings": [1]}', "needs a file"),
    ],
)
def test_a_file_that_is_no_baseline_is_refused_and_kept(drifted, content, cause):
    drifted.write({"old.json": content})
    done = run("verify", "--baseline", "old.json", "--write-baseline")
    assert (done.returncode, cause in done.stderr, drifted.read("old.json")) == (2, True, content)


@pytest.mark.parametrize("format_name", ["json", "sarif", "gitlab", "text"])
def test_a_saved_report_does_not_vouch_for_the_names_in_it(drifted, format_name):
    run("verify", "--format", format_name, "--output", "report.json")
    assert subjects() == DRIFT


def test_a_large_index_is_not_confused_with_the_disk(repo):
    files = {f"a/part_{number}.py": "" for number in range(150)}
    definitions = {"z/one.py": "def orchard_one(): ...\n", "z/two.py": "def orchard_two(): ...\n"}
    repo.commit(
        {**files, **definitions, "CLAUDE.md": "`orchard_one()` `orchard_two()` `orchard_new()`"}
    )
    repo.git("update-index", "--assume-unchanged", "z/two.py")
    repo.write({"z/one.py": "def orchard_new(): ...\n", "z/two.py": ""})
    assert subjects(staged=True) == ["orchard_new"]


@pytest.mark.parametrize("name", ["docs/NOTES", "docs/notes.md", "docs/notes.markdown"])
def test_a_change_reaches_a_file_that_an_untouched_document_imports(repo, name):
    code = "def plan_press(): ...\n"
    repo.commit({"press.py": code, name: "Call `plan_press`.\n", "CLAUDE.md": f"# A\n\n@{name}\n"})
    repo.write({"press.py": "DEPTH = 4\n"})
    assert subjects(since="HEAD") == ["plan_press"]


def test_a_change_reaches_a_one_letter_name_that_a_module_passed_on(repo):
    exports = "from orchard.kinds import (\n    T,\n    Vat,\n)\n"
    repo.commit(
        {
            "orchard/__init__.py": "",
            "orchard/kinds.py": "T = 1\nVat = 2\n",
            "orchard/api.py": exports,
            "CLAUDE.md": "```python\nfrom orchard.api import T, Vat\n```\n",
        }
    )
    repo.write({"orchard/api.py": exports.replace("    T,\n", "")})
    assert subjects(since="HEAD") == ["T"]
