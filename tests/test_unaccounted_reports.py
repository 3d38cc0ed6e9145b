"""Where unaccounted names are counted, listed and answered."""

import json

import pytest
from support import report, run

import skillcheck

OLD = "Wrap it with `trace_calls()`.\n"
NEW = "\nThen call `flush_gauges()`.\n"


@pytest.fixture
def asked(repo):
    """CLAUDE.md has one unaccounted name that is committed, and one that is not."""
    repo.commit({"CLAUDE.md": OLD, "orchard/a.py": "def press(): ...\n"})
    repo.write({"CLAUDE.md": OLD + NEW})
    return repo


def names(**options):
    return sorted(n.subject.removesuffix("()") for n in skillcheck.verify(**options).unaccounted)


@pytest.mark.parametrize("name", ["text", "github", "markdown"])
def test_a_whole_run_counts_them_and_a_change_lists_its_own(asked, name):
    whole = run("verify", "--format", name)
    assert whole.returncode == 0
    assert "no findings; 2 unaccounted names (skillcheck claims --verdict" in whole.stdout
    change = run("verify", "--format", name, "--since", "HEAD")
    said = change.stdout.replace("\\", "")
    assert (change.returncode, "flush_gauges" in said, "trace_calls" in said) == (0, True, False)
    assert "review --names" in said


def test_claims_can_list_only_them(asked):
    asked.write({"AGENTS.md": "See `orchard/a.py` and `/etc/hosts`.\n"})

    def lines(*options):
        listing = run("claims", "--format", "json", "--verdict", "unaccounted", *options).stdout
        return sorted({(c["file"], c["line"]) for c in json.loads(listing)["claims"]})

    assert lines() == [("CLAUDE.md", 1), ("CLAUDE.md", 3)]
    assert lines("--since", "HEAD") == [("CLAUDE.md", 3)]


def test_a_renamed_document_brings_no_new_names(asked):
    asked.commit()
    asked.git("mv", "CLAUDE.md", "AGENTS.md")
    assert (len(names()), names(staged=True, since="HEAD")) == (2, [])


def test_all_names_of_a_first_commit_are_listed(repo):
    repo.write({"CLAUDE.md": NEW, "orchard/a.py": "def press(): ...\n"})
    repo.git("add", "-A")
    assert "flush_gauges" in run("verify", "--staged", "--since", "HEAD").stdout


def test_strict_fails_a_change_for_its_new_names_only(asked):
    (finding,) = skillcheck.verify(strict=True, since="HEAD").findings
    assert (finding.rule, finding.line) == ("unaccounted-name", 3)
    assert run("verify", "--strict", "--since", "HEAD").stdout.endswith("\n1 error\n")


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("rule", ["", "unaccounted-name"])
def test_an_ignore_comment_answers_one_and_is_not_unused(asked, rule, strict):
    asked.write({"CLAUDE.md": f"{NEW.strip()} <!-- skillcheck: ignore {rule} -->\n"})
    result = skillcheck.verify(strict=strict)
    assert (result.findings, result.unaccounted, result.summary.unaccounted) == ((), (), 0)


def test_a_comment_for_another_rule_answers_none(asked):
    asked.write({"CLAUDE.md": f"{NEW.strip()} <!-- skillcheck: ignore broken-link -->\n"})
    assert names() == ["flush_gauges"]


def test_a_strict_baseline_accepts_todays_names_for_every_run(asked):
    run("verify", "--write-baseline")
    assert len(names()) == 2
    run("verify", "--strict", "--write-baseline")
    run("verify", "--write-baseline")
    asked.write({"CLAUDE.md": asked.read("CLAUDE.md") + "\nLast, call `seal_barrels()`.\n"})
    assert names() == ["seal_barrels"]
    assert [finding.line for finding in skillcheck.verify(strict=True).findings] == [5]


def test_an_accepted_question_does_not_hide_a_later_proof(repo):
    entry = {"file": "CLAUDE.md", "rule": "unaccounted-name", "subject": "orchard/none.py"}
    baseline = json.dumps({"format": "skillcheck-baseline", "version": 1, "findings": [entry]})
    repo.commit({"CLAUDE.md": "See `orchard/none.py`.\n", "orchard/a.py": ""})
    repo.commit({"skillcheck-baseline.json": baseline})
    assert skillcheck.verify().failed


@pytest.mark.parametrize(
    ("options", "subjects"),
    [
        (["--select=unaccounted-name"], ["weigh_barrels", "cellar/rows.py"]),
        (["--select=missing-symbol"], ["weigh_barrels"]),
        (["--ignore=missing-symbol"], ["cellar/rows.py", "gone.md"]),
        (["--select=missing-symbol", "--ignore=unaccounted-name"], []),
    ],
)
def test_strict_fails_on_the_questions_of_the_selected_rules(repo, options, subjects):
    text = "Call `weigh_barrels()`.\n\nSee `cellar/rows.py` and [this](gone.md).\n"
    repo.commit({"a.py": "", "CLAUDE.md": text})
    assert [finding["subject"] for finding in report("--strict", *options)["findings"]] == subjects
