import pytest
from suites import Repository
from support import notes, run, subjects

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
]
NOT_READ = ["README.md", "docs/guide.md", "skills/README.md", ".cursor/rules/notes.md"]


def files(*paths, **options):
    return sorted(finding.file for finding in skillcheck.verify(paths, **options).findings)


@pytest.fixture
def every_agent(repo):
    repo.commit(dict.fromkeys(READ + NOT_READ, BROKEN))
    return repo


def test_every_agents_files_and_no_others(every_agent):
    assert files() == files(".") == sorted(READ)


def test_named_files_folders_and_globs(every_agent):
    assert files("README.md", "docs") == ["README.md", "docs/guide.md"]
    assert files("**/README.md") == ["README.md", "skills/README.md"]


def test_include_and_exclude(every_agent):
    every_agent.write(
        {"skillcheck.toml": 'include = ["docs/**"]\nexclude = [".*", "skills", "deep", "G*.md"]'}
    )
    assert files() == ["AGENTS.md", "docs/guide.md"]
    assert files("GEMINI.md") == ["GEMINI.md"]


def test_an_ignored_file_is_read_only_when_named(repo):
    repo.commit({".gitignore": "CLAUDE.local.md\n", "CLAUDE.local.md": BROKEN})
    assert (files(), files("CLAUDE.local.md")) == ([], ["CLAUDE.local.md"])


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
