"""Whether a name stands for enough code that finding the same code again identifies it."""

from __future__ import annotations

from skillcheck.codebase.history.blocks import is_word, open_brackets

# Words that any two stubs or declarations may share.
_FILLER = frozenset(
    {"pass", "return", "raise", "throw", "notimplementederror", "todo", "self", "this"}
    | {"none", "null", "nullptr", "nil", "true", "false", "const", "void", "optional"}
    | {"int", "float", "str", "string", "bool", "list", "dict", "field"}
    | {"action", "store_true", "store_false", "default", "type", "required", "help"}
)
_QUOTES = ('"', "'")


def body_words(block: list[str], name: str) -> set[str]:
    """The telling words after a name and its parameter list."""
    rest = block[block.index(name) + 1 :]
    if rest[:1] == ["("]:
        depth = 0
        for at, token in enumerate(rest):
            depth += (token == "(") - (token == ")")
            if depth == 0:
                rest = rest[at + 1 :]
                break
    words = {token for token in rest if is_word(token) and not token[0].isdigit()}
    return {word for word in words if word != name and word.lower() not in _FILLER}


def is_in_text(block: list[str], name: str) -> bool:
    """As an environment variable or a flag is: in quotes, or after a dollar sign."""
    lead = block[: block.index(name)][-2:]
    return bool(lead) and (lead[-1] in _QUOTES or "$" in lead)


def is_argument(block: list[str], name: str) -> bool:
    """A parameter or an argument. What follows it is the function's body, and not its own."""
    return open_brackets(block[: block.index(name)]) > 0 and not is_in_text(block, name)


def bound_name(block: list[str], name: str) -> str | None:
    """`CACHE`, in `CACHE = getenv("name")`. A member of a list is bound to nothing."""
    lead = block[: block.index(name)]
    if not is_in_text(block, name) or "=" not in lead[1:]:
        return None
    at = lead.index("=", 1)
    is_listed = lead[at + 1] in "[({" or sum(map(lead.count, _QUOTES)) > 1
    target = lead[0] if ":" in lead[:at] else lead[at - 1]
    return target if is_word(target) and not is_listed and not open_brackets(lead[:at]) else None


def is_substantial(block: list[str], name: str, lines: int) -> bool:
    if is_argument(block, name):
        return False
    if is_in_text(block, name) and (block[0] == "return" or bound_name(block, name)):
        return True
    is_listed = is_in_text(block, name) and not {":", "=", "{"} & set(block[block.index(name) :])
    return not is_listed and len(body_words(block, name)) >= (2 if lines > 1 else 3)
