"""States of a checkout, and places for output, in which a run must neither lie nor stop."""

import json
import os
import shutil
import subprocess

import pytest
from support import COMMAND, report, run

from skillcheck.plumbing.frontmatter import items, read_frontmatter, scalar
from skillcheck.plumbing.phrases import closest

MOVED = {"orchard/a.py": "zero()\none()\n"}
CITES = "See `orchard/a.py:1`.\n"


def found(*arguments, **options):
    return [finding["subject"] for finding in report(*arguments, **options)["findings"]]


@pytest.mark.parametrize("has_commit", [True, False])
def test_a_file_that_is_only_announced_is_not_staged(repo, has_commit):
    if has_commit:
        repo.commit()
    repo.write(
        {"CLAUDE.md": "[a](announced.py) [b](empty.py)", "announced.py": "x", "empty.py": ""}
    )
    repo.git("add", "CLAUDE.md", "empty.py")
    repo.git("add", "-N", "announced.py")
    assert (found("--staged"), found("--tracked")) == (["announced.py"], [])


def test_a_sparse_checkout_is_fixed_where_it_is_on_disk(repo):
    repo.commit({"orchard/a.py": "one()\n", "CLAUDE.md": CITES, "other/AGENTS.md": CITES})
    repo.commit(MOVED)
    repo.git("sparse-checkout", "set", "orchard")
    assert [finding["file"] for finding in report("--fix")["findings"]] == ["other/AGENTS.md"]
    assert "a.py:2" in repo.read("CLAUDE.md")
    assert not (repo.root / "other").exists()


@pytest.mark.parametrize("options", [[], ["--staged"]])
def test_a_document_that_was_never_fetched_is_a_note(repo, tmp_path, options):
    repo.commit(
        {"CLAUDE.md": "[a](gone.md) @other/a.md", "other/AGENTS.md": "1", "other/a.md": "2"}
    )
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = tmp_path / "clone"
    repo.git("clone", "-q", "--sparse", "--filter=blob:none", repo.root.as_uri(), str(clone))
    assert found(*options, cwd=clone) == ["gone.md"]
    assert "not fetched: other/AGENTS.md" in run("verify", *options, cwd=clone).stdout


@pytest.mark.parametrize("unstaged", ["", "More.\r\n"])
def test_a_staged_fix_keeps_the_line_ends_and_edits_on_disk(repo, unstaged):
    repo.git("config", "core.autocrlf", "true")
    saved = CITES.replace("\n", "\r\n")
    repo.commit({"orchard/a.py": "one()\n", "CLAUDE.md": saved})
    repo.write(MOVED)
    repo.git("add", "-A")
    repo.write({"CLAUDE.md": saved + unstaged})
    assert run("verify", "--staged", "--fix").returncode == (2 if unstaged else 0)
    expected = saved + unstaged if unstaged else saved.replace(":1", ":2")
    assert (repo.root / "CLAUDE.md").read_bytes() == expected.encode()


@pytest.mark.parametrize("driver", ["press", "a=b"])
def test_no_filter_runs_where_git_takes_no_settings_from_variables(repo, tmp_path, driver):
    repo.commit({".gitattributes": f"* filter={driver}\n", "CLAUDE.md": "[a](gone.md)"})
    repo.git("config", f"filter.{driver}.clean", "touch ran; cat")
    os.utime(repo.root / "CLAUDE.md", (1, 1))
    older = tmp_path / "bin" / "git"
    older.parent.mkdir()
    older.write_text(f'#!/bin/sh\nunset GIT_CONFIG_COUNT\nexec "{shutil.which("git")}" "$@"\n')
    older.chmod(0o755)
    assert found(env={"PATH": f"{older.parent}:{os.environ['PATH']}"}) == ["gone.md"]
    assert not (repo.root / "ran").exists()
    repo.git("status")
    assert (repo.root / "ran").exists()


@pytest.mark.parametrize(
    ("command", "option"),
    [
        ("verify", "--repo={}"),
        ("mcp", "--repo={}"),
        ("verify", "--root=TILES_ROOT={}"),
        ("verify", "--config={}/settings.toml"),
        ("verify", "--baseline={}/baseline.json"),
        ("claims", "--about={}"),
        ("review", "--record={}/answers.json"),
    ],
)
def test_a_second_input_does_not_silently_replace_the_first(repo, command, option):
    files = {
        "settings.toml": "",
        "baseline.json": '{"format": "skillcheck-baseline", "version": 1, "findings": []}',
        "answers.json": '{"holds": ["0"]}',
    }
    repo.commit({f"{folder}/{name}": text for folder in "ab" for name, text in files.items()})
    first, second = map(option.format, "ab")
    done = run(command, first, second, input="")
    assert (done.returncode, "once" in done.stderr) == (2, True)
    assert run(command, first, first, input="").returncode != 2


