"""Whether a decorator provably leaves the parameters of what it decorates as they are."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skillcheck.codebase.providers.python_runtime import (
    COMPOUND,
    is_changed,
    mentions,
    parameter_name,
)
from skillcheck.codebase.providers.trees import parts_of, unwrapped
from skillcheck.plumbing.syntax import Parsed

if TYPE_CHECKING:
    from tree_sitter import Node

_STATEMENTS = COMPOUND | {"decorated_definition"}


def is_transparent(parsed: Parsed, function: Node, *, may_be_factory: bool = True) -> bool:
    """It returns only its argument, a wrapper that hands everything on, or such a decorator."""
    body = function.child_by_field_name("body")
    ending = parts_of(body)[-1:]
    if body is None or not ending or ending[0].type != "return_statement":
        return False
    names = [name for name in _parameters(parsed, function) if name not in ("self", "cls")]
    decorated = names[0] if names else ""
    last = _returned(parsed, ending[0])
    if last != decorated and parsed.source.find(b"def ", *body.byte_range) < 0:
        return False
    statements = list(unwrapped(body, _STATEMENTS))
    inner = [node for node in statements if node.type == "function_definition"]
    if decorated and any(_is_rebound(parsed, use) for use in mentions(parsed, decorated, body)):
        return False

    def keeps(result: str) -> bool:
        name = result.removesuffix(f"({decorated})")
        found = [node for node in inner if parsed.field(node, "name") == name]
        if not found or any(_is_rebound(parsed, use) for use in mentions(parsed, name, body)):
            return bool(result) and result == decorated
        return all(
            _only_wraps(parsed, node)
            and (
                (name == result and _hands_on(parsed, node, decorated))
                or (may_be_factory and is_transparent(parsed, node, may_be_factory=False))
            )
            for node in found
        )

    returns = (node for node in statements if node.type == "return_statement")
    return all(map(keeps, {_returned(parsed, node) for node in returns}))


def _parameters(parsed: Parsed, function: Node) -> list[str]:
    return [parameter_name(parsed, p) for p in parts_of(function.child_by_field_name("parameters"))]


def _returned(parsed: Parsed, statement: Node) -> str:
    values = parts_of(statement)
    if values and parsed.field(values[0], "function") in ("cast", "typing.cast"):
        values = parts_of(values[0].child_by_field_name("arguments"))
    return parsed.text(values[-1]) if values else ""


def _is_rebound(parsed: Parsed, use: Node) -> bool:
    return use.parent is not None and use.parent.type != "attribute" and is_changed(parsed, use)


def _only_wraps(parsed: Parsed, function: Node) -> bool:
    decorators = [node for node in parts_of(function.parent) if node.type == "decorator"]
    return all(
        parsed.text(node).startswith(("@wraps(", "@functools.wraps(")) for node in decorators
    )


def _hands_on(parsed: Parsed, wrapper: Node, decorated: str) -> bool:
    """It takes `*args, **kwargs`, alters neither, and calls the function with just those."""
    taken, body = _parameters(parsed, wrapper), wrapper.child_by_field_name("body")
    if not decorated or body is None or [name.count("*") for name in taken] != [1, 2]:
        return False
    uses = (use for name in taken for use in mentions(parsed, name.lstrip("*") or name, body))
    if any(is_changed(parsed, use) for use in uses):
        return False
    parents = (use.parent for use in mentions(parsed, decorated, body))
    calls = [
        node.child_by_field_name("arguments") for node in parents if node and node.type == "call"
    ]
    return bool(calls) and all(list(map(parsed.text, parts_of(call))) == taken for call in calls)
