"""A version in the text, against the manifests that pin it."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from skillcheck.codebase.paths import parents
from skillcheck.codebase.pins import Pin, manifests, numbers_of, pins_in
from skillcheck.codebase.project import plain_name, project_names
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Form, Reference, Token
from skillcheck.instructions.structure import sentence_of
from skillcheck.resolve.context import Context
from skillcheck.resolve.names.named_files import files_named_near
from skillcheck.resolve.results import Found, Unknown, place_of
from skillcheck.resolve.values.named import Comparison, Differs, Why, drift

Claim = Literal["plain", "floor", "ceiling", "image"]

_TOOLCHAINS = ("python", "go", "node", "rust", "cmake")
_JOINS = frozenset(("and", "with", "for"))
_LABEL_WORDS = 4
_RANGE_SIGNS = ("-", "–", "to ", "through ")


def resolve_version(context: Context, reference: Reference) -> tuple[Token, Comparison] | None:
    """With the word that names the tool."""
    version = reference.parts[-1]
    for word, name in _tools(context, reference):
        claim = _claim(context, reference, word)
        if pins := _comparable(_pins(context, reference, name), claim):
            result = _compare(context, reference, word, claim, pins)
            return (word, result) if result else None
        if "." not in version.text and word.text.lower() != "version":
            break
    return None


def _tools(context: Context, reference: Reference) -> Iterator[tuple[Token, str]]:
    """The words before it, nearest first, each with a name that a manifest may know it by."""
    *words, version = reference.parts
    spellings = dict(entry.partition(":")[::2] for entry in context.packs["programs.spellings"])
    plain = reference.document.plain
    for earlier, word in reversed(list(pairwise([None, *words]))):
        assert word is not None
        name = plain_name(word.text.removesuffix(".js"))
        is_code = plain[word.start - 1 : word.start] == "`"
        if word is words[-1] or is_code or word.text[0].isupper() or _is_versioned(words, word):
            yield word, spellings.get(name, name)
            if "/" in word.text:
                yield word, plain_name(posixpath.basename(word.text))
        if earlier and word is words[-1] and word.text[0].isupper():
            both = Token(plain[earlier.start : word.end], earlier.start)
            yield from ((both, plain_name(f"{earlier.text}{s}{word.text}")) for s in ("", "-"))
        # In "React with Redux 4.1", the version is no longer React's.
        if (is_code or word.text[0].isupper()) and word.text.lower() != "version":
            return
    if words[-1].text.lower() == "version" and "." in version.text and len(words) < 4:
        yield words[-1], ""


def _is_versioned(words: list[Token], word: Token) -> bool:
    return words[-1].text in ("version", "to", "at") and word is words[-2]


def _claim(context: Context, reference: Reference, word: Token) -> Claim:
    plain, version = reference.document.plain, reference.parts[-1]
    before = plain[word.end : version.start][-40:].replace("`", "")
    after = plain[version.end : version.end + 30].lstrip("`* ").lower()
    if before in (":", ":v"):
        return "image"
    if any(map(str.isdigit, before)) and f"{before.strip()} ".endswith(("- ", "– ", *_RANGE_SIGNS)):
        return "ceiling"
    rest = next((after[len(sign) :] for sign in _RANGE_SIGNS if after.startswith(sign)), "")
    is_open = after.startswith("+") or rest.lstrip("` ")[:1].isdigit() or set(before) & set(">≥")
    cue, lead = context.reading(reference.document).cues["or-later"], _lead(reference, word)
    return (
        "floor" if is_open or cue.starts(after) or cue.is_in(f"{lead[-15:]} {before}") else "plain"
    )


def _lead(reference: Reference, word: Token) -> str:
    start = max(reference.block.start, word.start - 60)
    return " ".join(reference.document.plain[start : word.start].lower().split())


def _pins(context: Context, reference: Reference, name: str) -> list[Pin]:
    """Those of a file that it names, or else of the nearest folder that has any, or else all."""
    tree = context.main
    for holder in files_named_near(context, reference):
        named = [pin for f in holder.files[:10] for pin in _pins_of(holder.tree, f.path, name)]
        if named and holder.tree is tree:
            return named
    pins = _pins_anywhere(tree, name)
    for folder in parents(reference.document.path):
        if near := [pin for pin in pins if posixpath.dirname(pin.path) == folder]:
            return near
    return pins if name else []


@remembered
def _pins_anywhere(tree: Tree, name: str) -> list[Pin]:
    return [pin for path in manifests(tree) for pin in _pins_of(tree, path, name)]


def _pins_of(tree: Tree, path: str, name: str) -> list[Pin]:
    """A file is parsed only if it may hold the name."""
    longest = max(name.split("_"), key=len).encode()
    is_likely = name in _TOOLCHAINS or longest in tree.file(path).data.lower()
    return pins_in(tree, path).get(name, []) if is_likely else []


def _comparable(pins: list[Pin], claim: Claim) -> list[Pin]:
    same = [pin for pin in pins if pin.bound == claim]
    if same or claim in ("image", "ceiling"):
        return same
    return [pin for pin in pins if pin.bound != "ceiling"]


def _agrees(stated: str, pin: Pin) -> bool:
    """3.1 is 3.1.4 in short, and 3.1.0 is 3.1."""
    stated = stated.removesuffix(".x")
    if pin.version == stated or pin.version.startswith((f"{stated}.", f"{stated}-")):
        return True
    return stated.removesuffix(".0") == pin.version


def _allows(pin: Pin, stated: str, claim: Claim) -> bool:
    """3.12 is among ">=3.10", and a pin to 3.3 meets "3.1 or later"."""
    ours, theirs = numbers_of(stated), numbers_of(pin.version)
    if claim == "floor":
        return pin.bound != "floor" and theirs >= ours
    is_later = claim == "plain" and ours > theirs
    return is_later and (pin.bound == "floor" or (pin.bound == "series" and ours[:1] == theirs[:1]))


def _compare(
    context: Context, reference: Reference, word: Token, claim: Claim, pins: list[Pin]
) -> Comparison | None:
    tree, version = context.main, reference.parts[-1]
    if same := next((pin for pin in pins if _agrees(version.text, pin)), None):
        return Found(place_of(tree, same.path, same.fact), same.fact)
    if context.reading(reference.document).cues["dates"].ends(_lead(reference, word), 1):
        return None
    contrary = [pin for pin in pins if not _allows(pin, version.text, claim)]
    if contrary and not _speaks_of_pin(context, reference, word, claim):
        return Unknown(Why.OF_A_RELEASE) if "." in version.text and pins[0].name else None
    for pin in contrary[:5]:

        def held(then: Tree, pin: Pin = pin) -> bool:
            earlier = pins_in(then, pin.path).get(plain_name(pin.name), [])
            return any(_agrees(version.text, p) for p in _comparable(earlier, claim))

        place, value = place_of(tree, pin.path, pin.fact), _in_style(pin, version.text, claim)
        if changed := drift(context, reference, version, place, value, held):
            return changed
    if len(contrary) < len(pins):
        allowing = next(pin for pin in pins if pin not in contrary)
        return Unknown(Why.COMPATIBLE, f"{allowing.version} in {allowing.path}")
    if not reference.in_fence and all(
        _is_asserted(context, reference, word, claim, p) for p in pins
    ):
        place = place_of(tree, pins[0].path, pins[0].fact)
        return Differs(place, version, pins[0].version, is_doubtful=True)
    return Unknown(Why.UNSETTLED) if "." in version.text and pins[0].name else None


def _speaks_of_pin(context: Context, reference: Reference, word: Token, claim: Claim) -> bool:
    """Prose also tells what some release did, which stays true when the pin moves on."""
    sentence = sentence_of(reference)
    if sentence is None or claim != "plain" or _is_marked(reference, word):
        return True
    cue = context.reading(reference.document).cues["pins"]
    lead = sentence.text[: max(0, reference.parts[-1].start - sentence.start)].lower()
    return _is_entry(reference, word) or cue.is_in(lead)


def _is_marked(reference: Reference, word: Token) -> bool:
    between = reference.document.plain[word.end : reference.parts[-1].start].strip("`*:( ").lower()
    return between.removesuffix(":").strip("*` ") in ("==", "version")


def _is_entry(reference: Reference, word: Token) -> bool:
    """Whether it stands in a table's row or a list of tools, with at most a label before it."""
    sentence = sentence_of(reference)
    if sentence is None:
        return False
    clause = sentence.text[: max(0, word.start - sentence.start)].rpartition(";")[2]
    label, _, before = clause.rpartition(":")
    after = sentence.text[reference.parts[-1].end - sentence.start :].lstrip("`* ")
    earlier = [w for w in before.replace(",", " ").split() if w.isalpha() and w.islower()]
    following = after.split()[:1] if after[:1].isalpha() else []
    return len(label.split()) <= _LABEL_WORDS and _JOINS.issuperset(earlier + following)


