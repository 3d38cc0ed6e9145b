"""A safe fix never changes what an instruction means."""

import random

import pytest
from support import report, run

import skillcheck
from skillcheck.frontends.cli import main

BODY = "def press_crates(crates, depth=0):\n    total = weigh(crates)\n    return total * depth\n"
SQUEEZE = BODY.replace("press_", "squeeze_")
CALL = "Call `press_crates()` first.\n"
LICENCE = "".join(f"# Copyright line {n} of the licence, all rights reserved.\n" for n in range(14))
STEPS = "".join(f"run_step({n})\n" for n in range(12))
LATE = "".join(f"run_late({n})\n" for n in range(3))
USERS = "press_crates(apples)\npress_crates(pears)\npress_crates(plums)\n"
LONG = (
    "def press_crates(crates):\n    fruit = unpack(crates)\n    pulp = crush(fruit)\n"
    "    juice = strain(pulp)\n    return bottle(juice)\n"
)
EDITED = LONG.replace("press_", "squeeze_").replace("strain(pulp)", "strain(pulp, fine=True)")
READ = 'import os\n\nQUIET = os.environ.get("ORCHARD_QUIET")\nif QUIET:\n    mute()\n'
KEYWORD = "```python\nfrom a import press\npress(crates, timeout_ms=500)\n```\n"


def fixed(repo, *options, document="CLAUDE.md"):
    main(["verify", "--fix", *options, document])
    return repo.read(document)


def change(repo, text, before, after, is_committed=True):
    repo.commit({"CLAUDE.md": text, **before})
    repo.write({**dict.fromkeys(before), **after})
    if is_committed:
        repo.commit()


