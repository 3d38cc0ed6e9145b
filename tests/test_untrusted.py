"""A checked repository cannot run a program, reach outside itself, or put markup in the output."""

import re
import shutil

import pytest
from markdown_it import MarkdownIt
from suites import Repository
from support import DRIFT, run, subjects

SECRET = "the_secret_heading"


@pytest.fixture
def outside(tmp_path):
    folder = Repository(tmp_path / "outside")
    folder.commit(
        {
            "SKILL.md": f"# {SECRET}\n[a]({SECRET}.md)",
            f"{SECRET}.py": f"{SECRET} = 1",
            "a.toml": f"{SECRET} = 1",
        }
    )
    return folder.root


def everything(*options):
    runs = [run(command, *options) for command in ("verify", "claims")]
    return "".join(done.stdout + done.stderr for done in runs)


def test_no_configured_program_runs(drifted, tmp_path):
    marker = tmp_path / "ran"
    drifted.commit(
        {".gitattributes": "* diff=mine filter=mine\n", "git.py": f"open({str(marker)!r}, 'w')"}
    )
    for key in (
        "diff.mine.textconv",
        "diff.mine.command",
        "diff.external",
        "core.fsmonitor",
        "core.pager",
        "filter.mine.clean",
        "filter.mine.process",
        "gpg.program",
    ):
        drifted.git("config", key, f"touch {marker}; cat")
    drifted.git("config", "filter.mine.required", "true")
    # Rewritten in the second in which it was indexed, a file must be compared by content.
    drifted.write({"orchard/tank.py": "DEPTH = 5\n"})
    for options in ({}, {"since": "HEAD~2"}, {"staged": True}):
        assert subjects(**options) == DRIFT
    assert not marker.exists()


def test_python_m_does_not_import_from_the_checked_repository(drifted, tmp_path):
    drifted.commit({"git.py": f"open({str(tmp_path / 'ran')!r}, 'w')"})
    assert run("verify").returncode == 1
    assert not (tmp_path / "ran").exists()


def test_links_imports_and_dots_do_not_lead_outside(repo, outside):
    text = (
        f"@../outside/SKILL.md @{outside}/SKILL.md @in/SKILL.md [a](in/SKILL.md#b) "
        f"[b](../outside/SKILL.md#b) `in/*.py` `b.py:9` `../outside/*.py`"
    )
    repo.write({"CLAUDE.md": text})
    for name, target in {"AGENTS.md": "SKILL.md", "in": ".", "b.py": f"{SECRET}.py"}.items():
        (repo.root / name).symlink_to(outside / target)
    repo.commit()
    assert SECRET not in everything() + everything("--rev", "HEAD") + everything("in/SKILL.md")
    assert subjects() == ["AGENTS.md"]


def test_a_tracked_folder_that_became_a_link_is_not_followed(repo, outside):
    repo.commit({"skills/SKILL.md": ""})
    shutil.rmtree(repo.root / "skills")
    (repo.root / "skills").symlink_to(outside)
    assert SECRET not in everything() + everything("--tracked")


@pytest.mark.parametrize(
    "settings",
    [
        'packs = ["../outside/a.toml"]',
        'packs = ["link.toml"]',
        'baseline = "../outside/a.toml"',
        'include = ["../outside/*.md"]',
    ],
)
def test_settings_cannot_name_a_file_outside(repo, outside, settings):
    (repo.root / "link.toml").symlink_to(outside / "a.toml")
    repo.commit({"skillcheck.toml": settings, "CLAUDE.md": ""})
    assert SECRET not in everything() + run("verify", "--write-baseline").stderr
    assert (outside / "a.toml").read_text() == f"{SECRET} = 1"


def test_a_root_that_a_change_adds_is_not_honoured_when_untrusted(repo, outside):
    repo.commit({"CLAUDE.md": ""})
    repo.commit(
        {
            "skillcheck.toml": 'roots = {A_ROOT = "../outside"}',
            "CLAUDE.md": "`$A_ROOT/the_secret.py`",
        }
    )
    refused = run("verify", "--untrusted", "--since", "HEAD~").stdout
    assert (SECRET in refused, "is new in this change" in refused) == (False, True)
    repo.commit({"CLAUDE.md": "`$A_ROOT/the_secret_head.py`"})
    assert SECRET in run("verify", "--untrusted", "--since", "HEAD~").stdout


def test_settings_reach_outside_only_to_a_checkout(repo, outside):
    shutil.rmtree(outside / ".git")
    repo.commit(
        {
            "skillcheck.toml": 'roots = {A_ROOT = "../outside"}',
            "CLAUDE.md": "`$A_ROOT/the_secret.py`",
        }
    )
    assert SECRET not in everything()
    assert SECRET in everything("--root", f"A_ROOT={outside}")


@pytest.fixture
def hostile(repo):
    name = "::error::\x1b[2J\n::stop-commands::x ##[error]/CLAUDE.md"
    text = (
        "::warning::\x1b]0;title\x07 ##[error] [bold]\u202e "
        "[a](%1B%0A::add-mask::%3Cimg%20src=x%20onerror=y%3E.md) ```\n`a/b.py`"
    )
    repo.commit({name: text, "a/b.py": "DEPTH = 4\n"})
    repo.move("a/b.py", "a/c.py")
    repo.commit(subject="<script>x</script> [link](http://example.org) @someone \x1b[31m ##[group]")
    return repo


@pytest.mark.parametrize("format_name", ["text", "json", "sarif", "gitlab", "markdown", "github"])
def test_text_stays_text_in_a_terminal_and_a_runner(hostile, format_name):
    output = run("verify", "--format", format_name).stdout + run("claims").stdout
    assert "a/c.py" in output
    assert not re.search(r"[\x00-\x08\x0b-\x1f\u202e]|##\[", output)
    commands = re.findall(r"(?m)^\s*::([\w-]+)", output)
    assert commands == (["error"] * 2 if format_name == "github" else [])


def test_the_summary_holds_no_html_or_link_from_a_document(hostile):
    html = MarkdownIt().render(run("verify", "--format", "markdown").stdout)
    assert set(re.findall(r"<(\w+)", html)) == {
        "h2",
        "h3",
        "p",
        "strong",
        "code",
        "ul",
        "li",
        "pre",
    }
    assert "&lt;script&gt;" in html
