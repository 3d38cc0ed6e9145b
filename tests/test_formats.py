import json

from support import report, run


def test_github_annotations_escape_their_properties(repo):
    repo.commit({"a,b: 100%/AGENTS.md": "[a](gone.md)\n"})
    line = run("verify", env={"GITHUB_ACTIONS": "true"}).stdout.splitlines()[0]
    assert line.startswith(
        "::error file=a%2Cb%3A 100%25/AGENTS.md,line=1,endLine=1,col=5,endColumn=12,"
        "title=skillcheck broken-link::"
    )
    assert "does not exist.%0A" in line


def test_sarif_has_what_code_scanning_requires(drifted):
    drifted.git("mv", "orchard", "my orchard")
    (sarif,) = json.loads(run("verify", "--format", "sarif").stdout)["runs"]
    assert sarif["columnKind"] == "unicodeCodePoints"
    rules = sarif["tool"]["driver"]["rules"]
    assert all(0 < len(rule["fullDescription"]["text"]) <= 1024 for rule in rules)
    result = sarif["results"][-1]
    assert rules[result["ruleIndex"]]["id"] == result["ruleId"] == "stale-citation"
    region = result["locations"][0]["physicalLocation"]["region"]
    assert region == {"startLine": 5, "startColumn": 19, "endLine": 5, "endColumn": 29}
    related = result["relatedLocations"][0]["physicalLocation"]
    assert related["artifactLocation"]["uri"] == "my%20orchard/press.py"
    assert list(result["partialFingerprints"]) == ["skillcheck/v1"]


def test_gitlab_fingerprints_differ_and_survive_moved_lines(drifted):
    def entries():
        return json.loads(run("verify", "--format", "gitlab").stdout)

    before = entries()
    assert before[0]["location"] == {"path": "CLAUDE.md", "lines": {"begin": 3}}
    assert len({entry["fingerprint"] for entry in before}) == 3
    drifted.commit({"CLAUDE.md": "\n\n" + drifted.read("CLAUDE.md")})
    assert [e["fingerprint"] for e in entries()] == [e["fingerprint"] for e in before]


def test_markdown_has_counts_evidence_and_the_patch(drifted):
    text = run("verify", "--format", "markdown").stdout
    for part in (
        "## skillcheck: 3 errors",
        "3 refuted, 0 unknown",
        'moved by "Drift"',
        "+Call `lay_out_press`.",
    ):
        assert part in text


def test_output_goes_to_a_file(drifted, tmp_path):
    assert run("verify", "--format", "json", "--output", tmp_path / "out.json").stdout == ""
    assert json.loads((tmp_path / "out.json").read_text()) == report()
