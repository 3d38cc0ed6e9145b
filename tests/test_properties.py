"""Seeded properties of spans, line mapping and fixes."""

import random

import pytest
from fuzzing import check_spans, random_document
from support import subjects

from skillcheck.codebase.history.lines import LineMap
from skillcheck.frontends.cli import main
from skillcheck.packs import load_packs


@pytest.mark.parametrize("seed", range(5))
def test_every_span_slices_back_to_its_text(seed):
    chance, packs = random.Random(seed), load_packs()
    assert sum(check_spans(random_document(chance), packs) for _ in range(60)) > 100


def edited(chance, lines, fresh):
    lines = list(lines)
    for _ in range(chance.randrange(1, 5)):
        at = chance.randrange(len(lines) + 1)
        lines[at : at + chance.randrange(3)] = [fresh() for _ in range(chance.randrange(4))]
    return lines


@pytest.mark.parametrize("seed", range(5))
def test_line_mapping_agrees_with_the_content(seed):
    chance = random.Random(seed)

    def line():
        return chance.choice(["", "}", f"unique {chance.random()}", f"unique {chance.random()}"])

    for _ in range(100):
        old = [line() for _ in range(chance.randrange(40))]
        new = edited(chance, old, line)
        mapping = LineMap(old, new)
        pairs = [(at, mapping[at]) for at in range(1, len(old) + 1) if mapping[at]]
        assert all(old[at - 1] == new[to - 1] for at, to in pairs)
        assert [to for _, to in pairs] == sorted({to for _, to in pairs})
        unmapped = set(range(1, len(old) + 1)) - {at for at, _ in pairs}
        assert all(at in mapping.hunk(at)[0] for at in unmapped)
        assert len(unmapped) <= 12


@pytest.mark.parametrize("seed", range(5))
def test_fixes_converge_on_the_cited_content(repo, seed):
    chance = random.Random(seed)
    code = [f"step_{number}()" for number in range(12)]
    cited = sorted(chance.sample(range(12), 6))
    targets = [code[index] for index in cited]

    def document():
        return "".join(f"- `a.py:{code.index(target) + 1}`\n" for target in targets)

    repo.commit({"a.py": "\n".join(code), "CLAUDE.md": document()})
    for _ in range(3):
        for _ in range(chance.randrange(1, 4)):
            code.insert(chance.randrange(len(code)), f"pad({chance.random()})")
        repo.write({"a.py": "\n".join(code)})
        if chance.random() < 0.5:
            repo.commit()
        main(["verify", "--fix"])
        assert (repo.read("CLAUDE.md"), subjects()) == (document(), [])
        repo.commit()
        assert subjects() == []
