"""Which families of names a repository owns, builds from parts, or nearly has."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from skillcheck.codebase.reads import remembered
from skillcheck.codebase.source import Occurrence, SourceFile
from skillcheck.codebase.tree import Tree, is_test

_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z\d]+")
# What follows the first piece of a name that is pasted or formatted, and what precedes the last.
_JOINS_AFTER = (b"##", b" ##", b"{", b"$", b"%s", b"%d", b"%(", b'"', b"'")
_JOINS_BEFORE = (b"##", b"## ", b"}", b"%s", b"%d", b'+ "', b"+ '", b'+"', b"+'")
_SAMPLE = 200
_ALIKE_PERCENT = 70
_FAMILY_SHOWN = 12


class Relative(NamedTuple):
    name: str
    place: Occurrence


def words_of(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def prefixes_of(name: str) -> list[str]:
    """`A_B_C` gives `A_B_` and `A_`."""
    cuts = [at + 1 for at in range(1, len(name) - 1) if name[at] == "_" != name[at - 1]]
    return [name[:cut] for cut in reversed(cuts[:12])]


@remembered
def family(tree: Tree, prefix: str, kind: Literal["variable", "macro"]) -> list[Relative]:
    """Some names of this prefix that the code reads from the environment, or #defines."""
    names = (name for name in tree.words_starting(prefix)[: 5 * _SAMPLE] if name != prefix)
    return list(islice(filter(None, (relative(tree, n, kind) for n in names)), _FAMILY_SHOWN))


def relative(tree: Tree, name: str, kind: Literal["variable", "macro"]) -> Relative | None:
    for place in islice(tree.uses(name), _SAMPLE):
        if is_test(place.file.path):
            continue
        # A helper with any name may do the reading: setting("ACME_DEBUG").
        is_read = kind == "variable" and (
            place.is_looked_up or place.reads_environment() or place.is_held_in_constant
        )
        if is_read or (kind == "macro" and place.is_macro_head):
            return Relative(name, place)
    return None


@remembered
def builder_of(tree: Tree, name: str) -> Occurrence | None:
    """Code that may make this name by token pasting, or from a prefix at run time."""
    for prefix in prefixes_of(name):
        rest = name[len(prefix) :]
        builder = _joining(tree, prefix, True)
        if builder and _may_be_given(tree, builder, rest):
            return builder
        builder = _joining(tree, f"_{rest}", False) if len(rest) > 2 else None
        if builder and _may_be_given(tree, builder, prefix[:-1]):
            return builder
    return _upper_cased(tree, name) if name.isupper() else None


@remembered
def _joining(tree: Tree, piece: str, is_prefix: bool) -> Occurrence | None:
    def is_joined(use: Occurrence) -> bool:
        if is_prefix:
            return use.after.startswith(_JOINS_AFTER) and not _only_selects(use)
        return use.before.endswith(_JOINS_BEFORE)

    return next(filter(is_joined, islice(tree.uses(piece), _SAMPLE)), None)


def _only_selects(prefix: Occurrence) -> bool:
    """A prefix that names are tested for, alone or in a list of such strings, builds none."""
    before, after = (side.strip() for side in prefix.rest_of_line)
    is_item = prefix.is_quoted and len(before) == 1 and after[1:] == b","
    is_in_row = any(gap in before[-5:] + b"_" + after for gap in (b'_", "', b"_', '"))
    return is_item or is_in_row or b"with(" in prefix.before[-12:]


def _may_be_given(tree: Tree, builder: Occurrence, piece: str) -> bool:
    """One common word is somewhere in every tree, so it must be in sight of the builder."""
    spellings = (piece, piece.lower()) if piece.isupper() else (piece,)
    if piece.isdigit() or any(map(builder.file.has, spellings)):
        return True
    if words_of(piece)[1:]:
        return any(map(tree.has, spellings))
    return piece.isupper() and any(
        use.is_quoted or b"##" in b"".join(builder.rest_of_line)
        for use in islice(tree.uses(piece), _SAMPLE)
    )


@remembered
def _name_makers(tree: Tree, owner: str) -> list[SourceFile]:
    spellings = (owner, f"{owner}_", owner.lower(), f"{owner.lower()}_")
    pairs = ((word, name) for word in ("upper", "env_prefix") for name in spellings)
    return [
        file
        for word, name in pairs
        for file in tree.files_with(word, name)
        if b".upper()" in file.data or b"env_prefix" in file.data
        if any(use.before[-1:] in (b'"', b"'") for use in file.uses(name))
    ]


def _upper_cased(tree: Tree, name: str) -> Occurrence | None:
    """A settings class may turn its field `dump_ir` into `ACME_DEBUG_DUMP_IR`."""
    for file in _name_makers(tree, name.partition("_")[0]):
        for prefix in prefixes_of(name):
            field = name[len(prefix) :].lower()
            if any(found.owner.kind == "class" for found in file.definitions(field)):
                return next(file.uses(field), None)
    return None


def near_misses(tree: Tree, name: str) -> Iterator[str]:
    """Names in the tree that are a capital, an underscore, a plural or one added word away."""
    words = words_of(name)
    squeezed = "".join(words)
    for other in _look_alikes(tree, name) if words[1:] else ():
        theirs = words_of(other)
        is_respelt = "".join(theirs) in (squeezed, f"{squeezed}s", squeezed.removesuffix("s"))
        inner = range(1, len(theirs) - (len(words) < 4))
        if is_respelt or any(theirs[:at] + theirs[at + 1 :] == words for at in inner):
            yield other


def similar_names(tree: Tree, name: str, most: int) -> list[str]:
    """The names in the code that are most like this one, best first."""
    return list(islice(filter(tree.has, _look_alikes(tree, name)[: 2 * most]), most))


def similarity(name: str, other: str) -> float:
    from rapidfuzz.distance import Indel

    return Indel.normalized_similarity(name.lower(), other.lower())


@remembered
def _look_alikes(tree: Tree, name: str) -> list[str]:
    """Of the words that start or end as this one does, the most alike."""
    from rapidfuzz import fuzz, process

    core, words = name.strip("_*"), _WORD.findall(name)
    if not words or not core.isidentifier():
        return []
    opening, ending = core[: max(3, len(words[0]))], core[-max(4, len(words[-1])) :]
    starts = (*tree.words_starting(opening), *tree.words_starting(f"_{opening}"))
    others = sorted({*starts, *tree.words_ending(ending)} - {name})
    alike = process.extract(
        name, others, scorer=fuzz.ratio, processor=str.lower, score_cutoff=_ALIKE_PERCENT, limit=40
    )
    return [other for other, *_ in alike]
