"""Python."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from skillcheck.codebase.languages.base import Condition, Definition, Kind, Span
from skillcheck.plumbing.syntax import Parsed, ancestors, first_line, last_line, recently_parsed

if TYPE_CHECKING:
    from tree_sitter import Node

EXTENSIONS: tuple[str, ...] = ("py", "pyi", "pyx")

_COMMENT_OR_STRING = re.compile(
    rb'''\#[^\n]*
    |"""[^"\\]*(?:(?:\\.|"(?!""))[^"\\]*)*(?:""")?
    |\'\'\'[^'\\]*(?:(?:\\.|'(?!\'\'))[^'\\]*)*(?:\'\'\')?
    |"[^"\\\n]*(?:\\.[^"\\\n]*)*"?
    |'[^'\\\n]*(?:\\.[^'\\\n]*)*'?''',
    re.VERBOSE | re.DOTALL,
)
_DEFINES: dict[str, Kind] = {"function_definition": "function", "class_definition": "class"}
_PARAMETERS = ("parameters", "default_parameter", "typed_parameter", "typed_default_parameter")
_EXITS = ("return_statement", "raise_statement")


def comments(source: bytes) -> Iterator[Span]:
    for found in _COMMENT_OR_STRING.finditer(source):
        start = found.start()
        if source[start] == ord("#"):
            yield found.span()
        elif source.startswith((b'"""', b"'''"), start):
            earlier, _, indent = source[max(0, start - 200) : start].rpartition(b"\n")
            is_argument = earlier.rstrip().endswith((b"(", b",", b"[", b"\\", b"+"))
            if not is_argument and indent.strip() in (b"", b"r"):
                yield found.span()


def is_plainly_code(source: bytes, offset: int) -> bool:
    line = source[source.rfind(b"\n", 0, offset) + 1 : offset]
    is_closed = source.count(b'"""', 0, offset) % 2 == 0 and source.find(b"'''", 0, offset) < 0
    return b"#" not in line and is_closed


def may_define(before: bytes, after: bytes) -> bool:
    lead, rest = before.strip(), after.lstrip()
    if lead.endswith((b"def", b"class")):
        return True
    if lead in (b"", b"self.") or lead.startswith((b"def ", b"async def ")):
        return rest[:1] in b":=,)" and not rest.startswith(b"==")
    return False


def outline(source: bytes) -> PythonOutline:
    return PythonOutline(source)


class PythonOutline:
    def __init__(self, source: bytes) -> None:
        self.source = source

    @property
    def parsed(self) -> Parsed:
        return recently_parsed("python", self.source)

    def definition_at(self, offset: int) -> Definition | None:
        name = self.parsed.at(offset)
        if name is None or name.parent is None:
            return None
        owner = name.parent
        if owner.type in _DEFINES and owner.child_by_field_name("name") == name:
            return self._describe(name, owner, _DEFINES[owner.type])
        if owner.type == "parameters" or (owner.type in _PARAMETERS and owner.start_byte == offset):
            return self._describe(name, name if owner.type == "parameters" else owner, "parameter")
        target = name
        if self.parsed.field(owner, "object") == "self" or owner.type == "pattern_list":
            target, owner = owner, owner.parent or owner
        if owner.type == "assignment" and owner.child_by_field_name("left") == target:
            return self._describe(name, owner, "variable", is_member=target.type == "attribute")
        return None

    def _describe(self, name: Node, owner: Node, kind: Kind, is_member: bool = False) -> Definition:
        scopes = [above for above in ancestors(owner.parent) if above.type in _DEFINES]
        if is_member:
            scopes = [above for above in scopes if above.type == "class_definition"]
        is_local = bool(scopes) and scopes[0].type == "function_definition" and kind != "parameter"
        scope = "()" if is_local else self.parsed.field(scopes[0], "name") if scopes else ""
        is_decorated = owner.parent is not None and owner.parent.type == "decorated_definition"
        first = first_line(owner.parent if owner.parent and is_decorated else owner)
        value = self.parsed.field(owner, "right") or self.parsed.field(owner, "value")
        text = self.parsed.text(name)
        return Definition(text, kind, name.start_byte, first, last_line(owner), scope, value)

    def function_around(self, offset: int) -> Definition | None:
        for node in ancestors(self.parsed.at(offset)):
            if node.type == "function_definition" and (name := node.child_by_field_name("name")):
                return self._describe(name, node, "function")
        return None

    def conditions(self, offset: int) -> list[Condition]:
        found: list[Condition] = []
        for child, node in pairwise(ancestors(self.parsed.at(offset))):
            if node.type == "if_statement":
                found += self._branch(node, child, offset)
            elif node.type == "conditional_expression" and len(node.named_children) == 3:
                chosen, test, _ = node.named_children
                if child != test:
                    found.append(self._condition(test, child == chosen))
            elif node.type == "boolean_operator" and child != node.named_children[0]:
                is_and = self.parsed.field(node, "operator") == "and"
                found.append(self._condition(node.named_children[0], is_and))
            elif node.type == "block":
                found += self._early_exits(node, child)
        return found

    def _condition(self, test: Node, outcome: bool) -> Condition:
        return Condition(" ".join(self.parsed.text(test).split()), outcome, first_line(test))

    def _branch(self, statement: Node, child: Node, offset: int) -> Iterator[Condition]:
        """Every earlier test failed, and this branch's own test passed."""
        for clause in (statement, *statement.children_by_field_name("alternative")):
            test = clause.child_by_field_name("condition")
            if test is not None and test.end_byte <= offset:
                is_own = clause == child or (clause == statement and child.type == "block")
                yield self._condition(test, is_own)

    def _early_exits(self, block: Node, child: Node) -> Iterator[Condition]:
        for earlier in block.named_children:
            if earlier == child:
                return
            body = earlier.child_by_field_name("consequence")
            test = earlier.child_by_field_name("condition")
            if body and test and body.named_children and body.named_children[-1].type in _EXITS:
                yield self._condition(test, False)
