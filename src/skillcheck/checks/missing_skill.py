"""A skill or slash command that the text refers to is not in the repository.

Skills are known by folder, by `name`, and by the files of commands and subagents. Built-in and
personal skills live elsewhere, so `/name` is reported only when the repository once had it. "The
`name` skill" is a warning in any repository that has skills of its own.

Wrong, after the skill's folder was deleted:

    Afterwards run `/check-speed`.

Right:

    Afterwards run `/benchmark`.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator

from skillcheck.codebase.tree import Tree
from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.outcome import Outcome, Proof, changed, refuted, seen, unknown, verified
from skillcheck.instructions.claims import SkillClaim
from skillcheck.instructions.frontmatter import scalars
from skillcheck.model import Edit
from skillcheck.plumbing.phrases import closest, listed

_SKILL = re.compile(
    r"(?:^|/)([^/]+)/(?:SKILL|skill)\.md$|(?:^|/)(?:commands|agents|prompts|workflows)/(?:.*/)?([^/.]+)(?:\.\w+)?\.(?:md|toml)$"
)


def _by_name(paths: Iterable[str]) -> dict[str, str]:
    found = (_SKILL.search(path) for path in paths if path.endswith((".md", ".toml")))
    return {match[1] or match[2]: match.string for match in found if match}


def _skills(_: Inquiry, tree: Tree) -> dict[str, str]:
    skills = _by_name(tree.paths.files)
    declared = {
        scalars(tree.text(path)).get("name", ""): path
        for path in [*skills.values(), *tree.paths.exact("SKILL.md")]
    }
    linked = {
        posixpath.basename(link): link
        for link in tree.snapshot.symlinks | tree.snapshot.submodules
        if "skills/" in link
    }
    return linked | declared | skills


def skill(claim: SkillClaim, inquiry: Inquiry) -> Iterator[Outcome]:
    for tree in inquiry.trees(claim.block):
        if path := inquiry.once(_skills, tree).get(claim.name):
            yield verified(seen(tree, "found", path))
            return
    tree = inquiry.home
    skills = inquiry.once(_skills, tree)
    family = claim.name.partition("-")[0] + "-"
    has_companion = any(other in skills and other.startswith(family) for other in claim.companions)
    is_called = claim.called or (has_companion and not tree.paths.by_stem.get(claim.name))
    if not (is_called or claim.subject[0] == "/"):
        return
    if claim.name in inquiry.packs["agents.commands"]:
        yield unknown("a built-in command")
        return
    outcome = None
    with inquiry.asking_history():
        outcome = _by_history(claim, inquiry, tree)
    own = [name for name in skills if name]
    if outcome is None and is_called and own and not claim.is_located:
        evidence = seen(tree, f"the nearest here are {listed(closest(claim.name, own, 3))}")
        outcome = refuted(
            Proof.CLOSED_SET, f"The repository has no skill {claim.name}.", evidence, doubtful=True
        )
    yield outcome or unknown("it may be a personal skill, a plugin's, or no skill at all")


def _by_history(claim: SkillClaim, inquiry: Inquiry, tree: Tree) -> Outcome | None:
    origin = inquiry.origin(claim, tree)
    old = _by_name(tree.history.vanished_since(origin).files).get(claim.name) if origin else None
    departure = tree.history.departure(old) if old else None
    if old is None or departure is None:
        return None
    if reason := tree.absences.reason(old) or (
        claim.name in tree.paths.by_stem and "a file of that name remains"
    ):
        return unknown(reason)
    new = next(iter(_by_name([departure.successor or ""])), None)
    if new is None:
        return refuted(
            Proof.HISTORY,
            f"The skill {claim.name} was deleted.",
            changed(tree, "deleted", departure.commit),
        )
    edit = Edit(claim.end - len(claim.name), claim.end, new, departure.is_sure)
    evidence = changed(tree, "renamed", departure.commit, departure.successor)
    return refuted(Proof.HISTORY, f"The skill {claim.name} is now {new}.", evidence, edits=[edit])


JUDGES = {SkillClaim: skill}
