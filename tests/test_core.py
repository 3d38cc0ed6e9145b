"""Which scope a reference is bound to, which explainer speaks, and that its place is no matter."""

import random

import pytest

import skillcheck
from skillcheck.explainers import EXPLAINERS

PRESS = """\
import os
import ciderlib

MODE = os.environ.get("ORCHARD_MODE")


class FruitPress:
    def drain_vat(self): ...


def squeeze_fruit(crates, press_force=1):
    open("juice_log.json", "w")
    return os.environ.get("ORCHARD_ROW_" + crates) or ("NORTH_SIDE", "run_summary")
"""
FILES = {
    "orchard/__init__.py": "",
    "orchard/press.py": PRESS,
    "orchard/vat.py": "def rinse_vat(): ...\n",
    "Makefile": "lint:\n\ttrue\n",
    ".gitignore": "harvest/\n",
    ".claude/skills/prune-trees/SKILL.md": "---\nname: prune-trees\n---\nPrune them.\n",
}


def claim_on(repo, text, subject):
    repo.commit({**FILES, "CLAUDE.md": f"{text}\n"})
    claims = skillcheck.verify(["CLAUDE.md"]).claims
    (claim,) = (claim for claim in claims if subject in claim.subject and claim._bound_to)
    return claim


@pytest.mark.parametrize(
    ("text", "subject", "scope", "verdict"),
    [
        ("Call `rinse_vat()`.", "rinse_vat", "WholeTree", "verified"),
        ("`rinse_vat` is in `orchard/vat.py`.", "rinse_vat", "FileScope", "verified"),
        ("`rinse_vat` is in `orchard/press.py`.", "rinse_vat", "FileScope", "refuted"),
        ("Call `FruitPress.drain_vat()`.", "drain_vat", "TypeScope", "verified"),
        ("Call `orchard.vat.rinse_vat()`.", "rinse_vat", "ModuleScope", "verified"),
        ("Call `orchard.press.rinse_vat()`.", "rinse_vat", "ModuleScope", "refuted"),
        ("See `orchard/vat.py`.", "orchard/vat.py", "FolderScope", "verified"),
        ("Run `make lint`.", "lint", "CommandScope", "verified"),
        ("Use the `prune-trees` skill.", "prune-trees", "Skills", "verified"),
    ],
)
def test_structure_gives_the_scope(repo, text, subject, scope, verdict):
    claim = claim_on(repo, text, subject)
    assert (claim._bound_to, claim.verdict) == (scope, verdict)


@pytest.mark.parametrize(
    ("explainer", "text", "subject"),
    [
        ("denial", "There is no `weigh_crates` function.", "weigh_crates"),
        ("pack", "Set `HIP_VISIBLE_DEVICES`.", "HIP_VISIBLE_DEVICES"),
        ("rightly-absent", "Look in `harvest/rows.csv`.", "harvest/rows.csv"),
        ("placeholder", "Call `my_function()`.", "my_function"),
        ("written-by-document", "Create `orchard/ladder.py`.", "orchard/ladder.py"),
        ("dependency", "Call `ciderlib.weigh_crates()`.", "weigh_crates"),
        ("other-program", "Run `git clean --dry-run`, with `--dry-run` first.", "--dry-run"),
        ("prose", "Choose `read/write`.", "read/write"),
        ("ending", "Tests end in `_spec.py`.", "_spec.py"),
        ("language", "It raises `ZeroDivisionError`.", "ZeroDivisionError"),
        ("past", "It was previously called `weigh_crates`.", "weigh_crates"),
        ("another-project", "In upstream, call `weigh_crates()`.", "weigh_crates"),
        ("written-by-code", "Read `juice_log.json`.", "juice_log.json"),
        ("built-at-run-time", "Set `ORCHARD_ROW_NORTH_SIDE`.", "ORCHARD_ROW_NORTH_SIDE"),
        ("", "Call `weigh_crates()`.", "weigh_crates"),
        ("", "Read `pulp_log.json`.", "pulp_log.json"),
    ],
)
def test_the_explainer_that_speaks_is_recorded(repo, explainer, text, subject):
    repo.commit({**FILES, "CLAUDE.md": f"{text}\n"})
    claims = skillcheck.verify(["CLAUDE.md"], ignore=["false-denial"]).claims
    claims = [claim for claim in claims if subject in claim.subject]
    spoken = {(claim.verdict, claim.explained_by, claim.unaccounted) for claim in claims}
    assert spoken == {("unknown", explainer, not explainer)}
    assert explainer in {"", *(each.name for each in EXPLAINERS)}


PLACES = (
    "Call `{}` for each crate.\n",
    "- Pick the fruit.\n- `{}`\n",
    "| Step | Call |\n|---|---|\n| First | `{}` |\n",
    "```python\n{}\n```\n",
)


@pytest.mark.parametrize("seed", range(4))
def test_one_fact_gets_one_verdict_in_a_span_a_list_a_table_and_a_fence(repo, seed):
    chance = random.Random(seed)
    verbs = chance.sample(["rinse", "weigh", "stack", "prune", "graft", "bottle"], 4)
    nouns = chance.sample(["barrels", "ladders", "quinces", "saplings", "trellis", "labels"], 4)
    kept, removed, successor, invented = (f"{v}_{n}" for v, n in zip(verbs, nouns, strict=True))
    expected = {kept: "verified", removed: "refuted", invented: "unaccounted"}
    documents = {
        f"{verdict}/{number}/AGENTS.md": place.format(f"{name}()")
        for name, verdict in expected.items()
        for number, place in enumerate(PLACES)
    }
    code = f"def {kept}(): ...\n\n\ndef {removed}(): ...\n"
    repo.commit({"orchard/work.py": code, **documents})
    repo.commit({"orchard/work.py": code.replace(removed, successor)})
    seen = {
        claim.file: "unaccounted" if claim.unaccounted else claim.verdict
        for claim in skillcheck.verify().claims
    }
    assert seen == {path: path.partition("/")[0] for path in documents}


def test_an_untracked_build_file_is_evidence_and_untracked_notes_are_not(repo):
    repo.commit({"a.py": "", "CLAUDE.md": "Set `FORCE_RINSE`, `FORCE_PRUNE` and `FORCE_GRAFT`.\n"})
    untracked = {"Makefile": "FORCE_RINSE", "notes.yaml": "FORCE_PRUNE", ".env": "FORCE_GRAFT"}
    repo.write({path: f"{name}=1\n" for path, name in untracked.items()})
    asked = {name.subject for name in skillcheck.verify().unaccounted}
    assert asked == {"FORCE_PRUNE", "FORCE_GRAFT"}
