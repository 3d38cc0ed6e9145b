"""Telling a file that is made on demand from one that should be there."""

from __future__ import annotations

import posixpath
from itertools import pairwise

from skillcheck.codebase.paths import parents
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Reference
from skillcheck.plumbing import globs
from skillcheck.resolve.context import Context
from skillcheck.resolve.results import Place

_BUILD_FILES = ("CMakeLists.txt", ".cmake", "setup.py")


def vanished_folder(tree: Tree, path: str) -> str:
    """The outermost folder above a path that is gone too, or else the path itself."""
    lineage = [path, *parents(path)]
    return next(a for a, b in pairwise(lineage) if tree.paths.is_folder(b))


def is_output(context: Context, reference: Reference, deleted: Place) -> bool:
    """An old run's files may be deleted while the instructions go on making new ones there."""
    if deleted.tree.is_code(deleted.path):
        return False
    folder = vanished_folder(deleted.tree, deleted.path)
    return _is_made(context, folder) or any(
        context.wording(reference.document).is_made(name) for name in (folder, reference.name)
    )


@remembered
def _is_made(context: Context, folder: str) -> bool:
    readings = context.readings_with(folder) if "/" in folder else ()
    return any(context.wording(reading.document).is_made(folder) for reading in readings)


def is_written_by_code(tree: Tree, path: str) -> bool:
    """Code that names an absent file most likely makes it."""
    folder, name = posixpath.split(path)
    if name.endswith(".md") or globs.is_glob(name):
        return False
    # A plain word such as `cache` says little, unless the same file names its folder too.
    files = tree.files_with(name, "" if "." in name else posixpath.basename(folder))
    return any(
        use.before[-1:] in b"\"'/ " and ("." in name or use.after[:1] in b"\"'/")
        for file in files
        if not tree.is_code(path) or file.path.endswith(_BUILD_FILES)
        for use in file.uses(name)
    )