def test_output_follows_a_link_only_to_a_stream(drifted, tmp_path):
    link, log, other = tmp_path / "link", tmp_path / "log", tmp_path / "other"
    link.symlink_to("/dev/fd/1")
    log.write_text("earlier\n")
    with log.open("a") as stream:
        run("verify", "--output", link, stdout=stream)
    assert link.is_symlink()
    assert log.read_text() == "earlier\n" + run("verify").stdout
    other.symlink_to(log)
    run("verify", "--format", "json", "--output", other)
    assert log.read_text().startswith("earlier")


@pytest.mark.parametrize(("options", "status"), [("--diff", 0), ("--rev=nope", 2), ("--nope", 2)])
def test_a_failed_write_to_standard_error_changes_no_status(repo, options, status):
    repo.commit({"CLAUDE.md": "Hello."})
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "verify", options], stderr=writer)
    os.close(writer)
    assert done.returncode == status


@pytest.mark.parametrize(("pipes", "rules"), [(16_000, ["unreadable-file"]), (100, [])])
def test_an_endless_pipeline_is_refused(repo, pipes, rules):
    repo.commit({"CLAUDE.md": f"```bash\n{'a | ' * pipes}\n```\n"})
    assert [finding["rule"] for finding in report()["findings"]] == rules


def test_braces_in_a_sarif_message_are_no_placeholder(repo):
    repo.commit({"CLAUDE.md": "[a](vat%7B0%7D.md)"})
    (result,) = json.loads(run("verify", "--format", "sarif").stdout)["runs"][0]["results"]
    assert "vat{{0}}.md does not exist" in result["message"]["text"]


@pytest.mark.parametrize(
    ("heading", "right", "wrong"),
    [
        ("## 2. Prune", "2-prune", "prune"),
        ("## __Never__ water _at_ noon", "never-water-at-noon", "__never__-water-_at_-noon"),
        ("## `_vat_` and press_plan ##", "_vat_-and-press_plan", "vat-and-press_plan"),
        ("## \u2702\ufe0f Tools", "%EF%B8%8F-tools", "tools"),
        ("> ## [Vats][v] &amp; tanks\n\n[v]: CLAUDE.md", "vats--tanks", "vatsv--tanks"),
        ("## ![logo](CLAUDE.md) Vats", "-vats", "logo-vats"),
        ("Vats\n----\n\n# Vats", "vats-1", "vats-2"),
        ("# Vats\n\n<!--\n# Tanks\n-->", "vats", "tanks"),
    ],
)
def test_anchors_are_githubs(repo, heading, right, wrong):
    repo.commit({"a.md": heading, "CLAUDE.md": f"[a](a.md#{right}) [b](a.md#{wrong})"})
    assert found() == [f"a.md#{wrong}"]


@pytest.mark.parametrize(
    "value",
    [
        "src/*.{c,h}, **/b.py",
        '"src/*.{c,h},**/b.py" # why',
        "['src/*.{c,h}', \"**/b.py\"] # why",
        "[src/*.{c,h}, **/b.py]",
        "- src/*.{c,h} # why\n  - '**/b.py'\n",
        "\n  # why\n  - src/*.{c,h}\n  - **/b.py\n",
    ],
)
def test_lists_in_frontmatter_need_not_be_valid_yaml(value):
    entries = ["src/*.{c,h}", "**/b.py"]
    assert items(value) == [(value.index(entry), entry) for entry in entries]


def test_one_invalid_field_spoils_no_other():
    text = "---\nhint: [a] [b]\n\"name\": 'vat''s' # why\nabout: >\n  one\n  two\n---\nBody"
    values = [scalar(text, key) for key in ("hint", "name", "about", "other")]
    assert [value and value[0] for value in values] == ["[a] [b]", "vat's", "one two", None]
    assert text[read_frontmatter(text)[1] :] == "Body"
    assert read_frontmatter("---\nA rule, then prose.\n---\n") == ([], 0)


def test_the_nearest_name_is_found_among_thousands_and_ties_are_alphabetical():
    names = {f"a{number}" for number in range(3000)} | {"vat_c", "vat_b"}
    assert closest("vat_a", names, 2) == ["vat_b", "vat_c"]
