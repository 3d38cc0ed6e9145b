"""A platform's own version of a file or a folder, known by its name."""

from __future__ import annotations

import re

from skillcheck.codebase.guards import OTHER, is_named_for
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.tree import Tree

_SEPARATOR = re.compile(r"[/_.-]")
_SOURCES = {"cu", "hip", "cpp", "cc"}


@remembered
def twin_by_name(tree: Tree, path: str, platform: str) -> str | None:
    """As `csrc/rocm/press.hip` is of `csrc/press.cu`, and `orchard/csrc_rocm` of `csrc`."""
    is_folder, affixes = tree.paths.is_folder(path), tree.packs[f"guards.{platform}-affixes"]
    words = _plain_words(tree, path, is_folder=is_folder)
    name = path.rpartition("/")[2].partition(".")[0]
    theirs = tree.packs[f"guards.{OTHER[platform]}-affixes"]
    stem = "_".join(word for word in name.split("_") if word not in theirs)
    forms = ("{0}_{1}", "{1}_{0}", "{0}-{1}") if stem else ("{1}",)
    stems = {stem, *(form.format(stem, affix) for affix in affixes for form in forms)} - {""}
    twins = [
        other
        for stem in sorted(stems)
        for other in tree.paths.with_stem(stem)
        if other != path and tree.paths.is_folder(other) == is_folder
        if is_named_for(tree.packs, other, platform)
        or is_named_for(tree.packs, path, OTHER[platform])
        if not is_named_for(tree.packs, other.removesuffix(".cu"), OTHER[platform])
        if _plain_words(tree, other, is_folder=is_folder)[-len(words) :] == words
    ]
    return min(twins, key=lambda twin: (len(twin), twin), default=None)


def _plain_words(tree: Tree, path: str, *, is_folder: bool) -> list[str]:
    """Without what names a platform. The sources of a kernel are all of one kind."""
    words = _SEPARATOR.split(path)
    if not is_folder and words[-1] in _SOURCES:
        words[-1] = "source"
    affixes = {affix for platform in OTHER for affix in tree.packs[f"guards.{platform}-affixes"]}
    return [word for word in words if word not in affixes]
