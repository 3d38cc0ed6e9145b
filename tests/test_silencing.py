import pytest

import skillcheck
from skillcheck.fix import apply_edits
from skillcheck.silencing import ignore_edits

GONE = "`orchard/vat.py`"
COMMAND = "python orchard/vat.py"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"See {GONE}.", f"See {GONE}. @"),
        (f"See {GONE}.\r\n\r\nOr {GONE}.\r\n", f"See {GONE}. @\r\n\r\nOr {GONE}. @\r\n"),
        (f"See {GONE} and {GONE}.  \nNext.\n", f"See {GONE} and {GONE}. @  \nNext.\n"),
        (f"See {GONE}.\\\nNext.\n", f"See {GONE}. @\\\nNext.\n"),
        (f"See {GONE} and `a\nb`.\n", f"See {GONE} and @ `a\nb`.\n"),
        (f"# See {GONE}\n", f"@\n# See {GONE}\n"),
        (f"| File |\n|---|\n| {GONE} |\n", f"| File |\n|---|\n| {GONE} @ |\n"),
        (
            f"- Run:\n  ```sh\n  ls\n  {COMMAND}\n  ```\n",
            f"- Run:\n  @\n  ```sh\n  ls\n  {COMMAND}\n  ```\n",
        ),
        (f"> ```sh\n> {COMMAND}\n> ```\n", f"> @\n> ```sh\n> {COMMAND}\n> ```\n"),
    ],
)
def test_the_comment_hides_the_finding_and_keeps_the_markup(drifted, text, expected):
    drifted.write({"CLAUDE.md": text})
    result = skillcheck.verify()
    (finding,), source = result.findings, result._sources["CLAUDE.md"]
    written = apply_edits(source.data, ignore_edits(finding, source))
    assert written.decode() == expected.replace("@", f"<!-- skillcheck: ignore {finding.rule} -->")
    drifted.write({"CLAUDE.md": written})
    assert skillcheck.verify().findings == ()


@pytest.mark.parametrize(
    "text", [f"---\ndescription: See {GONE}.\n---\n", "Fine. <!-- skillcheck: ignore -->\n"]
)
def test_no_comment_is_offered_where_none_would_work(drifted, text):
    drifted.write({"CLAUDE.md": text})
    result = skillcheck.verify()
    (finding,) = result.findings
    assert ignore_edits(finding, result._sources["CLAUDE.md"]) == []
