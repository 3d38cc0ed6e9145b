import pytest
from suites import Repository
from support import notes, report, run, subjects

import skillcheck

BROKEN = "[gone](gone.md)\n"
READ = [
    "AGENTS.md",
    "deep/er/CLAUDE.md",
    "GEMINI.md",
    "skills/a/SKILL.md",
    "skills/a/references/more.md",
    ".claude/commands/git/commit.md",
    ".claude/agents/reviewer.md",
    ".claude/rules/cpp.md",
    ".cursor/rules/cpp.mdc",
    ".cursorrules",
    ".github/copilot-instructions.md",
    ".github/instructions/cpp.instructions.md",
    ".windsurf/rules/cpp.md",
    ".clinerules/cpp.txt",
    ".claude/output-styles/terse.md",
    ".cursor/commands/ship.md",
    ".codex/agents/review.toml",
    ".kiro/steering/cpp.md",
    ".opencode/agent/review.md",
    ".junie/guidelines.md",
    "REVIEW.md",
    "plugins/vat/commands/fill.md",
    "skills/evals/SKILL.md",
    "skills/tests/unit/SKILL.md",
    "tests/.claude/skills/run/SKILL.md",
    "tests/fixtures/CLAUDE.md",
]
NOT_READ = [
    "README.md",
    "docs/guide.md",
    "skills/README.md",
    ".cursor/rules/notes.md",
    "docs/REVIEW.md",
    "docs/commands/fill.md",
    "plugins/vat/.claude-plugin/plugin.json",
    "tests/fixtures/bad/SKILL.md",
    "tests/fixtures/bad/more.md",
    "testdata/one/.claude/skills/bad/SKILL.md",
    "skills/a/evals/bad/SKILL.md",
]


def files(*paths, **options):
    return sorted(finding.file for finding in skillcheck.verify(paths, **options).findings)


@pytest.fixture
def every_agent(repo):
    repo.commit(dict.fromkeys(READ + NOT_READ, BROKEN))
    return repo


def test_every_agents_files_and_no_others(every_agent):
    assert files() == files(".") == sorted(READ)


def test_named_files_folders_and_globs(every_agent):
    assert files("README.md", "docs") == [
        "README.md",
        "docs/REVIEW.md",
        "docs/commands/fill.md",
        "docs/guide.md",
    ]
    assert files("**/README.md") == ["README.md", "skills/README.md"]


def test_include_and_exclude(every_agent):
    every_agent.write(
        {"skillcheck.toml": 'include = ["docs/g*"]\nexclude = [".*", "*s/*/*", "deep", "[GR]*.md"]'}
    )
    assert files() == ["AGENTS.md", "docs/guide.md"]
    assert files("GEMINI.md") == ["GEMINI.md"]


def test_ignored_files_are_read_where_agents_load_them(repo):
    loaded = [".claude/skills/a/SKILL.md", ".claude/skills/a/more.md", "src/CLAUDE.local.md"]
    others = [
        "node_modules/pear/CLAUDE.md",
        "build/.claude/rules/a.md",
        ".claude/worktrees/one/CLAUDE.md",
        ".claude/skills/a/node_modules/pear/SKILL.md",
        ".agents/skills/b/out/report.md",
    ]
    ignored = ".claude/\n*.local.md\nnode_modules\nbuild\nout\n"
    repo.commit({".gitignore": ignored, "src/a.py": "", ".agents/skills/b/SKILL.md": ""})
    repo.write(dict.fromkeys(others, BROKEN) | {".claude/skills/a/go.sh": ""})
    repo.write(dict.fromkeys(loaded, "[gone](/src/gone.md)"))
    repo.write({loaded[0]: "[gone](/src/gone.md) [script](go.sh)"})
    found = report()
    assert [finding["file"] for finding in found["findings"]] == loaded
    assert (found["summary"]["files"], found["summary"]["verified"]) == (4, 1)
    for option in ("--tracked", "--staged"):
        done = run("verify", option)
        assert (done.returncode, f"not tracked by git: {loaded[0]}" in done.stdout) == (0, True)
    assert "not tracked" not in run("verify", "--rev", "HEAD").stdout


@pytest.mark.parametrize("ignored", ["", ".claude", "shared"])
def test_a_linked_folder_of_skills_is_read(repo, ignored):
    repo.write({"shared/a/SKILL.md": "[gone](/src/gone.md)", "src/a.py": "", ".claude/keep": ""})
    (repo.root / ".claude/skills").symlink_to("../shared")
    (repo.root / "shared/loop").symlink_to(".")
    repo.commit({".gitignore": ignored})
    assert [finding["file"] for finding in report()["findings"]] == ["shared/a/SKILL.md"]


def test_skills_outside_the_repository_are_named_but_not_read(repo, tmp_path):
    Repository(tmp_path / "private").commit({"a/SKILL.md": BROKEN})
    repo.write({"CLAUDE.md": "", ".claude/keep": ""})
    (repo.root / ".claude/skills").symlink_to(tmp_path / "private")
    repo.commit()
    done = run("verify")
    assert (done.returncode, "or in another one: .claude/skills" in done.stdout) == (0, True)


@pytest.mark.parametrize("options", [{}, {"rev": "HEAD"}, {"staged": True}])
def test_a_linked_file_is_reported_once_at_its_real_path(repo, options):
    repo.write({"docs/agents.md": BROKEN, "shared/cpp.md": BROKEN, ".claude/keep": ""})
    (repo.root / "CLAUDE.md").symlink_to("docs/agents.md")
    (repo.root / "AGENTS.md").symlink_to("CLAUDE.md")
    (repo.root / ".claude/rules").symlink_to("../shared")
    repo.commit()
    assert files(**options) == ["docs/agents.md", "shared/cpp.md"]


def test_imports_may_form_a_cycle(repo):
    repo.commit({"CLAUDE.md": "@a.md\n", "a.md": "@CLAUDE.md\n" + BROKEN})
    assert files() == ["a.md"]


def test_finding_nothing_is_said_plainly(repo):
    done = run("verify")
    assert (done.returncode, done.stdout[:32]) == (0, "note: found no instruction files")


def test_a_root_that_is_not_given_is_one_note_with_a_count(repo):
    repo.commit({"CLAUDE.md": "`$TILES_ROOT/a.py`, `$TILES_ROOT/b.py` and `$HOME/c.py`"})
    assert subjects() == []
    assert notes() == "2 claims not checked: TILES_ROOT is not given (--root TILES_ROOT=DIR)"


def test_a_root_brings_its_own_history(repo, tmp_path):
    tiles = Repository(tmp_path / "tiles")
    tiles.commit({"ops/gemm.py": "def run_gemm(): ...\n"})
    repo.commit(
        {
            "skillcheck.toml": 'roots = {TILES_ROOT = "../tiles"}',
            "CLAUDE.md": "`$TILES_ROOT/ops/gemm.py`",
        }
    )
    tiles.move("ops/gemm.py", "ops/matmul.py")
    moved = tiles.commit()
    (finding,) = skillcheck.verify().findings
    assert finding.fix.replacement == "$TILES_ROOT/ops/matmul.py"
    assert (finding.evidence[0].root, finding.evidence[0].commit) == ("TILES_ROOT", moved[:8])
    assert notes() == f"1 claim checked against TILES_ROOT at {moved[:8]}"
