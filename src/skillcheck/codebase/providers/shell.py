"""Shell scripts: functions, top-level variables, and the program's options."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skillcheck.codebase.facts import Fact
from skillcheck.codebase.providers.reading import MALFORMED, Listing, read, untyped
from skillcheck.codebase.providers.shell_options import literal, program
from skillcheck.plumbing.syntax import Parsed, descendants, first_line, last_line

if TYPE_CHECKING:
    from tree_sitter import Node


def outline(source: bytes) -> Fact:
    return read(source, _members)


def _members(text: str) -> Listing:
    parsed = Parsed("bash", text.encode())
    members = [program(parsed)]
    for function in descendants(parsed.root, "function_definition"):
        name, why = parsed.field(function, "name"), "a shell function declares no parameters"
        members.append(Fact(name, "function", first_line(function), last_line(function), open=why))
    for node in parsed.root.named_children:
        holds_several = node.type in ("declaration_command", "variable_assignments")
        parts = node.named_children if holds_several else [node]
        members += [_variable(parsed, part) for part in parts if part.type == "variable_assignment"]
    members.sort(key=lambda fact: fact.line)
    commands = {parsed.text(name) for name in descendants(parsed.root, "command_name")}
    why_open = "it runs text from elsewhere" if commands & {"source", ".", "eval"} else ""
    return members, MALFORMED if parsed.root.has_error else why_open


def _variable(parsed: Parsed, assignment: Node) -> Fact:
    name, node = parsed.field(assignment, "name"), assignment.child_by_field_name("value")
    is_appended = any(child.type == "+=" for child in assignment.children)
    text = literal(parsed, node) if node else ""
    value = None if text is None or is_appended else untyped(text)
    return Fact(name, "variable", first_line(assignment), last_line(assignment), value)
