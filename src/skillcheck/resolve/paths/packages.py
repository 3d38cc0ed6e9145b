"""The packages of a Node workspace, as the scope of a name such as `@acme/tools`."""

from __future__ import annotations

from collections.abc import Iterator

from skillcheck.codebase.commands.node import dependencies, node_packages
from skillcheck.instructions.references import Reference, Token
from skillcheck.resolve.binding import Binding, Kind, Tie
from skillcheck.resolve.context import Context
from skillcheck.resolve.listed import ListedScope


def bind_to_packages(context: Context, reference: Reference) -> Iterator[Binding]:
    """Any other may be in a registry, and so may one that has become a dependency."""
    if not reference.name.startswith("@") or "/" not in reference.name:
        return
    tree, name = context.main, Token("/".join(reference.name.split("/")[:2]), reference.start)
    packages = node_packages(tree)
    if packages is None:
        return
    is_listed = name.text in packages.members
    if name.text == reference.name if is_listed else name.text not in dependencies(tree):
        yield Binding(
            reference, name, tree, ListedScope(tree, node_packages), Kind.PATH, Tie.NEARBY
        )
