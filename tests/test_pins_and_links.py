"""What the plain-text cases cannot show: pins beside other rules, symbolic links, and reuse."""

import pytest

import skillcheck

PINS = ["<!-- skillcheck: as-of {} -->\n\n", "As of commit {}: "]


def found():
    return sorted((f.rule, f.severity, f.subject) for f in skillcheck.verify().findings)


@pytest.mark.parametrize("pin", PINS)
def test_a_pin_never_weakens_a_check(repo, pin):
    first = repo.commit({"orchard/vat.py": "fill()\n", "press.py": "check()\n"})
    text = "filling is in `orchard/vat.py`, and the check is at `press.py:1`.\n"
    repo.commit({"CLAUDE.md": "# Vats\n\n" + pin.format(first[:8]) + text})
    assert found() == []
    repo.commit({"orchard/vat.py": None, "press.py": "import os\ncheck()\n"})
    assert found() == [
        ("missing-path", "error", "orchard/vat.py"),
        ("stale-citation", "error", "press.py:1"),
    ]


@pytest.mark.parametrize("pin", PINS)
def test_ignoring_the_pin_does_not_hide_a_deleted_file(repo, pin):
    first = repo.commit({"orchard/vat.py": "fill()\n"})
    text = "see `orchard/vat.py`. <!-- skillcheck: ignore changed-since-pin -->\n"
    repo.commit({"CLAUDE.md": "# Vats\n\n" + pin.format(first[:8]) + text})
    repo.commit({"orchard/vat.py": None})
    assert ("missing-path", "error", "orchard/vat.py") in found()


def test_a_link_may_start_where_a_linked_folder_shows_its_file(repo):
    links = "[a](../../../orchard/vat.py), [b](../../orchard/vat.py), [c](../../orchard/tap.py)\n"
    repo.write({"orchard/vat.py": "", "skills/vats/SKILL.md": links, ".claude/settings.json": "{}"})
    (repo.root / ".claude/skills").symlink_to("../skills")
    repo.commit({"CLAUDE.md": "[a](.claude/skills/vats/SKILL.md), [b](.claude/skills/vats/a.md)\n"})
    assert [subject for *_, subject in found()] == [
        "../../orchard/tap.py",
        ".claude/skills/vats/a.md",
    ]
    verified = {c.subject for c in skillcheck.verify().claims if c.verdict == "verified"}
    assert {"../../../orchard/vat.py", ".claude/skills/vats/SKILL.md"} <= verified


def test_a_path_may_lead_through_a_linked_folder(repo):
    repo.write({"skills/vats/SKILL.md": "Fill them.\n", ".claude/settings.json": "{}"})
    (repo.root / ".claude/skills").symlink_to("../skills")
    text = "Read `.claude/skills/vats/SKILL.md`, then `.claude/skills/taps/SKILL.md`.\n"
    repo.commit({"CLAUDE.md": text})
    assert [subject for *_, subject in found()] == [".claude/skills/taps/SKILL.md"]


def test_a_stored_verdict_follows_the_commit_that_dates_its_line(repo):
    repo.commit({"press.py": "check()\n", "CLAUDE.md": "Nothing yet.\n"})
    repo.write({"CLAUDE.md": "See `press.py:1`.\n", "press.py": "import os\ncheck()\n"})
    assert found() == []
    repo.git("commit", "-qm", "Only the document", "CLAUDE.md")
    assert found() == [("stale-citation", "error", "press.py:1")]


def test_a_stored_verdict_follows_a_fetched_commit(repo, tmp_path):
    repo.commit({"press.py": "check()\n"})
    other = type(repo)(tmp_path / "other")
    theirs = other.commit({"vat.py": "fill()\n"})[:10]
    repo.commit({"CLAUDE.md": f"Fixed in commit {theirs}.\n"})
    assert found() == [("unknown-commit", "error", theirs)]
    repo.git("fetch", "-q", str(other.root), "main:other")
    assert found() == []
