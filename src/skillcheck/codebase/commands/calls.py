"""A Python call as syntax: its arguments, and those among them that are literals."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skillcheck.codebase.facts import Fact
from skillcheck.codebase.providers.python_runtime import string_of
from skillcheck.codebase.providers.trees import parts_of, value_of
from skillcheck.codebase.source import SourceFile
from skillcheck.plumbing.syntax import Parsed, first_line, last_line

if TYPE_CHECKING:
    from tree_sitter import Node


def definition_of(file: SourceFile, fact: Fact) -> Node | None:
    """The syntax of a function or class of a file's outline."""
    code = file.python_syntax
    pending = [code.root]
    for node in pending:
        if node.type.endswith("definition") and code.field(node, "name") == fact.name:
            return node
        pending += [
            n for n in node.named_children if first_line(n) <= fact.end_line <= last_line(n)
        ]
    return None


def decorators_of(definition: Node) -> list[Node]:
    holder = definition.parent
    marks = parts_of(holder)[:-1] if holder and holder.type == "decorated_definition" else []
    return [mark.named_children[0] for mark in marks]


class Call:
    """A decorator without parentheses is a call without arguments."""

    def __init__(self, file: SourceFile, code: Parsed, node: Node) -> None:
        self.file, self.code, self.line = file, code, first_line(node)
        self.end_line = last_line(node)
        self.function = node.child_by_field_name("function") or node
        self.callee = code.text(self.function)
        self.name = self.callee.rpartition(".")[2]
        given = parts_of(node.child_by_field_name("arguments"))
        self.positional = [
            n for n in given if n.type not in ("keyword_argument", "dictionary_splat")
        ]
        self.keywords = {
            code.field(n, "name"): n.named_children[-1]
            for n in given
            if n.type == "keyword_argument"
        }
        self.splats = [n for n in given if n.type == "dictionary_splat"]

    @property
    def where(self) -> str:
        return f"{self.file.path}:{self.line}"

    def text(self, keyword: str) -> str:
        return self.code.text(self.keywords.get(keyword))

    def string(self, node: Node | None) -> str | None:
        return string_of(self.code, node) if node else None

    def strings(self, node: Node | None) -> list[str] | None:
        """The entries of a literal collection, or of a constant that nothing changes."""
        if node and node.type == "identifier":
            node = self._constant(self.code.text(node))
        if node is None or node.type not in ("list", "tuple", "set"):
            return None
        entries = [self.string(entry) for entry in parts_of(node)]
        return None if None in entries else [entry or "" for entry in entries]

    def _constant(self, name: str) -> Node | None:
        uses = [use.after.lstrip(b" ") for use in self.file.uses(name)]
        if sum(after.startswith((b"=", b":", b".", b"+=", b"|=")) for after in uses) != 1:
            return None
        bindings = (node for top in self.code.root.named_children for node in top.named_children)
        binding = next((b for b in bindings if self.code.field(b, "left") == name), None)
        return binding and binding.child_by_field_name("right")

    def option(self, name: str, trait: str, choices: list[str] | None) -> Fact:
        default = self.keywords.get("default")
        members = tuple(Fact(c, "key", self.line, self.end_line) for c in choices or ())
        value = value_of(self.code, default) if default else None
        traits = (trait,) if trait else ()
        return Fact(name, "option", self.line, self.end_line, value, members, traits=traits)
