"""Answers to unaccounted names."""

import pytest
from reviewing import FILE, at, contradicted, document, names, objection, plant, record, replace_in
from support import report, run

SENTENCE = "Then call `crush_apples()` on it."


@pytest.fixture
def orchard(repo):
    plant(repo).commit({"CLAUDE.md": document(f"Rest. {SENTENCE}", "Read `wax_barrels` too.")})
    return repo


def answer(subject="crush_apples", **changes):
    (id,) = (id for name, id in names().items() if subject in name)
    return {"id": id, "is": "external", "why": "It is the mill's.", **changes}


def unaccounted():
    return sorted(name["subject"].removesuffix("()") for name in report()["unaccounted"])


def test_the_short_prompt_has_each_name_with_its_line_and_no_document(orchard):
    prompt = run("review", "--names").stdout
    assert f" at CLAUDE.md:3\n| {SENTENCE}\n" in prompt
    assert all(f"\n{id} " in prompt for id in names().values())
    assert "Rest." not in prompt
    assert len(prompt) < 2000
    assert run("review").stdout.count("\n> Name n") == 2


def test_an_answered_name_is_explained_until_its_sentence_changes(orchard):
    assert record(names=[answer(), answer("wax_barrels")]).returncode == 0
    assert (unaccounted(), run("verify", "--strict").returncode) == ([], 0)
    assert "answered as external: It is the mill's." in run("claims").stdout
    assert run("review", "--names").stdout == "No name is waiting for review.\n"
    replace_in(orchard, "CLAUDE.md", "Rest. Then call", "Sleep.\n\nThen\ncall")
    orchard.move("CLAUDE.md", "AGENTS.md")
    assert unaccounted() == []
    replace_in(orchard, "AGENTS.md", "on it", "of this repository")
    assert unaccounted() == ["crush_apples"]


def test_a_new_mention_is_a_new_question_and_stale_answers_are_dropped(orchard):
    record(names=[answer(why="The first.")])
    replace_in(orchard, "CLAUDE.md", "too.", "too. Always call `crush_apples()`.")
    record(names=[answer(why="The second.")])
    assert unaccounted() == ["wax_barrels"]
    replace_in(orchard, "CLAUDE.md", SENTENCE, "")
    record(names=[answer("wax_barrels")])
    assert ("The first." in orchard.read(FILE), "The second." in orchard.read(FILE)) == (
        False,
        True,
    )


def test_a_false_name_is_a_finding_and_its_replacement_reaches_each_mention(orchard):
    replace_in(orchard, "CLAUDE.md", "wax_barrels", "crush_apples")
    false = answer(**{"is": "false"})
    assert "squash_pears" in record(names=[false | {"replacement": "squash_pears"}]).stdout
    assert record(names=[false | {"replacement": "press_fruit"}]).returncode == 0
    assert (len(contradicted()), unaccounted()) == (1, [])
    assert run("verify", "--strict").returncode == 1
    run("review", "--fix")
    text = orchard.read("CLAUDE.md")
    assert ("`press_fruit()` on it" in text, "Read `press_fruit` too" in text) == (True, True)


def test_a_false_passage_settles_the_name_in_its_words(orchard):
    record(objection(at(5), words="`wax_barrels`", quotes=[], absent=["wax_barrels"]))
    assert (unaccounted(), len(names()), len(contradicted())) == (["crush_apples"], 1, 1)


def test_a_names_replacement_gives_way_to_that_of_its_statement(orchard):
    name = answer(**{"is": "false"}, replacement="press_fruit()")
    wider = objection(at(3), words="on it", replaces=SENTENCE, replacement="Then call `rinse_vat`.")
    assert record(wider, names=[name], arguments=["--fix"]).returncode == 0
    assert "Rest. Then call `rinse_vat`.\n" in orchard.read("CLAUDE.md")


def test_each_faulty_answer_is_refused_with_its_reason(orchard):
    good = answer()
    faults = [
        ({"id": "n0000000"}, "no name has this id"),
        ({"is": ["false"]}, "external, example"),
        ({"is": "false", "why": ""}, "needs why"),
        ({"replacement": "press_fruit"}, "only a false name"),
    ]
    done = record(names=[good | changes for changes, _ in faults])
    for line, (_, reason) in zip(done.stdout.split("\n"), faults, strict=False):
        assert reason in line
    assert (done.returncode, len(unaccounted())) == (1, 2)
