"""C, C++, HIP and CUDA, also as Jinja templates."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from skillcheck.codebase.facts import Fact, Kind, file_fact
from skillcheck.codebase.providers.cpp_text import Preprocessed, on_one_line
from skillcheck.codebase.providers.trees import (
    HAS_ERRORS,
    IS_ALIAS,
    IS_EXTENSION,
    USES_MACRO,
    deeper,
    extension,
    normalised,
    numbered,
    parts_of,
    unwrapped,
)
from skillcheck.plumbing.syntax import Parsed, check_size, first_line, last_line

if TYPE_CHECKING:
    from tree_sitter import Node

_WRAPPERS = ("linkage_specification", "declaration_list", "ERROR")
_TYPES = ("class_specifier", "struct_specifier", "union_specifier", "enum_specifier")
_DECLARATIONS = ("declaration", "field_declaration", "function_definition")
_TEMPLATE_USES = ("template_type", "template_function", "template_method")
# Stands among a scope's facts for something that may declare anything.
_MACRO_USE = Fact("", "macro", 0, 0)


class _Declarator(NamedTuple):
    """`parameters` are set if it declares a function, and not a pointer to one."""

    name: Node | None
    parameters: Node | None
    is_pack: bool


def outline(source: bytes) -> Fact:
    check_size(source)
    reader = _Reader(Preprocessed(normalised(source)))
    members, why_open = reader.scope(reader.root, "", 0)
    ordered = sorted([*reader.source.directives, *members], key=lambda fact: fact.line)
    return file_fact(source, ordered, why_open)


def _fact(name: str, kind: Kind, node: Node, value: str | None = None, *traits: str) -> Fact:
    return Fact(name, kind, first_line(node), last_line(node), value, traits=traits)


def _declarator(node: Node | None) -> _Declarator:
    parameters, is_pack = None, False
    while node is not None and node.type.endswith("_declarator"):
        if node.type.endswith("function_declarator"):
            parameters = node.child_by_field_name("parameters")
        elif node.type.endswith(("pointer_declarator", "reference_declarator")):
            parameters = None
        is_pack |= node.type == "variadic_declarator"
        inner = (n for n in node.named_children if n.type.endswith(("declarator", "identifier")))
        is_plain = node.type in ("reference_declarator", "parenthesized_declarator")
        last = node.named_children[-1] if is_plain and node.named_children else None
        node = node.child_by_field_name("declarator") or last or next(inner, None)
    return _Declarator(node, parameters, is_pack)


class _Reader:
    def __init__(self, source: Preprocessed) -> None:
        self.source = source
        self.root = Parsed("cpp", source.plain).root

    def scope(self, body: Node | None, owner: str, depth: int) -> tuple[tuple[Fact, ...], str]:
        """Its members, and why there may be others."""
        found = [f for node in unwrapped(body, _WRAPPERS) for f in self._facts(node, owner, depth)]
        members = tuple(fact for fact in found if fact is not _MACRO_USE)
        if body is None or self._hides_members(body):
            return members, HAS_ERRORS
        return members, USES_MACRO if len(members) < len(found) else ""

    def _hides_members(self, body: Node) -> bool:
        """An error within a function's own braces hides nothing that lies around them."""
        pending = [body] if body.has_error else []
        while pending:
            node = pending.pop()
            if node.type == "compound_statement" and self._is_balanced(node):
                continue
            flawed = [child for child in node.children if child.has_error]
            if node.is_error or not flawed:
                return True
            pending += flawed
        return False

    def _is_balanced(self, block: Node) -> bool:
        """Whether the parser ended it where counting braces does."""
        text = self.source.plain[block.start_byte : block.end_byte]
        depths = accumulate(1 if byte == ord("{") else -1 for byte in text if byte in b"{}")
        *inner, last = list(depths) or [1]
        return text.endswith(b"}") and last == 0 and all(inner)

    def _text(self, node: Node | None) -> str:
        return self._between(*node.byte_range) if node else ""

    def _between(self, start: int, end: int) -> str:
        return on_one_line(self.source.code[start:end].decode(errors="replace"))

    def _field(self, node: Node, name: str) -> str:
        return self._text(node.child_by_field_name(name))

    def _path(self, name: Node | None) -> list[str]:
        """`a::B<T>::c` is a, B and c."""
        parts = []
        while name is not None and name.type == "qualified_identifier":
            parts.append(name.child_by_field_name("scope"))
            name = name.child_by_field_name("name")
        return [
            self._field(part, "name") if part.type in _TEMPLATE_USES else self._text(part)
            for part in (*parts, name)
            if part is not None
        ] or [""]

    def _placed(self, fact: Fact, path: list[str], depth: int) -> Fact:
        fact = fact._replace(name=path[-1])
        for owner in reversed(path[:-1]):
            fact, depth = extension(owner, fact), deeper(depth)
        return fact

    def _facts(self, node: Node, owner: str, depth: int) -> Iterator[Fact]:
        match node.type:
            case "template_declaration":
                yield from self._template(node, owner, deeper(depth))
            case "namespace_definition":
                yield self._namespace(node, depth)
            case kind if kind in _TYPES:
                yield self._type(node, depth)
            case kind if kind in _DECLARATIONS:
                yield from self._declaration(node, owner, depth)
            case "type_definition":
                yield from self._typedef(node, depth)
            case "alias_declaration":
                yield self._alias(self._field(node, "name"), node)
            case "concept_definition" | "namespace_alias_definition":
                yield _fact(self._field(node, "name"), "class", node)._replace(open=IS_ALIAS)
            case "using_declaration":
                path = self._path(node.named_children[-1])
                is_all = any(child.type in ("namespace", "enum") for child in node.children)
                yield _fact("*" if is_all else path[-1], "import", node, "::".join(path), "using")
            case "function_declarator":  # All that the parser could save of a function.
                name, parameters, _ = _declarator(node)
                fact = self._function(node, parameters)._replace(open=HAS_ERRORS)
                yield self._placed(fact, self._path(name), depth)
            case "expression_statement" if node.named_child_count:
                yield _MACRO_USE

    def _template(self, node: Node, owner: str, depth: int) -> Iterator[Fact]:
        head, *declared = node.named_children
        words = set(self._text(head).translate(str.maketrans("<>,.=", "     ")).split())
        for part in declared:
            for fact in self._facts(part, owner, depth):
                if any(base.partition("::")[0] in words for base in fact.bases):
                    fact = fact._replace(open=fact.open or "its base is a template parameter")
                if fact is not _MACRO_USE:
                    fact = fact._replace(line=first_line(node), traits=(*fact.traits, "template"))
                yield fact

    def _namespace(self, node: Node, depth: int) -> Fact:
        names = self._field(node, "name").split("::")
        for _ in names:
            depth = deeper(depth)
        members, _ = self.scope(node.child_by_field_name("body"), "", depth)
        traits = ("inline",) if node.children[0].type == "inline" else ()
        for name in reversed(names):
            fact = _fact(name.strip(), "namespace", node, None, *traits)
            members = (fact._replace(members=members, open="any file may add to a namespace"),)
        return members[0]

    def _type(self, node: Node, depth: int) -> Fact:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        path = self._path(name)
        fact = _fact("", "enum" if node.type == "enum_specifier" else "class", node)
        if body is None:
            fact = fact._replace(open=IS_EXTENSION, traits=("declaration",))
        elif fact.kind == "enum":
            fact = self._enum(fact, node, body)
        else:
            members, why_open = self.scope(body, path[-1], deeper(depth))
            clause = next((n for n in node.named_children if n.type == "base_class_clause"), None)
            listed = (base for base in parts_of(clause) if base.type != "access_specifier")
            bases = tuple("::".join(self._path(base)) for base in listed)
            fact = fact._replace(members=members, open=why_open, bases=bases)
        if name and name.type == "template_type":
            fact = fact._replace(traits=(*fact.traits, "specialization"))
        if self._hides_members(node):
            fact = fact._replace(open=HAS_ERRORS)
        elif self.source.inserts_text(*node.byte_range):
            fact = fact._replace(open=USES_MACRO)
        return self._placed(fact, path, depth)

    def _enum(self, fact: Fact, node: Node, body: Node) -> Fact:
        members = [
            _fact(
                self._field(entry, "name"), "variable", entry, self._field(entry, "value") or None
            )
            for entry in unwrapped(body, _WRAPPERS)
            if entry.type == "enumerator"
        ]
        expands = any(member.name in self.source.macros for member in members)
        condition = self.source.first_condition(*body.byte_range)
        certain_before = None
        if expands or body.has_error or self.source.inserts_text(*body.byte_range):
            certain_before = fact.line
        elif condition is not None:
            lines = self.source.code.count(b"\n", body.start_byte, condition)
            certain_before = first_line(body) + lines
        return fact._replace(
            members=numbered(members, certain_before),
            open=USES_MACRO if expands else "",
            traits=("scoped",) if node.children[1].type in ("class", "struct") else (),
        )

    def _alias(self, name: str, node: Node) -> Fact:
        target = node.child_by_field_name("type")
        is_defined_here = target is not None and target.child_by_field_name("body") is not None
        value = self._field(target, "name") if target and is_defined_here else self._text(target)
        return _fact(name, "class", node, value or None, "alias")._replace(open=IS_ALIAS)

    def _defined_type(self, node: Node, depth: int) -> Fact | None:
        """The type in `struct A { ... } a;`, or in a nested `struct A;`."""
        written = node.child_by_field_name("type")
        if written is None or written.type not in _TYPES:
            return None
        is_used = node.child_by_field_name("declarator") and not written.child_by_field_name("body")
        return None if is_used else self._type(written, depth)

    def _typedef(self, node: Node, depth: int) -> Iterator[Fact]:
        defined = self._defined_type(node, depth)
        if defined and defined.name:
            yield defined
        for declarator in node.children_by_field_name("declarator"):
            name = self._text(_declarator(declarator).name)
            if defined is None or declarator.type.endswith("_declarator"):
                yield self._alias(name, node)
            elif name != defined.name:
                yield defined._replace(name=name, end_line=last_line(node))

    def _declaration(self, node: Node, owner: str, depth: int) -> Iterator[Fact]:
        declarators = node.children_by_field_name("declarator")
        defined = self._defined_type(node, depth)
        if defined and (defined.name or defined.kind == "enum"):
            yield defined
        elif defined and not declarators:  # An anonymous union's members are its owner's.
            yield from defined.members
            if defined.open:
                yield _MACRO_USE
        elif not declarators:
            yield _MACRO_USE
        for declarator in declarators:
            yield self._declared(node, declarator, owner, depth)

    def _declared(self, node: Node, declarator: Node, owner: str, depth: int) -> Fact:
        name, parameters, _ = _declarator(declarator)
        path = self._path(name)
        if name and name.type == "operator_cast":
            path = [f"operator {self._field(name, 'type')}"]
            parameters = _declarator(name.child_by_field_name("declarator")).parameters
        written = self._field(node, "type")
        is_special = len(path) > 1 or path[0] == owner or path[0].startswith(("~", "operator"))
        if not path[-1] or "{{" in path[-1] or not (written or is_special):
            return _MACRO_USE
        if declarator.type == "parenthesized_declarator":  # `FIELD(size);` reads as a variable.
            return _MACRO_USE
        if parameters is not None:
            fact = self._function(node, parameters)
        elif node.type == "function_definition":
            return _MACRO_USE
        else:
            fact = _fact("", "variable", node, self._initialiser(declarator), f"type:{written}")
        return self._placed(fact, path, depth)

    def _initialiser(self, declarator: Node) -> str | None:
        if declarator.type == "init_declarator":
            return self._field(declarator, "value")
        # A field's default is not part of its declarator, but follows it.
        after = declarator.next_sibling
        if after and after.type == "bitfield_clause":
            after = after.next_sibling
        if after and after.type == "=":
            return self._text(after.next_sibling)
        return self._text(after) if after and after.type == "initializer_list" else None

    def _function(self, node: Node, listed: Node | None) -> Fact:
        traits = () if node.child_by_field_name("body") else ("declaration",)
        fact = _fact("", "function", node, None, *traits)
        if listed is None:
            return fact._replace(open=HAS_ERRORS)
        entries = [n for n in listed.children if n.type.endswith(("_declaration", "..."))]
        written = [self._text(entry) for entry in entries]
        members = () if written == ["void"] else tuple(map(self._parameter, entries))
        span = listed.byte_range
        if listed.has_error:
            fact = fact._replace(open=HAS_ERRORS)
        elif self.source.first_condition(*span) or self.source.inserts_text(*span):
            fact = fact._replace(open="its parameters depend on the preprocessor")
        elif any(text.isupper() and "_" in text and " " not in text for text in written):
            fact = fact._replace(open=USES_MACRO)
        return fact._replace(members=members)

    def _parameter(self, node: Node) -> Fact:
        if node.type == "...":
            return _fact("", "parameter", node, None, "variadic")
        declarator = node.child_by_field_name("declarator")
        name, _, is_pack = _declarator(declarator)
        end = (declarator or node.child_by_field_name("type") or node).end_byte
        if name is not None:
            written = self._between(node.start_byte, name.start_byte)
            written += self._between(name.end_byte, end)
        else:
            written = self._between(node.start_byte, end)
        default = self._field(node, "default_value") or None
        traits = (f"type:{written}", "variadic") if is_pack else (f"type:{written}",)
        return _fact(self._text(name), "parameter", node, default, *traits)
