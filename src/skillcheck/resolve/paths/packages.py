"""A scoped name such as `@acme/tools`, among the packages of the Node workspace."""

from __future__ import annotations

from skillcheck.codebase.commands.node import dependencies, node_packages
from skillcheck.instructions.references import Reference, Token
from skillcheck.resolve.context import Context
from skillcheck.resolve.lookup import look_up
from skillcheck.resolve.results import Found, Gone


def resolve_package(context: Context, reference: Reference) -> tuple[Found | Gone, Token] | None:
    """Any other may be in a registry, and so may one that has become a dependency."""
    if not reference.name.startswith("@") or "/" not in reference.name:
        return None
    tree, name = context.main, Token("/".join(reference.name.split("/")[:2]), reference.start)
    found = look_up(context, reference, name, tree, node_packages)
    if isinstance(found, Gone):
        return None if name.text in dependencies(tree) else (found, name)
    return (found, name) if isinstance(found, Found) and name.text == reference.name else None
