"""The record as a team shares it: merges, private documents, and the files of version 1."""

import json

import pytest
from reviewing import (
    FALSE,
    FILE,
    FOLDER,
    TRUE,
    at,
    contradicted,
    document,
    ids,
    names,
    objection,
    plant,
    record,
    replace_in,
    stored,
    waiting,
)
from support import PROJECT, run

from skillcheck.engine import Session
from skillcheck.engine.request import Request
from skillcheck.engine.reviewing import open_review
from skillcheck.review.replies import spelled_out

VERSION_1 = "skillcheck-reviews.json"


@pytest.fixture
def orchard(repo):
    return plant(repo)


def on_two_branches(repo, first, second):
    start = repo.commit()
    for branch, step in (("one", first), ("two", second)):
        repo.git("checkout", "-qb", branch, start)
        step()
        repo.commit()
    repo.git("merge", "-q", "--no-edit", "one")


def test_branches_that_first_review_different_passages_of_one_file_merge(orchard):
    on_two_branches(orchard, lambda: record(holds=[at("1-5")]), lambda: record(objection(at(7))))
    assert (waiting(), len(contradicted())) == ([], 1)


def test_of_two_answers_that_a_merge_leaves_the_objection_counts(orchard):
    on_two_branches(orchard, lambda: record(holds=[at(7)]), lambda: record(objection(at(7))))
    assert len(contradicted()) == 1
    record(holds=[at(3)])
    assert [answer["verdict"] for answer in stored(orchard)].count("false") == 1
    assert len(stored(orchard)) == 2


def test_an_answer_for_text_that_a_run_has_not_seen_is_kept(orchard):
    with Session() as session, open_review(session, Request(repo=orchard.root)) as slow:
        replace_in(orchard, "CLAUDE.md", FALSE, f"{FALSE}\n\nWater them.")
        record(holds=[ids()["Water them."]])
        slow.record(spelled_out({"holds": [passage.id for passage in slow.passages]}))
    assert waiting() == []


def test_a_sparse_checkout_loses_no_answer_that_it_leaves_out(orchard):
    record(objection(at(7)))
    orchard.commit()
    orchard.git("sparse-checkout", "set", "orchard")
    assert not (orchard.root / FILE).exists()
    record(holds=[at(5)])
    assert sorted(answer["verdict"] for answer in stored(orchard)) == ["false", "holds"]


@pytest.mark.parametrize("paths", [[], ["CLAUDE.local.md"]], ids=["found", "named"])
def test_answers_about_an_ignored_document_are_kept_out_of_git(orchard, paths):
    orchard.commit({".gitignore": "CLAUDE.local.md\n"})
    orchard.write({"CLAUDE.local.md": document("Use quince42 three times.", "Call `quince42_x`.")})
    assert not ("quince42" in (prompt := run("review").stdout) and TRUE in prompt)
    id = ids()["Use quince42 three times."]
    leak = objection(id, why="See quince42.", also=["CLAUDE.md:7"])
    assert "needs an answer of its own" in record(leak, arguments=[*paths, "."]).stdout
    name = {"id": names()["quince42_x"], "is": "example"}
    assert record(objection(id), names=[name], arguments=paths).returncode == 0
    assert [finding["file"] for finding in contradicted()] == ["CLAUDE.local.md"]
    orchard.write({"CLAUDE.local.md": None})
    record(holds=[ids()[TRUE]], arguments=["CLAUDE.md"])
    orchard.git("add", "-A")
    assert orchard.git("ls-files", FOLDER).split() == [f"{FOLDER}/.gitattributes", FILE]
    assert "quince42" not in orchard.read(FILE)


def test_a_record_that_git_ignores_is_read_and_mentioned(orchard):
    orchard.commit({".gitignore": "*.jsonl\n"})
    advice = f"as git ignores it; run git add -f {FILE}"
    assert advice in record(objection(at(7))).stderr
    assert len(contradicted()) == 1
    assert f"was not read, {advice}" in run("verify", "--staged").stdout


@pytest.fixture
def released(orchard):
    """The file is as release 0.1 wrote it for this repository."""
    orchard.commit({VERSION_1: (PROJECT / "fixtures" / "reviews-version-1.json").read_bytes()})
    return orchard


def test_version_1_is_read_as_it_is_and_migrated_whole_by_the_first_write(released):
    assert (waiting(), len(contradicted()), len(contradicted("--rev", "HEAD"))) == ([], 1, 1)
    old = json.loads(released.read(VERSION_1))["answers"]
    released.write({"cellar/AGENTS.md": document("Keep it cool.")})
    record(holds=list(ids().values()))
    assert not (released.root / VERSION_1).exists()
    for before, after in zip(old, stored(released), strict=True):
        for objection_ in after.get("objections", ()):
            assert objection_.pop("sentence") == FALSE
        assert before.items() <= after.items()
    assert (waiting(), len(contradicted())) == ([], 1)
    replace_in(released, "orchard/press.py", "drain", "fill")
    assert waiting() == [TRUE]


def test_branches_that_both_migrate_version_1_merge(released):
    def add(name):
        released.write({name: document(f"Keep {name} cool.")})
        record(holds=list(ids().values()))

    on_two_branches(released, lambda: add("a/AGENTS.md"), lambda: add("b/AGENTS.md"))
    assert (waiting(), len(contradicted())) == ([], 1)
