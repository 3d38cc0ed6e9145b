"""The names that a module or a class binds."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from skillcheck.codebase.source import SourceFile
from skillcheck.plumbing.syntax import Parsed, descendants, first_line, recently_parsed

if TYPE_CHECKING:
    from tree_sitter import Node

_COMPOUND = re.compile(r"(?:if|try|with|for|while)_statement|\w+_clause|block|ERROR")
_DYNAMIC = re.compile(
    rb"\b(?:globals|locals|vars)\(\)\s*(?:\[|\.update|\.setdefault|\)|,)|sys\.modules\[|sys\.meta_path"
    rb"|\bexec\(|\b__path__\b"
)


class Imported(NamedTuple):
    """`from ..a import b` has level 2 and the parts a, b."""

    level: int
    parts: tuple[str, ...]
    node: Node


@dataclass
class Scope:
    bindings: dict[str, list[Node | Imported]] = field(default_factory=dict)
    stars: list[Imported] = field(default_factory=list)


@dataclass(eq=False)
class Module:
    """A .py file, or a folder with or without an __init__.py. `folder` holds its submodules."""

    file: SourceFile
    folder: str | None

    @cached_property
    def parsed(self) -> Parsed:
        return recently_parsed("python", self.file.data)

    @cached_property
    def scope(self) -> Scope:
        return read_scope(self.parsed, self.parsed.root)

    @cached_property
    def exported(self) -> frozenset[str] | None:
        """`__all__`, if it is one list of strings."""
        bound = self.scope.bindings.get("__all__", [])
        if (
            len(bound) != 1
            or isinstance(bound[0], Imported)
            or self.file.code.count(b"__all__") > 1
        ):
            return None
        listed = bound[0].child_by_field_name("right")
        entries = (
            [node for node in listed.named_children if node.type != "comment"] if listed else []
        )
        if not entries or any(entry.type != "string" for entry in entries):
            return None
        return frozenset(self.parsed.text(entry).strip("\"'") for entry in entries)

    @cached_property
    def _is_dynamic(self) -> bool:
        """A __getattr__ that stores what it has loaded in globals() does not count."""
        hooks = self.scope.bindings.get("__getattr__", [])
        places = (found.start() for found in _DYNAMIC.finditer(self.file.code))
        is_outside = (not any(_holds(hook, place) for hook in hooks) for place in places)
        return any(is_outside) or self.parsed.root.has_error

    def plainly_lacks(self, name: str) -> bool:
        """Told from the text alone, which spares parsing each module of a run of `import *`."""
        data = self.file.data
        is_plain = self.folder is None and not re.search(rb"import\s*\*|__getattr__", data)
        return is_plain and name.encode() not in data and not _DYNAMIC.search(data)

    def why_open(self, name: str) -> str | None:
        """Why this module may have a name that no statement in it binds."""
        code = self.file.code
        hooks = self.scope.bindings.get("__getattr__", [])
        if self._is_dynamic:
            return "the module makes names at run time"
        if re.search(rb"\bglobal [\w, ]*\b%s\b" % re.escape(name.encode()), code):
            return "a function sets it as a global"
        is_quoted = re.search(rb"[\"']%s[\"']" % re.escape(name.encode()), code)
        if hooks and (is_quoted or not all(map(self._is_lookup_table, hooks))):
            return "the module has a __getattr__"
        return None

    def _is_lookup_table(self, hook: Node | Imported) -> bool:
        """A __getattr__ that knows only the names in a literal, and refuses all others."""
        if isinstance(hook, Imported):
            return False
        text = self.parsed.text(hook)
        if "raise AttributeError" not in text or re.search(r"\btry:|hasattr|with\(|\bfor\b", text):
            return False
        tables = re.findall(r"\bin (\w+)|(\w+)\.get\(", text)
        nodes = [n for pair in tables for n in self.scope.bindings.get("".join(pair), [None])]
        values = [
            None if n is None or isinstance(n, Imported) else n.child_by_field_name("right")
            for n in nodes
        ]
        are_literal = all(
            v
            and v.type in ("dictionary", "set", "list", "tuple")
            and "**" not in self.parsed.text(v)
            for v in values
        )
        return are_literal and bool(tables or re.search(r"== [\"']", text))


def _holds(node: Node | Imported, offset: int) -> bool:
    return not isinstance(node, Imported) and node.start_byte <= offset < node.end_byte


@dataclass(frozen=True)
class Symbol:
    """A function, class or assignment. `owner` is the class that it was reached through."""

    module: Module
    node: Node
    owner: Symbol | None = None

    @property
    def is_class(self) -> bool:
        return self.node.type == "class_definition"

    @property
    def is_function(self) -> bool:
        return self.node.type == "function_definition"

    @property
    def name(self) -> str:
        return self.field("name") or self.field("left")

    @property
    def line(self) -> int:
        return first_line(self.node)

    @property
    def text(self) -> str:
        return self.module.parsed.text(self.node)

    def field(self, name: str) -> str:
        return self.module.parsed.field(self.node, name)

    @property
    def decorators(self) -> list[str]:
        """Each as written, without the @."""
        siblings = self.node.parent.named_children if self.node.parent else []
        is_decorated = self.node.parent and self.node.parent.type == "decorated_definition"
        nodes = [node for node in siblings if node.type == "decorator"] if is_decorated else []
        return [self.module.parsed.text(node.named_children[0]) for node in nodes]

    @property
    def bases(self) -> list[str]:
        listed = self.node.child_by_field_name("superclasses")
        nodes = [node for node in listed.named_children if node.type != "comment"] if listed else []
        return [self.module.parsed.text(node).partition("[")[0] for node in nodes]

    @property
    def members(self) -> Scope:
        body = self.node.child_by_field_name("body")
        return read_scope(self.module.parsed, body) if body else Scope()


def read_scope(parsed: Parsed, body: Node) -> Scope:
    scope = Scope()
    pending = body.named_children[::-1]
    while pending:
        node = pending.pop()
        for name, binding in _bound_by(parsed, node):
            if name == "*" and isinstance(binding, Imported):
                scope.stars.append(binding)
            else:
                scope.bindings.setdefault(name, []).append(binding)
        is_wrapper = node.type in ("expression_statement", "decorated_definition", "assignment")
        if is_wrapper or _COMPOUND.fullmatch(node.type):
            pending += node.named_children[::-1]
    return scope


def _bound_by(parsed: Parsed, node: Node) -> Iterator[tuple[str, Node | Imported]]:
    if node.type in ("function_definition", "class_definition"):
        yield parsed.field(node, "name"), node
    elif node.type in ("assignment", "for_statement", "type_alias_statement"):
        target = node.child_by_field_name("left")
        if target and target.type not in ("attribute", "subscript"):
            yield from ((parsed.text(name), node) for name in descendants(target, "identifier"))
    elif node.type in ("import_statement", "import_from_statement"):
        written = parsed.field(node, "module_name")
        level = len(written) - len(written.lstrip("."))
        source = tuple(filter(None, written.split(".")))
        if any(child.type == "wildcard_import" for child in node.named_children):
            yield "*", Imported(level, source, node)
        for entry in node.children_by_field_name("name"):
            parts = tuple((parsed.field(entry, "name") or parsed.text(entry)).split("."))
            alias = parsed.field(entry, "alias")
            yield (
                alias or parts[0],
                Imported(level, source + (parts if alias else parts[:1]), entry),
            )
