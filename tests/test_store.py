import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from support import report

import skillcheck
from skillcheck import limits
from skillcheck.repository import store as store_module
from skillcheck.repository.store import Store


@pytest.fixture
def stored(tmp_path):
    return lambda: list((tmp_path / "cache").glob("skillcheck/*"))


def saved(root, values):
    store = Store(root)
    for key, value in values.items():
        store.put(key, value)
    store.save()
    return store


def test_a_warm_run_and_a_damaged_cache_give_the_same_result(drifted, stored):
    cold = skillcheck.verify()
    (file,) = stored()
    written = file.stat().st_mtime_ns
    assert skillcheck.verify() == cold
    assert file.stat().st_mtime_ns == written
    for damaged in (file.read_bytes().replace(b"plan_press", b"plan_prest"), b"", b"\xff"):
        file.write_bytes(damaged)
        assert skillcheck.verify() == cold


def test_runs_at_once_share_a_store_and_agree(drifted, stored):
    expected = report(env={"SKILLCHECK_NO_CACHE": "1"})
    with ThreadPoolExecutor(3) as pool:
        runs = [pool.submit(report) for _ in range(3)]
    assert [*(run.result() for run in runs), report()] == [expected] * 4
    assert len(stored()) == 1


def test_an_answer_does_not_outlive_the_content_that_it_is_about(repo, stored):
    one, two = "def drain_vat(): ...\n", "def fill_vat(): ...\n"
    repo.commit({"a.py": one + two, "CLAUDE.md": "`drain_vat` and `fill_vat`"})
    for left, gone in ((one, "fill_vat"), (two, "drain_vat")):
        repo.write({"a.py": left})
        assert [finding.subject for finding in skillcheck.verify().findings] == [gone]
    assert stored()


def test_it_can_be_turned_off_and_may_be_unwritable(drifted, stored, monkeypatch, tmp_path):
    monkeypatch.setenv("SKILLCHECK_NO_CACHE", "1")
    expected = skillcheck.verify()
    assert stored() == []
    monkeypatch.delenv("SKILLCHECK_NO_CACHE")
    (tmp_path / "cache").write_text("a file, where a folder should be")
    assert skillcheck.verify() == expected


def test_values_are_seen_at_once_and_by_later_runs_and_other_threads(tmp_path):
    values = {f"vat\0\udcff{n}": b"%d" % n for n in range(20_000)} | {"empty": b""}
    store = saved(tmp_path, values)
    assert store.recall("empty", lambda: b"computed") == b""
    store.put("new", b"1")
    with ThreadPoolExecutor(1) as other:
        assert other.submit(store.get_many, ["new", "vat"]).result() == {"new": b"1"}
    store.close()
    with closing(Store(tmp_path)) as later, closing(Store(tmp_path / "other")) as unrelated:
        assert later.get_many([*values, "absent"]) == values
        some = dict(list(values.items())[:2000])
        assert later.get_many(some) == some
        assert unrelated.get("new") is None


def test_a_changed_value_is_not_believed_and_a_broken_file_is_replaced(tmp_path, stored):
    store = saved(tmp_path, {"vat": b"orchard", "press": b"cider"})
    (file,) = stored()
    file.write_bytes(file.read_bytes().replace(b"orchard", b"orchids"))
    assert store.get_many(["vat", "press"]) == {"press": b"cider"}
    store.close()
    file.write_bytes(b"\xff" * 9000)
    saved(tmp_path, {"vat": b"new"})
    assert store.get("vat") == b"new"
    store.close()


def test_another_programs_answers_are_void(tmp_path, monkeypatch):
    store = saved(tmp_path, {"vat": b"old"})
    monkeypatch.setattr(store_module, "_program_stamp", lambda: 7)
    assert store.get("vat") is None
    store.close()


def test_a_locked_file_counts_as_empty_and_is_left_alone(tmp_path, stored, monkeypatch):
    monkeypatch.setattr(store_module, "_LOCK_SECONDS", 0)
    store = saved(tmp_path, {"vat": b"1"})
    with closing(sqlite3.connect(stored()[0])) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert store.recall("press", lambda: b"2") == b"2"
        assert store.get("vat") is None
        store.save()
    assert store.get_many(["vat", "press"]) == {"vat": b"1", "press": b"2"}
    store.close()


def test_a_run_that_dies_while_writing_loses_nothing_older(tmp_path, stored):
    store = saved(tmp_path, {"vat": b"1"})
    dying = (
        "import os, sqlite3, sys; c = sqlite3.connect(sys.argv[1]);"
        "c.execute('UPDATE answers SET value = zeroblob(9000000)'); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", dying, stored()[0]], check=True)
    assert store.get("vat") == b"1"
    store.close()


def test_memory_file_and_folder_stay_within_their_limits(tmp_path, stored, monkeypatch):
    monkeypatch.setattr(limits, "STORE_MEMORY_BYTES", 50_000)
    monkeypatch.setattr(limits, "STORE_FILE_BYTES", 100_000)
    monkeypatch.setattr(limits, "STORE_FOLDER_BYTES", 200_000)
    for run in range(12):
        values = {f"{run} {n}": bytes(20_000) for n in range(3)}
        with closing(saved(tmp_path / str(run // 3), values)) as store:
            assert list(store.get_many(values)) == [f"{run} 1", f"{run} 2"]
        sizes = [file.stat().st_size for file in stored()]
        assert max(sizes) <= 100_000
        assert sum(sizes) <= 200_000