# Each case: the document, the code before and after, and the old and new words.
PROVED = {
    "the same body": (CALL, {"a.py": BODY}, {"a.py": SQUEEZE}, "press_", "squeeze_"),
    "also moved to another file": (
        CALL,
        {"a.py": STEPS + BODY, "b.py": "DEPTH = 4\n"},
        {"a.py": STEPS, "b.py": "DEPTH = 4\n" + SQUEEZE},
        "press_",
        "squeeze_",
    ),
    "a callee is renamed too": (
        CALL,
        {"a.py": BODY, "b.py": "def weigh(crates):\n    return sum(crates)\n"},
        {
            "a.py": SQUEEZE.replace("weigh", "scale"),
            "b.py": "def scale(crates):\n    return sum(crates)\n",
        },
        "press_",
        "squeeze_",
    ),
    "a small edit, and many users": (
        CALL,
        {"a.py": LONG, "b.py": USERS},
        {"a.py": EDITED, "b.py": USERS.replace("press_", "squeeze_")},
        "press_",
        "squeeze_",
    ),
    "wrapped anew": (
        CALL,
        {"a.py": BODY},
        {"a.py": SQUEEZE.replace("(crates, depth=0)", "(\n    crates,\n    depth=0,\n)")},
        "press_",
        "squeeze_",
    ),
    "another language": (
        CALL,
        {"a.rs": "fn press_crates(n: u8) {\n    fill(n);\n}\n"},
        {"a.rs": "fn squeeze_crates(n: u8) {\n    fill(n);\n}\n"},
        "press_",
        "squeeze_",
    ),
    "a variable": (
        "Set `ORCHARD_QUIET=1`.\n",
        {"a.py": READ},
        {"a.py": READ.replace("D_QUIET", "D_SILENT")},
        "QUIET",
        "SILENT",
    ),
    "a parameter that is used": (
        KEYWORD,
        {"a.py": "def press(crates, timeout_ms=0):\n    wait(timeout_ms)\n"},
        {"a.py": "def press(crates, patience_ms=0):\n    wait(patience_ms)\n"},
        "timeout",
        "patience",
    ),
    "a tiny file": (
        "See `o/a.py`.\n",
        {"o/a.py": "N = 4\n"},
        {"o/b.py": "N = 4\n"},
        "a.py",
        "b.py",
    ),
    "a module that became a package": (
        "See `o/a.py`.\n",
        {"o/a.py": BODY + LONG + STEPS},
        {"o/a/__init__.py": BODY, "o/a/long.py": LONG, "o/a/steps.py": STEPS},
        "a.py",
        "a/",
    ),
    "most of a folder": (
        "See `o/vat/`.\n",
        {"o/vat/a.py": BODY, "o/vat/b.py": STEPS, "o/vat/c.py": READ},
        {"o/tank/a.py": BODY, "o/tank/b.py": STEPS, "o/c.py": READ},
        "vat",
        "tank",
    ),
    "an empty file, with its package": (
        "See `o/vat/__init__.py`.\n",
        {"o/vat/__init__.py": "", "o/vat/a.py": BODY},
        {"o/bills/__init__.py": "", "o/tank/__init__.py": "", "o/tank/a.py": BODY},
        "vat",
        "tank",
    ),
}
SUGGESTED = {
    "another body": (
        CALL,
        {"a.py": BODY + "press_crates(apples)\n"},
        {"a.py": "def burn_crates(crates, depth=0):\n    ignite(crates)\nburn_crates(apples)\n"},
        "press_",
        "burn_",
    ),
    "another body, and many users": (
        CALL,
        {"a.py": "def press_crates(path):\n    shutil.copytree(path)\n", "b.py": USERS},
        {
            "a.py": "def burn_crates(path):\n    shutil.rmtree(path)\n",
            "b.py": USERS.replace("press_", "burn_"),
        },
        "press_",
        "burn_",
    ),
    "a small edit, and no users": (CALL, {"a.py": LONG}, {"a.py": EDITED}, "press_", "squeeze_"),
    "a trivial body": (
        CALL,
        {"a.py": "def press_crates(crates):\n    raise NotImplementedError\n"},
        {"a.py": "def burn_crates(crates):\n    raise NotImplementedError\n"},
        "press_",
        "burn_",
    ),
    "an opposite name": (
        "Set `ORCHARD_DISABLE_JIT=1`.\n",
        {"a.py": 'import os\nJIT = os.environ.get("ORCHARD_DISABLE_JIT")\n'},
        {"a.py": 'import os\nJIT = os.environ.get("ORCHARD_ENABLE_JIT")\n'},
        "DISABLE",
        "ENABLE",
    ),
    "a variable that is now used the other way": (
        "Set `ORCHARD_QUIET=1`.\n",
        {"a.py": READ},
        {"a.py": READ.replace("D_QUIET", "D_LOUD").replace("if ", "if not ")},
        "QUIET",
        "LOUD",
    ),
    "a parameter that is not used": (
        KEYWORD,
        {"a.py": "def press(\n    crates,\n    timeout_ms=0,\n):\n    return crush(crates)\n"},
        {"a.py": "def press(\n    crates,\n    retries=0,\n):\n    return crush(crates)\n"},
        "timeout_ms",
        "retries",
    ),
    "a package with other content": (
        "See `o/a.py`.\n",
        {"o/a.py": BODY},
        {"o/a/__init__.py": STEPS},
        "a.py",
        "a/",
    ),
}
UNRELATED = {
    "a licence": ("o/a.py", {"o/a.py": LICENCE + "copy()\n"}, {"o/b.py": LICENCE + "wipe()\n"}),
    "emptiness": ("o/a.py", {"o/a.py": ""}, {"o/b.py": ""}),
    "imports": (
        "o/a.py",
        {"o/a.py": "import os\nimport shutil\nimport subprocess\ncopy()\n"},
        {"o/b.py": "import os\nimport shutil\nimport subprocess\nwipe()\n"},
    ),
    "an empty __init__.py": (
        "o/vat/",
        {"o/vat/__init__.py": "", "o/vat/a.py": BODY},
        {"o/bills/__init__.py": "", "o/bills/b.py": STEPS},
    ),
    "one file of many": (
        "o/vat/",
        {"o/vat/a.py": BODY, "o/vat/b.py": STEPS, "o/vat/c.py": READ},
        {"o/tank/a.py": BODY},
    ),
}


@pytest.mark.parametrize("is_committed", [True, False])
@pytest.mark.parametrize("case", PROVED)
def test_what_carried_over_is_fixed(repo, case, is_committed):
    text, before, after, old, new = PROVED[case]
    change(repo, text, before, after, is_committed)
    assert fixed(repo) == text.replace(old, new)


@pytest.mark.parametrize("case", SUGGESTED)
def test_a_replacement_is_only_suggested(repo, case):
    text, before, after, old, new = SUGGESTED[case]
    change(repo, text, before, after)
    assert fixed(repo) == text
    assert fixed(repo, "--unsafe-fixes") == text.replace(old, new)


@pytest.mark.parametrize("case", UNRELATED)
def test_sharing_only_this_is_no_move(repo, case):
    path, before, after = UNRELATED[case]
    change(repo, f"See `{path}`.\n", before, after)
    assert fixed(repo) == f"See `{path}`.\n"
    assert main(["verify"]) == 1


def pressing(name, force):
    body = "    total = weigh(crates)\n    log(total)\n    return squeeze(total, %s)\n"
    return f"def {name}(crates):\n" + body % force


