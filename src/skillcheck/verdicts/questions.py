"""An unaccounted name as a question: its evidence, the nearest real names, and its rank."""

from __future__ import annotations

import posixpath

from skillcheck.codebase.namespaces import similar_names, similarity
from skillcheck.codebase.project import bears_project_name
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Form, Reference
from skillcheck.instructions.structure import sentence_of
from skillcheck.model import Evidence
from skillcheck.plumbing import globs
from skillcheck.plumbing.phrases import closest, listed
from skillcheck.resolve.binding import Outcome
from skillcheck.resolve.context import Context
from skillcheck.resolve.names.named_files import files_named_near
from skillcheck.resolve.paths.bind import resolve_path
from skillcheck.resolve.results import Found, NotIn, Unknown
from skillcheck.verdicts import leftovers, seen, seen_at, unaccounted
from skillcheck.verdicts.record import Verdict

_MOST_NEAR = 3
_ALIKE, _NEAR_MISS = 0.6, 0.85
_MOST_NEIGHBOURS = 8
_NOWHERE = ("no code or configuration has it", "no file or folder has this path")


def as_question(
    context: Context,
    reference: Reference,
    verdict: Verdict,
    outcome: Outcome | None,
    doubt: Unknown | None = None,
) -> Verdict:
    """With a `doubt`, the verdict is a refutation that does not quite stand."""
    evidence, near, suspicion = list(verdict.evidence), list(verdict.near), verdict.suspicion
    lack = outcome and outcome.resolution
    if doubt:
        but = doubt.reason.value.format(doubt.detail)
        evidence.insert(
            0, Evidence(f"{verdict.text.removesuffix('.')}, but it may be right: {but}")
        )
        near = [edit.text for edit in verdict.edits] + list(
            lack.nearest if isinstance(lack, NotIn) else ()
        )
        suspicion = 4
    elif outcome and isinstance(lack, NotIn):
        name, tree = outcome.binding.name.text, outcome.binding.tree
        is_path = reference.form is Form.PATH
        is_word = reference.form is Form.COMMAND
        others = _near_paths(tree, name) if is_path else []
        others = others if is_path or is_word else _near_names(context, reference, tree, name)
        near = list(dict.fromkeys([*lack.nearest, *others]))[:_MOST_NEAR]
        left = [] if is_path or lack.title else leftovers(tree, name)
        where = f"it is not in {lack.title}" if lack.title else _NOWHERE[is_path]
        evidence = [*(left or [seen_at(lack.place, where)]), *_nearest(tree, near, is_path)]
        signs = (
            (3, bool(near) and similarity(name, near[0]) >= _NEAR_MISS),
            (2, bool(lack.title)),
            (2, bool(left)),
            (2, bears_project_name(tree, name)),
            (2, _has_real_neighbours(context, reference, tree)),
            (1, not reference.is_piece),
        )
        suspicion = sum(weight for weight, holds in signs if holds)
    asked = unaccounted(*evidence, at=verdict.at, near=near[:_MOST_NEAR], suspicion=suspicion)
    return asked._replace(rule=verdict.rule, sentence=_sentence_around(reference))


def _nearest(tree: Tree, near: list[str], is_path: bool) -> list[Evidence]:
    noun = "path" if is_path else "name"
    words = f"the nearest real {noun}s are" if near[1:] else f"the nearest real {noun} is"
    return [seen(tree, f"{words} {listed(near)}")] if near else []


def _near_names(context: Context, reference: Reference, tree: Tree, name: str) -> list[str]:
    """Those of a file that the text names come first."""
    files = (file for named in files_named_near(context, reference)[:2] for file in named.files[:1])
    defined = {fact.name for file in files for fact, _ in file.outline.walk() if fact.name}
    own = [
        other for other in closest(name, defined, _MOST_NEAR) if similarity(name, other) >= _ALIKE
    ]
    return [*own, *similar_names(tree, name, _MOST_NEAR)]


def _near_paths(tree: Tree, written: str) -> list[str]:
    """Its namesakes elsewhere, and then the most alike in the folder that it names."""
    folder, name = posixpath.split(written.rstrip("/"))
    if globs.is_glob(written):
        return []
    homes = filter(tree.paths.is_folder, tree.paths.ending_in(folder)[:3]) if folder else ()
    beside = [f"{home}/{child}" for home in homes for child in tree.paths.children(home)]
    alike = (p for p in beside if similarity(name, posixpath.basename(p)) >= _ALIKE)
    return [*closest(written, tree.paths.with_stem(name), 2), *closest(written, alike, _MOST_NEAR)]


def _has_real_neighbours(context: Context, reference: Reference, tree: Tree) -> bool:
    near = context.siblings(reference) or [
        n.reference for n in context.neighbours(reference, reference.form)
    ]
    there = [
        isinstance(resolve_path(context, other).resolution, Found)
        if other.form is Form.PATH
        else bool(tree.paths_with(other.name))
        for other in near[:_MOST_NEIGHBOURS]
    ]
    return 2 * sum(there) > len(there)


def _sentence_around(reference: Reference) -> str:
    """In an example, its line."""
    if not reference.in_fence and (sentence := sentence_of(reference)):
        return " ".join(sentence.text.split())
    line, _ = reference.document.position(reference.start)
    return reference.document.lines[line - 1].strip()
