"""Repositories as people have them."""

import os
import shutil

import pytest
from suites import Repository
from support import DRIFT, notes, run, subjects

import skillcheck


@pytest.fixture
def clone(drifted, tmp_path, monkeypatch):
    def make(*options):
        drifted.git("config", "uploadpack.allowFilter", "true")
        folder = tmp_path / "clones" / "orchard"
        drifted.git("clone", "-q", *options, drifted.root.as_uri(), str(folder))
        monkeypatch.chdir(folder)
        return Repository(folder) if "--bare" not in options else None

    return make


def evidence():
    return " ".join(e.note for finding in skillcheck.verify().findings for e in finding.evidence)


def test_a_shallow_clone_says_what_it_cannot_know(drifted, clone):
    text = f"Fixed in commit {drifted.commits[0][:8]}. Mark it `@orchard_api`.\n"
    drifted.commit({"AGENTS.md": text + "`press.py:2` <!-- skillcheck: ignore -->\n"})
    clone("--depth", "1")
    assert subjects() == ["@orchard_api", "orchard/vat.py"]
    assert "not there either" not in evidence()
    assert notes().count("git fetch --unshallow") == 1


def test_drift_since_a_shallow_clones_edge_is_reported_but_not_fixed(drifted, clone):
    shallow = clone("--depth", "1")
    shallow.write({"orchard/press.py": "import a\n" + shallow.read("orchard/press.py")})
    assert not skillcheck.verify(select="stale-citation").findings[0].fix.safe


def test_a_blobless_clone_fetches_nothing(drifted, clone):
    partial = clone("--filter=blob:none")
    packs = sorted((partial.root / ".git/objects/pack").iterdir())
    assert subjects() == ["orchard/vat.py"]
    assert "partial clone" in notes()
    assert sorted((partial.root / ".git/objects/pack").iterdir()) == packs


def test_a_sparse_checkout_still_knows_its_other_files(drifted):
    drifted.git("sparse-checkout", "set", "--sparse-index", "docs")
    assert not (drifted.root / "orchard").exists()
    assert subjects() == DRIFT


def test_a_bare_repository(clone):
    clone("--bare")
    assert subjects() == DRIFT


def test_a_linked_worktree_that_is_detached(drifted, tmp_path):
    drifted.git("worktree", "add", "-q", "--detach", str(tmp_path / "linked"))
    assert subjects(repo=tmp_path / "linked") == DRIFT


def test_from_a_subfolder(drifted, monkeypatch):
    monkeypatch.chdir("orchard")
    assert subjects() == subjects("../CLAUDE.md") == DRIFT


def test_no_commit_yet(repo):
    repo.write({"csrc/a.cu": "", "CLAUDE.md": "`csrc/a.cu:1`, `csrc/b.cu`, commit 4be91c7a"})
    assert subjects() == ["csrc/b.cu"]
    assert "no commit yet" in notes()
    repo.git("add", "-A")
    assert subjects(staged=True, since="HEAD") == ["csrc/b.cu"]


def test_no_repository_at_all(drifted):
    shutil.rmtree(drifted.root / ".git")
    assert subjects() == ["orchard/vat.py"]
    assert "no git history" in notes()
    assert "needs a git repository" in run("verify", "--since", "HEAD").stderr


def test_no_git_at_all(drifted, tmp_path):
    done = run("verify", env={"PATH": str(tmp_path)})
    assert (done.returncode, "git is needed" in done.stderr) == (2, True)


def test_in_the_middle_of_a_merge(drifted):
    drifted.git("checkout", "-qb", "other", "HEAD~")
    drifted.commit({"notes.txt": "theirs\n"})
    drifted.git("checkout", "-q", "main")
    drifted.commit({"notes.txt": "ours\n"})
    drifted.git("merge", "other", check=False)
    assert "AA notes.txt" in drifted.git("status", "--porcelain")
    assert subjects() == subjects(staged=True) == DRIFT


def test_a_rename_on_a_merged_branch(drifted):
    drifted.git("checkout", "-qb", "trunk", "HEAD~")
    drifted.commit({"other.py": ""})
    drifted.git("merge", "-q", "--no-ff", "--no-edit", "main")
    assert all(finding.fix.safe for finding in skillcheck.verify().findings)
    assert subjects() == DRIFT


def test_squashed_history_proves_only_what_today_shows(drifted):
    drifted.git("checkout", "-q", "--orphan", "squashed")
    drifted.commit({"AGENTS.md": f"See commit {drifted.commits[0][:8]}.\n"})
    assert subjects() == ["orchard/vat.py"]


