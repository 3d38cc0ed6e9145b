"""A reviewer's replacements: how they are checked, shown and written."""

import json

import pytest
from reviewing import (
    ADVICE,
    FALSE,
    QUOTE,
    TRUE,
    at,
    contradicted,
    document,
    ids,
    objection,
    plant,
    record,
    replace_in,
    waiting,
)
from support import report, run

FIXED = FALSE.replace("three times", "once")


@pytest.fixture
def orchard(repo):
    return plant(repo)


def test_only_review_fix_writes_a_replacement_and_diff_shows_it_with_its_reason(orchard):
    assert record(objection(at(7), replacement="once")).returncode == 0
    assert "review --fix writes once" in run("verify").stdout
    run("verify", "--fix", "--unsafe-fixes")
    patch = run("review", "--diff").stdout
    assert FALSE in orchard.read("CLAUDE.md")
    assert "# CLAUDE.md:7: A model judged this false: The loop runs once.\n" in patch
    assert f"#   orchard/press.py:8: {QUOTE['text']}\n" in patch
    (orchard.root.parent / "patch").write_text(patch)
    orchard.git("apply", "--check", "../patch")
    assert "fixed 1 finding in 1 file, and left 0" in run("review", "--fix").stdout
    assert orchard.read("CLAUDE.md") == document(ADVICE, TRUE, FIXED)
    assert FIXED in waiting()


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16"])
def test_a_replacement_keeps_the_files_encoding_and_line_ends(orchard, codec):
    def saved(sentence):
        return document("Très bien.", TRUE, sentence).replace("\n", "\r\n").encode(codec)

    orchard.commit({"CLAUDE.md": saved(FALSE)})
    record(objection(at(7), replacement="only\nonce"), arguments=["--fix"])
    expected = saved(FALSE.replace("three times", "only\nonce"))
    assert (orchard.root / "CLAUDE.md").read_bytes() == expected


FAULTY = [
    ({"replacement": "`MAX_FRUIT_TRIES` times"}, "MAX_FRUIT_TRIES"),
    ({"replacement": "as `orchard/gone.py` says"}, "missing-path"),
    ({"replacement": "`once"}, "unpaired"),
    ({"replacement": "three  times"}, "the same as the text"),
    ({"replacement": "once <!-- skillcheck: off -->"}, "HTML comment"),
    ({"replacement": "once\x1b[2J"}, "control character"),
    ({"replacement": 1}, "must be a string"),
    ({"replacement": "once", "replaces": "gives up"}, "hold the false words"),
    ({"replacement": "`rinse_vat`", "words": "press_fruit"}, "between backticks already"),
    ({"replacement": "", "words": "press_fruit"}, "an empty ``"),
    ({"replacement": "once", "verdict": "code-wrong"}, "takes no replacement"),
]


@pytest.mark.parametrize("group", [FAULTY[:1], FAULTY[1:]], ids=["unaccounted", "others"])
def test_a_replacement_that_brings_a_false_reference_or_breaks_the_markup_is_refused(
    orchard, group
):
    id = at(7)
    done = record(*(objection(id) | changes for changes, _ in group), arguments=["--format=json"])
    reasons = [refusal["reason"] for refusal in json.loads(done.stdout)["refused"]]
    assert len(reasons) == len(group)
    for _, part in group:
        assert any(part in reason for reason in reasons), "\n".join(reasons)
    assert (contradicted(), FALSE in waiting()) == ([], True)


def test_a_replacement_may_name_real_code_and_may_not_state_a_wrong_value(orchard):
    orchard.commit({"CLAUDE.md": document("`MAX_LOAD` is large.")})
    proof = {"words": "is large", "quotes": [QUOTE | {"line": 3, "text": "MAX_LOAD = 40"}]}
    assert "wrong-value" in record(objection(at(3), **proof, replacement="defaults to 41")).stdout
    right = objection(at(3), **proof, replacement="defaults to 40, unlike `rinse_vat`")
    assert record(right).returncode == 0


@pytest.mark.parametrize(
    ("before", "deleted", "after"),
    [
        (
            "It rests. It tries three times. It stops.",
            "It tries three times.",
            "It rests. It stops.",
        ),
        ("It rests. It tries three times.", "It tries three times.", "It rests."),
        ("- Rest.\n- Try three times.\n- Stop.", "Try three times.", "- Rest.\n- Stop."),
        ("Rest.\n\nTry\nthree times.\n\nStop.", "Try three times.", "Rest.\n\nStop."),
        ("| A |\n|---|\n| three times |\n| b |", "| three times |", "| A |\n|---|\n| b |"),
        ("Rest.\n\n```sh\ntry three times\n```\n\nStop.", "try three times", "Rest.\n\nStop."),
        ("```sh\ntry three times\nstop\n```", "try three times", "```sh\nstop\n```"),
    ],
)
def test_an_empty_replacement_deletes_the_statement_cleanly(orchard, before, deleted, after):
    orchard.commit({"CLAUDE.md": document(before)})
    answer = objection("CLAUDE.md:1-9", replaces=deleted, replacement="")
    assert record(answer, arguments=["--fix"]).returncode == 0
    assert orchard.read("CLAUDE.md") == document(after)


