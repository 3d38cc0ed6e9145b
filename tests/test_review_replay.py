"""The review file: what `verify` makes of it, and how long an answer lasts."""

import json
import subprocess

import pytest
from reviewing import (
    ADVICE,
    FALSE,
    FILE,
    PRESS,
    QUOTE,
    TRUE,
    contradicted,
    document,
    ids,
    objection,
    plant,
    record,
    replace_in,
    review_all,
    stored,
    waiting,
)
from support import COMMAND, report, run

from skillcheck.engine import Session
from skillcheck.engine.request import Request
from skillcheck.report import FORMATS


@pytest.fixture
def reviewed(repo):
    plant(repo)
    review_all()
    repo.commit()
    return repo


def places():
    found = ((f, f["evidence"][0]) for f in contradicted())
    return [(f["file"], f["line"], code["file"], code["line"]) for f, code in found]


def test_a_false_answer_is_a_warning_that_shows_the_code_and_names_its_judge(reviewed):
    done = run("verify")
    assert done.returncode == 0
    assert "warning[contradicted]: A model judged this false: The loop runs once." in done.stdout
    assert f"orchard/press.py:8: {QUOTE['text']}" in done.stdout
    assert run("verify", env={"SKILLCHECK_NO_CACHE": "1"}).stdout == done.stdout
    assert run("verify", "--fail-on", "warning").returncode == 1
    assert contradicted("--ignore", "contradicted") == contradicted("--rev", "HEAD~") == []


def test_an_answer_survives_moved_lines_comments_and_a_reformat(reviewed):
    code = PRESS.replace('"hard")  # gently', "\n            'hard',\n        )")
    reviewed.write({"orchard/press.py": "# Licence\n\n" + code.replace("Tries", "Tried")})
    assert places() == [("CLAUDE.md", 7, "orchard/press.py", 10)]
    assert waiting() == []


def test_an_answer_survives_a_moved_and_rewrapped_passage_and_renamed_files(reviewed):
    reviewed.write(
        {"CLAUDE.md": document(TRUE, "Water them.", FALSE.replace(" before", "\nbefore"))}
    )
    reviewed.write({"orchard/AGENTS.md": document(ADVICE)})
    assert places() == [("CLAUDE.md", 7, "orchard/press.py", 8)]
    reviewed.move("CLAUDE.md", "AGENTS.md")
    reviewed.move("orchard/press.py", "mill/crusher.py")
    reviewed.commit()
    assert places() == [("AGENTS.md", 7, "mill/crusher.py", 8)]
    assert waiting() == ["Water them."]


def test_a_copy_of_a_passage_does_not_inherit_its_answer(reviewed):
    reviewed.commit({"cellar/AGENTS.md": document(FALSE)})
    assert waiting() == waiting("cellar/AGENTS.md") == [FALSE]


@pytest.mark.parametrize(
    ("name", "old", "new", "lapsed"),
    [
        ("CLAUDE.md", "gives up", "stops", FALSE.replace("gives up", "stops")),
        ("orchard/press.py", "range(1)", "range(3)", FALSE),
        ("orchard/press.py", "return fruit", "return press_fruit(fruit)", FALSE),
        ("orchard/press.py", "drain", "fill", TRUE),
    ],
)
def test_only_the_answer_whose_passage_or_code_changed_lapses(reviewed, name, old, new, lapsed):
    replace_in(reviewed, name, old, new)
    assert waiting() == [lapsed]
    assert len(contradicted()) == (lapsed == TRUE)


def test_a_lapsed_objection_is_shown_to_the_next_reader_and_then_replaced(reviewed):
    replace_in(reviewed, "orchard/press.py", "range(1)", "range(3)")
    assert "Found false before: three times: The loop runs once." in run("review").stdout
    record(holds=[ids()[FALSE]])
    assert "The loop runs once" not in reviewed.read(FILE)


def test_an_answer_that_holds_lapses_with_the_code_that_it_quoted(repo):
    plant(repo)
    quote = {"file": "orchard/press.py", "line": 3, "text": "MAX_LOAD = 40"}
    record({"id": ids()[ADVICE], "verdict": "holds", "quotes": [quote]})
    assert ADVICE not in waiting()
    replace_in(repo, "orchard/press.py", "40", "400")
    assert ADVICE in waiting()


def test_an_ignore_comment_hides_it_and_counts_as_used(reviewed):
    replace_in(reviewed, "CLAUDE.md", FALSE, f"{FALSE} <!-- skillcheck: ignore contradicted -->")
    assert report()["findings"] == waiting() == []
    reviewed.write({FILE: None})
    assert [finding["rule"] for finding in report()["findings"]] == ["unused-ignore"]


def test_a_baseline_accepts_it(reviewed):
    run("verify", "--write-baseline")
    assert "contradicted" in reviewed.read("skillcheck-baseline.json")
    assert contradicted() == []


def test_since_and_staged_see_the_answers_of_their_own_states(reviewed):
    assert len(contradicted("--since", "HEAD~")) == 1
    reviewed.write({"CLAUDE.md": document("Hello.", ADVICE, TRUE, FALSE)})
    assert contradicted("--since", "HEAD") == []
    reviewed.git("rm", "-q", "--cached", FILE)
    assert (len(contradicted()), contradicted("--staged")) == (1, [])


