import json

import pytest
from support import report, run

DRAFT = "See `orchard/vat.py` and `orchard/press.py`.\n"


def places(found):
    return [(finding["file"], finding["subject"]) for finding in found["findings"]]


@pytest.mark.parametrize("name", ["CLAUDE.md", "new/folder/AGENTS.md"])
def test_a_draft_is_checked_under_its_name_and_nothing_is_written(drifted, name):
    found = report("--stdin-filename", name, input=DRAFT)
    assert places(found) == [(name, "orchard/vat.py")]
    assert drifted.git("status", "--porcelain") == ""


def test_the_name_starts_at_the_current_folder_or_the_given_repository(drifted):
    draft = "See [the tank](tank.py) and [the pump](pump.py).\n"
    for found in (
        report("-", "--stdin-filename", "AGENTS.md", input=draft, cwd="orchard"),
        report("--repo", drifted.root, "--stdin-filename=orchard/AGENTS.md", input=draft, cwd=".."),
    ):
        assert places(found) == [("orchard/AGENTS.md", "pump.py")]


def test_an_empty_draft_hides_the_saved_file(drifted):
    done = run("verify", "--format=json", "--stdin-filename", "CLAUDE.md", input="")
    assert (done.returncode, json.loads(done.stdout)["summary"]["files"]) == (0, 1)


def test_the_fixes_to_a_draft_are_shown_as_a_patch(drifted):
    draft = drifted.read("CLAUDE.md") + "\nUnsaved.\n"
    patch = run("verify", "--diff", "--stdin-filename", "CLAUDE.md", input=draft).stdout
    assert "+See `orchard/tank.py`." in patch
    assert " Unsaved." in patch


@pytest.mark.parametrize(
    ("arguments", "size", "cause"),
    [
        (["CLAUDE.md", "--fix"], 1, "try --diff"),
        (["CLAUDE.md", "--write-baseline"], 1, "not on disk"),
        (["CLAUDE.md", "AGENTS.md"], 1, "give no PATH"),
        (["orchard"], 1, "is a folder"),
        (["../AGENTS.md"], 1, "is outside"),
        ([""], 1, "not a path"),
        (["CLAUDE.md"], 2 << 20, "larger than 1 MiB"),
    ],
)
def test_a_draft_that_cannot_be_checked_is_refused(drifted, arguments, size, cause):
    done = run("verify", "--stdin-filename", *arguments, input="a" * size)
    assert done.returncode == 2
    assert cause in done.stderr
