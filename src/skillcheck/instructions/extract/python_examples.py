"""Imports, attributes and calls in Python, fenced or inline."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from skillcheck.errors import Unreadable
from skillcheck.instructions.claims import CallClaim, DottedClaim, ImportClaim, Stance, Token
from skillcheck.instructions.document import Block, Mention
from skillcheck.instructions.extract.names import add_name
from skillcheck.instructions.extract.reading import Reading
from skillcheck.instructions.shapes import is_stand_in
from skillcheck.plumbing.syntax import Parsed, descendants

if TYPE_CHECKING:
    from tree_sitter import Node

LANGUAGES = ("python", "py", "python3", "pycon")

_IMPORT = re.compile(r"^\s*(?:from [\w.]+ import |import [\w.]+(?: as \w+)?$)", re.MULTILINE)
_PROMPT = re.compile(r"^[ \t]*>>>", re.MULTILINE)
_ENVIRONMENT = re.compile(rb"(?:environ(?:\.\w+)?|getenv)[(\[]$")
_ELISION = re.compile(r"\.\.\.|…|#")
_SIGNATURE_HEADER = re.compile(r"function|signature|method|\bapi\b")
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
    examples: list[tuple[Block, Mention | None]] = [
        (fence, None)
        for fence in reading.fences(*LANGUAGES, "")
        if fence.label or _IMPORT.search(fence.text)
    ]
    for mention in reading.mentions:
        shape = reading.names.get(mention)
        has_arguments = shape and shape.rest[:1] == "(" and not shape.is_cpp and not shape.sigil
        if has_arguments or (not shape and _IMPORT.match(mention.text)):
            examples.append((mention.sentence.block, mention))
    for block, inline in examples:
        try:
            _Example(reading, block, inline).read()
        except Unreadable as error:
            reading.skipped.append((block, str(error)))


def _shows_arguments(row: Block) -> bool:
    calls = [other.mentions[0].text for other in row.table[1:50] if other.mentions]
    return 2 * sum(bool(re.search(r"\([^)]", call)) for call in calls) > len(calls)


class _Example:
    def __init__(self, reading: Reading, block: Block, mention: Mention | None) -> None:
        self.reading, self.block, self.mention = reading, block, mention
        self.start = (mention or block).start
        source = _PROMPT.sub(lambda prompt: " " * len(prompt[0]), (mention or block).text)
        # One byte a character, so that byte offsets are offsets into the document.
        self.code = Parsed("python", source.encode("ascii", "replace"))
        self.variables: set[str] = set()
        self.instances: dict[str, tuple[Token, ...] | None] = {}

    def token(self, node: Node) -> Token:
        return Token(self.code.text(node), self.start + node.start_byte)

    def stance(self, node: Node) -> Stance:
        if self.mention:
            return self.reading.stance(self.mention)
        return self.reading.fenced_stance(self.block, self.start + node.start_byte)

    def read(self) -> None:
        kinds = ("import_statement", "import_from_statement", "parameters", "lambda_parameters")
        nodes = list(
            descendants(
                self.code.root, *kinds, *_BINDING_FIELDS, "call", "attribute", "decorator", "string"
            )
        )
        for node in nodes:
            if node.type.startswith("import"):
                self._read_import(node)
            elif node.type in _BINDING_FIELDS or node.type.endswith("parameters"):
                self._read_binding(node)
        self.reading.defined |= self.variables
        inner = {
            child.id
            for node in nodes
            if node.type in ("call", "attribute")
            for child in node.named_children[:1]
        }
        for node in nodes:
            if node.type == "call":
                self._read_call(node)
            elif self.mention is None and node.type == "attribute" and node.id not in inner:
                self._read_use(node, "plain")
            elif node.type == "string" and self.mention is None:
                self._read_string(node)
            elif node.type == "decorator" and node.named_children[0].type == "identifier":
                self._read_use(node.named_children[0], "decorator")

    def _read_string(self, node: Node) -> None:
        text = self.code.text(node)[1:-1]
        if text.isupper() and text.isidentifier():
            before = self.code.source[max(0, node.start_byte - 20) : node.start_byte]
            is_variable = bool(_ENVIRONMENT.search(before))
            name = Token(text, self.start + node.start_byte + 1)
            claim = add_name(
                self.reading, self.block, name, self.stance(node), loose=not is_variable
            )
            claim.role = "variable" if is_variable else "plain"

    def _read_binding(self, node: Node) -> None:
        if node.type.endswith("parameters"):
            targets = [(child.named_children or [child])[0] for child in node.named_children]
        else:
            field = node.child_by_field_name(_BINDING_FIELDS[node.type])
            targets = [field] if field and field.type not in ("attribute", "subscript") else []
        names = [self.code.text(n) for part in targets for n in descendants(part, "identifier")]
        value = node.child_by_field_name("right") if node.type == "assignment" else None
        for name in names:
            is_built = value is not None and value.type == "call" and len(names) == 1
            made_by = self._chain(value.named_children[0]) if value and is_built else None
            self.instances[name] = None if name in self.variables else made_by
            self.variables.add(name)

    def _read_import(self, node: Node) -> None:
        source = node.child_by_field_name("module_name")
        if (source and source.type != "dotted_name") or node.has_error:
            return
        for entry in node.children_by_field_name("name"):
            name = self.token(entry.child_by_field_name("name") or entry)
            module = self.token(source) if source else name
            alias = self.code.field(entry, "alias")
            if source:
                self.reading.imports[alias or name.text] = f"{module.text}.{name.text}"
            else:
                top = name.text.partition(".")[0]
                self.reading.imports[alias or top] = name.text if alias else top
            if not is_stand_in(f"{module.text}.{name.text}"):
                claim = ImportClaim(block=self.block, start=name.start, end=name.end, module=module)
                claim.name, claim.stance = name if source else None, self.stance(node)
                self.reading.add(claim)
            if source and self.mention is None:
                used = add_name(self.reading, self.block, name, self.stance(node), loose=True)
                used.qualifier = module.text.partition(".")[0]

    def _chain(self, node: Node) -> tuple[Token, ...] | None:
        parts = []
        while node.type == "attribute" and len(node.named_children) == 2:
            node, member = node.named_children
            parts.append(self.token(member))
        return (self.token(node), *parts[::-1]) if node.type == "identifier" else None

    def _read_use(self, node: Node, role: str) -> None:
        parts = self._chain(node)
        if parts is None:
            return
        stance = self.stance(node)
        for part in parts:
            is_decorator = role == "decorator"
            claim = add_name(self.reading, self.block, part, stance, loose=not is_decorator)
            claim.qualifier = "" if part is parts[0] else parts[0].text
            if is_decorator:
                claim.role, claim.start = "decorator", claim.start - 1
            elif role == "call" and part is parts[-1]:
                claim.role = "call"
        if len(parts) > 1:
            self._add(
                DottedClaim(block=self.block, start=parts[0].start, end=parts[-1].end, parts=parts),
                stance,
            )

    def _add(self, claim: DottedClaim, stance: Stance) -> None:
        """A method of `x = Class()` is looked up on the class; other variables are unknown."""
        head = claim.parts[0].text
        if made_by := self.instances.get(head):
            if len(claim.parts) != 2 or made_by[0].text in self.variables:
                return
            claim.parts, claim.on_instance = (*made_by, claim.parts[1]), True
        elif head in self.variables:
            return
        if not any(is_stand_in(part.text) for part in claim.parts):
            claim.stance = stance
            self.reading.add(claim)

    def _read_call(self, node: Node) -> None:
        function, arguments = node.named_children[0], node.named_children[-1]
        parts = self._chain(function)
        if parts is None or arguments.type != "argument_list":
            return
        if self.mention is None:
            self._read_use(function, "call")
        claim = CallClaim(block=self.block, start=parts[0].start, end=parts[-1].end, parts=parts)
        given = [child for child in arguments.named_children if child.type != "comment"]
        named = [child for child in given if child.type == "keyword_argument"]
        claim.keywords = tuple(self.token(child.named_children[0]) for child in named)
        claim.positional = tuple(
            self.code.text(child)[:80] for child in given if child not in named
        )
        is_whole = not arguments.has_error and not any("splat" in child.type for child in given)
        is_whole = is_whole and not _ELISION.search(
            self.code.source[arguments.start_byte : arguments.end_byte][:2000].decode()
        )
        if self.mention:
            sentence = self.mention.sentence
            is_listed = not self.mention.before and _SIGNATURE_HEADER.search(sentence.header)
            # Where most rows show no arguments, empty parentheses only mark a function.
            is_spelt_out = bool(is_listed) and (bool(given) or _shows_arguments(self.block))
            claim.signature = is_spelt_out and node.start_byte == sentence.column == 0
        claim.complete = is_whole and (self.mention is None or claim.signature)
        self.reading.calls.setdefault(self.block, []).append(claim)
        if claim.complete or claim.keywords:
            self._add(claim, self.stance(node))
