"""Naming an upstream project, and the notes for a fork that has no settings."""

import pytest
from suites import Repository

import skillcheck
from skillcheck.engine.request import Request
from skillcheck.engine.session import Session

FORK = {"orchard/wrappers.py": "", "CLAUDE.md": "Each call is noted by `log_each_call()`.\n"}
DEFINED = {"orchard/wrappers.py": "def log_each_call(): ...\n"}


@pytest.fixture
def upstream(tmp_path):
    repository = Repository(tmp_path / "original")
    repository.commit(DEFINED, "Log each call")
    return repository


@pytest.fixture
def fork(tmp_path):
    repository = Repository(tmp_path / "fork")
    repository.commit(FORK)
    return repository


def found(result):
    return [(finding.rule, finding.subject) for finding in result.findings]


ONLY_UPSTREAM = [("upstream-only", "log_each_call")]


@pytest.mark.parametrize("name", ["upstream/main", "upstream", "../original"])
def test_the_setting_names_a_revision_a_remote_or_a_checkout(fork, upstream, name):
    fork.git("remote", "add", "upstream", str(upstream.root))
    fork.git("fetch", "-q", "upstream")
    assert any("a remote is named upstream" in n for n in skillcheck.verify(repo=fork.root).notes)

    fork.commit({"skillcheck.toml": f'upstream = "{name}"\n'})
    result = skillcheck.verify(repo=fork.root)

    assert found(result) == ONLY_UPSTREAM
    assert upstream.commits[0].startswith(result.findings[0].evidence[0].commit)
    assert not result.unaccounted
    assert not any("a remote is named" in note for note in result.notes)


def test_the_rule_can_be_selected_alone(fork, upstream):
    result = skillcheck.verify(repo=fork.root, upstream=upstream.root, select="upstream-only")
    assert found(result) == ONLY_UPSTREAM


@pytest.mark.parametrize("as_revision", [False, True])
def test_stored_verdicts_follow_upstream(fork, upstream, as_revision):
    fork.git("remote", "add", "upstream", str(upstream.root))

    def run():
        fork.git("fetch", "-q", "upstream")
        name = "upstream/main" if as_revision else upstream.root
        return found(skillcheck.verify(repo=fork.root, upstream=name))

    assert found(skillcheck.verify(repo=fork.root)) == []
    assert run() == ONLY_UPSTREAM
    upstream.commit({"orchard/wrappers.py": "def other(): ...\n"})
    assert run() == []
    upstream.commit(DEFINED)
    assert run() == ONLY_UPSTREAM


def test_what_the_fork_removed_stays_with_its_own_rule(fork, upstream):
    fork.commit({**DEFINED, "CLAUDE.md": ""})
    fork.commit({"CLAUDE.md": "All calls go through `log_each_call()`.\n"})
    fork.commit({"orchard/wrappers.py": "\n"})
    result = skillcheck.verify(repo=fork.root, upstream=upstream.root)
    assert found(result) == [("missing-symbol", "log_each_call")]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("nowhere/main", "neither a folder nor a revision"),
        ("--output=x", "neither a folder nor a revision"),
        ("empty", "has no files"),
        ("", "needs a folder or a revision"),
    ],
)
def test_an_upstream_that_cannot_be_read_is_an_error(fork, tmp_path, monkeypatch, name, cause):
    (tmp_path / "empty").mkdir()
    monkeypatch.chdir(tmp_path)
    with pytest.raises(skillcheck.SkillcheckError, match=cause):
        skillcheck.verify(repo=fork.root, upstream=name)


def test_the_settings_reach_outside_only_to_a_checkout_that_is_trusted(fork, upstream, tmp_path):
    fork.commit({"skillcheck.toml": 'upstream = "../original"\n'})
    result = Session().verify(Request(repo=fork.root, since="HEAD~1", untrusted=True))
    assert any("upstream lies outside the repository" in note for note in result.notes)
    assert found(result) == []

    (tmp_path / "plain").mkdir()
    fork.commit({"skillcheck.toml": 'upstream = "../plain"\n'})
    with pytest.raises(skillcheck.SkillcheckError, match="is no git checkout"):
        skillcheck.verify(repo=fork.root)


def test_guards_for_both_platforms_ask_for_the_setting(fork):
    def asks():
        return any("set platform" in note for note in skillcheck.verify(repo=fork.root).notes)

    fork.commit({"orchard/jit.py": "if IS_HIP and tensor.is_cuda:\n    pass\n"})
    assert not asks()
    fork.commit({"orchard/warp.cuh": "#ifdef __CUDA_ARCH__\n#endif\n"})
    assert asks()
    assert asks(), "also from the cache"
    fork.commit({"skillcheck.toml": 'platform = "rocm"\n'})
    assert not asks()


BUILD = "if(USE_ROCM)\n  set(S mill.hip)\nelse()\n  set(S mill.cu)\nendif()\n"
MILL = {"mill.cu": "", "mill.hip": "", "CLAUDE.md": "On ROCm, edit `mill.cu`.\n"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_build_file_is_read_as_windows_saves_it(fork, encoding):
    fork.commit({**MILL, "CMakeLists.txt": BUILD.replace("\n", "\r\n").encode(encoding)})
    [finding] = skillcheck.verify(repo=fork.root).findings
    assert (finding.fix.safe, finding.fix.replacement) == (False, "mill.hip")
    assert finding.evidence[0].line == 4


@pytest.mark.parametrize("build", [f"{BUILD}set(", "else()\nset(S mill.cu)\nendif()\nendif()\n"])
def test_a_malformed_build_file_proves_nothing(fork, build):
    fork.commit({**MILL, "CMakeLists.txt": build})
    assert found(skillcheck.verify(repo=fork.root)) == []


def test_reach_follows_a_change_to_the_build(fork):
    session, request = Session(), Request(repo=fork.root)
    fork.commit({**MILL, "CMakeLists.txt": BUILD})
    assert found(session.verify(request)) == [("wrong-platform", "mill.cu")]
    fork.write({"mill.hip": '#include "mill.cu"\n'})
    assert found(session.verify(request)) == []


@pytest.mark.parametrize(("length", "count"), [(10, 1), (300, 0)])
def test_a_very_long_chain_of_imports_leaves_reach_unknown(fork, length, count):
    chain = {f"orchard/m{n}.py": f"from . import m{n + 1}\n" for n in range(length + 1)}
    text = f"On ROCm, edit `orchard/m{length}.py`.\n"
    package = "if IS_CUDA:\n    from . import m0\n"
    fork.commit({**chain, "orchard/__init__.py": package, "CLAUDE.md": text})
    result = skillcheck.verify(repo=fork.root)
    assert len(result.findings) == count
    assert not any("skipped" in note for note in result.notes)
