"""Finding the answers in what a reviewer printed."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from skillcheck.errors import SkillcheckError

_MOST_TRIES = 200
_BULK = ("holds", "unclear", "no-claim")
_KEYS = ("answers", "names", *_BULK)
_SHAPE = '{"answers": [{"id", "verdict", ...}], "names": [{"id", "is", "why"}]}'

# Agents attach the file of an `@path` in a prompt, and load the skill of a `$name`.
INERT = {"@": "＠", "$": "＄"}
_RESTORED = str.maketrans({inert: mark for mark, inert in INERT.items()})


class Reply(NamedTuple):
    """Neither list has been checked yet."""

    answers: list[Any]
    names: list[Any]


class Refused(Exception):
    """One answer cannot be kept. The message tells the reviewer what to do."""


def reply_in(text: str, *, salvage: bool = False) -> Reply:
    """The last JSON object in a text, which may have prose or a fence around it.

    With `salvage`, a text that is cut off or broken still gives the answers that are whole.
    """
    decoder, found, at, tries = json.JSONDecoder(strict=False), None, text.find("{"), 0
    fault, whole = "it holds no such object", Reply([], [])
    while at >= 0 and tries < _MOST_TRIES:
        end = at + 1
        try:
            content, end = decoder.raw_decode(text, at)
            if any(key in content for key in _KEYS):
                found = content
            elif salvage and "id" in content and ("verdict" in content or "is" in content):
                (whole.names if "is" in content else whole.answers).append(content)
        except (ValueError, RecursionError) as error:
            fault = fault if tries else f"it is not valid JSON: {error}"
            tries += 1
        at = text.find("{", end)
    if found is None and not any(whole):
        raise SkillcheckError(f"expected {_SHAPE}, but {fault}")
    return spelled_out(found) if found else whole


def spelled_out(content: Mapping[str, Any]) -> Reply:
    """A list of ids under a verdict's name is short for an answer each."""
    if not all(isinstance(content.get(key, []), list) for key in _KEYS):
        raise SkillcheckError(f"expected {_SHAPE}, with lists for {', '.join(_KEYS)}")
    bulk = [
        {**(entry if isinstance(entry, dict) else {"id": entry}), "verdict": key}
        for key in _BULK
        for entry in content.get(key, [])
    ]
    return Reply([*bulk, *content.get("answers", [])], content.get("names", []))


def text_in(entry: Mapping[str, Any], key: str, source: str = "") -> str:
    """With the marks that the prompt made inert, unless the `source` itself has the inert ones."""
    value = entry.get(key) or ""
    if not isinstance(value, str):
        raise Refused(f"{key} must be a string")
    value = value.encode("utf-8", "replace").decode()
    return value if any(inert in source for inert in INERT.values()) else value.translate(_RESTORED)


def list_in(entry: Mapping[str, Any], key: str, most: int) -> list[Any]:
    entries = entry.get(key) or []
    if not isinstance(entries, list) or len(entries) > most:
        raise Refused(f"{key} must be a list of at most {most}")
    return entries