def test_one_answer_corrects_each_place_and_leaves_the_rest_of_those_passages_waiting(orchard):
    orchard.commit({"cellar/AGENTS.md": document(FALSE, "It is tried thrice.")})
    other = {"id": "cellar/AGENTS.md:5", "words": "thrice", "replacement": "just once"}
    answer = objection(at(7), replacement="once", also=["cellar/AGENTS.md:3", other])
    assert record(answer).returncode == 0
    assert waiting("cellar/AGENTS.md") == [FALSE, "It is tried thrice."]
    record(holds=list(ids("cellar/AGENTS.md").values()))
    assert (waiting("cellar/AGENTS.md"), len(contradicted())) == ([], 3)
    run("review", "--fix")
    assert orchard.read("cellar/AGENTS.md") == document(FIXED, "It is tried just once.")


def test_words_that_stand_twice_must_say_which(orchard):
    orchard.commit({"CLAUDE.md": document("Knock three times. It tries three times.")})
    assert "stands there 2 times" in record(objection(at(3), replacement="once")).stdout
    record(objection(at(3), replacement="once", occurrence=2), arguments=["--fix"])
    assert orchard.read("CLAUDE.md") == document("Knock three times. It tries once.")


def test_a_rules_finding_is_asked_for_a_replacement_and_safe_fixes_come_along(drifted):
    drifted.write({"CLAUDE.md": drifted.read("CLAUDE.md") + "\nRead `orchard/cask.py`.\n"})
    notes = {
        line.split()[4]: line for line in run("review").stdout.split("\n") if "> A rule" in line
    }
    assert notes["orchard/cask.py:"].endswith("If so, correct it.")
    assert notes["orchard/vat.py:"].endswith("It has a fix.")
    answer = objection(at(7), words="cask.py", quotes=[], replacement="press.py")
    assert record(answer, arguments=["--fix"]).returncode == 0
    assert "Read `orchard/press.py`." in drifted.read("CLAUDE.md")
    assert report()["findings"] == []


def test_a_refuted_value_needs_no_proof_and_its_replacement_must_be_right(orchard):
    orchard.commit({"CLAUDE.md": document("`MAX_LOAD` defaults to 30.")})
    answer = objection(at(3), words="30", quotes=[])
    assert "wrong-value" in record(answer | {"replacement": "41"}).stdout
    assert record(answer | {"replacement": "40"}).returncode == 0
    assert [finding["rule"] for finding in report()["findings"]] == ["wrong-value"]
    run("review", "--fix")
    assert orchard.read("CLAUDE.md") == document("`MAX_LOAD` defaults to 40.")


def test_a_finding_that_comes_after_the_answer_brings_its_passage_back(orchard):
    orchard.commit({"orchard/cask.py": "A = 1\n", "CLAUDE.md": document("See `orchard/cask.py`.")})
    record(holds=[at(3)])
    orchard.commit({"orchard/cask.py": None})
    assert len(waiting()) == 1
    record(unclear=[at(3)])
    assert waiting() == []


def test_code_that_is_wrong_is_reported_and_the_text_stays(orchard):
    record(objection(at(7), verdict="code-wrong"), arguments=["--fix"])
    assert [finding["rule"] for finding in report()["findings"]] == ["wrong-code"]
    assert FALSE in orchard.read("CLAUDE.md")


def test_an_ignored_finding_is_not_corrected(orchard):
    record(objection(at(7), replacement="once"))
    replace_in(orchard, "CLAUDE.md", FALSE, f"{FALSE} <!-- skillcheck: ignore contradicted -->")
    assert run("review", "--diff").stdout == ""


def test_a_document_that_is_mostly_about_what_is_gone_is_told_once_and_not_patched(orchard):
    gone = {f"orchard/step_{number}.py": f"STEP = {number}\n" for number in range(7)}
    text = document(*(f"Read `{path}`." for path in gone))
    orchard.commit({**gone, "CLAUDE.md": text})
    orchard.commit(dict.fromkeys(gone))
    assert run("review").stdout.count("Most of what this document names") == 1
    answers = [objection(id, words=words, quotes=[], replacement="") for words, id in ids().items()]
    done = record(*answers, arguments=["--fix"])
    assert done.stdout.count("most of what CLAUDE.md names is not in this repository") == 1
    assert orchard.read("CLAUDE.md") == text
