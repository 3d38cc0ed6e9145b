import pytest

import skillcheck
from skillcheck.repository import cache


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """The cache's files, with every run counting as slow enough to write one."""
    monkeypatch.setattr(cache, "WORTHWHILE_SECONDS", 1e-9)
    return lambda: list((tmp_path / "cache").glob("skillcheck/*"))


def test_a_warm_run_and_a_damaged_cache_give_the_same_result(drifted, stored):
    cold = skillcheck.verify()
    (file,) = stored()
    written = file.stat().st_ino
    assert skillcheck.verify() == cold
    assert file.stat().st_ino == written
    for damaged in (file.read_bytes().replace(b"plan_press", b"plan_prest"), b"", b"\xff"):
        file.write_bytes(damaged)
        assert skillcheck.verify() == cold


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
