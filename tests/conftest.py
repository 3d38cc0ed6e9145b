import os
from pathlib import Path

import pytest
from suites import GIT_ENVIRONMENT, Repository
from support import PROJECT


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for name in list(os.environ):
        if name.startswith(("GIT_", "GITHUB_", "PRE_COMMIT", "NO_COLOR", "SKILLCHECK_")):
            monkeypatch.delenv(name)
    for name, value in GIT_ENVIRONMENT.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def repo(tmp_path, monkeypatch):
    """An empty repository, which is also the current folder."""
    repository = Repository(tmp_path / "orchard")
    monkeypatch.chdir(repository.root)
    return repository


@pytest.fixture
def drifted(repo):
    """CLAUDE.md was true, until a commit moved a file, renamed a function and shifted a line."""
    body = "def plan_press(layout):\n    check(layout)\n    return layout\n"
    repo.commit(
        {
            "orchard/press.py": body,
            "orchard/vat.py": "DEPTH = 4\n",
            "CLAUDE.md": (
                "# Notes\n\nSee `orchard/vat.py`.\n"
                "Call `plan_press`.\nIt is checked at `press.py:2`.\n"
            ),
        }
    )
    repo.move("orchard/vat.py", "orchard/tank.py")
    repo.commit({"orchard/press.py": "import os\n\n" + body.replace("plan_", "lay_out_")}, "Drift")
    return repo


@pytest.fixture(scope="session")
def source_repository(tmp_path_factory):
    """The project's files as they are now, committed in a repository of their own."""
    copy = Repository(tmp_path_factory.mktemp("source") / "skillcheck")
    names = ["pyproject.toml", "README.md", "action.yml", "action.sh", ".pre-commit-hooks.yaml"]
    sources = (path for path in PROJECT.glob("src/**/*") if "__pycache__" not in path.parts)
    shipped = filter(Path.is_file, (*PROJECT.glob("rules/**/*"), *sources))
    paths = [*map(PROJECT.joinpath, names), *shipped]
    copy.commit({str(path.relative_to(PROJECT)): path.read_bytes() for path in paths})
    return copy


@pytest.fixture(scope="session")
def offline(tmp_path_factory):
    """Variables under which pip installs the project, and nothing else, without an index."""
    dependencies = tmp_path_factory.mktemp("dependencies")
    # Found by one of its packages, since an environment may borrow them from another.
    for entry in Path(pytest.__file__).parents[1].iterdir():
        if "skillcheck" not in entry.name and not entry.name.startswith(("pip", "setuptools")):
            (dependencies / entry.name).symlink_to(entry)
    return {
        "PYTHONPATH": str(dependencies),
        "PIP_NO_INDEX": "1",
        # pip reads this one inverted: 0 turns isolation off.
        "PIP_NO_BUILD_ISOLATION": "0",
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    }