def test_sha_256(tmp_path):
    repo = Repository(tmp_path / "orchard", "--object-format=sha256")
    first = repo.commit({"a.py": "one()\n"})
    repo.commit({"CLAUDE.md": f"`a.py:1` came in commit {first}.\n"})
    repo.commit({"a.py": "zero()\none()\n"})
    assert subjects(repo=repo.root) == ["a.py:1"]


@pytest.mark.parametrize("is_present", [True, False])
def test_submodules(repo, tmp_path, is_present):
    tiles = Repository(tmp_path / "tiles")
    tiles.commit({"CLAUDE.md": "[gone](gone.md)", "a.py": ""})
    repo.git(
        "-c", "protocol.file.allow=always", "submodule", "add", "-q", str(tiles.root), "third/tiles"
    )
    repo.commit(
        {"CLAUDE.md": "`third/tiles/a.py`, [b](third/tiles/b.py), `third/belts/a.py`, `third/c.py`"}
    )
    if not is_present:
        repo.git("submodule", "deinit", "-q", "-f", "third/tiles")
    assert subjects() == ["third/c.py"]


def test_a_refusal_by_safe_directory_is_passed_on(drifted):
    done = run("verify", env={"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"})
    assert (done.returncode, "safe.directory" in done.stderr) == (2, True)


@pytest.mark.parametrize("name", ["HEAD~:orchard/press.py", "HEAD~:orchard", "HEAD~"])
def test_missing_objects_are_not_an_empty_answer(drifted, name):
    digest = drifted.git("rev-parse", name)
    (drifted.root / ".git/objects" / digest[:2] / digest[2:]).unlink()
    assert subjects() == ["orchard/vat.py"]
    assert "history could not be read" in notes()
    assert "not there either" not in evidence()


def test_a_source_file_that_cannot_be_read_leaves_absence_unproved(repo):
    repo.commit({"a.py": "def orchard_api(): ...\n", "CLAUDE.md": "Use `@orchard_api`."})
    (repo.root / "a.py").unlink()
    os.mkfifo(repo.root / "a.py")
    assert subjects() == []
    assert "skipped a.py: it is not a regular file" in notes()


def test_settings_that_change_gits_output(drifted, monkeypatch):
    expected = skillcheck.verify()
    settings = {
        "color.ui": "always",
        "diff.noprefix": "true",
        "diff.renames": "copies",
        "diff.orderFile": "absent",
        "diff.external": "false",
        "blame.ignoreRevsFile": "absent",
        "log.follow": "true",
        "log.decorate": "full",
        "format.pretty": "oneline",
        "core.abbrev": "4",
        "i18n.logOutputEncoding": "UTF-16",
    }
    for key, value in settings.items():
        drifted.git("config", key, value)
    monkeypatch.setenv("GIT_GLOB_PATHSPECS", "1")
    monkeypatch.setenv("GIT_DIFF_OPTS", "-u9")
    assert skillcheck.verify() == expected
    assert os.environ["GIT_GLOB_PATHSPECS"] == "1"


def test_output_is_the_same_under_any_locale_and_hash_seed(drifted):
    drifted.commit({"é/AGENTS.md": "“果” `orchard/pump.py` `@orchard_api`", "orchard/é.py": ""})
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONHASHSEED": "1"}
    for command in ("verify", "claims"):
        expected = run(command, env={"LC_ALL": "C.UTF-8", "PYTHONHASHSEED": "2"}).stdout
        assert "orchard/pump.py" in expected
        assert run(command, env=plain).stdout == expected


def test_a_closed_pipe_and_a_full_device(drifted):
    reader, writer = os.pipe()
    os.close(reader)
    closed = run("verify", stdout=writer)
    os.close(writer)
    assert (closed.returncode, closed.stderr) == (1, "")
    with open("/dev/full", "w") as full:
        done = run("verify", stdout=full)
    assert (done.returncode, "No space left" in done.stderr) == (2, True)


def test_a_fork_is_told_that_upstream_has_the_name(repo):
    repo.commit({"orchard/__init__.py": "", "CLAUDE.md": "Use `@orchard_api`, `@orchard_log`.\n"})
    fork = repo.commits[-1]
    repo.commit({"orchard/api.py": "def orchard_api(): ...\n", "notes.md": "orchard_log\n"})
    repo.git("remote", "add", "upstream", str(repo.root))
    repo.git("fetch", "-q", "upstream")
    repo.git("reset", "-q", "--hard", fork)
    assert subjects() == ["@orchard_api", "@orchard_log"]
    assert evidence().count("upstream/main") == 1
    assert "it exists on upstream/main, in orchard/api.py" in evidence()
