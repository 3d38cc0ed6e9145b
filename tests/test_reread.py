"""The passages that a change puts in doubt, with no model."""

import json

import pytest
from reviewing import FALSE, PRESS, TRUE, document, ids, objection, plant, record, replace_in
from support import report, run

CODE = "orchard/press.py"


@pytest.fixture
def orchard(repo):
    return plant(repo)


def listed(*arguments):
    passages = report("--since", "HEAD", *arguments)["reread"]
    return {passage["line"]: passage["evidence"][0]["note"] for passage in passages}


def test_a_changed_definition_lists_its_passage_in_every_output_and_fails_none(orchard):
    replace_in(orchard, CODE, "range(1)", "range(2)")
    note = "press_fruit has `for attempt in range(2):` in place of `for attempt in range(1):`"
    (passage,) = report("--since", "HEAD")["reread"]
    assert [passage[key] for key in ("file", "line", "end_line")] == ["CLAUDE.md", 7, 7]
    assert [passage["evidence"][0][key] for key in ("file", "line", "note")] == [CODE, 6, note]
    for name in ("text", "markdown", "github"):
        done = run("verify", "--since", "HEAD", "--fail-on", "warning", "--format", name)
        assert done.returncode == 0
        assert "CLAUDE.md:7" in done.stdout
        assert "range(2)" in done.stdout
    assert report()["reread"] == []


def test_the_staged_hook_lists_only_for_what_is_staged(orchard):
    replace_in(orchard, CODE, "drain", "fill")
    orchard.git("add", "-A")
    replace_in(orchard, CODE, "range(1)", "range(2)")
    assert (list(listed("--staged")), list(listed())) == ([5], [5, 7])


def test_the_agent_is_told_once_and_is_not_blocked(orchard, monkeypatch):
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)

    def hook(event):
        payload = {"session_id": "1", "cwd": str(orchard.root), "hook_event_name": event}
        return run("hook", "claude-code", input=json.dumps(payload | {"tool_name": "Bash"})).stdout

    hook("SessionStart")
    replace_in(orchard, CODE, "drain", "fill")
    answer = json.loads(hook("PostToolUse"))
    assert "decision" not in answer
    assert "CLAUDE.md:5" in answer["hookSpecificOutput"]["additionalContext"]
    assert hook("PostToolUse") == hook("Stop") == ""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("# gently", "# with care"),
        ("Tries three times.", "Tries once."),
        ('(fruit, "hard")', "(\n            fruit,\n            'hard',\n        )"),
        ("    ", "  "),
        ("\n", "\r\n"),
        ("import os\n", "import os\nimport sys\n\n\ndef peel():\n    pass\n"),
        ("MAX_LOAD = 40", "MAX_LOAD = 50"),
    ],
    ids=["comment", "docstring", "reformat", "indentation", "line ends", "shift", "other code"],
)
def test_a_change_that_alters_no_named_code_lists_nothing(orchard, old, new):
    replace_in(orchard, CODE, old, new)
    assert listed() == {}


def test_a_renamed_file_lists_only_what_also_changed(orchard):
    orchard.write({CODE: None, "orchard/crusher.py": PRESS.replace("drain", "fill")})
    orchard.git("add", "-A")
    assert list(listed()) == [5]


@pytest.mark.parametrize(
    ("name", "before", "after", "passage", "note"),
    [
        ("a.py", "MAX_LOAD = 4", "MAX_LOAD = 5", "`MAX_LOAD` is even.", "changed from 4 to 5"),
        (
            "a.py",
            "def fill_vat(a): ...",
            "def fill_vat(a, b=1): ...",
            "Use `fill_vat`.",
            "gained b",
        ),
        (
            "a.py",
            'import os\nprint(os.environ.get("ORCHARD_MODE", "wet"))',
            'import os\nprint(os.environ.get("ORCHARD_MODE", "dry"))',
            "Set `ORCHARD_MODE` to keep things from getting soaked.",
            'defaults to "dry"',
        ),
        (
            "a.cpp",
            "int vat_depth() { return 1; }",
            "int vat_depth() { return 2; }",
            "`vat_depth` is odd.",
            "return 2",
        ),
        (
            "a.py",
            "class OakVat:\n    def fill(self): return 1\n    def seal(self): ...",
            "class OakVat:\n    def fill(self): return 2\n    def tap(self): ...",
            "An `OakVat` stays shut.",
            "OakVat lost seal, gained tap and changed in fill",
        ),
        (
            "a.py",
            "def fill_vat():\n    rinse()\n    pour()",
            "def fill_vat():\n    pour()\n    seal()",
            "`fill_vat` rinses first.",
            "fill_vat lost `rinse()`",
        ),
        (
            "a.py",
            'parser.add_argument("--depth", "-d", type=int, default=3)',
            'parser.add_argument("--depth", "-d", type=int, default=4)',
            "`--depth` is odd unless you give it.",
            "--depth defaults to 4 in place of 3",
        ),
        (
            "install.sh",
            "fetch press --tag v3.1.0",
            "fetch press --tag v3.2.0",
            "The installer fetches v3.1.0.",
            "no longer has v3.1.0",
        ),
    ],
    ids=["value", "parameter", "variable", "C++", "class", "far apart", "option", "version"],
)
def test_the_list_says_what_changed(repo, name, before, after, passage, note):
    repo.commit({name: f"{before}\n", "CLAUDE.md": document(passage)})
    repo.write({name: f"{after}\n"})
    assert note in listed()[3]


