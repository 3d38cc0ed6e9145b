"""Input that is known to hurt the parsers ends cleanly, under a 2 GiB address space."""

import resource

import pytest
from support import report

CLAIM = (
    "`press_crate` is defined in `a.py`; see `a.cu:1` for `press_crate`.\n"
    "```python\nfrom a import b\n```\n[gone](gone.md)\n"
)
DEEP = "".join(" " * depth + "if x:\n" for depth in range(600)) + " " * 600 + 'f"{x}"\n'


def checked(repo, files):
    repo.commit({"CLAUDE.md": CLAIM, **files})
    result = report(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30)))
    assert "gone.md" in [finding["subject"] for finding in result["findings"]]
    return " ".join([*result["notes"], *(finding["message"] for finding in result["findings"])])


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"AGENTS.md": "a " * (25 << 20)}, "larger than 1 MiB"),
        ({"AGENTS.md": "> # a\nb\n" * 100_000}, "more than 20000 lines"),
        ({"AGENTS.md": "`a/" + "{a,b}" * 60 + ".py`"}, "more than 1000 paths"),
        ({"AGENTS.md": "`a_b` " * 30_000}, "more than 20000 claims"),
        ({"AGENTS.md": f"```python\n{DEEP}```"}, "indented more than 400"),
        ({"a.py": "def press_crate(): ...\n" + DEEP}, "indented more than 400"),
        ({"a.py": "def press_crate(): ...\n" + "x = 1\n" * 400_000}, "larger than 2 MiB"),
        ({"a.cu": "x" * (33 << 20)}, "larger than 32 MiB"),
    ],
    ids=[
        "document",
        "lines",
        "braces",
        "claims",
        "deep example",
        "deep source",
        "long source",
        "huge source",
    ],
)
def test_past_a_limit_is_skipped_and_said(repo, files, said):
    assert said in checked(repo, files)


@pytest.mark.parametrize(
    "text",
    [
        "> # a\nb\n" * 9_000,
        "`ab_cd`" + " " * 500_000 + "x",
        "![" * 100_000,
        "[a](" * 50_000,
        "<!--" * 100_000,
        "<!-- never closed",
        "".join("`" * length + " " for length in range(1, 600)),
        "a/" * 200_000,
        "| a " * 20_000 + "|\n" + "|-" * 20_000 + "|\n",
        "```bash\n" + "$(" * 20_000,
        "```python\n" + "a(" * 20_000,
        "```cpp\n" + "/* " * 50_000,
        "`" + "*a" * 200 + "/b.py`",
    ],
    ids=lambda text: text[:12],
)
def test_pathological_documents(repo, text):
    assert "gone.md does not exist" in checked(repo, {"AGENTS.md": text, "a" * 200: ""})


def test_unclosed_comments_in_a_source_file(repo):
    files = {"a.cu": "void press_crate() {}\n" + "/* " * 100_000, ".gitignore": "*a" * 40 + "b\n"}
    assert "skipped" not in checked(repo, files)
