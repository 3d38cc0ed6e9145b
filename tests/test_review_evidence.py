"""What an answer rests on, and when it lapses."""

import pytest
from reviewing import (
    ADVICE,
    FALSE,
    QUOTE,
    at,
    contradicted,
    document,
    ids,
    objection,
    plant,
    record,
    replace_in,
    stored,
    waiting,
)
from support import report, run

USERS = {f"orchard/user{n}.py": "from orchard.p import press\npress()\n" for n in range(5)}
OVERLOADS = "int mill_it(int a) {\n  return a;\n}\nint mill_it(float a) {\n  return 1;\n}\n"


@pytest.fixture
def orchard(repo):
    return plant(repo)


@pytest.mark.parametrize(
    ("text", "files", "change"),
    [
        (
            "`press()` waits.",
            {"orchard/p.py": "def press():\n    wait()\n", **USERS},
            ("orchard/p.py", "wait", "go"),
        ),
        ("`mill_it` never throws.", {"p.cpp": OVERLOADS}, ("p.cpp", "return 1", "throw 1")),
        (
            "`tools/go.sh` cleans up.",
            {"tools/go.sh": "rm -r out\n"},
            ("tools/go.sh", "rm -r", "ls"),
        ),
        ("| Name | Safe |\n|---|---|\n| `rinse_vat` | yes |", {}, ("CLAUDE.md", "Safe", "Slow")),
        ("Call these:\n\n- `rinse_vat`", {}, ("CLAUDE.md", "Call", "Never call")),
        ("## Public\n\n`rinse_vat`", {}, ("CLAUDE.md", "Public", "Removed")),
        ("## `rinse_vat`\n\nIt drains.", {}, ("orchard/press.py", "drain", "fill")),
    ],
    ids=["one word", "overload", "script", "header", "lead-in", "heading", "named by its heading"],
)
def test_an_answer_lapses_with_what_gives_it_meaning_and_not_with_a_comment(
    orchard, text, files, change
):
    orchard.commit({**files, "CLAUDE.md": document(text)})
    record(holds=[at("1-9")])
    comment = {"md": "<!-- a -->", "cpp": "// a"}.get(change[0].rpartition(".")[2], "# a")
    orchard.write({change[0]: f"{orchard.read(change[0])}\n{comment}\n"})
    assert waiting() == []
    replace_in(orchard, *change)
    assert len(waiting()) == 1


def test_a_holds_that_rests_on_nothing_is_counted_apart(orchard):
    id = at("1-7")
    record(holds=[id])
    summary = report()["summary"]
    assert (summary["unreviewed"], summary["unsupported"]) == (0, 1)
    assert "1 passage rests on nothing" in run("verify").stdout
    record(holds=[{"id": id, "rests_on": ["orchard/press.py:MAX_LOAD"]}])
    assert report()["summary"]["unsupported"] == 0


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("orchard/press.py:rinse_vat", {"orchard/press.py": "def rinse_vat():\n    pass\n"}),
        ("orchard/press.py:14", {"orchard/press.py": "def rinse_vat():\n    pass\n"}),
        ("orchard/press.py", {"orchard/press.py": "MAX_LOAD = 40\n"}),
        ("orchard", {"orchard/cellar/cask.py": "A = 1\n"}),
    ],
)
def test_a_holds_rests_on_what_the_reviewer_names(orchard, name, change):
    id = at(3)
    wrong = [
        {"id": id, "verdict": "holds", "rests_on": [n]}
        for n in ("orchard/press.py:rinse_vet", "a.py")
    ]
    done = record(*wrong)
    assert "has no rinse_vet" in done.stdout
    assert "there is no file a.py" in done.stdout
    record({"id": id, "verdict": "holds", "rests_on": [name]})
    orchard.write({"other.py": "B = 2\n"})
    assert (ADVICE in waiting(), report()["summary"]["unsupported"]) == (False, 0)
    orchard.write(change)
    assert ADVICE in waiting()


@pytest.mark.parametrize(
    "search",
    [
        {"files": "ops/*/*.py"},
        {"files": "ops/*/"},
        {"definitions": "op_*", "in": "ops"},
        {"matches": "@ops[0].add(*)", "in": "ops/**/*.py"},
    ],
)
def test_a_count_is_searched_for_by_skillcheck_and_lapses_with_the_result(orchard, search):
    def op(name):
        return {
            f"ops/{name}/op.py": f"# @ops[0].add()\n@ops[0].add(1)\ndef op_{name}():\n    pass\n"
        }

    orchard.commit(
        {**op("a"), **op("b"), "ops/a.txt": "a", "CLAUDE.md": document("There are five.")}
    )
    answer = objection(at(3), words="five", quotes=[])
    assert ", not 3: " in record(answer | {"searches": [search | {"count": 3}]}).stdout
    assert record(answer | {"searches": [search | {"count": 2}]}).returncode == 0
    replace_in(orchard, "ops/a/op.py", "pass", "return 1")
    assert " finds 2 " in contradicted()[0]["evidence"][0]["note"]
    orchard.write(op("c"))
    assert (contradicted(), len(waiting())) == ([], 1)


def test_a_claim_about_a_document_may_quote_it_and_no_other_claim_may(orchard):
    text = document("`docs/guide.md` says to try three times.", "It tries three times.")
    orchard.commit({"docs/guide.md": "Try once.\n", "CLAUDE.md": text})
    quotes = [{"file": "docs/guide.md", "line": 1, "text": "Try once."}]
    done = record(objection(at(3), quotes=quotes), objection(at(5), quotes=quotes))
    assert "docs/guide.md is no evidence" in done.stdout
    assert [(f["line"], f["also"]) for f in contradicted()] == [(3, [])]
    orchard.write({"docs/guide.md": "Try three times.\n"})
    assert contradicted() == []


def test_correcting_one_statement_keeps_the_others_of_its_paragraph(orchard):
    orchard.commit({"CLAUDE.md": document("It tries three times and naps. It returns the pulp.")})
    id = at(3)
    record(*(objection(id, words=words) for words in ("three times", "naps", "the pulp")))
    replace_in(orchard, "CLAUDE.md", "three times", "once")
    assert [finding["subject"] for finding in contradicted()] == ["naps", "the pulp"]
    record(holds=[at(3)])
    replace_in(orchard, "CLAUDE.md", "It returns", "It never returns")
    assert [finding["subject"] for finding in contradicted()] == ["naps"]


def test_objections_that_are_recorded_apart_add_up_and_can_be_taken_back(orchard):
    id = at(7)
    done = record(objection(id), objection(id, words="gives up", quotes=[QUOTE | {"text": "no()"}]))
    assert done.returncode == 1
    assert len(waiting()) == 3
    record(objection(id, words="gives up"))
    assert (len(contradicted()), len(waiting())) == (2, 2)
    record(holds=[id])
    assert len(contradicted()) == 2
    record(holds=[stored(orchard)[0]["id"]])
    assert contradicted() == []


def test_a_quote_stays_at_its_own_line_where_the_same_words_stand_earlier(repo):
    code = "def press_fruit(a):\n    if a:\n        return None\n    wait()\n    return None\n"
    repo.commit({"orchard/press.py": code, "CLAUDE.md": document(FALSE)})
    quote = {"file": "orchard/press.py", "line": 5, "text": "return None"}
    record(objection(ids()[FALSE], quotes=[quote]))
    repo.write({"orchard/press.py": f"import os\n{code}"})
    assert [finding["evidence"][0]["line"] for finding in report()["findings"]] == [6]