def reading(name):
    return f'def url():\n    return connect(os.environ.get("{name}", "local"), retries=3)\n'


def calling(*names):
    return "".join(USERS.replace("press_crates", name) for name in names)


# Each case: the document, the code before and after, and the name that two things now share.
MERGED = {
    "functions": (
        "Call `press_soft()` for berries.\n\nCall `press_hard()` for apples.\n",
        {
            "a.py": pressing("press_soft", 1) + pressing("press_hard", 9),
            "b.py": calling("press_soft", "press_hard"),
        },
        {"a.py": pressing("press_fruit", "FORCE"), "b.py": calling("press_fruit", "press_fruit")},
        "press_fruit",
    ),
    "functions without users": (
        "Call `press_soft()` for berries.\n\nCall `press_hard()` for apples.\n",
        {"a.py": pressing("press_soft", 1) + pressing("press_hard", 9)},
        {"a.py": pressing("mash_fruit", "FORCE")},
        "mash_fruit",
    ),
    "variables of two files, of which the text names one": (
        "Set `ORCHARD_TEST_DB` to a scratch database.\n",
        {"a.py": reading("ORCHARD_TEST_DB"), "b.py": reading("ORCHARD_PROD_DB")},
        {"a.py": reading("ORCHARD_DB"), "b.py": reading("ORCHARD_DB")},
        "ORCHARD_DB",
    ),
    "scripts": (
        "Run `o/staging.py` freely.\n\nAsk before you run `o/live.py`.\n",
        {"o/staging.py": f"{STEPS}go(1)\n", "o/live.py": f"{STEPS}go(2)\n"},
        {"o/deploy.py": f"{STEPS}go(host)\n"},
        "deploy.py",
    ),
    "folders": (
        "Edit `o/drafts/` freely.\n\nAsk before you edit `o/live/`.\n",
        {"o/drafts/a.py": STEPS, "o/live/b.py": LONG},
        {"o/all/a.py": STEPS, "o/all/b.py": LONG},
        "o/all",
    ),
}


@pytest.mark.parametrize("is_committed", [True, False])
@pytest.mark.parametrize("case", MERGED)
def test_things_that_were_merged_have_no_successor(repo, case, is_committed):
    text, before, after, shared = MERGED[case]
    change(repo, text, before, after, is_committed)
    findings = skillcheck.verify().findings
    assert len(findings) == text.count("`") // 2
    assert not any(shared in finding.message for finding in findings)
    assert fixed(repo, "--unsafe-fixes") == text


@pytest.mark.parametrize("is_committed", [True, False])
def test_of_two_alike_files_only_the_one_that_moved_is_followed(repo, is_committed):
    text, before, _, _ = MERGED["scripts"]
    change(repo, text, before, {"o/deploy.py": before["o/live.py"]}, is_committed)
    assert fixed(repo) == text.replace("live", "deploy")


@pytest.mark.parametrize(
    ("after", "new"),
    [
        ({"o/mill/common.py": STEPS, "o/mill/late.py": LATE, "o/mill/__init__.py": ""}, "o/mill/"),
        ({"o/common.py": STEPS, "o/late.py": LATE}, "o/mill.py"),
        ({"o/common.py": STEPS}, "o/common.py"),
    ],
)
def test_a_file_that_was_split_is_not_replaced_by_its_largest_part(repo, after, new):
    change(repo, "See `o/mill.py`.\n", {"o/mill.py": STEPS + LATE}, after)
    assert fixed(repo) == f"See `{new}`.\n"


def test_two_alike_functions_that_are_both_renamed_keep_their_own_successors(repo):
    text, before, _, _ = MERGED["functions"]
    after = {path: code.replace("press_", "mash_") for path, code in before.items()}
    change(repo, text, before, after)
    assert fixed(repo) == text.replace("press_", "mash_")


def test_names_that_became_one_in_two_commits_are_not_rewritten(repo):
    text = "Set `ORCHARD_TEST_DB` freely.\n\nAsk before you set `ORCHARD_PROD_DB`.\n"
    _, before, after, _ = MERGED["variables of two files, of which the text names one"]
    change(repo, text, before, {**before, "a.py": after["a.py"]})
    repo.commit(after)
    assert fixed(repo) == text