def test_a_long_lived_session_forgets_an_answer_that_is_withdrawn(reviewed):
    with Session() as session:
        request = Request(repo=reviewed.root)
        assert [finding.rule for finding in session.verify(request).findings] == ["contradicted"]
        reviewed.write({FILE: None})
        assert session.verify(request).findings == ()


@pytest.mark.parametrize("verdict", ["holds", "no-claim", "false"])
def test_no_answer_hides_or_repeats_what_a_rule_proves(drifted, verdict):
    before = report()["findings"]
    quote = {"file": "orchard/tank.py", "line": 1, "text": "DEPTH = 4"}
    (id,) = ids().values()
    assert record(objection(id, verdict=verdict, words="vat.py", quotes=[quote])).returncode == 0
    assert report()["findings"] == before != []


def test_the_review_file_vouches_for_no_name(reviewed):
    replace_in(reviewed, "orchard/press.py", "rinse_vat", "wash_vat")
    assert "rinse_vat" in reviewed.read(FILE)
    assert "rinse_vat" in [finding["subject"] for finding in report()["findings"]]


def test_a_models_text_stays_text_in_every_output(repo):
    plant(repo)
    review_all(why="Once.\n::error::x \x1b[2J <img src=x> [a](//b) ##[group] \ud800")
    outputs = {name: run("verify", "--format", name).stdout for name in FORMATS}
    outputs["html"] = run("claims", "--format", "html").stdout
    for output in outputs.values():
        assert "Once." in output
        assert "\x1b" not in output
        assert "\n::error" not in output
    assert "##[" not in outputs["github"] + outputs["text"]
    assert "<img" not in outputs["markdown"] + outputs["html"]
    assert "[a](" not in outputs["markdown"]


def test_a_forged_quote_in_the_file_reports_nothing(reviewed):
    (answer,) = (answer for answer in stored(reviewed) if answer["verdict"] == "false")
    answer["objections"][0]["quotes"] = [{"file": "orchard/press.py", "text": "give_up()"}]
    header = reviewed.read(FILE).partition("\n")[0]
    reviewed.write({FILE: f"{header}\n{json.dumps(answer)}\n"})
    assert contradicted() == []


def test_the_file_is_the_same_in_any_order_and_drops_answers_whose_passage_is_gone(repo):
    plant(repo)
    known = sorted(ids().values())
    record(holds=known)
    whole = repo.read(FILE)
    repo.write({FILE: None})
    for id in reversed(known):
        record(holds=[id])
    assert repo.read(FILE) == whole
    assert [answer["id"] for answer in stored(repo)] == known
    replace_in(repo, "CLAUDE.md", ADVICE, "Water them.")
    record(holds=[ids()["Water them."]])
    assert ADVICE in whole
    assert ADVICE not in repo.read(FILE)


def test_a_review_of_one_file_keeps_the_answers_for_the_others(reviewed):
    reviewed.commit({"cellar/AGENTS.md": document("Keep it cool.")})
    record(holds=list(ids().values()), arguments=["cellar/AGENTS.md"])
    assert (waiting(), len(contradicted())) == ([], 1)


def test_branches_that_change_neighbouring_answers_merge(repo):
    plant(repo)
    known = sorted(ids().values())
    record(unclear=known)
    start = repo.commit()
    for branch, id in zip(("one", "two"), known, strict=False):
        repo.git("checkout", "-qb", branch, start)
        record(holds=[id])
        repo.commit()
    repo.git("merge", "-q", "one")
    verdicts = [answer["verdict"] for answer in stored(repo)]
    assert verdicts == ["holds", "holds", "unclear"]


def test_runs_at_the_same_time_lose_no_answer(repo, tmp_path):
    plant(repo)
    commands = []
    for id in ids().values():
        (tmp_path / id).write_text(json.dumps({"holds": [id]}))
        commands.append([*COMMAND, "review", "--record", tmp_path / id])
    assert [process.wait() for process in list(map(subprocess.Popen, commands))] == [0, 0, 0]
    assert waiting() == []


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\n\n", "\n<<<<<<< HEAD\n", "not valid JSON"),
        ('"version": 2', '"version": 3', "needs a newer skillcheck"),
        ('"skillcheck-reviews"', '"other"', "not a review file"),
        ('"holds"', '"false"', "is damaged"),
        ('"The loop runs once."', "7", "is damaged"),
        ('"rests_on": [', '"rests_on": [3, ', "is damaged"),
    ],
)
def test_a_damaged_or_newer_file_is_an_error_and_is_left_alone(repo, old, new, message):
    plant(repo)
    id = ids()[TRUE]
    review_all()
    replace_in(repo, FILE, old, new)
    damaged = repo.read(FILE)
    for done in (run("verify"), record(holds=[id])):
        assert done.returncode == 2
        assert FILE in done.stderr
        assert message in done.stderr
    assert repo.read(FILE) == damaged


def test_a_change_that_repairs_the_file_can_be_checked(reviewed):
    whole = reviewed.read(FILE)
    reviewed.commit({FILE: "{"})
    reviewed.write({FILE: whole})
    assert len(contradicted("--since", "HEAD")) == 1


def test_a_link_in_the_files_place_is_not_followed(repo, tmp_path):
    plant(repo)
    id = ids()[TRUE]
    (repo.root / FILE).parent.mkdir()
    (repo.root / FILE).symlink_to(tmp_path / "elsewhere.json")
    done = record(holds=[id])
    assert (done.returncode, "it is a link" in done.stderr) == (2, True)
    assert not (tmp_path / "elsewhere.json").exists()
