"""Literal values, in a form in which a document's and the code's can be compared."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from math import prod

_NUMBER = r"-?(?:0[xX][\da-fA-F]+|\d[\d_]*(?:\.\d*)?(?:[eE][-+]?\d+)?)"
LITERAL = (
    rf"(?:{_NUMBER}(?:[uif](?:\d+|size)|[uUlLfF]{{0,3}})"
    r"""|"[^"\\\n]*"|'[^'\\\n]*'|(?i:true|false|on|off)|None)"""
)
_LITERAL = re.compile(LITERAL)
_LEADING_NUMBER = re.compile(_NUMBER)
_COLLECTION = re.compile(rf"(?<![\w\])])[{{(\[]\s*{LITERAL}(?:\s*,\s*{LITERAL})+[\s,]*[}})\]]")
_SWITCHES = (("true", "false"), ("on", "off"), ("yes", "no"), ("enabled", "disabled"))
_MEANINGS = {
    **{word: meaning for pair in _SWITCHES for word, meaning in zip(pair, "10", strict=True)},
    **dict.fromkeys(("none", "null", "unset"), ""),
}


def is_literal(text: str) -> bool:
    return _LITERAL.fullmatch(text) is not None


def is_switch_word(text: str) -> bool:
    return bool(_MEANINGS.get(text.lower()))


def unquote(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text


def number_of(text: str) -> float | None:
    """Also of `4u`, `0x10`, `1,024`, and of sizes as code writes them: `4 * 1024`, `1 << 20`."""
    base, is_shifted, places = unquote(text).strip("() ").partition("<<")
    factors = [_plain_number(factor.strip()) for factor in base.split("*")[:8]]
    shift = _plain_number(places.strip()) if is_shifted else 0
    if shift is None or not 0 <= shift < 64 or None in factors:
        return None
    return float(prod(factor or 0 for factor in factors) * 2**shift)


def _plain_number(text: str) -> float | None:
    first, *thousands = text.split(",")
    text = first + "".join(thousands) if all(len(group) == 3 for group in thousands) else text
    found = _LEADING_NUMBER.match(text) if is_literal(text) else None
    with suppress(ValueError, OverflowError):
        if found:
            digits = found[0].replace("_", "")
            return float(int(digits, 16) if "x" in digits.lower() else digits)
    return None


def normal(text: str) -> str:
    """`"4"`, `4.0` and `4u` are one value; so are `True`, `on` and `1`."""
    if (number := number_of(text)) is not None:
        return f"{number:.15g}"
    text = unquote(text.strip()).lower()
    return _MEANINGS.get(text, text)


def restyled(value: str, like: str) -> str:
    """A value with the quotes, the base or the kind of truth value that `like` has."""
    quote = like[0] if unquote(like) != like else ""
    text, old, number = unquote(value), unquote(like), number_of(value)
    pair = next((pair for pair in _SWITCHES if old.lower() in pair), None)
    if pair and normal(value) in ("0", "1"):
        word = pair[normal(value) == "0"]
        text = word.upper() if old.isupper() else word.title() if old.istitle() else word
    elif old in ("0", "1") and is_switch_word(text):
        text = normal(text)
    elif number is not None and number.is_integer() and not {".", "e"} & set(text.lower()[1:2]):
        style = "#x" if old[:2].lower() == "0x" else next((c for c in old if c in ",_"), "")
        text = text if "." in text else format(int(number), style)
    elif number is not None and (digits := _LEADING_NUMBER.match(text)):
        text = digits[0]
    return f"{quote}{text}{quote}"


def collections(code: str) -> Iterator[tuple[str, ...]]:
    """The members of each literal set, tuple or list."""
    for maker in ("frozenset(", "set(", "tuple(", "Literal"):
        code = code.replace(maker, " ")
    return (tuple(_LITERAL.findall(found[0])) for found in _COLLECTION.finditer(code))
