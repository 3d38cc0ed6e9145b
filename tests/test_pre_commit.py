"""The hooks, installed and run by the real pre-commit program on real commits."""

import os
import subprocess
import sys

import pytest
from suites import Repository

PRE_COMMIT = [sys.executable, "-m", "pre_commit"]
TRUE = {
    "docs/plan.md": "# Plan\n",
    "a.py": "one()\n",
    "CLAUDE.md": "See [the plan](docs/plan.md) and `a.py:1`.\n",
}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("pre-commit")


@pytest.fixture
def call(repo, offline, home):
    def run(*command, cwd=repo.root):
        environment = {**os.environ, **offline, "PRE_COMMIT_HOME": str(home)}
        done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    return run


@pytest.fixture
def install(repo, call, source_repository):
    def run(hook, files=TRUE, arguments="[]"):
        source = f"repo: {source_repository.root}, rev: '{source_repository.commits[0]}'"
        configuration = f"repos:\n- {{{source}, hooks: [{{id: {hook}, args: {arguments}}}]}}\n"
        repo.commit({**files, ".pre-commit-config.yaml": configuration})
        assert call(*PRE_COMMIT, "install")[0] == 0

    return run


def test_try_repo_fails_a_commit_that_only_deletes(repo, call, source_repository):
    repo.commit(TRUE)
    repo.git("rm", "-q", "docs/plan.md")
    status, output = call(*PRE_COMMIT, "try-repo", str(source_repository.root), "skillcheck")
    assert (status, "docs/plan.md was deleted" in output) == (1, True)


def test_the_whole_check_sees_the_commit_and_all_files(repo, call, install):
    install("skillcheck")
    assert call(*PRE_COMMIT, "run", "--all-files")[0] == 0
    repo.write({"a.py": "zero()\none()\n"})
    assert "moved to 2" in call(*PRE_COMMIT, "run", "--all-files")[1]
    repo.git("checkout", "a.py")
    repo.git("rm", "-q", "--cached", "docs/plan.md")
    status, output = call("git", "commit", "-m", "Untrack the plan")
    assert (status, "docs/plan.md was deleted" in output) == (1, True)


def test_a_push_is_judged_by_its_commit_whatever_is_checked_out(repo, call, install, tmp_path):
    install("skillcheck")
    remote = Repository(tmp_path / "remote", "--bare")
    repo.git("remote", "add", "origin", str(remote.root))
    call(*PRE_COMMIT, "uninstall")
    call(*PRE_COMMIT, "install", "--hook-type", "pre-push")
    repo.git("checkout", "-qb", "broken")
    repo.commit({"docs/plan.md": None})
    assert call("git", "push", "origin", "main")[0] == 0
    repo.git("checkout", "-q", "main")
    status, output = call("git", "push", "origin", "broken")
    assert (status, "docs/plan.md was deleted" in output) == (1, True)


def test_the_staged_hook_reports_only_what_commit_a_breaks(repo, call, install):
    install("skillcheck-staged", {**TRUE, "AGENTS.md": "[old](gone.md)\n"})
    repo.write({"a.py": "one()\ntwo()\n"})
    assert call("git", "commit", "-am", "Append")[0] == 0
    repo.write({"a.py": "zero()\none()\n"})
    status, output = call("git", "commit", "-am", "Prepend")
    assert (status, "moved to 2" in output, "gone.md" in output) == (1, True, False)


def test_a_passing_staged_hook_shows_the_new_unaccounted_names(repo, call, install):
    install("skillcheck-staged")
    repo.write({"CLAUDE.md": TRUE["CLAUDE.md"] + "\nWrap it with `trace_calls()`.\n"})
    status, output = call("git", "commit", "-am", "Say how to trace")
    assert (status, "CLAUDE.md:3:15 trace_calls" in output) == (0, True)


def test_the_fix_hook_rewrites_and_the_next_commit_passes(repo, call, install):
    install("skillcheck-fix")
    repo.write({"a.py": "zero()\none()\n"})
    assert call("git", "commit", "-am", "Prepend")[0] == 1
    assert "`a.py:2`" in repo.read("CLAUDE.md")
    assert call("git", "commit", "-am", "Prepend")[0] == 0


def test_gits_variables_do_not_leak_from_a_worktree_into_a_second_root(
    repo, call, install, tmp_path
):
    tiles = Repository(tmp_path / "tiles")
    tiles.commit({"ops/gemm.py": ""})
    install("skillcheck-staged", arguments=f"['--root=TILES_ROOT={tiles.root}']")
    linked = tmp_path / "linked"
    repo.git("worktree", "add", "-q", str(linked))
    (linked / "CLAUDE.md").write_text("`$TILES_ROOT/ops/gemm.py` and `$TILES_ROOT/a.py`\n")
    status, output = call("git", "commit", "-am", "Cite tiles", cwd=linked)
    assert (status, "has no a.py" in output, " 1 refuted" in output) == (1, True, True)
