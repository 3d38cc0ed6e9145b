"""An `#include` of a header that one of our own include folders lacks."""

from __future__ import annotations

from skillcheck.codebase.absences import why_absent
from skillcheck.codebase.project import plain_name, project_names
from skillcheck.instructions.references import Reference, Token
from skillcheck.plumbing.phrases import closest
from skillcheck.resolve.context import Context
from skillcheck.resolve.results import NotIn, Place, Proof


def missing_header(context: Context, reference: Reference) -> tuple[NotIn, Token] | None:
    """Only a path that starts with the project's name is surely no library's."""
    tree = context.main
    folder, _, name = reference.name.rpartition("/")
    if plain_name(folder.partition("/")[0]) not in project_names(tree) or name.endswith(".inc"):
        return None
    homes = tree.paths.ending_in(f"include/{folder}")
    # A build may fill in a template of the header that lies anywhere.
    if not homes or tree.paths.ending_in(f"{name}.in") or why_absent(tree, f"{homes[0]}/{name}"):
        return None
    nearest = tuple(closest(name, tree.paths.children(homes[0]), 3))
    lack = NotIn(Place(tree, homes[0]), homes[0], "", Proof.NAMESPACE, nearest)
    return lack, Token(name, reference.end - len(name))
