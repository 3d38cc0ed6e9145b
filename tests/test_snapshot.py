import os
from contextlib import closing

import pytest
from suites import Repository

from skillcheck.engine import run
from skillcheck.engine.request import Request
from skillcheck.repository.snapshot import open_snapshot


def state(root, overlay=(), **options):
    with closing(open_snapshot(root, **options)) as snapshot:
        snapshot.overlay(dict(overlay))
        assert snapshot.contents.keys() == snapshot.files.keys()
        return snapshot.contents, {c.path: (c.old, c.exists) for c in snapshot.uncommitted}


@pytest.mark.parametrize("hashing", ["sha1", "sha256"])
def test_ids_are_gits_and_only_real_changes_are_uncommitted(tmp_path, hashing):
    repo = Repository(tmp_path / "orchard", f"--object-format={hashing}")
    names = ["touched", "edited", "gone", "staged", "undone", "hidden", "uncached"]
    repo.commit({name: name for name in names})
    old, _ = state(repo.root, rev="HEAD")
    repo.write({"staged": "2", "undone": "2"})
    repo.git("add", "-A")
    repo.git("update-index", "--assume-unchanged", "hidden")
    repo.git("rm", "--cached", "uncached")
    repo.write({"edited": "3", "gone": None, "undone": "undone", "hidden": "4", "new": "5"})
    os.utime(repo.root / "touched", (1, 1))
    contents, changes = state(repo.root)
    assert contents == {path: repo.git("hash-object", path) for path in contents}
    assert changes == {
        **{name: (old[name], name != "gone") for name in ("edited", "gone", "staged", "hidden")},
        "new": (None, True),
    }
    assert state(repo.root, staged=True)[1].keys() == {"staged", "undone", "uncached"}


def test_large_and_unreadable_files_outside_git_have_ids_too(tmp_path):
    (tmp_path / "large").write_bytes(bytes(2 << 20))
    (tmp_path / "empty").touch()
    os.mkfifo(tmp_path / "pipe")
    before, _ = state(tmp_path)
    (tmp_path / "large").write_bytes(bytes(3 << 20))
    after, _ = state(tmp_path)
    assert len(set(before.values())) == 3
    assert [path for path in before if before[path] != after[path]] == ["large"]


@pytest.mark.parametrize("options", [{}, {"staged": True}, {"rev": "HEAD"}])
def test_an_overlay_is_part_of_the_snapshot(repo, options):
    repo.commit({"vat.py": "def fill_vat(): ...\n", "same.py": "x"})
    old, _ = state(repo.root)
    overlay = {"vat.py": b"", "same.py": b"x", "new/notes.md": b"Call `fill_vat`."}
    contents, changes = state(repo.root, overlay, **options)
    assert contents["vat.py"] != old["vat.py"]
    assert changes == {"vat.py": (old["vat.py"], True), "new/notes.md": (None, True)}
    result = run(Request(paths=("new/notes.md",), overlay=overlay, **options))
    assert [finding.subject for finding in result.findings] == ["fill_vat"]


@pytest.mark.parametrize("is_edited", [True, False])
def test_nothing_is_stored_about_a_file_that_changed_during_the_run(repo, is_edited):
    repo.commit({"vat.py": "DEPTH = 4\n"})
    with closing(open_snapshot(repo.root)) as snapshot:
        key = snapshot.contents["vat.py"]
        if is_edited:
            repo.commit({"CLAUDE.md": ""})
            repo.write({"vat.py": "DEPTH = 5\n"})
        snapshot.store.put(key, snapshot.read("vat.py"))
    with closing(open_snapshot(repo.root)) as later:
        assert later.store.get(key) == (None if is_edited else b"DEPTH = 4\n")
