"""Data files, requirements and pinned versions, as facts."""

import configparser
import json
import random

import pytest

from skillcheck import limits
from skillcheck.codebase.facts import from_json
from skillcheck.codebase.providers import outline
from skillcheck.errors import Unreadable

SAMPLES = {
    "ci.yml": """\
on: push
base: &base
  python: 3.10
  shell: bash
jobs:
  test:
    <<: *base
    shell: "zsh"
    gpus: [gfx942, 8]
    steps:
      - run: |
          pytest
          ruff

  # Nothing else.
---
second: yes
""",
    "tsconfig.json": """\
// The orchard's settings.
{
  "build": {
    "size+": 1e+5, /* bytes */
    "libs": ["caf\\u00e9", 1, ],
  }, // last
  "rows": [{"a": null}], // trailing
}
""",
    "pyproject.toml": """\
top.'a.b' = 0x10
[tool.orchard]
rows = ['a', # first
  1]
inline = { deep.er = true }

[[bin]]
name = "pick"
[[bin]]
name = "press"
[bin.extra]
fast = false
""",
    "setup.cfg": """\
[DEFAULT]
jobs: 4
[pytest]
; markers = none
markers =
    slow: takes long
    gpu
addopts = -q
""",
    "requirements-dev.txt": """\
# Tools \\
PyYAML>=6,<7  # why
--index-url https://orchard.invalid/simple
torch[rocm] ==2.4 ; python_version < "3.13" \\
    --hash=sha256:00
ruff
""",
    "go.mod": """\
module orchard.invalid/press
go 1.22
toolchain go1.22.3
require (
\torchard.invalid/pips v1.2.0 // indirect
)
replace orchard.invalid/pips => ../pips
""",
    ".tool-versions": "nodejs 20.1.0 # web\npython 3.12.1 3.10\n",
}


def facts(name, text=None):
    return outline(name, (SAMPLES[name] if text is None else text).encode())


def at(fact, *path):
    for step in path:
        (fact,) = [fact.members[step]] if isinstance(step, int) else fact.named(step)
    return fact


@pytest.mark.parametrize(
    ("name", "path", "value", "lines"),
    [
        ("ci.yml", ["on"], '"push"', (1, 1)),
        ("ci.yml", ["jobs"], None, (5, 13)),
        ("ci.yml", ["jobs", "test", "python"], "3.10", (3, 3)),
        ("ci.yml", ["jobs", "test", "shell"], '"zsh"', (8, 8)),
        ("ci.yml", ["jobs", "test", "gpus"], '["gfx942", 8]', (9, 9)),
        ("ci.yml", ["jobs", "test", "steps", 0, "run"], '"pytest\\nruff\\n"', (11, 13)),
        ("ci.yml", ["second"], "yes", (17, 17)),
        ("tsconfig.json", ["build"], None, (3, 6)),
        ("tsconfig.json", ["build", "size+"], "1e+5", (4, 4)),
        ("tsconfig.json", ["build", "libs"], '["café", 1]', (5, 5)),
        ("tsconfig.json", ["rows", 0, "a"], "null", (7, 7)),
        ("pyproject.toml", ["top", "a.b"], "0x10", (1, 1)),
        ("pyproject.toml", ["tool", "orchard"], None, (2, 5)),
        ("pyproject.toml", ["tool", "orchard", "rows"], '["a", 1]', (3, 4)),
        ("pyproject.toml", ["tool", "orchard", "inline", "deep", "er"], "true", (5, 5)),
        ("pyproject.toml", ["bin", 0, "name"], '"pick"', (8, 8)),
        ("pyproject.toml", ["bin", 1, "extra", "fast"], "false", (12, 12)),
        ("setup.cfg", ["DEFAULT", "jobs"], "4", (2, 2)),
        ("setup.cfg", ["pytest", "addopts"], '"-q"', (8, 8)),
        ("requirements-dev.txt", ["PyYAML"], ">=6,<7", (2, 2)),
        ("requirements-dev.txt", ["torch"], "==2.4", (4, 5)),
        ("requirements-dev.txt", ["ruff"], "", (6, 6)),
        ("go.mod", ["go"], "1.22", (2, 2)),
        ("go.mod", ["toolchain"], "go1.22.3", (3, 3)),
        ("go.mod", ["orchard.invalid/pips"], "v1.2.0", (5, 5)),
        (".tool-versions", ["node"], "20.1.0", (1, 1)),
        (".tool-versions", [2], "3.10", (2, 2)),
    ],
)
def test_value_and_lines(name, path, value, lines):
    fact = at(facts(name), *path)
    assert (fact.value, (fact.line, fact.end_line)) == (value, lines)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sound_file_is_closed_however_it_is_saved(name):
    plain = facts(name)
    assert not plain.open
    assert not any(fact.open for fact, _ in plain.walk())
    assert facts(name, "\ufeff" + SAMPLES[name].replace("\n", "\r\n")) == plain


