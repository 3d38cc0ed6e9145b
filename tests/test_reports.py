"""What each format makes of causes, passages to reread and the depth of a verdict."""

import json
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

from skillcheck.model import (
    CheckedClaim,
    Evidence,
    Finding,
    Fix,
    Passage,
    Position,
    Reread,
    Result,
    summarise,
)
from skillcheck.report import json_report, render, text
from skillcheck.report.causes import by_cause

HOSTILE = "<b>x</b> [a](https://orchard.example) **y**\n::error::z\n# h \x1b[2J"


def moved(name, line, **changes):
    finding = Finding(
        rule="missing-path",
        severity="error",
        file="CLAUDE.md",
        line=line,
        column=2,
        end_line=line,
        end_column=9,
        subject=f"vats/{name}",
        message="The folder vats moved.",
        evidence=(Evidence('moved by "Tidy"', f"tanks/{name}", commit="ce50db28"),),
        fix=Fix(True, f"tanks/{name}"),
        cause="vats",
    )
    return replace(finding, **changes)


def reread(line):
    return Reread(
        file="CLAUDE.md",
        line=line,
        end_line=line + 1,
        evidence=(Evidence("rinse changed", "press.py", 7),),
    )


def test_causes_keep_their_order_and_an_empty_one_groups_with_nothing():
    a, b, c, d, e = (moved("a", n, cause=cause) for n, cause in enumerate(["z", "", "y", "z", ""]))
    assert by_cause([a, b, c, d, e]) == [[a, d], [b], [c], [e]]


@pytest.mark.parametrize("format_name", ["text", "markdown"])
def test_one_cause_is_shown_once_and_each_place_keeps_its_subject_and_fix(format_name):
    findings = (
        moved("a.py", 1),
        moved("other.py", 2, cause="another", message="It is gone.", evidence=()),
        moved("b.py", 3, file="AGENTS.md", also=(Position(30, 1),)),
        moved("c.py", 4, message="It was split.", evidence=(Evidence("half is in d.py"),)),
    )
    output = render(format_name, Result(findings=findings))
    assert output.count("The folder vats moved.") == output.count('moved by "Tidy"') == 1
    expected = [
        "--fix writes tanks/a.py",
        "same cause, in 2 more places",
        "AGENTS.md:3:2 vats/b.py",
        "also at line 30",
        "--fix writes tanks/b.py",
        "CLAUDE.md:4:2 vats/c.py",
        "It was split.",
        "half is in d.py",
        "--fix writes tanks/c.py",
        "It is gone.",
    ]
    assert sorted(expected, key=output.index) == expected


def test_an_error_leads_its_cause():
    result = Result(findings=(moved("a.py", 1, severity="warning"), moved("b.py", 2)))
    output = render("text", result)
    assert output.startswith("error[missing-path]")
    assert "CLAUDE.md:1:2 vats/a.py (warning, missing-path)" in output


def test_json_keeps_one_finding_for_each_place():
    report = json.loads(render("json", Result(findings=(moved("a.py", 1), moved("b.py", 2)))))
    assert [finding["cause"] for finding in report["findings"]] == ["vats", "vats"]
    assert report["reread"] == []


def test_sarif_keeps_one_result_for_each_place():
    report = json.loads(render("sarif", Result(findings=(moved("a.py", 1), moved("b.py", 2)))))
    assert [entry["properties"] for entry in report["runs"][0]["results"]] == [
        {"cause": "vats"}
    ] * 2


def test_one_huge_cause_still_fits_a_step_summary():
    findings = tuple(moved(f"{'a' * 100}{n}.py", n) for n in range(1, 5001))
    output = render("markdown", Result(findings=findings))
    assert len(output.encode()) < 1 << 20
    assert f"{5000 - output.count('--fix writes')} more are left out" in output


@pytest.mark.parametrize("format_name", ["text", "markdown", "github"])
def test_passages_to_reread_are_listed_briefly_and_fail_nothing(format_name):
    result = Result(reread=tuple(map(reread, range(1, 26))), summary=summarise(1, ()))
    output = render(format_name, result)
    assert "the code changed under 25 passages" in output
    assert "CLAUDE.md:1-2" in output
    assert output.count("press.py:7: rinse changed") == 10
    assert "no findings" in output
    assert "reread" not in render(format_name, replace(result, reread=()))


def test_a_passage_to_reread_is_a_notice_on_github_and_whole_in_json():
    result = Result(reread=(reread(3),))
    assert render("github", result).startswith("::notice file=CLAUDE.md,line=3,endLine=4,")
    evidence = {"note": "rinse changed", "file": "press.py", "line": 7, "commit": None}
    assert json.loads(render("json", result))["reread"] == [
        {"file": "CLAUDE.md", "line": 3, "end_line": 4, "evidence": [evidence]}
    ]


@pytest.fixture
def partly_checked():
    name = CheckedClaim(
        rule="missing-symbol", file="CLAUDE.md", line=1, column=1, subject="a", verdict="verified"
    )
    claims = (name, name, replace(name, subject="b", rule="wrong-value", depth="statement"))
    passage = Passage(file="CLAUDE.md", line=1, end_line=1, text="a")
    passages = (passage, passage, replace(passage, answer="holds"))
    return Result(claims=claims, summary=summarise(1, claims, passages))


@pytest.mark.parametrize("format_name", ["text", "markdown", "github"])
def test_the_summary_says_how_much_verified_means(partly_checked, format_name):
    output = render(format_name, partly_checked)
    assert "2 names exist, 1 statement checked" in output
    assert "2 of 3 passages (skillcheck review reads them)" in output
    reviewed = replace(partly_checked, summary=replace(partly_checked.summary, unreviewed=0))
    assert "skillcheck review" not in render(format_name, reviewed)


def test_claims_tells_a_name_from_a_statement(partly_checked):
    output = text.render_claims(partly_checked)
    assert "a [missing-symbol]: this name exists" in output
    assert "b [wrong-value]: this statement was checked" in output
    report = json.loads(json_report.render_claims(partly_checked))
    assert [claim["depth"] for claim in report["claims"]] == ["name", "name", "statement"]
    assert [report["summary"][key] for key in ("statements", "passages", "unreviewed")] == [1, 3, 2]


def test_what_a_model_wrote_stays_text():
    words = {"message": HOSTILE, "subject": HOSTILE, "evidence": (Evidence("  12. " + HOSTILE),)}
    result = Result(
        findings=(moved("a", 1, **words), moved("b", 2, **words | {"message": f" - {HOSTILE}"})),
        reread=(replace(reread(1), evidence=(Evidence(HOSTILE),)),),
    )
    for format_name in ("text", "github"):
        output = render(format_name, result)
        assert "\x1b" not in output
        assert not any(line.lstrip().startswith("::error::") for line in output.splitlines())
    page = MarkdownIt().render(render("markdown", result))
    assert not any(tag in page for tag in ("<b>", "<a ", "<strong>y", "<h1>", "<ol"))
