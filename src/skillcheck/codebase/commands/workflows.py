"""GitHub's workflows, and the inputs with which one can be started by hand."""

from __future__ import annotations

from skillcheck.codebase.commands.manifests import named_by_value, table_scope
from skillcheck.codebase.facts import Fact
from skillcheck.codebase.project import dig
from skillcheck.codebase.scopes import Member, Scope
from skillcheck.codebase.tree import Tree

FOLDER = ".github/workflows"


def workflows(tree: Tree, *, by_file: bool) -> Scope | None:
    """Each under its file's name, or else under the name that it gives itself."""
    members: dict[str, Member] = {}
    names = [name for name in tree.paths.children(FOLDER) if name.endswith((".yml", ".yaml"))]
    why_open = ""
    for name in names:
        path = f"{FOLDER}/{name}"
        if by_file:
            members[name] = Member(path, Fact(name, "file", 1, 1))
        else:
            members |= named_by_value(path, [dig(tree.file(path).outline, "name")])
            why_open = why_open or tree.file(path).outline.open
    return Scope(FOLDER, "workflow", FOLDER, None, members, why_open) if names else None


def workflow_inputs(tree: Tree, path: str) -> Scope | None:
    return table_scope(tree, path, "input", ("on", "workflow_dispatch", "inputs"))
