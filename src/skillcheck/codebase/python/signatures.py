"""The parameters that a call to a function or class really meets."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from skillcheck.codebase.python.modules import Missing, Modules, Open
from skillcheck.codebase.python.scopes import Imported, Symbol
from skillcheck.plumbing.syntax import descendants, first_line


class Parameter(NamedTuple):
    name: str
    default: str | None
    line: int
    positional: bool = True
    keyword: bool = True


@dataclass(frozen=True)
class Signature:
    symbol: Symbol
    parameters: tuple[Parameter, ...]
    any_positional: bool = False
    any_keyword: bool = False
    # False where it is not known which parameter a positional argument fills.
    is_ordered: bool = True

    @property
    def title(self) -> str:
        """A constructor goes by its class's name."""
        owner = self.symbol.owner
        return owner.name if owner and self.symbol.name == "__init__" else self.symbol.name

    def parameter(self, name: str) -> Parameter | None:
        return next((parameter for parameter in self.parameters if parameter.name == name), None)


def signature_of(modules: Modules, symbol: Symbol, *, bound: bool = False) -> Signature | Open:
    """`bound` says that a method is called on an instance."""
    if symbol.is_class:
        return _constructor(modules, symbol)
    if not symbol.is_function:
        return Open("not a plain function")
    for decorator in symbol.decorators:
        if not _is_transparent(modules, symbol, decorator):
            return Open(f"@{decorator.partition('(')[0]} may change its parameters")
    signature = declared(symbol)
    if symbol.owner is None or "staticmethod" in symbol.decorators:
        return signature
    # Prose writes Class.method(x) for a call on an instance, so self is never counted.
    is_exact = bound or "classmethod" in symbol.decorators
    return replace(signature, parameters=signature.parameters[1:], is_ordered=is_exact)


def declared(function: Symbol) -> Signature:
    parsed = function.module.parsed
    listed = function.node.child_by_field_name("parameters")
    parameters: list[Parameter] = []
    any_positional = any_keyword = keyword_only = False
    for node in listed.named_children if listed else ():
        text = parsed.text(node)
        if text == "/":
            parameters = [parameter._replace(keyword=False) for parameter in parameters]
        elif text.startswith("**"):
            any_keyword = True
        elif text.startswith("*"):
            any_positional, keyword_only = text != "*", True
        elif node.type != "comment":
            name, default = re.split(r"\W", text)[0], parsed.field(node, "value") or None
            parameters.append(Parameter(name, default, first_line(node), not keyword_only))
    return Signature(function, tuple(parameters), any_positional, any_keyword)


def _constructor(modules: Modules, cls: Symbol) -> Signature | Open:
    bindings, bases = cls.members.bindings, modules.bases(cls)
    is_dataclass = [bool(re.match(r"(?:dataclasses\.)?dataclass\b", d)) for d in cls.decorators]
    if "__new__" in bindings or not all(is_dataclass) or any("metaclass" in b for b in cls.bases):
        return Open("the class may be built in another way")
    if "__init__" in bindings:
        initialiser = modules.member(cls, "__init__")
        if isinstance(initialiser, Symbol):
            return signature_of(modules, initialiser, bound=True)
    elif bases is not None and len(bases) < 2 and not (bases and _is_cyclic(modules, cls)):
        inherited = _constructor(modules, bases[0]) if bases else Signature(cls, ())
        if not is_dataclass or isinstance(inherited, Open) or "init=False" in cls.decorators[0]:
            return inherited
        # A base with an __init__ of its own hides the fields that this class inherits.
        if inherited.symbol.is_class:
            return _with_fields(cls, inherited)
    return Open("its constructor is inherited from elsewhere")


def _is_cyclic(modules: Modules, cls: Symbol) -> bool:
    for _ in range(30):
        bases = modules.bases(cls)
        if not bases:
            return False
        cls = bases[0]
    return True


def _with_fields(cls: Symbol, inherited: Signature) -> Signature:
    fields = {parameter.name: parameter for parameter in inherited.parameters}
    for name, (node, *_) in cls.members.bindings.items():
        if isinstance(node, Imported):
            continue
        field = Symbol(cls.module, node)
        if field.field("type") and not re.search(r"ClassVar|KW_ONLY", field.field("type")):
            fields[name] = Parameter(name, field.field("right") or None, field.line)
    # Keyword-only fields change the order and the count, which are then left unchecked.
    is_reordered = "kw_only" in f"{cls.decorators} {cls.text}".lower()
    return Signature(
        cls, tuple(fields.values()), is_ordered=inherited.is_ordered and not is_reordered
    )


def _is_transparent(modules: Modules, function: Symbol, decorator: str) -> bool:
    """Listed in a pack, or our own and seen to hand the arguments on untouched."""
    name = decorator.partition("(")[0]
    if (
        modules.qualified(function.module, name)
        in modules.tree.packs["python.transparent-decorators"]
    ):
        return True
    found = modules.follow(function.module, name.split("."))
    if isinstance(found, Missing | Open) or not isinstance(found, Symbol) or not found.is_function:
        return False
    inner = [Symbol(found.module, node) for node in descendants(found.node, "function_definition")]
    wrappers = [symbol for symbol in inner[1:] if any("wraps(" in d for d in symbol.decorators)]
    if not wrappers:
        returned = re.findall(r"\breturn (.*)", found.text)
        passed_on = {p.name for symbol in inner for p in declared(symbol).parameters[:1]}
        takes_any = any(declared(symbol).any_keyword for symbol in inner[1:])
        own = {symbol.name for symbol in inner[1:2]} if "(" in decorator else set()
        return bool(returned) and not takes_any and set(returned) <= passed_on | own
    tampers = re.search(
        r"kwargs(?:\.(?:pop|update|setdefault)|\[[^\]]*\] =)|\b(?:kw)?args = |del kwargs",
        found.text,
    )
    return not tampers and all(
        wrapper.field("parameters") == "(*args, **kwargs)"
        and "(*args, **kwargs)" in wrapper.field("body")
        for wrapper in wrappers
    )