@pytest.mark.parametrize(
    ("text", "new", "is_safe"),
    [
        ("Set `ORCHARD_WAIT_MS=500`.\n", "ORCHARD_WAIT_SECONDS", False),
        ("Set `ORCHARD_WAIT_MS` to 500.\n", "ORCHARD_WAIT", False),
        ("Give `ORCHARD_WAIT_MS` in milliseconds.\n", "ORCHARD_WAIT_S", False),
        ("Set `ORCHARD_WAIT_MS=500`.\n", "ORCHARD_DELAY_MILLIS", True),
        ("Raise `ORCHARD_WAIT_MS` on a slow disk.\n", "ORCHARD_WAIT_SECONDS", True),
    ],
)
def test_a_value_is_not_left_under_another_unit(repo, text, new, is_safe):
    change(repo, text, {"a.py": reading("ORCHARD_WAIT_MS")}, {"a.py": reading(new)})
    renamed = text.replace("ORCHARD_WAIT_MS", new)
    assert fixed(repo) == (renamed if is_safe else text)
    assert fixed(repo, "--unsafe-fixes") == renamed


def test_a_new_value_is_shown_but_not_written(repo):
    text = "`MAX_WORKERS` must stay 4.\n"
    change(repo, text, {"a.py": "MAX_WORKERS = 4\n"}, {"a.py": "MAX_WORKERS = 64\n"})
    (finding,) = report()["findings"]
    edit = {"line": 1, "column": 25, "original": "4", "replacement": "64", "safe": False}
    assert (finding["fix"]["replacement"], finding["fixes"]) == ("64", [edit])
    for name in ("text", "github", "sarif", "markdown", "gitlab"):
        assert "--unsafe-fixes writes 64" in run("verify", "--format", name).stdout
    assert fixed(repo) == text
    assert fixed(repo, "--unsafe-fixes") == "`MAX_WORKERS` must stay 64.\n"


def test_a_repaired_citation_is_followed_from_the_repair(repo):
    change(repo, "The check is at `a.py:3`.\n", {"a.py": STEPS}, {"a.py": LICENCE + STEPS})
    assert fixed(repo) == "The check is at `a.py:17`.\n"
    repaired = repo.commit()
    shifted = repo.commit({"a.py": f"import os\n{LICENCE}{STEPS}"})
    (finding,) = skillcheck.verify().findings
    assert [step.commit for step in finding.evidence] == [shifted[:8], repaired[:8]]
    assert fixed(repo) == "The check is at `a.py:18`.\n"


def test_a_rough_citation_that_moved_a_little_is_not_called_unmoved(repo):
    text = "The check is in `a.py`, around line 3.\n"
    change(repo, text, {"a.py": STEPS}, {"a.py": f"import os\n{STEPS}"})
    (claim,) = (c for c in skillcheck.verify().claims if c.rule == "stale-citation")
    step = claim.evidence[0]
    assert (claim.verdict, step.line, step.note) == ("verified", 4, "moved only this far")


def test_a_chain_of_moves_is_followed_past_a_name_that_was_used_again(repo):
    change(repo, "See `o/a.py`.\n", {"o/a.py": BODY}, {"o/b.py": BODY})
    repo.commit({"o/b.py": None, "o/c.py": BODY})
    repo.commit({"o/b.py": STEPS})
    assert fixed(repo) == "See `o/c.py`.\n"


def test_a_binary_file_is_followed(repo):
    change(repo, "See [it](o/a.png).\n", {"o/a.png": b"\x89PNG\0\1"}, {"o/b.png": b"\x89PNG\0\1"})
    assert fixed(repo) == "See [it](o/b.png).\n"


def test_a_chain_of_renames_is_followed(repo):
    change(repo, CALL, {"a.py": BODY}, {"a.py": SQUEEZE})
    repo.commit({"a.py": None, "b.py": SQUEEZE})
    repo.commit({"b.py": BODY.replace("press_", "mash_")})
    assert fixed(repo) == CALL.replace("press_", "mash_")


@pytest.mark.parametrize(
    "story",
    [
        "`press_crates` is now `squeeze_crates`.\n",
        "Prefer squeeze_crates to `press_crates`.\n",
        "Prefer `o/b.py` to `o/a.py`.\n",
        "## Changelog\n\n### 0.1\n\n- Added `press_crates()` in `o/a.py`.\n",
    ],
)
def test_text_that_tells_of_a_change_stays(repo, story):
    text = f"{CALL}\n{story}"
    change(repo, text, {"o/a.py": STEPS, "o/p.py": BODY}, {"o/b.py": STEPS, "o/p.py": SQUEEZE})
    assert fixed(repo) == f"Call `squeeze_crates()` first.\n\n{story}"


