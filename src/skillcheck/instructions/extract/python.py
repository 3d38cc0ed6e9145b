"""Imports, attributes and calls in Python, fenced or inline."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from skillcheck.errors import Unreadable
from skillcheck.instructions.document import Block, Mention
from skillcheck.instructions.extract.pieces import add_pieces
from skillcheck.instructions.reading import Reading
from skillcheck.instructions.references import Arguments, Form, Role, Token
from skillcheck.instructions.shapes import IDENTIFIER, is_distinctive, tokens
from skillcheck.plumbing.syntax import Parsed, descendants

if TYPE_CHECKING:
    from tree_sitter import Node

_LANGUAGES = ("python", "py", "python3", "pycon")
_IMPORT = re.compile(r"^[ \t]*(?:from [\w.]+ import |import [\w.]+(?: as \w+)?$)", re.MULTILINE)
_ENVIRONMENT = (b"environ[", b"environ.get(", b"getenv(", b"setdefault(")
_BINDING_FIELDS = {
    "function_definition": "name",
    "class_definition": "name",
    "assignment": "left",
    "for_statement": "left",
    "for_in_clause": "left",
    "named_expression": "name",
    "as_pattern": "alias",
}


def extract(reading: Reading) -> None:
    fences = (f for f in reading.fences(*_LANGUAGES, "") if f.label or _IMPORT.search(f.text))
    spans = (mention for mention in reading.mentions if _IMPORT.match(mention.text))
    examples: list[Block | Mention] = [*fences, *spans]
    for where in examples:
        reading.parsed.add(where)
        read_example(reading, where, Token(where.text, where.start))


def read_example(reading: Reading, where: Block | Mention, source: Token) -> None:
    try:
        example = _Example(reading, where, source)
    except Unreadable as error:
        block = where.sentence.block if isinstance(where, Mention) else where
        reading.skipped.append((block, str(error)))
    else:
        example.read()


def _parse(text: str) -> Parsed:
    # One byte a character, so that byte offsets are offsets into the document.
    return Parsed("python", text.replace(">>> ", "    ").encode("ascii", "replace"))


def arguments_in(mention: Mention, call: Token) -> Arguments | None:
    """The arguments of a call in a code span. Only a table of signatures gives them all."""
    sentence = mention.sentence
    is_listed = not mention.before and sentence.column == 0 and _lists_signatures(sentence.block)
    if call.text == "()":
        return Arguments(complete=is_listed, signature=is_listed)
    code = _parse(f"f{call.text}")
    node = next(descendants(code.root, "argument_list"), None)
    arguments = _arguments(code, node, call.start - 1) if node else None
    return arguments and arguments._replace(
        complete=arguments.complete and is_listed, signature=is_listed
    )


def _lists_signatures(row: Block) -> bool:
    """Where most rows show no arguments, empty parentheses only mark a function."""
    header = row.sentences[0].header if row.table else ""
    if not any(word in header for word in ("function", "signature", "method", "api")):
        return False
    calls = [other.mentions[0].text for other in row.table[1:50] if other.mentions]
    return 2 * sum("(" in call.replace("()", "") for call in calls) > len(calls)


def _arguments(code: Parsed, node: Node, start: int) -> Arguments:
    given = [child for child in node.named_children if child.type != "comment"]
    named = [child.named_children[0] for child in given if child.type == "keyword_argument"]
    text = code.text(node)[:2000]
    # A sketch in the shape of a call names no parameter.
    named = [] if node.has_error and "<" not in text and "{" not in text else named
    is_cut = node.has_error or any(mark in text for mark in ("...", "?", "#"))
    is_cut = is_cut or any("splat" in child.type for child in given)
    return Arguments(
        tuple(code.text(child)[:80] for child in given if child.type != "keyword_argument"),
        tuple(Token(code.text(name), start + name.start_byte) for name in named),
        complete=not is_cut,
        is_cut=is_cut,
    )


class _Example:
    def __init__(self, reading: Reading, where: Block | Mention, source: Token) -> None:
        self.reading, self.where, self.start = reading, where, source.start
        self.code = _parse(source.text)
        self.variables: set[str] = set()
        self.instances: dict[str, tuple[Token, ...] | None] = {}

    def token(self, node: Node) -> Token:
        """From the document, since the parser was given only ASCII."""
        start, end = self.start + node.start_byte, self.start + node.end_byte
        return Token(self.reading.document.plain[start:end], start)

    def read(self) -> None:
        kinds = ("import_statement", "import_from_statement", "parameters", "lambda_parameters")
        uses = ("call", "attribute", "decorator", "string_content", "keyword_argument")
        nodes = list(descendants(self.code.root, *kinds, *_BINDING_FIELDS, *uses))
        for node in nodes:
            if node.type.startswith("import"):
                self._read_import(node)
            elif node.type in _BINDING_FIELDS or node.type.endswith("parameters"):
                self._read_binding(node)
        self.reading.defined |= self.variables
        holders = (node for node in nodes if node.type in ("call", "attribute"))
        inner = {child.id for node in holders for child in node.named_children[:1]}
        for node in nodes:
            first = node.named_children[0] if node.named_children else node
            if node.type == "call":
                self._read_use(first, Role.CALL, node.named_children[-1])
            elif node.type == "attribute" and node.id not in inner:
                self._read_use(node, Role.PLAIN)
            elif node.type == "string_content":
                self._read_string(node)
            elif node.type == "decorator" and first.type == "identifier":
                self._read_use(first, Role.DECORATOR)
            elif node.type == "keyword_argument" and is_distinctive(self.code.text(first)):
                self._read_keyword(node, first)

    def _read_keyword(self, argument: Node, name: Node) -> None:
        call = argument.parent.parent if argument.parent else None
        receiver = self.code.field(call, "function").partition(".")[0] if call else ""
        self.reading.add(Form.NAME, self.where, self.token(name), is_piece=True, receiver=receiver)

    def _read_string(self, node: Node) -> None:
        string = self.token(node)
        before = self.code.source[max(0, node.start_byte - 20) : node.start_byte - 1]
        if string.text.isupper() and string.text.isidentifier() and before.endswith(_ENVIRONMENT):
            self.reading.add(Form.NAME, self.where, string, role=Role.VARIABLE)
        elif " " not in string.text:
            add_pieces(self.reading, self.where, *string)

    def _read_binding(self, node: Node) -> None:
        if node.type.endswith("parameters"):
            targets = [(child.named_children or [child])[0] for child in node.named_children]
        else:
            field = node.child_by_field_name(_BINDING_FIELDS[node.type])
            targets = [field] if field and field.type not in ("attribute", "subscript") else []
        names = [self.token(n) for part in targets for n in descendants(part, "identifier")]
        value = node.child_by_field_name("right") if node.type == "assignment" else None
        for name in names:
            is_built = value is not None and value.type == "call" and len(names) == 1
            made_by = self._chain(value.named_children[0]) if value and is_built else None
            self.instances[name.text] = None if name.text in self.variables else made_by
            self.variables.add(name.text)
            if is_distinctive(name.text) and (value or node.type.endswith("definition")):
                assigned = self.token(value) if value and len(names) == 1 else None
                fields = {"role": Role.DECLARATION, "is_piece": True, "assigned": assigned}
                shown = self._parameters(node) if node.type == "function_definition" else None
                self.reading.add(Form.NAME, self.where, name, None, arguments=shown, **fields)

    def _parameters(self, function: Node) -> Arguments | None:
        """A definition that an example shows is read as a call that names each parameter."""
        listed = function.child_by_field_name("parameters")
        if listed is None:
            return None
        entries = ((entry.named_children or [entry])[0] for entry in listed.named_children)
        names = (self.token(entry) for entry in entries if entry.type == "identifier")
        text = self.code.text(listed)
        if listed.has_error or "*" in text.replace("*,", ""):
            return None
        keywords = tuple(name for name in names if name.text not in ("self", "cls"))
        return Arguments(keywords=keywords, complete="..." not in text and "#" not in text)

    def _read_import(self, node: Node) -> None:
        source = node.child_by_field_name("module_name")
        if (source and source.type != "dotted_name") or node.has_error:
            return
        module = tokens(IDENTIFIER, *self.token(source)) if source else ()
        for entry in node.children_by_field_name("name"):
            name = self.token(entry.child_by_field_name("name") or entry)
            parts = (*module, *tokens(IDENTIFIER, *name))
            alias = self.code.field(entry, "alias")
            bound = parts if source or alias else parts[:1]
            if parts and not self.reading.document.plain.startswith(("{", "<"), name.end):
                self.reading.imports[alias or bound[-1].text] = ".".join(p.text for p in bound)
                self.reading.add(Form.NAME, self.where, parts, name, role=Role.IMPORT)

    def _chain(self, node: Node) -> tuple[Token, ...] | None:
        parts = []
        while node.type == "attribute" and len(node.named_children) == 2:
            node, member = node.named_children
            parts.append(self.token(member))
        chain = (self.token(node), *parts[::-1])
        # The parser completes `a.` with an empty name.
        return chain if node.type == "identifier" and all(part.text for part in chain) else None

    def _read_use(self, node: Node, role: Role, given: Node | None = None) -> None:
        """A method of `x = Class()` is looked up on the class."""
        parts = self._chain(node)
        if parts is None or self.reading.document.plain.startswith("{", parts[-1].end):
            return
        start = parts[0].start - (role is Role.DECORATOR)
        subject = Token(self.reading.document.plain[start : parts[-1].end], start)
        made_by = self.instances.get(parts[0].text) if len(parts) == 2 else None
        on_instance = made_by is not None and made_by[0].text not in self.variables
        has_arguments = given is not None and given.type == "argument_list"
        self.reading.add(
            Form.NAME,
            self.where,
            (*made_by, parts[1]) if made_by and on_instance else parts,
            subject,
            role=role,
            is_piece=role is not Role.DECORATOR,
            arguments=_arguments(self.code, given, self.start) if given and has_arguments else None,
            on_instance=on_instance,
        )
