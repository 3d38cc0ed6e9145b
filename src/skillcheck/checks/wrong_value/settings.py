"""Line length, versions and submodules, against the files that configure them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from skillcheck.codebase.project import Setting
from skillcheck.codebase.tree import Tree
from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.outcome import Outcome, Proof, refuted, seen, unknown, verified
from skillcheck.inquiry.places import skill_folder
from skillcheck.instructions.claims import SettingClaim
from skillcheck.plumbing.phrases import listed


def setting(claim: SettingClaim, inquiry: Inquiry) -> Iterator[Outcome]:
    tree, stated = inquiry.main, claim.subject
    if claim.setting == "submodule":
        yield _submodule(tree, stated)
        return
    what, settings = _settings(claim, tree)
    same = [s for s in settings if f"{s.value}.".startswith(f"{stated}.")]
    if same:
        yield verified(seen(tree, "set here", same[0].path, same[0].line))
    elif settings:
        evidence = [seen(tree, f"{s.value} here", s.path, s.line) for s in settings[:3]]
        message = f"{what} is {listed(dict.fromkeys(s.value for s in settings))}, not {stated}."
        yield refuted(Proof.CLOSED_SET, message, *evidence, doubtful=claim.setting != "line-length")


def _settings(claim: SettingClaim, tree: Tree) -> tuple[str, list[Setting]]:
    project = tree.project
    if claim.setting == "line-length":
        return "The line length", _line_lengths(claim, project.line_lengths())
    if claim.setting.endswith("python") and not _speaks_for_project(claim, tree):
        return "", []
    if claim.setting == "oldest-python":
        # Asking developers for a newer Python than users need is no contradiction.
        floors = project.oldest_pythons()
        is_stricter = any(int(floor.value[2:]) < int(claim.subject[2:]) for floor in floors)
        return "The oldest supported Python", [] if is_stricter else floors
    if claim.setting == "newest-python":
        newest = sorted(project.listed_pythons(), key=lambda listing: int(listing.value[2:]))
        return "The newest listed Python", newest[-1:]
    return f"The pinned version of {claim.tools}", project.pinned_versions(claim.tools)


def _line_lengths(claim: SettingClaim, settings: list[Setting]) -> list[Setting]:
    """Each language has its own limit, and prose and commit messages have none that is set."""
    if re.search(r"commit|subject|markdown|docstring|comment", claim.tools):
        return []
    is_python = bool(re.search(r"python|pep.?8|black|ruff|flake8", claim.tools))
    is_native = bool(re.search(r"c\+\+|clang|cuda|\bhip\b", claim.tools))
    if is_python != is_native:
        settings = [s for s in settings if s.path.endswith(".clang-format") == is_native]
    # A passage that gives the real limit may well speak of other lengths too.
    others = set(re.findall(r"\d+", claim.block.text)) - {claim.subject}
    is_given = others & {s.value for s in settings} and all(
        s.value != claim.subject for s in settings
    )
    return [] if is_given else settings


def _speaks_for_project(claim: SettingClaim, tree: Tree) -> bool:
    """A skill may need a Python of its own, or describe a library that does."""
    folder = re.sub(r"(?:^|/)\..*", "", posixpath.dirname(claim.document.path))
    is_skill = skill_folder(tree, claim.document) is not None
    is_beside = {"pyproject.toml", "setup.py"} & set(tree.paths.children(folder)) or not folder
    is_named = not tree.project.names.isdisjoint(re.findall(r"\w+", claim.tools))
    return is_named or (bool(is_beside) and not is_skill)


def _submodule(tree: Tree, name: str) -> Outcome:
    text = tree.text(".gitmodules")
    if not text:
        return unknown("there is no .gitmodules")
    if re.sub(r"[\W_]", "", name.lower()) in re.sub(r"[^\w\n]|_", "", text.lower()):
        return verified(seen(tree, "listed", ".gitmodules"))
    evidence = seen(
        tree, f"the submodules are {listed(sorted(tree.absences.submodules))}", ".gitmodules"
    )
    return refuted(Proof.CLOSED_SET, f"{name} is not a submodule.", evidence)
