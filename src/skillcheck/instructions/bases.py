"""The folders that an agent's own path forms start from."""

from __future__ import annotations

import posixpath
import re
from enum import Enum

from skillcheck.instructions.references import Token

_VARIABLE = re.compile(r"\$(?:\{(\w+)(?::-[^{}]*)?\}|(\w+))(?:/|$)")


class Base(str, Enum):
    """As a reference's `base`. Any other base of a link is a folder, written from the root."""

    PROJECT = "$CLAUDE_PROJECT_DIR"
    PLUGIN = "$CLAUDE_PLUGIN_ROOT"
    SKILL = "$CLAUDE_SKILL_DIR"


def under_variable(word: Token) -> tuple[Base, Token] | None:
    """`${CLAUDE_SKILL_DIR}/a.md` is a.md, from the skill's folder."""
    found = _VARIABLE.match(word.text)
    base = found and next((b for b in Base if b.value[1:] in found.groups()), None)
    if found is None or base is None:
        return None
    return base, Token(word.text[found.end() :], word.start + found.end())


def project_folder(document: str) -> str:
    """The folder that holds a document's `.claude`, `.cursor` or the like; else the root."""
    above, is_inside, _ = f"/{document}".partition("/.")
    return above[1:] if is_inside else ""


def joined(folder: str, path: str) -> str | None:
    """A path from the root, which is itself empty. None if it leaves the tree."""
    whole = posixpath.normpath(posixpath.join(folder, path))
    return None if whole.split("/")[0] in ("..", "") else "" if whole == "." else whole