def _in_style(pin: Pin, stated: str, claim: Claim) -> str:
    """As many parts of the version as the text gives."""
    if claim == "image" or "-" in stated:
        return pin.version
    parts = stated.split(".")
    kept = pin.version.partition("-")[0].split(".")[: len(parts) - (parts[-1] == "x")]
    return ".".join(kept + ["x"] * (parts[-1] == "x"))


def _is_asserted(
    context: Context, reference: Reference, word: Token, claim: Claim, pin: Pin
) -> bool:
    version = reference.parts[-1]
    if claim in ("floor", "ceiling"):
        # Asking developers for a newer toolchain than users need is no contradiction.
        is_stricter = claim == "floor" and numbers_of(version.text) > numbers_of(pin.version)
        is_own = pin.bound == claim and pin.name in _TOOLCHAINS
        return is_own and not is_stricter and _speaks_for_project(context, reference, pin)
    if pin.name in _TOOLCHAINS or not _governs(pin, reference):
        return False
    # A range allows other minor versions, but no other generation.
    is_other_major = numbers_of(version.text)[:1] != numbers_of(pin.version)[:1]
    if is_other_major and pin.bound in ("exact", "series") and _is_entry(reference, word):
        return not reference.block.table and not _is_one_of_several(context, reference, word)
    is_tagged = reference.document.plain[version.start - 1] == "v" and "." in version.text
    return pin.bound == "exact" and (is_tagged or _is_marked(reference, word))


def _governs(pin: Pin, reference: Reference) -> bool:
    return posixpath.dirname(pin.path) in parents(reference.document.path)


def _is_one_of_several(context: Context, reference: Reference, word: Token) -> bool:
    """A document that names several versions of a tool compares them, as a migration guide does."""
    stated = {
        other.name
        for other in context.reading(reference.document).references
        if other.form is Form.VERSION and word.text in (part.text for part in other.parts)
    }
    return len(stated) > 1


def _speaks_for_project(context: Context, reference: Reference, pin: Pin) -> bool:
    """A skill may need a toolchain of its own, or describe a library that does."""
    words = plain_name(reference.block.text[:500]).split("_")
    path = reference.document.path
    folder = f"/{posixpath.dirname(path)}".partition("/.")[0].lstrip("/")
    is_beside = folder == posixpath.dirname(pin.path) and "skills/" not in path
    is_named = not project_names(context.main).isdisjoint(words)
    return is_named or (is_beside and posixpath.basename(path) != "SKILL.md")
