"""Files as people save them give the findings of a clean file, and keep their form when fixed."""

import codecs
import unicodedata

import pytest
from support import notes, run, subjects

import skillcheck

TEXT = "# Café\n\nSee “`orchard/vat.py`”.\nCall `plan_press`.\nIt is checked at `press.py:2`.\n"
FIXED = TEXT.replace("vat", "tank").replace("plan_", "lay_out_").replace(":2", ":4")
FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "windows-1252": lambda text: text.encode("cp1252", "replace"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "a stray NUL": lambda text: text.encode().replace(b"\xc3\xa9", b"\0"),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0").encode(),
}
ENCODINGS = list(FORMS)[:-2]
BODY = "def plan_press(layout):\n    check(layout)\n    return layout\n"


def drift(repo, document, source=str.encode):
    repo.commit(
        {"orchard/press.py": source(BODY), "orchard/vat.py": "DEPTH = 4\n", "CLAUDE.md": document}
    )
    repo.move("orchard/vat.py", "orchard/tank.py")
    repo.commit({"orchard/press.py": source("# é\n\n" + BODY.replace("plan_", "lay_out_"))})


def places():
    return [(f.line, f.column, f.subject) for f in skillcheck.verify().findings]


@pytest.mark.parametrize("save", FORMS.values(), ids=FORMS)
def test_documents(repo, save):
    drift(repo, save(TEXT))
    assert places() == [(3, 7, "orchard/vat.py"), (4, 7, "plan_press"), (5, 19, "press.py:2")]
    assert run("verify", "--fix").returncode == 0
    assert (repo.root / "CLAUDE.md").read_bytes() == save(FIXED)


@pytest.mark.parametrize("form", ENCODINGS)
def test_source_files(repo, form):
    drift(repo, TEXT, FORMS[form])
    assert run("verify", "--fix").returncode == 0
    assert repo.read("CLAUDE.md") == FIXED


@pytest.mark.parametrize("form", ENCODINGS)
def test_settings_and_baselines(drifted, form):
    run("verify", "--write-baseline", "--select", "missing-path")
    baseline = FORMS[form](drifted.read("skillcheck-baseline.json"))
    settings = FORMS[form]('# é\n[tool.skillcheck]\nignore = ["missing-symbol"]\n')
    drifted.write({"skillcheck-baseline.json": baseline, "pyproject.toml": settings})
    assert subjects() == ["press.py:2"]


@pytest.mark.parametrize(
    ("text", "place", "fixed"),
    [
        ("`orchard\\vat.py`", (1, 2), "`orchard\\tank.py`"),
        ("`press.py:2–3`", (1, 2), "`press.py:4–5`"),
        ("`press.py` lines 2 – 3", (1, 12), "lines 4 – 5"),
        ("---\ndescription: Use when: [a] `orchard/vat.py`\n---\n", (2, 29), "tank"),
        ("<details>\n<summary>More</summary>\nSee `orchard/vat.py`.\n</details>", (3, 6), "tank"),
        ("| a | b |\n|---|---|\n| `x | y` | `orchard/vat.py` |", (3, 14), "tank"),
        (
            "".join("  " * depth + "- a\n" for depth in range(15)) + "\n`orchard/vat.py`",
            (17, 2),
            "tank",
        ),
        ("```bash\npython orchard/vat.py", (2, 8), "tank"),
        ("> - 🍎 `orchard/vat.py`\n>\n> ```bash\n> true\n> ```", (1, 8), "tank"),
        ("> ```bash\n> python orchard/vat.py\n> ```", (2, 10), "tank"),
        ("1.\tSee\t``orchard/vat.py``", (1, 10), "tank"),
        ("请看 orchard/vat.py。", (1, 4), "tank"),
    ],
)
def test_markdown_as_people_write_it(repo, text, place, fixed):
    drift(repo, text)
    assert [found[:2] for found in places()] == [place]
    assert run("verify", "--fix").returncode == 0
    assert fixed in repo.read("CLAUDE.md")


def test_file_names_with_spaces_accents_and_pathspec_magic(repo):
    decomposed = unicodedata.normalize("NFD", "docs/café.md")
    names = ["docs/crop plan.md", "docs/[l].md", "docs/:(top)é.md"]
    links = (
        "[a](<docs/crop plan.md>) [b](docs/%5Bl%5D.md) [c](docs/café.md) [d](docs/%3A%28top%29é.md)"
    )
    repo.commit(
        {
            **{name: name for name in [*names, decomposed, "docs/l.md"]},
            "my é skills/-a/SKILL.md": "",
            "CLAUDE.md": links,
        }
    )
    assert subjects() == []
    repo.commit(dict.fromkeys(names))
    assert [finding.message for finding in skillcheck.verify().findings] == [
        f"{name} was deleted." for name in names
    ]


def test_a_file_name_that_is_not_utf_8(repo):
    repo.commit({"caf\udce9/CLAUDE.md": "[gone](gone.md)\n"})
    for format_name in ("text", "json", "sarif", "markdown", "github", "gitlab"):
        done = run("verify", "--format", format_name)
        assert (done.returncode, "gone.md" in done.stdout) == (1, True)


@pytest.mark.parametrize("content", [b"\x89PNG\0\0\0\x01\x02", codecs.BOM_UTF16_LE + b"a"])
def test_an_unreadable_document_is_a_finding_and_the_run_goes_on(repo, content):
    repo.commit({"AGENTS.md": content, "CLAUDE.md": "[gone](gone.md)"})
    assert [finding.rule for finding in skillcheck.verify().findings] == [
        "unreadable-file",
        "broken-link",
    ]


def test_broken_configuration_files_of_the_project_decide_nothing(repo):
    claims = "```bash\nnpm run sort\npip install '.[gpu]'\n```\n`a/b.py`"
    repo.commit(
        {
            "package.json": "[",
            "pyproject.toml": "= 1",
            ".gitignore": "[\n!\n\\",
            "CLAUDE.md": claims,
        }
    )
    assert (subjects(), notes()) == ([], "")
