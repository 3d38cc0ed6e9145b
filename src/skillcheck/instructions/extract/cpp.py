"""What only a parser sees in C, C++ and HIP: declarations, arguments and the types of variables.

It runs last, and adds this to the references that the other extractors have made.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from skillcheck.errors import Unreadable
from skillcheck.instructions.document import Block, Mention
from skillcheck.instructions.reading import Reading
from skillcheck.instructions.references import Arguments, Form, Role, Token
from skillcheck.instructions.shapes import IDENTIFIER, is_distinctive, tokens
from skillcheck.plumbing.syntax import Parsed, descendants

if TYPE_CHECKING:
    from tree_sitter import Node

LANGUAGES = ("cpp", "c++", "c", "cuda", "hip", "cu")
_QUALIFIERS = ("__global__", "__device__", "__host__", "__forceinline__", "__restrict__")
_NAMES = ("identifier", "field_identifier", "qualified_identifier")
_VARIABLES = ("declaration", "parameter_declaration", "for_range_loop")


def extract(reading: Reading) -> None:
    examples: list[Block | Mention] = [
        *reading.fences(*LANGUAGES),
        *(m for m in reading.mentions if m not in reading.parsed and _may_declare(m.text)),
    ]
    if not examples:
        return
    known = {r.end: at for at, r in enumerate(reading.references) if r.form is Form.NAME}
    for where in examples:
        try:
            _Example(reading, where, known).read()
        except Unreadable as error:
            block = where.sentence.block if isinstance(where, Mention) else where
            reading.skipped.append((block, str(error)))


def _may_declare(text: str) -> bool:
    """Its first parameter has a type and a name."""
    first = text.partition("(")[2].replace(")", ",").partition(",")[0]
    words = first.replace("*", " ").replace("&", " ").split()
    is_typed = len(words) > 1 and words[0][-1] != ":" and "=" not in words[:2]
    return is_typed and text.endswith((")", ");", ") const"))


class _Example:
    def __init__(self, reading: Reading, where: Block | Mention, known: dict[int, int]) -> None:
        self.reading, self.where, self.known = reading, where, known
        text = where.text
        for qualifier in _QUALIFIERS:
            text = text.replace(qualifier, " " * len(qualifier))
        lacks_type = isinstance(where, Mention) and " " not in text.partition("(")[0]
        lead = "void " * lacks_type
        self.start = where.start - len(lead)
        # One byte a character, so that byte offsets are offsets into the document.
        self.code = Parsed("cpp", f"{lead}{text}\n;".encode("ascii", "replace"))
        self.types: dict[str, tuple[Token, ...]] = {}

    def parts(self, node: Node | None) -> tuple[Token, ...]:
        """Of `a::b` or `a::b<T>`; nothing for any other expression or type."""
        text = self.code.text(node)
        text = text.partition("<")[0] if text.endswith(">") and ">::" not in text else text
        is_plain = all(map(str.isidentifier, text.split("::")))
        return tokens(IDENTIFIER, text, self.start + node.start_byte) if node and is_plain else ()

    def read(self) -> None:
        kinds = (*_VARIABLES, "function_declarator", "call_expression")
        for node in descendants(self.code.root, *kinds):
            if node.type in _VARIABLES:
                self._read_variable(node)
            elif node.type == "function_declarator":
                self._read_declaration(node)
            elif isinstance(self.where, Block):
                self._read_call(node)

    def _read_variable(self, node: Node) -> None:
        written = () if node.has_error else self.parts(node.child_by_field_name("type"))
        for declarator in node.children_by_field_name("declarator"):
            if name := _declared_name(declarator):
                self.types[self.code.text(name)] = written

    def _read_declaration(self, node: Node) -> None:
        parts = self.parts(node.child_by_field_name("declarator"))
        listed = node.child_by_field_name("parameters")
        if (
            not parts
            or listed is None
            or self._is_cut(listed)
            or not is_distinctive(parts[-1].text)
        ):
            return
        entries = [n for n in listed.named_children if "comment" not in n.type]
        entries = [entry for entry in entries if self.code.text(entry) != "void"]
        names = [_declared_name(entry.child_by_field_name("declarator")) for entry in entries]
        # `Pool pool(size);` builds an object.
        if not any(names):
            return
        types = tuple(map(self._type_of, entries, names))
        has_body = node.parent is not None and node.parent.type == "function_definition"
        shown = tuple(map(self.code.text, names))
        arguments = Arguments(shown, complete=not has_body, signature=True, types=types)
        self._note(parts, parts[0].start, role=Role.DECLARATION, arguments=arguments)

    def _type_of(self, parameter: Node, name: Node | None) -> str:
        end = (parameter.child_by_field_name("declarator") or parameter).end_byte
        gap = name.byte_range if name else (end, end)
        source = self.code.source
        return (source[parameter.start_byte : gap[0]] + source[gap[1] : end]).decode()

    def _is_cut(self, listed: Node) -> bool:
        text = self.code.text(listed)
        return listed.has_error or any(mark in text for mark in ("...", "/*"))

    def _read_call(self, node: Node) -> None:
        function, listed = node.named_children[0], node.named_children[-1]
        given = tuple(self.code.text(n)[:80] for n in listed.named_children if n.type != "comment")
        arguments = Arguments(given, is_cut=self._is_cut(listed))
        if function.type in _NAMES:
            if (parts := self.parts(function)) and parts[-1].end in self.known:
                self._note(parts, parts[0].start, arguments=arguments)
        elif function.type == "field_expression":
            owner = self.types.get(self.code.field(function, "argument"))
            member = self.parts(function.child_by_field_name("field"))
            if owner and len(member) == 1:
                start = self.start + function.start_byte
                fields = {"role": Role.CALL, "arguments": arguments, "on_instance": True}
                self._note((*owner, *member), start, **fields)

    def _note(self, parts: tuple[Token, ...], start: int, **fields: Any) -> None:
        references, end = self.reading.references, parts[-1].end
        if (at := self.known.get(end)) is not None:
            references[at] = replace(references[at], parts=parts, start=start, **fields)
        else:
            subject = Token(self.reading.document.text[start:end], start)
            self.reading.add(Form.NAME, self.where, parts, subject, is_piece=True, **fields)


def _declared_name(declarator: Node | None) -> Node | None:
    return next(descendants(declarator, "identifier"), None) if declarator else None
