"""The lists in rules/names/ know the real names, and not their invented neighbours."""

import pytest

from skillcheck.packs import load_packs


@pytest.mark.parametrize(
    ("real", "invented", "owner"),
    [
        ("lru_cache", "lru_cached", "Python's standard library"),
        ("PYTHONPATH", "PYTHON_PATH", "Python"),
        ("make_unique", "make_unique_ptr", "the C++ library"),
        ("emplace_back", "_M_realloc_insert", "the C++ library"),
        ("stdatomic.h", "stdatomics.h", "the C library"),
        ("LD_PRELOAD", "LD_PRELOAD_PATH", "the C library"),
        ("__builtin_expect", "__builtin_expected", "the compiler"),
        ("readFileSync", "readJsonSync", "Node"),
        ("unwrap_or_else", "unwrap_or_panic", "Rust's standard library"),
        ("net/http", "net/https", "Go's standard library"),
        ("WithTimeout", "WithRetries", "Go's standard library"),
        ("CMAKE_HIP_ARCHITECTURES", "CMAKE_HIP_TARGETS", "CMake"),
        ("PIPESTATUS", "PIPE_STATUS", "the shell"),
        ("GIT_INDEX_FILE", "GIT_INDEX_PATH", "git"),
        ("GITHUB_STEP_SUMMARY", "GITHUB_JOB_SUMMARY", "GitHub Actions"),
    ],
)
def test_only_the_exact_name_has_an_owner(real, invented, owner):
    assert load_packs().owner_of(real) == owner
    assert load_packs().owner_of(invented) is None


def test_a_pack_comes_before_the_lists():
    pack = b'[[external]]\nowner = "tiles"\nnames = ["lru_cache"]'
    assert load_packs([("tiles.toml", pack)]).owner_of("lru_cache") == "tiles"