def test_a_change_log_stays_and_is_only_asked_about(repo):
    repo.commit({"CHANGELOG.md": CALL, "a.py": BODY})
    repo.commit({"a.py": SQUEEZE})
    assert fixed(repo, "--unsafe-fixes", document="CHANGELOG.md") == CALL
    result = skillcheck.verify(["CHANGELOG.md"])
    assert (result.findings, [name.near for name in result.unaccounted]) == (
        (),
        [("squeeze_crates",)],
    )


@pytest.mark.parametrize("commits", [0, 1, 2])
def test_text_written_with_or_after_the_change_stays(repo, commits):
    text = "If you see `press_crates`, update.\n\nOld checkouts have [this](o/a.py), `o/a.py`.\n"
    before, after = {"o/a.py": STEPS, "o/p.py": BODY}, {"o/b.py": STEPS, "o/p.py": SQUEEZE}
    change(repo, "Hello.\n", before, after, is_committed=commits == 2)
    (repo.commit if commits else repo.write)({"CLAUDE.md": text})
    assert fixed(repo) == text


# Each form: its wording, how many lines it spans beyond the first, and how far off it may be.
FORMS = [
    ("The check is at `a.py:{}`.\n", 0, 0),
    ("The check is at `a.py:{}-{}`.\n", 2, 0),
    ("The check is in `a.py`, around line {}.\n", 0, 10),
]


@pytest.mark.parametrize("seed", range(24))
def test_a_citation_points_at_its_line_or_is_reported(repo, seed):
    chance, (form, span, slack) = random.Random(seed), FORMS[seed % len(FORMS)]
    lines = [f"run_step({n})\n" for n in range(90)]
    original, steps, visited = lines[60], [], {60}
    repo.commit({"a.py": "".join(lines), "CLAUDE.md": form.format(61, 61 + span)})
    for turn in range(14):
        step = chance.choice(["shift", "shift", "fix", "fix", "CLAUDE.md", "a.py", "."])
        steps.append(step)
        if step == "shift":
            at, count = chance.randrange(10), chance.choice([-3, -1, 2, 7, 16])
            # A fix whose shift is then undone exactly looks just like a person's choice of line.
            while lines.index(original) + count in visited:
                count += 1
            lines[at : at + max(0, -count)] = [f"added({turn}, {n})\n" for n in range(count)]
            visited.add(lines.index(original))
            repo.write({"a.py": "".join(lines)})
        elif step == "fix":
            fixed(repo)
        else:
            repo.git("commit", "-qm", "Work", "--allow-empty", step)
        line = lines.index(original) + 1
        right = [form.format(at, at + span) for at in range(line - slack, line + slack + 1)]
        assert repo.read("CLAUDE.md") in right or main(["verify"]) == 1, steps


@pytest.mark.parametrize(("form", "span", "slack"), FORMS)
def test_a_fixed_citation_is_traced_through_the_next_shift(repo, form, span, slack):
    repo.commit({"a.py": STEPS, "CLAUDE.md": form.format(5, 5 + span)})
    for shift in (20, 40, 60):
        repo.commit({"a.py": "".join(f"added({n})\n" for n in range(shift)) + STEPS})
        assert fixed(repo) == form.format(5 + shift, 5 + shift + span)


def test_a_fix_that_was_committed_before_the_code_holds(repo):
    repo.commit({"a.py": STEPS, "CLAUDE.md": "See `a.py:5`.\n"})
    repo.write({"a.py": "import os\n" + STEPS})
    fixed(repo)
    repo.git("commit", "-qm", "The document", "CLAUDE.md")
    assert (fixed(repo), main(["verify"])) == ("See `a.py:6`.\n", 0)
    repo.commit()
    repo.commit({"a.py": "import os\nimport re\n" + STEPS})
    assert fixed(repo) == "See `a.py:7`.\n"


def test_a_number_that_a_person_chose_is_kept(repo):
    repo.commit({"a.py": STEPS, "CLAUDE.md": "See `a.py:5`.\n"})
    repo.commit({"CLAUDE.md": "See `a.py:9`.\n"})
    assert main(["verify"]) == 0
    repo.write({"a.py": "import os\n" + STEPS, "CLAUDE.md": "See `a.py:2`.\n"})
    assert fixed(repo) == "See `a.py:2`.\n"


def test_a_file_too_long_to_compare_is_not_blamed_on_the_clone(repo):
    repo.commit({"a.py": BODY, "CLAUDE.md": "See `a.py:2`.\n"})
    repo.write({"a.py": "y = 1\n" * 60_000 + BODY})
    said = run("verify").stdout
    assert "more than 50000 lines" in said
    assert "fetch" not in said
