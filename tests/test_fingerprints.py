"""A fingerprint follows what code does, and not how it is laid out."""

import pytest

from skillcheck.codebase.fingerprints import definition_fingerprint, fingerprint
from skillcheck.codebase.source import SourceFile

PRESS = "def press(a, b):\n    if a:\n        log('two  words')\n    return [a, b]\n"


def of_press(text: str) -> str | None:
    return definition_fingerprint(SourceFile("press.py", text.encode()), "press")


@pytest.mark.parametrize(
    "text",
    [
        "import os\n\n\n" + PRESS,
        PRESS.replace("\n", "\r\n"),
        PRESS.replace("    ", "\t"),
        PRESS.replace("'", '"'),
        PRESS.replace("if a:", '"""Presses."""\n\n    # why\n    if a:  # ripe'),
        PRESS.replace("[a, b]", "[\n        a,\n        b,\n    ]"),
        PRESS.replace("return ", "return \\\n        "),
    ],
)
def test_layout_does_not_count(text):
    assert of_press(text) == of_press(PRESS)


@pytest.mark.parametrize(
    "text",
    [
        PRESS.replace("    return", "        return"),
        PRESS.replace("two  words", "two words"),
        PRESS.replace("[a, b]", "[b, a]"),
        PRESS + "def press(): pass\n",
    ],
)
def test_meaning_counts(text):
    assert of_press(text) not in (of_press(PRESS), None)


def test_an_undefined_name_has_none():
    assert of_press("press()\n") is None


def test_only_the_given_lines_count_and_braces_need_no_indentation():
    ours = SourceFile("a.c", b"int x;\nint f() {\n  return 1; // one\n}\n")
    theirs = SourceFile("a.c", b"int f() { return 1; }\nint y;\n")
    assert fingerprint(ours, 2, 4) == fingerprint(theirs, 1, 1) != fingerprint(theirs, 1, 2)
