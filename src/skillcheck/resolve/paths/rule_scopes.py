"""Whether a glob in a rule's frontmatter matches any file, as the rule's own agent matches it."""

from __future__ import annotations

import posixpath

from skillcheck.codebase.absences import gitignore_spec, is_safe_pattern, why_absent
from skillcheck.codebase.paths import parents
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Reference
from skillcheck.plumbing import globs
from skillcheck.resolve.binding import Binding, Kind, Outcome, Tie
from skillcheck.resolve.context import Context
from skillcheck.resolve.lookup import resolve
from skillcheck.resolve.paths.folders import FolderScope
from skillcheck.resolve.paths.routes import Route
from skillcheck.resolve.results import Found, NotIn, Place, Proof, Reason, Unknown


def resolve_rule_scope(context: Context, reference: Reference) -> Found | NotIn | Unknown | None:
    """`elsewhere` is a file that the glob was probably meant to match."""
    tree, document = context.main, reference.document.path
    if document.endswith("SKILL.md") and reference.block.label != "paths":
        return None  # no agent reads another key in a skill
    patterns = globs.expand_braces(reference.name)
    if not all(map(is_safe_pattern, patterns)):
        return Unknown(Reason.UNREADABLE, "the pattern is too intricate")
    match = _as_gitignore if _is_claude_codes(reference) else _from_root
    if reference.block.label == "applyTo":  # VS Code puts **/ before it, and GitHub does not
        patterns += [f"**/{pattern.removeprefix('./')}" for pattern in patterns]
    # Rules in a subproject's own dot folder start from that subproject.
    for base in parents(document) if tree is context.home else [""]:
        for pattern in patterns:
            if path := match(tree, base, pattern):
                return Found(Place(tree, path))
    plain = patterns[0].removeprefix("./").strip("/")
    if absence := why_absent(tree, plain.replace("*", "x")):
        return Unknown(absence)
    missed = next((Place(tree, path) for path in tree.paths.ending_in(plain)), None)
    return NotIn(Place(tree, ""), "", "", Proof.CLOSED_SET, elsewhere=missed, is_doubtful=True)


def scope_drift(context: Context, reference: Reference) -> Outcome | None:
    """What became of the files that a glob matched when it was written."""
    tree = context.main
    bases = tuple(parents(reference.document.path)) if tree is context.home else ("",)
    scope = FolderScope(reference, Route(tree, reference.name, bases, anchored=True))
    return resolve(
        context, [Binding(reference, reference.subject, tree, scope, Kind.PAGE, Tie.NEARBY)]
    )


def _is_claude_codes(reference: Reference) -> bool:
    """Cline and Cursor have a `paths` key too."""
    folders = reference.document.path.split("/")
    return reference.block.label == "paths" and not any(
        folder.startswith((".cline", ".cursor")) for folder in folders
    )


def _as_gitignore(tree: Tree, base: str, pattern: str) -> str | None:
    spec = gitignore_spec((pattern,))
    inside = tree.paths.inside(base)
    return next((path for path in inside if spec.match_file(path[len(base) :].lstrip("/"))), None)


def _from_root(tree: Tree, base: str, pattern: str) -> str | None:
    """`**.py` is taken for `**/*.py`."""
    parts = pattern.removeprefix("./").strip("/").split("/")
    parts = [f"**/{part[1:]}" if part.startswith("**") and part[2:] else part for part in parts]
    return next(iter(tree.paths.exact(posixpath.join(base, *parts))), None)
