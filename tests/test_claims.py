"""`skillcheck claims` and its filters."""

import json
from dataclasses import replace

from support import DRIFT, run

from skillcheck.engine import Session
from skillcheck.engine.request import Request
from skillcheck.engine.selection import changed_since
from skillcheck.model import CodeLine, Reread

CODE = {f"orchard/{name}.py": "" for name in ("vat", "jar", "cork", "tap")}
NOTES = "# Notes\n\nFill `orchard/vat.py`\nfirst.\n\nSeal `orchard/jar.py`.\n"


def listed(*options):
    done = run("claims", "--format", "json", *options)
    assert done.returncode == 0
    report = json.loads(done.stdout)
    assert report["summary"]["claims"] == len(report["claims"])
    return sorted({claim["subject"] for claim in report["claims"]})


def test_verdict_keeps_only_those_claims(drifted):
    drifted.commit({"AGENTS.md": "See `orchard/press.py`.\n"})
    assert listed("--verdict", "refuted") == DRIFT
    verified = listed("--verdict", "verified")
    assert "orchard/press.py" in verified
    assert "orchard/vat.py" not in verified
    assert listed("--verdict", "verified", "--verdict", "refuted") == sorted({*DRIFT, *verified})
    assert "only the verified claims are listed" in run("claims", "--verdict", "verified").stdout


def test_verify_and_claims_count_alike(drifted):
    drifted.write(
        {"AGENTS.md": "`plan_press` and `plan_press()` fill `orchard/press.py`, `a/b`.\n"}
    )
    verify, claims = (
        json.loads(run(command, "--format", "json").stdout) for command in ("verify", "claims")
    )
    assert verify["summary"] == claims["summary"]
    for verdict in ("verified", "refuted", "unknown"):
        count = sum(claim["verdict"] == verdict for claim in claims["claims"])
        assert verify["summary"][verdict] == count > 0


def test_a_bad_verdict_or_revision_is_named(drifted):
    for options in (["--verdict", "nope"], ["--since", "nope"]):
        done = run("claims", *options)
        assert (done.returncode, "'nope'" in done.stderr) == (2, True)


def test_since_lists_what_broke_but_not_what_was_false_before(repo):
    repo.commit({**CODE, "CLAUDE.md": NOTES})
    repo.move("orchard/vat.py", "orchard/tank.py")
    repo.commit({}, "Move the vat")
    repo.move("orchard/jar.py", "orchard/pot.py")
    assert listed("--verdict", "refuted") == ["orchard/jar.py", "orchard/vat.py"]
    repo.commit({}, "Move the jar")
    assert listed("--since", "HEAD~1") == ["orchard/jar.py"]
    assert listed("--since", "HEAD") == []


def test_since_lists_the_claims_of_new_and_edited_passages(repo):
    repo.commit({**CODE, "CLAUDE.md": NOTES})
    edited = NOTES.replace("first", "last") + "\n## On `orchard/tap.py`\n"
    repo.write({"CLAUDE.md": edited, "AGENTS.md": "Pull `orchard/cork.py`.\n"})
    assert listed("--since", "HEAD") == ["orchard/cork.py", "orchard/tap.py", "orchard/vat.py"]


def test_since_leaves_out_a_passage_that_only_moved(repo):
    repo.commit({**CODE, "CLAUDE.md": NOTES})
    moved = "Seal `orchard/jar.py`.\n\nPull `orchard/cork.py`.\n\nFill `orchard/vat.py` first.\n"
    repo.write({"CLAUDE.md": moved.replace("\n", "\r\n").encode()})
    assert listed("--since", "HEAD") == ["orchard/cork.py"]
    repo.move("CLAUDE.md", "AGENTS.md")
    assert listed("--since", "HEAD") == ["orchard/cork.py"]


def test_since_lists_the_claims_of_a_passage_to_reread(repo):
    repo.commit({**CODE, "CLAUDE.md": NOTES})
    whole = Session().verify(Request())
    result = replace(whole, reread=(Reread(file="CLAUDE.md", line=6, end_line=6),))
    kept = changed_since(result, Request(since="HEAD"))
    assert [claim.subject for claim in kept.claims] == ["orchard/jar.py"]
    assert (kept.summary.passages, whole.summary.passages) == (1, 2)


def test_excerpts_come_from_the_state_that_was_checked(repo):
    code = "\r\n" * 9 + f"def plan_press():\r\n    return '{'x' * 500}'\r\n"
    repo.commit({"orchard/press.py": code.encode(), "CLAUDE.md": "Call `plan_press()`.\n"})
    repo.write({"orchard/press.py": "def plan_press(): ...\n"})
    excerpts = Session().verify(Request(rev="HEAD", detailed=True))._excerpts
    first_line, lines, _ = excerpts[CodeLine(None, "orchard/press.py", 10)]
    assert (first_line, lines[:4]) == (7, ("", "", "", "def plan_press():"))
    assert [len(line) for line in lines[4:]] == [401]
    assert not Session().verify(Request())._excerpts
