"""Python: the names that a module or a class binds."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from tree_sitter import QueryCursor

from skillcheck.codebase.facts import Fact, Kind, file_fact
from skillcheck.codebase.providers import python_runtime as runtime
from skillcheck.codebase.providers.python_decorators import is_transparent
from skillcheck.codebase.providers.trees import (
    HAS_ERRORS,
    deeper,
    normalised,
    parts_of,
    uncommented,
    unwrapped,
    value_of,
)
from skillcheck.plumbing.syntax import Parsed, compiled, first_line, last_line

if TYPE_CHECKING:
    from tree_sitter import Node

_WRAPPERS = runtime.COMPOUND | {
    *("expression_statement", "with_clause", "with_item", "as_pattern"),
    *("parenthesized_expression", "comparison_operator", "boolean_operator", "not_operator"),
}
_UNPACKING = {
    *("pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern"),
    *("as_pattern_target", "tuple", "list", "type", "generic_type"),
}
_ENUMS = ("Enum", "IntEnum", "StrEnum", "Flag", "IntFlag")
_ASSIGNED = """
(assignment left: [(attribute) (pattern_list) (tuple_pattern) (list_pattern)]) @binding
(for_statement left: [(attribute) (pattern_list)]) @binding
(as_pattern alias: (as_pattern_target (attribute))) @binding
(class_definition) @class
"""


def outline(source: bytes) -> Fact:
    parsed = Parsed("python", normalised(source))
    members = list(_bindings(parsed, parsed.root, 0))
    for keyword in runtime.mentions(parsed, "global", parsed.root):
        members += [_fact(parsed.text(n), "variable", n) for n in parts_of(keyword.parent)]
    lazy, why_open = runtime.made_by_module(parsed, members)
    members += runtime.module_aliases(parsed)
    return file_fact(source, members + lazy, HAS_ERRORS if parsed.root.has_error else why_open)


def _fact(name: str, kind: Kind, node: Node, value: str | None = None, *traits: str) -> Fact:
    return Fact(name, kind, first_line(node), last_line(node), value, traits=traits)


def _bindings(parsed: Parsed, body: Node | None, depth: int) -> Iterator[Fact]:
    for node in unwrapped(body, _WRAPPERS):
        match node.type:
            case "function_definition" | "class_definition":
                yield _definition(parsed, node, depth)
            case "decorated_definition":
                *decorators, inner = parts_of(node)
                fact = _definition(parsed, inner, depth)
                marks = [f"@{value_of(parsed, d.named_child(0))}" for d in decorators]
                yield fact._replace(line=first_line(node), traits=(*marks, *fact.traits))
            case "import_statement" | "import_from_statement" | "future_import_statement":
                yield from _imports(parsed, node)
            case "assignment":
                yield from _assignment(parsed, node)
            case "for_statement" | "as_pattern" | "named_expression" | "type_alias_statement":
                names = _targets(node, "identifier")
                yield from (_fact(parsed.text(name), "variable", name) for name in names)
            case "augmented_assignment":
                for name in _targets(node, "identifier"):
                    yield _fact(parsed.text(name), "variable", node, None, "augmented")
            case "call" if parsed.field(node, "function").startswith("__all__."):
                yield _fact("__all__", "variable", node, None, "augmented")


def _targets(binding: Node, node_type: str) -> list[Node]:
    field = {"as_pattern": "alias", "named_expression": "name"}.get(binding.type, "left")
    target = binding.child_by_field_name(field)
    if target is None:
        return []
    nodes = unwrapped(target, _UNPACKING) if target.type in _UNPACKING else [target]
    return [node for node in nodes if node.type == node_type]


def _chain(binding: Node) -> tuple[list[Node], Node | None]:
    """The assignments in `a = b = 1`, and their value."""
    links = []
    value: Node | None = binding
    while value is not None and value.type == "assignment":
        links.append(value)
        value = value.child_by_field_name("right")
    return links, value if links else None


def _assignment(parsed: Parsed, node: Node) -> Iterator[Fact]:
    links, right = _chain(node)
    value = value_of(parsed, right)
    annotation = parsed.field(node, "type")
    traits = ["annotated", f"type:{annotation}"] if annotation else []
    if annotation.strip("\"'").partition("[")[0].endswith("ClassVar"):
        traits.append("classvar")
    for link in links:
        for target in _targets(link, "identifier"):
            fact = _fact(parsed.text(target), "variable", node, None, *traits)
            if right is None or target != link.child_by_field_name("left"):
                yield fact
            elif fact.name == "__all__":  # Whole, since it decides what a star imports.
                yield fact._replace(value=uncommented(parsed, right))
            elif right.type == "call" and _is_enum(parsed.field(right, "function")):
                yield _functional_enum(parsed, fact, right)
            else:
                yield fact._replace(value=value)


def _is_enum(name: str) -> bool:
    return name.removeprefix("enum.") in _ENUMS


def _functional_enum(parsed: Parsed, fact: Fact, call: Node) -> Fact:
    fact = fact._replace(kind="enum", bases=(parsed.field(call, "function"),))
    unknown = fact._replace(open="its members are computed")
    arguments = parts_of(call.child_by_field_name("arguments"))
    if len(arguments) < 2:
        return unknown
    listed = arguments[1]
    if (words := runtime.string_of(parsed, listed)) is not None:
        names = words.replace(",", " ").split()
        return fact._replace(members=tuple(_fact(name, "variable", listed) for name in names))
    if listed.type not in runtime.COLLECTIONS:
        return unknown
    members = []
    for entry in parts_of(listed):
        pair = parts_of(entry) if entry.type in ("pair", "tuple", "list") else []
        name = runtime.string_of(parsed, pair[0] if pair else entry)
        if name is None:
            return unknown
        members.append(_fact(name, "variable", entry, value_of(parsed, pair[-1] if pair else None)))
    return fact._replace(members=tuple(members))


def _imports(parsed: Parsed, node: Node) -> Iterator[Fact]:
    module = parsed.field(node, "module_name") or "__future__"
    if node.named_children[-1].type == "wildcard_import":
        yield _fact("*", "import", node, module, "from")
    for entry in node.children_by_field_name("name"):
        dotted = parsed.field(entry, "name") or parsed.text(entry)
        alias = parsed.field(entry, "alias")
        if node.type == "import_statement":
            top = dotted.partition(".")[0]
            yield _fact(alias or top, "import", entry, dotted if alias else top)
        else:
            origin = module + dotted if module.endswith(".") else f"{module}.{dotted}"
            yield _fact(alias or dotted, "import", entry, origin, "from")


def _definition(parsed: Parsed, node: Node, depth: int) -> Fact:
    if node.type == "class_definition":
        return _class(parsed, node, deeper(depth))
    listed, body = node.child_by_field_name("parameters"), node.child_by_field_name("body")
    traits = ["transparent"] if is_transparent(parsed, node) else []
    if body and body.end_byte - body.start_byte == 3 and parsed.text(body) == "...":
        traits.append("declaration")
    return _fact(parsed.field(node, "name"), "function", node, None, *traits)._replace(
        members=_parameters(parsed, listed),
        open=HAS_ERRORS if listed is None or listed.has_error else "",
    )


def _parameters(parsed: Parsed, listed: Node | None) -> tuple[Fact, ...]:
    found: list[Fact] = []
    passing: tuple[str, ...] = ()
    for node in parts_of(listed):
        written = runtime.parameter_name(parsed, node)
        traits = passing
        if written == "/":
            found = [parameter._replace(traits=("positional-only",)) for parameter in found]
        elif written.startswith("**"):
            traits = ("keywords",)
        elif written.startswith("*"):
            traits, passing = ("variadic",), ("keyword-only",)
        if name := written.lstrip("*/ "):
            default = value_of(parsed, node.child_by_field_name("value"))
            found.append(_fact(name, "parameter", node, default, *traits))
    return tuple(found)


def _class(parsed: Parsed, node: Node, depth: int) -> Fact:
    name, body = parsed.field(node, "name"), node.child_by_field_name("body")
    arguments = parts_of(node.child_by_field_name("superclasses"))
    bases = [parsed.text(a).partition("[")[0] for a in arguments if a.type != "keyword_argument"]
    members = (*_bindings(parsed, body, depth), *_attributes(parsed, node))
    traits = [word for a in arguments if (word := parsed.field(a, "name")) == "metaclass"]
    if node.has_error:
        why_open = HAS_ERRORS
    elif traits:
        why_open = "it has a metaclass"
    else:
        why_open = runtime.why_class_is_open(parsed, node, members)
    fact = _fact(name, "enum" if any(map(_is_enum, bases)) else "class", node, None, *traits)
    return fact._replace(members=members, open=why_open, bases=tuple(bases))


def _attributes(parsed: Parsed, owner: Node) -> Iterator[Fact]:
    """What its methods assign to `self` or to the class."""
    receivers = ("self", "cls", "type(self)", "self.__class__", parsed.field(owner, "name"))
    nested_until = 0
    for _, captures in QueryCursor(compiled("python", _ASSIGNED)).matches(owner):
        [(role, [node])] = captures.items()
        if node == owner or node.start_byte < nested_until:
            continue
        if role == "class":
            nested_until = node.end_byte
            continue
        for target in _targets(node, "attribute"):
            if parsed.field(target, "object") in receivers:
                right = _chain(node)[1] if target == node.child_by_field_name("left") else None
                name, value = parsed.field(target, "attribute"), value_of(parsed, right)
                yield _fact(name, "variable", node if right else target, value, "instance")
