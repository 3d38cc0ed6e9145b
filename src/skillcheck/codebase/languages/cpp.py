"""C, C++, HIP and CUDA, also as Jinja templates."""

from __future__ import annotations

import re
from functools import cached_property
from typing import TYPE_CHECKING

from skillcheck.codebase.languages.base import (
    Condition,
    Definition,
    Kind,
    blanked,
    c_comments,
    is_plainly_c,
    line_at,
)
from skillcheck.plumbing.syntax import Parsed, ancestors, first_line, last_line, recently_parsed

if TYPE_CHECKING:
    from tree_sitter import Node

EXTENSIONS: tuple[str, ...] = (
    *("c", "cc", "cpp", "cxx", "h", "hh", "hpp", "hxx", "inc", "inl", "ipp"),
    *("cu", "cuh", "hip", "cl", "jinja"),
)

comments = c_comments
is_plainly_code = is_plainly_c

# What the C++ grammar cannot read. Blanking it leaves the declarations around it whole.
_GPU_SYNTAX = re.compile(
    rb"__(?:global|device|host|shared|constant|forceinline|noinline|restrict|grid_constant)__"
    rb"|__launch_bounds__\s*\((?:[^()]|\([^()]*\))*\)|<<<[^;]{0,500}?>>>|\{%[^%]{0,500}%\}"
)
_JINJA_VALUE = re.compile(rb"\{\{ [^{}\n]{1,200} \}\}")
_DEFINE = re.compile(rb"[ \t]*#[ \t]*define[ \t]+(\w+)(\()?((?:[^\n\\]|\\.)*)", re.DOTALL)
_DIRECTIVE = re.compile(
    rb"^[ \t]*#[ \t]*(if|ifdef|ifndef|elif|else|endif)\b((?:[^\n\\]|\\.)*)", re.M | re.S
)
_TYPES = ("class_specifier", "struct_specifier", "union_specifier", "enum_specifier")
_OWNERS: dict[str, Kind] = {
    **dict.fromkeys((*_TYPES, "alias_declaration", "type_definition"), "class"),
    **dict.fromkeys(("namespace_definition", "concept_definition"), "class"),
    **dict.fromkeys(("declaration", "field_declaration", "enumerator"), "variable"),
    **dict.fromkeys(("parameter_declaration", "optional_parameter_declaration"), "parameter"),
    "function_definition": "function",
}


def may_define(before: bytes, after: bytes) -> bool:
    lead = before.rstrip()
    if not lead:
        return after.lstrip()[:1] in b"(,="
    return not lead.endswith((b"return", b"->")) and (
        lead[-1:].isalnum() or lead[-1:] in b"_>*&:{,)"
    )


def outline(source: bytes) -> CppOutline:
    return CppOutline(source)


class CppOutline:
    def __init__(self, source: bytes) -> None:
        self.code = blanked(source, comments(source))

    @cached_property
    def _plain_cpp(self) -> bytes:
        plain = blanked(self.code, (found.span() for found in _GPU_SYNTAX.finditer(self.code)))
        return _JINJA_VALUE.sub(lambda value: b"J" * len(value[0]), plain)

    @property
    def parsed(self) -> Parsed:
        return recently_parsed("cpp", self._plain_cpp)

    def definition_at(self, offset: int) -> Definition | None:
        # Directives are read as text: they survive in files that the grammar gives up on.
        macro = _DEFINE.match(self.code, self.code.rfind(b"\n", 0, offset) + 1)
        if macro and macro.start(1) == offset:
            line = line_at(self.code, offset)
            value = "" if macro[2] else macro[3].decode(errors="replace").strip()
            end = line + macro[0].count(b"\n")
            return Definition(macro[1].decode(), "macro", offset, line, end, value=value)
        node = self.parsed.at(offset)
        owner = next((above for above in ancestors(node) if above.type in _OWNERS), None)
        return self._describe(owner, offset) if owner else None

    def _describe(self, owner: Node, offset: int | None = None) -> Definition | None:
        if owner.type in _TYPES and owner.child_by_field_name("body") is None:
            return None
        for start in owner.children_by_field_name("declarator") or owner.children_by_field_name(
            "name"
        ):
            kind, scope, node = _OWNERS[owner.type], "", start
            value = self.parsed.field(start, "value") or self.parsed.field(owner, "default_value")
            while inner := _inner_name(node):
                if node.type == "function_declarator" and kind == "variable":
                    kind = "function"
                scope, node = self.parsed.field(node, "scope") or scope, inner
            if offset in (None, node.start_byte):
                whole = owner.parent if owner.parent and "template" in owner.parent.type else owner
                return Definition(
                    self.parsed.text(node),
                    kind,
                    node.start_byte,
                    first_line(whole),
                    last_line(owner),
                    scope or self._scope_of(owner),
                    value or self.parsed.field(owner, "value"),
                )
        return None

    def _scope_of(self, node: Node) -> str:
        for above in ancestors(node.parent):
            if above.type == "function_definition":
                return "()"
            if above.type in _TYPES:
                return self.parsed.field(above, "name")
        return ""

    def function_around(self, offset: int) -> Definition | None:
        above = ancestors(self.parsed.at(offset))
        function = next((node for node in above if node.type == "function_definition"), None)
        return self._describe(function) if function else None

    def conditions(self, offset: int) -> list[Condition]:
        open_blocks: list[list[Condition]] = []
        line, counted = 1, 0
        for found in _DIRECTIVE.finditer(self.code, 0, offset):
            line += self.code.count(b"\n", counted, found.start())
            counted = found.start()
            keyword, test = found[1].decode(), _as_python(found[2].decode(errors="replace"))
            if found.end() >= offset and keyword.startswith("if"):
                break
            if keyword.startswith("if"):
                open_blocks.append([Condition(test, keyword != "ifndef", line)])
            elif open_blocks and keyword == "endif":
                open_blocks.pop()
            elif open_blocks:
                last = open_blocks[-1].pop()
                open_blocks[-1].append(Condition(last.test, not last.outcome, last.line))
                if keyword == "elif":
                    open_blocks[-1].append(Condition(test, True, line))
        return [condition for block in open_blocks for condition in block]


def _inner_name(node: Node) -> Node | None:
    if node.type in ("reference_declarator", "parenthesized_declarator") and node.named_children:
        return node.named_children[-1]
    return node.child_by_field_name("declarator") or node.child_by_field_name("name")


def _as_python(test: str) -> str:
    test = re.sub(r"\bdefined\b|\\\n", " ", test).replace("&&", " and ").replace("||", " or ")
    return " ".join(re.sub(r"!(?!=)", " not ", test).split())
