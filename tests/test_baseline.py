"""What a baseline or an old finding accepts, and what it must not hide, lose or leak."""

import json
import shutil

import pytest
from suites import Repository
from support import notes, run, subjects

import skillcheck

BASELINE = "skillcheck-baseline.json"
TWO_SCRIPTS = "Run `python a.py --fast`.\n\nRun `python b.py --fast`.\n"
PRESS = "def press_crates(crates):\n    return sum(crates)\n"


def script(*options):
    added = "".join(f"p.add_argument('--{option}')\n" for option in ("help-more", *options))
    return f"import argparse\np = argparse.ArgumentParser()\n{added}p.parse_args()\n"


def accept(repo, *options):
    assert run("verify", "--write-baseline", *options).returncode == 0
    repo.commit()
    return json.loads(repo.read(BASELINE))["findings"]


def lines(**options):
    return [finding.line for finding in skillcheck.verify(**options).findings]


def test_an_accepted_finding_hides_none_about_another_script(repo):
    repo.commit({"CLAUDE.md": TWO_SCRIPTS, "a.py": script(), "b.py": script("fast")})
    accept(repo)
    assert lines() == []
    repo.write({"b.py": script()})
    assert lines() == lines(since="HEAD") == [3]


def test_an_entry_without_a_scope_accepts_its_subject_everywhere(repo):
    entry = {"file": "CLAUDE.md", "rule": "broken-command", "subject": "--fast"}
    content = {"format": "skillcheck-baseline", "version": 1, "findings": [entry]}
    repo.commit({"CLAUDE.md": TWO_SCRIPTS, "a.py": script(), "b.py": script()})
    assert lines() == [1]
    repo.commit({BASELINE: json.dumps(content)})
    assert lines() == []


def test_a_mended_finding_hides_none_that_takes_its_place(repo):
    repo.commit({"CLAUDE.md": TWO_SCRIPTS, "a.py": script(), "b.py": script("fast")})
    repo.write({"a.py": script("fast"), "b.py": script()})
    assert lines(since="HEAD") == [3]


def test_a_renamed_skill_keeps_its_accepted_findings(repo):
    text = "---\ndescription: Press.\n---\n\nSee [this](pages/none.md) and `orchard/none.py`.\n"
    page = {".claude/skills/press/pages/one.md": "Hello.\n"}
    repo.commit({".claude/skills/press/SKILL.md": text, "orchard/a.py": "", **page})
    assert len(accept(repo)) == 2
    repo.git("mv", ".claude/skills/press", ".claude/skills/squeeze")
    assert subjects(since="HEAD") == []
    assert "renamed; run --write-baseline" in notes(since="HEAD")


@pytest.mark.parametrize(
    ("settings", "new"),
    [("", ["orchard/none.py"]), ('[severity]\nmissing-path = "note"\n', [])],
)
def test_a_finding_that_the_settings_make_an_error_is_new(repo, settings, new):
    lenient = '[severity]\nmissing-path = "warning"\n'
    repo.commit({"CLAUDE.md": "See `orchard/none.py`.\n", "orchard/a.py": ""})
    repo.commit({"skillcheck.toml": lenient})
    repo.write({"skillcheck.toml": settings})
    assert subjects(since="HEAD") == new


def test_a_shallow_clone_drops_only_the_entries_that_left_the_text(repo, tmp_path):
    text = "Call `press_crates()`.\n"
    repo.commit({"CLAUDE.md": f"{text}\nSee `orchard/none.py`.\n", "orchard/a.py": PRESS})
    repo.commit({"orchard/a.py": "x = 1\n"})
    assert len(accept(repo)) == 2
    repo.commit({"CLAUDE.md": text})
    repo.git("clone", "-q", "--depth=1", f"file://{repo.root}", str(tmp_path / "shallow"))
    run("verify", "--write-baseline", cwd=tmp_path / "shallow")
    kept = json.loads((tmp_path / "shallow" / BASELINE).read_text())["findings"]
    assert [entry["subject"] for entry in kept] == ["press_crates"]


def test_the_entries_of_a_missing_root_are_kept(repo, tmp_path):
    Repository(tmp_path / "tiles").commit({"src/a.py": "x = 1\n"})
    settings = '[roots]\nTILES_ROOT = "../tiles"\n'
    repo.commit({"CLAUDE.md": "See `$TILES_ROOT/src/none.py`.\n", "skillcheck.toml": settings})
    entries = accept(repo)
    shutil.rmtree(tmp_path / "tiles")
    assert accept(repo) == entries != []


def test_the_findings_of_an_ignored_file_are_accepted_in_private(repo):
    repo.commit({".gitignore": "CLAUDE.local.md\n", "orchard/a.py": ""})
    repo.write({"CLAUDE.local.md": "See `orchard/quince42.py`.\n"})
    assert subjects() == ["orchard/quince42.py"]
    assert accept(repo) == []
    assert subjects() == []
    assert accept(repo, "--tracked") == []
    assert subjects() == []
    assert [entry["file"] for entry in accept(repo, "CLAUDE.local.md")] == ["CLAUDE.local.md"]


@pytest.mark.parametrize("name", [BASELINE, "skillcheck-reviews.json"])
def test_a_record_that_git_ignores_is_pointed_out(repo, name):
    repo.commit({".gitignore": "*.json\n", "CLAUDE.md": "Be brief.\n"})
    assert "git add" not in notes()
    repo.write({name: json.dumps({"format": name[:-5], "version": 1, "reviews": []})})
    assert f"git add -f {name}" in notes(staged=True)