def test_another_options_default_and_a_version_that_only_moved_list_nothing(repo):
    options = 'add("--depth", type=int)\nadd("--width", default=3)\n'
    text = document("`--depth` is odd.", "It fetches v3.1.0.")
    repo.commit({"a.py": f'{options}fetch("v3.1.0")\n', "CLAUDE.md": text})
    repo.write({"a.py": options.replace("3", "4"), "b.py": 'fetch("v3.1.0")\n'})
    assert listed() == {}
    repo.write({"b.py": "# v3.1.0\n"})
    assert listed() == {5: "no longer has v3.1.0"}


def test_a_version_that_left_several_files_is_told_once(repo):
    scripts = ("a.sh", "b.sh")
    repo.commit(
        {**dict.fromkeys(scripts, "fetch v3.1.0\n"), "CLAUDE.md": document("It is v3.1.0.")}
    )
    repo.write(dict.fromkeys(scripts, "fetch v3.2.0\n"))
    (passage,) = report("--since", "HEAD")["reread"]
    assert [evidence["file"] for evidence in passage["evidence"]] == ["a.sh"]


def test_a_class_that_is_defined_in_several_places_loses_no_member_by_it(repo):
    fill, tap = "int OakVat::fill() { return 1; }\n", "int OakVat::tap() { return 0; }\n"
    repo.commit({"vat.cpp": fill, "CLAUDE.md": document("An `OakVat` stays shut.")})
    repo.write({"vat.cpp": tap + fill.replace("1", "2")})
    assert listed() == {3: "OakVat gained tap and changed in fill"}


def test_a_function_without_a_name_lists_nothing(repo):
    repo.commit({CODE: "def _():\n    return 1\n", "CLAUDE.md": document("Call it `_`.")})
    replace_in(repo, CODE, "1", "2")
    assert listed() == {}


def test_in_a_long_function_only_a_change_that_touches_the_passages_names_counts(repo):
    steps = "".join(f"    step_{number}()\n" for number in range(60))
    passage = "`press_fruit` ends with `step_59`."
    repo.commit({CODE: f"def press_fruit():\n{steps}", "CLAUDE.md": document(passage)})
    replace_in(repo, CODE, "step_7()", "step_7(1)")
    assert listed() == {}
    replace_in(repo, CODE, "step_3()", "step_59()")
    assert list(listed()) == [3]


def test_an_example_rests_on_the_signature_alone(orchard):
    example = "```python\nfrom orchard.press import rinse_vat\nrinse_vat(tank)\n```"
    orchard.commit({"CLAUDE.md": document(example)})
    replace_in(orchard, CODE, "drain", "fill")
    assert listed() == {}
    replace_in(orchard, CODE, "rinse_vat(vat)", "rinse_vat(vat, hot=True)")
    assert list(listed().values()) == ["rinse_vat gained hot"]


def test_a_namesake_in_a_test_lists_nothing(orchard):
    orchard.commit({"tests/test_vat.py": "def rinse_vat(vat):\n    return 1\n"})
    replace_in(orchard, "tests/test_vat.py", "1", "2")
    assert listed() == {}


def test_a_passage_that_was_edited_or_answered_since_is_left_out(orchard):
    replace_in(orchard, CODE, "drain", "fill")
    replace_in(orchard, CODE, "range(1)", "range(3)")
    replace_in(orchard, "CLAUDE.md", TRUE, TRUE.replace("drains", "fills"))
    assert list(listed()) == [7]
    record(holds=[ids()[FALSE]])
    assert listed() == {}


def test_a_passage_that_names_nothing_is_listed_through_the_code_that_a_review_quoted(orchard):
    orchard.commit({"CLAUDE.md": document("Fruit is pressed three times.")})
    record(objection(*ids().values()))
    orchard.commit()
    replace_in(orchard, CODE, "range(1)", "range(3)")
    assert "range(3)" in listed()[3]