def test_ini_agrees_with_configparser():
    parser = configparser.ConfigParser()
    parser.read_string(SAMPLES["setup.cfg"])
    section = at(facts("setup.cfg"), "pytest")
    assert json.loads(at(section, "markers").value) == parser["pytest"]["markers"].strip()
    assert section.bases == ("DEFAULT",)


def test_a_version_alone_has_no_name():
    assert [(f.name, f.value) for f in facts(".nvmrc", "v20\n").members] == [("", "v20")]
    toolchain = facts("rust-toolchain", '[toolchain]\nchannel = "1.80"\n')
    assert at(toolchain, "toolchain", "channel").value == '"1.80"'


def test_an_included_file_is_a_base():
    assert facts("requirements.txt", "-r base.txt\nruff\n").bases == ("base.txt",)


@pytest.mark.parametrize("name", ["a.json", "a.yml"])
def test_a_file_from_a_windows_editor_is_read(name):
    file = outline(name, b'{"rows": 3, "owner": "Ren\xe9"}')
    assert (at(file, "rows").value, at(file, "owner").value) == ("3", '"René"')


def test_a_custom_tag_opens_only_its_own_key():
    file = facts("a.yml", "rows: !include rows.yml\n")
    assert "!include" in at(file, "rows").open
    assert not file.open


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
CHAIN = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(200))
OPEN = [
    ("a.yml", "a: [1", "well formed"),
    ("a.yml", "a: &a [*a]", "anchor"),
    ("a.yml", "{{ name }}: 1", "not a name"),
    ("a.yml", BOMB, "repeat"),
    ("a.yml", CHAIN, "nested"),
    ("a.yml", "[" * 200 + "]" * 200, "nested"),
    ("a.yml", "- " * 50_000, "nested"),
    ("a.json", '{"a": 1', "well formed"),
    ("a.json", '{"a": 1, b: 2}', "well formed"),
    ("a.json", "[" * 5000 + "]" * 5000, "nested"),
    ("a.toml", "a = 1\na = 2", "well formed"),
    ("a.toml", "a." * 5000 + "a = 1", "nested"),
    ("a.cfg", "set timeout 5", "line 1"),
    ("requirements.txt", "-e .", "line 1"),
    ("go.mod", "require (\n", "well formed"),
]


@pytest.mark.parametrize(("name", "text", "reason"), OPEN, ids=range(len(OPEN)))
def test_what_is_not_understood_is_open(name, text, reason):
    assert reason in facts(name, text).open


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_still_gives_a_fact_that_can_be_stored(name):
    chance = random.Random(name)
    for _ in range(150):
        damaged = bytearray(SAMPLES[name].encode())
        for _ in range(3):
            start = chance.randrange(len(damaged))
            damaged[start : start + chance.randrange(4)] = [
                chance.choice(b"\"'[]{}:,=\\\n *\0\xff")
            ]
        fact = outline(name, bytes(damaged))
        assert from_json(json.loads(json.dumps(fact))) == fact


@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_past_the_limit_is_refused(name):
    with pytest.raises(Unreadable, match="larger"):
        outline(name, b" " * (limits.PARSED_BYTES + 1))
