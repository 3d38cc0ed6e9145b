"""Every case of fixtures/rules reports exactly what it lists, and its fixes converge."""

import runpy

import pytest
from suites import cases_of, with_hashes
from support import PROJECT

import skillcheck
from skillcheck import checks
from skillcheck.frontends.cli import main

LEVELS = ("error", "warning", "note")
SUITES = {rule: cases_of(rule) for rule in checks.RULES}
CASES = [
    pytest.param(rule, case, id=f"{rule}: {case.title}") for rule in SUITES for case in SUITES[rule]
]


def documents(repository):
    paths = (path for path in repository.root.rglob("*.md*") if ".git" not in path.parts)
    return "\n".join(path.read_text(encoding="utf-8") for path in sorted(paths))


@pytest.mark.parametrize(("rule", "case"), CASES)
def test_case(rule, case, tmp_path, monkeypatch):
    repository, roots = case.build(tmp_path)
    monkeypatch.chdir(repository.root)
    paths = case.expects("args")
    upstream = roots.pop("UPSTREAM", None)
    result = skillcheck.verify(
        paths, roots=roots, upstream=upstream, strict=bool(case.expects("strict"))
    )
    findings = result.findings

    expected = [(rule, level, subject) for level in LEVELS for subject in case.expects(level)]
    assert sorted((f.rule, f.severity, f.subject) for f in findings) == sorted(expected)
    assert all(finding.evidence for finding in findings)
    said = " ".join(f"{f.message} {e.note} {e.commit}" for f in findings for e in f.evidence)
    for text in case.expects("says"):
        assert with_hashes(text, repository) in said

    claims = [(claim.subject, claim.verdict, claim.reason) for claim in result.claims]
    for subject in case.expects("verified"):
        assert (with_hashes(subject, repository), "verified", "") in claims
    for subject, _, reason in (entry.rpartition(" = ") for entry in case.expects("unknown")):
        subject = with_hashes(subject, repository)
        assert any(claim[:2] == (subject, "unknown") and reason in claim[2] for claim in claims), (
            claims
        )
    if asked := case.expects("unaccounted"):
        assert sorted(name.subject for name in result.unaccounted) == sorted(asked)
    is_about_a_claim = expected or asked or case.expects("verified") or case.expects("unknown")
    assert is_about_a_claim, "a quiet case must say what became of the claim that it is about"

    if case.expects("fixed"):
        main(["verify", "--fix", *paths])
        once = documents(repository)
        assert all(text in once for text in case.expects("fixed")), once
        left = skillcheck.verify(paths, roots=roots).findings
        assert not any(finding.fix and finding.fix.safe for finding in left)
        repository.commit()
        main(["verify", "--fix", *paths])
        assert documents(repository) == once
    if guessed := case.expects("guessed"):
        main(["verify", "--fix", *paths])
        assert not any(text in documents(repository) for text in guessed)
        main(["verify", "--fix", "--unsafe-fixes", *paths])
        assert all(text in documents(repository) for text in guessed), documents(repository)


@pytest.mark.parametrize("rule", checks.RULES)
def test_each_rule_has_a_failing_case_and_a_quiet_one(rule):
    reports = {any(map(case.expects, LEVELS)) for case in SUITES[rule]}
    assert reports == {True, False}


def test_the_rule_pages_are_current():
    generator = runpy.run_path(str(PROJECT / "docs" / "generate.py"))
    written = {
        path.name: path.read_text(encoding="utf-8") for path in generator["FOLDER"].iterdir()
    }
    assert written == generator["pages"](), "run make docs"
