"""The names that Python code makes as it runs, which no statement binds."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from skillcheck.codebase.facts import Fact, Kind
from skillcheck.codebase.providers.trees import parts_of, unwrapped
from skillcheck.plumbing.syntax import Parsed, first_line, last_line

if TYPE_CHECKING:
    from tree_sitter import Node

COMPOUND = {
    *("if_statement", "try_statement", "with_statement", "for_statement", "while_statement"),
    *("match_statement", "elif_clause", "else_clause", "except_clause", "finally_clause"),
    *("case_clause", "block", "ERROR"),
}
COLLECTIONS = ("dictionary", "set", "list", "tuple")
_MUTATORS = ("add", "append", "clear", "extend", "insert", "pop", "popitem", "setdefault", "update")
# A name, and what follows it where it reaches the module's own namespace.
_MODULE_MAKERS = {
    "globals": (b"()",),
    "exec": (b"(",),
    "sys": (b".modules[", b".meta_path"),
    "__path__": (b"",),
    "global_enum": (b"",),
}
_ALIAS = re.compile(
    rb"""sys\.modules\[(?:["']\w+|f["']\{__name__\}|__name__ \+ ["'])"""
    rb"""(?:\.\w+)*\.(?P<name>\w+)["']\] = """
    rb"""(?:sys\.modules\[["'](?P<module>[\w.]+)["']\]|(?P<variable>[\w.]+))[ \t]*(?:#|\r?$)""",
    re.MULTILINE,
)
_HANDS_OVER = re.compile(rb"^[\w.]+\(\s*__name__\s*[,)](?!\.)", re.MULTILINE)
_CLASS_MAKERS = ("setattr", "__setattr__", "__dict__", "vars", "locals", "exec")


def mentions(parsed: Parsed, word: str, within: Node) -> Iterator[Node]:
    """The tokens that are this word. Searching the bytes is far quicker than walking the tree."""
    wanted, end = word.encode(), within.start_byte
    while (start := parsed.source.find(wanted, end, within.end_byte)) >= 0:
        end = start + len(wanted)
        node = within.descendant_for_byte_range(start, end)
        if node and node.byte_range == (start, end) and node.type in ("identifier", word):
            yield node


def string_of(parsed: Parsed, node: Node) -> str | None:
    """The content of a string literal with nothing interpolated."""
    parts = node.named_children
    is_plain = node.type == "string" and len(parts) == 3 and parts[1].type == "string_content"
    return parsed.text(parts[1]) if is_plain else None


def parameter_name(parsed: Parsed, node: Node) -> str:
    """With its stars."""
    has_more = node.type in ("typed_parameter", "default_parameter", "typed_default_parameter")
    return parsed.text(node.named_child(0) if has_more else node)


def is_changed(parsed: Parsed, mention: Node) -> bool:
    """Whether the name is bound here, or what it holds is altered."""
    parent = mention.parent
    if parent and parent.type == "attribute":
        return parsed.field(parent, "attribute") in _MUTATORS
    if parent and parent.type == "subscript" and parent.child_by_field_name("value") == mention:
        mention, parent = parent, parent.parent
    if parent is None or parent.type in ("delete_statement", "pattern_list", "tuple_pattern"):
        return True
    return parent.type.endswith("assignment") and parent.child_by_field_name("left") == mention


def why_class_is_open(parsed: Parsed, node: Node, members: Sequence[Fact]) -> str:
    if any(member.name in ("__getattr__", "__getattribute__") for member in members):
        return "it has a __getattr__"
    if any(next(mentions(parsed, word, node), None) for word in _CLASS_MAKERS):
        return "it makes attributes at run time"
    return ""


def made_by_module(parsed: Parsed, members: Sequence[Fact]) -> tuple[list[Fact], str]:
    """The names that its `__getattr__` looks up, and why there may be others."""
    hooks = [member for member in members if member.name == "__getattr__"]
    # A __getattr__ may store what it has loaded in globals(), and a __dir__ may list them.
    exempt = hooks + [member for member in members if member.name == "__dir__"]
    for line in _namespace_uses(parsed, members):
        if not any(hook.line <= line <= hook.end_line for hook in exempt):
            return [], "it makes names at run time"
    if _HANDS_OVER.search(parsed.source):
        return [], "it hands its name to a function, which may replace it"
    if not hooks:
        return [], ""
    statements = unwrapped(parsed.root, COMPOUND)
    hook = next((node for node in statements if first_line(node) == hooks[0].line), None)
    keys = _looked_up(parsed, hook) if hook and len(hooks) == 1 else None
    if keys is None:
        return [], "it has a __getattr__"
    return [
        Fact(name, "variable", first_line(key), last_line(key), traits=("lazy",))
        for key in keys
        if (name := string_of(parsed, key))
    ], ""


def module_aliases(parsed: Parsed) -> Iterator[Fact]:
    """The submodules that `sys.modules["package.name"] = module` adds or replaces."""
    for node in mentions(parsed, "sys", parsed.root) if b"sys.modules[" in parsed.source else ():
        if found := _ALIAS.match(parsed.source, node.start_byte):
            name, line = found["name"].decode(), first_line(node)
            kind: Kind = "import" if found["module"] else "variable"
            value = (found["module"] or found["variable"]).decode()
            yield Fact(name, kind, line, line, value, traits=("module-alias",))


def _namespace_uses(parsed: Parsed, members: Sequence[Fact]) -> Iterator[int]:
    aliases = {alias.line for alias in module_aliases(parsed)}
    for word, endings in _MODULE_MAKERS.items():
        for node in mentions(parsed, word, parsed.root):
            is_anothers = word == "__path__" and parsed.source.endswith(b".", 0, node.start_byte)
            is_exempt = is_anothers or first_line(node) in aliases
            if parsed.source.startswith(endings, node.end_byte) and not is_exempt:
                yield first_line(node)
    functions = [member for member in members if member.kind in ("function", "class")]
    for word in ("locals", "vars"):
        for node in mentions(parsed, word, parsed.root):
            line = first_line(node)
            is_call = parsed.source.startswith(b"()", node.end_byte)
            if is_call and not any(f.line <= line <= f.end_line for f in functions):
                yield line


def _looked_up(parsed: Parsed, hook: Node) -> list[Node] | None:
    """The keys of a `__getattr__` that knows the names in some literals and refuses all others."""
    parameters = parts_of(hook.child_by_field_name("parameters"))
    if len(parameters) != 1:
        return None
    name = parameter_name(parsed, parameters[0])
    keys: list[Node] = []
    # A variable that holds `TABLE.get(name)`, with its tables.
    fetched: dict[str, list[Node]] = {}
    for statement in parts_of(hook.child_by_field_name("body")):
        if statement.type == "raise_statement":
            return keys
        if statement.type == "expression_statement":
            step = statement.named_children[0]
            fetched[parsed.field(step, "left")] = _consulted(parsed, step, name)
        elif statement.type == "if_statement":
            for clause in (statement, *statement.children_by_field_name("alternative")):
                if clause.type == "else_clause":
                    return keys if _raises(clause.child_by_field_name("body")) else None
                tables, is_hit = _tested(parsed, clause, name, fetched)
                listed = [_keys(parsed, table) for table in tables]
                if not listed or None in listed:
                    return None
                keys += [key for some in listed for key in some or ()]
                if not is_hit:
                    return keys if _raises(clause.child_by_field_name("consequence")) else None
        elif not statement.type.startswith(("import", "global")):
            return None
    return None


def _consulted(parsed: Parsed, assignment: Node, name: str) -> list[Node]:
    """The tables in `x = A.get(name) or B.get(name)`; none if it does anything else."""
    value = assignment.child_by_field_name("right")
    tables = []
    operands = [value, *unwrapped(value, ("boolean_operator",))] if value else []
    for call in operands if value and value.type == "boolean_operator" else operands[:1]:
        method = call.child_by_field_name("function")
        table = method.child_by_field_name("object") if method else None
        if table and parsed.text(call).endswith(f".get({name})"):
            tables.append(table)
        elif call.type != "boolean_operator":
            return []
    return tables


def _raises(block: Node | None) -> bool:
    return [statement.type for statement in parts_of(block)] == ["raise_statement"]


def _tested(
    parsed: Parsed, clause: Node, name: str, fetched: dict[str, list[Node]]
) -> tuple[list[Node], bool]:
    """The tables that a condition consults, and whether it holds for a name in them."""
    test = clause.child_by_field_name("condition")
    if test is None or test.type != "comparison_operator" or len(parts_of(test)) != 2:
        return fetched.get(parsed.text(test), []), True
    left, right = parts_of(test)
    operator = parsed.field(test, "operators")
    if parsed.text(left) == name and operator in ("in", "==", "not in", "!="):
        return [right], operator in ("in", "==")
    if right.type == "none":
        return fetched.get(parsed.text(left), []), operator in ("is not", "!=")
    return [], True


def _keys(parsed: Parsed, table: Node) -> list[Node] | None:
    if table.type == "identifier":
        uses = mentions(parsed, parsed.text(table), parsed.root)
        changes = [use.parent for use in uses if is_changed(parsed, use)]
        only = changes[0] if len(changes) == 1 else None
        table = (only.child_by_field_name("right") if only else None) or table
    entries = parts_of(table) if table.type in COLLECTIONS else [table]
    keys = [entry.child_by_field_name("key") or entry for entry in entries]
    return keys if all(string_of(parsed, key) for key in keys) else None
