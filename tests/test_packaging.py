"""The package works when it is installed, away from the checkout."""

import os
import subprocess
import sys

import pytest
from support import PROJECT


@pytest.fixture
def call(offline):
    def run(*command, **options):
        return subprocess.run(
            command, env={**os.environ, **offline}, capture_output=True, text=True, **options
        )

    return run


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_copy_runs_with_its_packs(way, repo, call, source_repository, tmp_path):
    source = f"git+{source_repository.root.as_uri()}"
    if way == "wheel":
        # With no option, build makes the wheel from the sdist, where data files go missing.
        call(
            sys.executable, "-m", "build", "-n", "-o", tmp_path, source_repository.root, check=True
        )
        (source,) = tmp_path.glob("skillcheck_verify-*.whl")
    programs = tmp_path / "environment" / "bin"
    call(sys.executable, "-m", "venv", programs.parent, check=True)
    call(programs / "pip", "install", source, check=True)
    location = call(programs / "python", "-c", "import skillcheck; print(skillcheck.__file__)")
    assert location.stdout.startswith(str(programs.parent))
    repo.commit({"CLAUDE.md": "Set `AMD_SERIALIZE_KERNEL=3`."})
    assert "belongs to the HIP runtime" in call(programs / "skillcheck", "claims").stdout
    ask = "from skillcheck.packs import load_packs; print(load_packs().owner_of('lru_cache'))"
    assert "Python" in call(programs / "python", "-c", ask).stdout
    page = call(programs / "skillcheck", "claims", "--format", "html").stdout
    assert all(part in page for part in ("<!doctype html>", "color-scheme", "addEventListener"))


def test_the_demo_shows_its_five_faults(tmp_path):
    command = [sys.executable, PROJECT / "fixtures" / "demo.py", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0
    for rule in (
        "missing-symbol",
        "missing-macro",
        "missing-env-var",
        "stale-citation",
        "unknown-commit",
    ):
        assert f"error[{rule}]" in done.stdout
    shown = (
        (PROJECT / "README.md").read_text(encoding="utf-8").split("```text\n")[1].split("```")[0]
    )
    assert all(line in done.stdout for line in shown.splitlines())
