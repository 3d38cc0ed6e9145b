"""Ways in which a false claim could pass unseen, or text could get where it does not belong."""

import json
import subprocess

import pytest
from support import notes, run, subjects

PRESS = "def press_crates(crates):\n    return sum(crates)\n"


@pytest.fixture
def removed(repo):
    """CLAUDE.md names a function that the last commit removed."""
    repo.commit({"CLAUDE.md": "Hello.\n"})
    repo.commit({"notes.txt": "Hello.\n"})
    repo.commit({"CLAUDE.md": "Call `press_crates()`.\n", "orchard/a.py": PRESS})
    repo.commit({"orchard/a.py": "x = 1\n"})
    assert subjects() == ["press_crates"]
    return repo


@pytest.mark.parametrize(
    "command",
    [
        *(f"verify {name}" for name in ("text", "json", "github", "sarif", "markdown", "gitlab")),
        *(f"claims {name}" for name in ("text", "json", "html")),
        "review json",
    ],
)
def test_a_committed_report_vouches_for_no_name(removed, command):
    verb, name = command.split()
    run(verb, "--format", name, "--output", "saved.xml")
    assert "crates" in removed.read("saved.xml")
    removed.commit()
    assert subjects() == ["press_crates"]


def test_other_data_does_vouch_for_a_name(removed):
    removed.commit({"steps.json": '{"version": 1, "steps": ["press_crates"]}'})
    assert subjects() == []


def test_a_deepened_clone_is_judged_anew(removed, tmp_path):
    clone = tmp_path / "shallow"
    removed.git("clone", "-q", "--depth=1", f"file://{removed.root}", str(clone))
    assert subjects(repo=clone) == []
    removed.git("-C", str(clone), "fetch", "-q", "--deepen=2")
    assert subjects(repo=clone) == ["press_crates"]


def test_an_untrusted_run_keeps_away_from_a_cache_in_the_tree(removed):
    inside = {"XDG_CACHE_HOME": str(removed.root / ".cache")}
    assert run("verify", "--untrusted", env=inside).returncode == 1
    assert not (removed.root / ".cache").exists()
    run("verify", env=inside)
    (cache,) = removed.root.glob(".cache/skillcheck/*.sqlite")
    cache.write_bytes(b"A run that opens this file replaces it.")
    assert run("verify", "--untrusted", env=inside).returncode == 1
    assert cache.read_bytes() == b"A run that opens this file replaces it."


@pytest.mark.parametrize(("ending", "is_told"), [("", True), ("<!-- skillcheck: on -->", False)])
def test_an_off_comment_that_is_never_closed_is_pointed_out(repo, ending, is_told):
    text = f"<!-- skillcheck: off -->\nSee `orchard/planned.py`.\n{ending}"
    repo.commit({"CLAUDE.md": text, "orchard/a.py": ""})
    assert ("CLAUDE.md:1 is never closed" in notes()) == is_told


def test_the_gitlab_report_has_each_place_with_its_own_message(repo):
    script = (
        "import argparse\np = argparse.ArgumentParser()\np.add_argument('-q')\np.parse_args()\n"
    )
    text = "Run `python a.py --fast`.\n\nRun `python b.py --fast`.\n"
    repo.commit({"CLAUDE.md": text, "a.py": script, "b.py": script})
    entries = json.loads(run("verify", "--format", "gitlab").stdout)
    places = [(e["location"]["lines"]["begin"], "a.py" in e["description"]) for e in entries]
    assert places == [(1, True), (3, False)]
    assert len({entry["fingerprint"] for entry in entries}) == 2


def test_a_patch_in_a_workflow_log_gives_no_command_and_still_applies(drifted):
    drifted.commit({"CLAUDE.md": drifted.read("CLAUDE.md") + "\n::error::Written here\n"})
    patch = run("verify", "--diff", env={"GITHUB_ACTIONS": "true"}).stdout
    first, *_, last = patch.splitlines()
    assert last == f"::{first.removeprefix('::stop-commands::')}::"
    subprocess.run(["git", "apply"], input=patch.encode(), check=True)
    assert subjects() == []


def test_a_backslash_in_sarif_does_not_undo_the_escape_of_a_bracket(repo):
    repo.commit({"CLAUDE.md": "See `orchard/a.py`.\n", "orchard/a.py": PRESS, "orchard/b.py": ""})
    repo.commit({"orchard/a.py": None}, r"Drop \[it\](here)")
    (result,) = json.loads(run("verify", "--format", "sarif").stdout)["runs"][0]["results"]
    assert r"Drop \\\[it\\\](here)" in result["message"]["text"]


def test_the_page_shows_an_ignored_file_only_if_it_is_named(repo):
    repo.commit({".gitignore": "CLAUDE.local.md\n", "CLAUDE.md": "Be brief.\n\n@CLAUDE.local.md\n"})
    repo.write({"CLAUDE.local.md": "The password is quince42.\n"})
    page = run("claims", "--format", "html").stdout
    assert ("quince42" in page, "left out 1 file that git ignores" in page) == (False, True)
    assert "quince42" in run("claims", "--format", "html", "CLAUDE.local.md").stdout
