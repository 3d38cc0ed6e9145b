"""The manual names all that a user can set, and its examples work as it says."""

import re

import pytest
import yaml
from support import DRIFT, PROJECT, report, run

import skillcheck
from skillcheck.packs import SCHEMA


def page(name):
    return (PROJECT / name).read_text(encoding="utf-8")


def examples(name, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page(name))


def found(*arguments):
    return [finding["subject"] for finding in report(*arguments)["findings"]]


@pytest.mark.parametrize(
    ("command", "name"),
    [("verify", "usage"), ("claims", "verdicts"), ("review", "reviews"), ("mcp", "mcp")],
)
def test_each_flag_is_documented(command, name):
    text = page("docs/usage.md") + page(f"docs/{name}.md")
    flags = set(re.findall(r"--\w[\w-]*", run(command, "--help").stdout))
    assert flags - set(re.findall(r"--\w[\w-]*", text)) == {"--help"}


def test_each_pack_key_action_input_and_public_name_is_documented():
    action = yaml.safe_load(page("action.yml"))
    wanted = {
        "packs": {key for keys in SCHEMA.values() for key in keys},
        "github-action": {*action["inputs"], *action["outputs"]},
        "library": set(skillcheck.__all__),
    }
    for name, words in wanted.items():
        text = page(f"docs/{name}.md")
        assert not {word for word in words if f"`{word}`" not in text}


def test_the_examples_of_settings_and_packs_take_effect(repo):
    (settings,) = examples("docs/settings.md", "toml")
    text = "Coming soon: `orchard/pump.py`.\n\nComing home: `orchard/hose.py`.\n"
    repo.commit({"orchard/vat.py": "", "docs/agents/vats.md": text})
    assert found("docs") == ["orchard/pump.py", "orchard/hose.py"]
    pack = "\n".join(examples("docs/packs.md", "toml"))
    repo.write({"skillcheck.toml": settings, "tools/skillcheck-pack.toml": pack})
    assert found() == ["orchard/hose.py"]


def test_the_path_from_a_first_run_to_the_hook(drifted):
    drifted.commit({"AGENTS.md": "See `orchard/pump.py` and `orchard/tank.py`.\n"})
    assert found() == ["orchard/pump.py", *DRIFT]
    assert found("--fix") == ["orchard/pump.py"]
    assert run("verify", "--write-baseline").returncode == 0
    drifted.git("add", "-A")
    assert found("--staged", "--since", "HEAD") == []
    drifted.commit()
    assert run("verify").returncode == 0
    assert "orchard/pump.py" in run("claims", "--verdict", "refuted").stdout
    drifted.git("rm", "-q", "orchard/tank.py")
    assert found("--staged", "--since", "HEAD") == ["orchard/tank.py"] * 2
