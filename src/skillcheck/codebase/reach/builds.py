"""What names a source file or its folder: CMake, Python that builds, and `#include` lines."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from skillcheck.codebase.conditions import cmake_calls, is_cmake
from skillcheck.codebase.guards import start_of_line
from skillcheck.codebase.paths import parents
from skillcheck.codebase.reach.imports import is_beside_package
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.source import Occurrence, SourceFile
from skillcheck.codebase.tree import Tree
from skillcheck.plumbing import globs

_SOURCES = (".cu", ".cuh", ".hip", ".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".inc", ".inl")
_BUILD_FILES = ("CMakeLists.txt", "setup.py", "Makefile", "meson.build", "BUILD", "BUILD.bazel")
_STRING = re.compile(rb"[\"']([\w./*{}-]+)[\"']")
_JOINS = re.compile(rb"(?:join|Path)\([^()]*$")
_EXCLUDES = re.compile(rb"find_\w*packages\([^)]*$")
_INCLUDE = re.compile(rb"#[ \t]*include[ \t]*[<\"]([^>\"\n]+)")
_PATH = re.compile(rb"([\w.*%-]*/[\w./*%-]+|[\w*%-]+\.\w+)")
_LEADS_INTO_FOLDER = ("add_subdirectory", "include_directories", "install", "message")


class _Naming(NamedTuple):
    """A path or a pattern, without the variable that it starts with.

    One that `takes_all` of a folder leads to each file in it.
    """

    place: Occurrence
    path: str
    takes_all: bool = False
    starts_above: bool = False


def is_built(path: str) -> bool:
    return path.endswith(_SOURCES) or is_cmake(path)


def is_loose_script(tree: Tree, path: str) -> bool:
    return path.endswith(".py") and not path.endswith("setup.py") and is_beside_package(tree, path)


def is_hipified(tree: Tree, path: str) -> bool:
    """Whether a build file above it converts a whole tree, whose sources then count on ROCm too."""
    return any(b"hipify(" in tree.file(file).code for file in _build_files_above(tree, path))


def _build_files_above(tree: Tree, path: str) -> list[str]:
    above = (posixpath.join(top, file) for top in parents(path) for file in _BUILD_FILES)
    return list(filter(tree.paths.is_file, above))


def builders(tree: Tree, path: str) -> Iterator[Occurrence]:
    """Each place outside a file or folder that may lead to it. So may an unplaced namesake."""
    return (naming.place for naming in _namings_of(tree, path))


def is_named_exactly(tree: Tree, path: str) -> bool:
    """Whether one of those places means this very path, and no namesake."""
    for naming in _namings_of(tree, path):
        is_only = not globs.is_glob(naming.path) and tree.paths.ending_in(naming.path) == [path]
        if is_only or any(_meets(whole, path) for whole in (naming.path, _beside(naming))):
            return True
    return False


def _meets(written: str, path: str) -> bool:
    return f"{written}/".startswith(f"{path}/") or globs.matches(written, path)


def _namings_of(tree: Tree, path: str) -> Iterator[_Naming]:
    path = path.removesuffix("/CMakeLists.txt")
    is_folder = tree.paths.is_folder(path)
    for other in _files_that_may_name(tree, path):
        namings = _namings(tree, tree.file(other)) if not f"{other}/".startswith(f"{path}/") else ()
        for naming in namings:
            if _may_lead_to(naming, path, is_folder=is_folder) and not _is_other(
                tree, naming, path
            ):
                yield naming


def _beside(naming: _Naming) -> str:
    return posixpath.normpath(
        posixpath.join(posixpath.dirname(naming.place.file.path), naming.path)
    )


def _is_other(tree: Tree, naming: _Naming, path: str) -> bool:
    """Whether it names a namesake that is really there, beside its file or at the root."""
    real = [
        found for whole in (_beside(naming), naming.path) for found in tree.paths.literal(whole)
    ]
    is_related = any(_meets(found, path) or _meets(path, found) for found in real)
    return bool(real) and not is_related and not naming.starts_above


def _files_that_may_name(tree: Tree, path: str) -> list[str]:
    """A pattern may stand in a build file above it, or beside the name of its folder."""
    folder, name = posixpath.split(path)
    with_folder = tree.paths_with(posixpath.basename(folder)) if folder else []
    scripts = (other for other in with_folder if other.endswith(".py") or is_cmake(other))
    return list(dict.fromkeys([*_build_files_above(tree, path), *tree.paths_with(name), *scripts]))


def _may_lead_to(naming: _Naming, path: str, *, is_folder: bool) -> bool:
    written, parts = naming.path, path.split("/")
    if "*" not in written and not any(part in written for part in parts):
        return False
    pieces = written.split("/")
    if "*" in pieces[0]:  # It starts where it stands, and may go to any depth.
        is_below = path.startswith(posixpath.dirname(naming.place.file.path))
        is_source = written.endswith(_SOURCES) if is_folder else fnmatchcase(parts[-1], pieces[-1])
        return is_below and is_source
    for start in range(len(parts)):
        rest = parts[start:]
        if all(map(fnmatchcase, rest, pieces)):
            if len(pieces) == len(rest) or (is_folder and len(pieces) > len(rest)):
                return True
            is_above = len(pieces) < len(rest)
            if "**" in pieces or (is_above and (naming.takes_all or "*" in pieces[-1])):
                return True
        elif pieces[0] == rest[0] and ("**" in pieces or "*" in pieces[-1]) and _is_deep(naming):
            fixed = globs.split(written)[0]
            if "/".join(rest).startswith(f"{fixed}/"):
                return is_folder or fnmatchcase(parts[-1], pieces[-1])
    return False


def _is_deep(naming: _Naming) -> bool:
    return "**" in naming.path or naming.takes_all


@remembered
def _namings(tree: Tree, file: SourceFile) -> list[_Naming]:
    if is_cmake(file.path):
        found = [
            _Naming(
                start_of_line(file, call.line),
                argument,
                "GLOB_RECURSE" in call.arguments
                if "*" in argument
                else not call.command.endswith(_LEADS_INTO_FOLDER),
            )
            for call in cmake_calls(tree, file)
            for argument in call.arguments
            if call.command not in ("if", "elseif", "project", "option", "message")
        ]
    elif file.path.endswith(_SOURCES):
        found = list(_matches(_INCLUDE, file))
    elif file.path.endswith(".py"):
        found = [
            naming._replace(takes_all="*" not in naming.path and not _is_include(naming.place))
            for naming in _strings(file)
            if not _EXCLUDES.search(naming.place.before)
        ]
    else:
        found = list(_matches(_PATH, file)) if file.name in _BUILD_FILES else []
    return [
        naming._replace(path=path, starts_above=".." in naming.path)
        for naming in found
        if (path := _plain(naming.path))
    ]


def _matches(pattern: re.Pattern[bytes], file: SourceFile) -> Iterator[_Naming]:
    for found in pattern.finditer(file.code):
        yield _Naming(Occurrence(file, *found.span(1)), found[1].decode(errors="replace"))


def _strings(file: SourceFile) -> list[_Naming]:
    """Those that are joined into one path count as that path."""
    found: list[_Naming] = []
    folders: list[_Naming] = []
    for naming in _matches(_STRING, file):
        gap = file.data[found[-1].place.end + 1 : naming.place.offset - 1] if found else b"\n"
        is_argument = gap == b", " and _JOINS.search(naming.place.rest_of_line[0])
        if is_argument or gap in (b" / ", b").glob(", b").rglob("):
            joint = "/**/" if b"rglob" in gap else "/"
            # A build may link a folder of the tree to where that path leads.
            folders += [naming] if naming.path.isidentifier() else []
            naming = naming._replace(path=f"{found.pop().path}{joint}{naming.path}")
        found.append(naming)
    ends = {naming.place for naming in found}
    return found + [folder for folder in folders if folder.place in ends]


def _is_include(place: Occurrence) -> bool:
    return b"include" in place.rest_of_line[0].lower()


def _plain(written: str) -> str:
    """A variable at the start is some folder, and elsewhere it is anything."""
    pieces = re.sub(r"\$?\{\w*\}|%", "\0", written).split("/")
    while pieces and pieces[0] in ("\0", "", ".", ".."):
        del pieces[0]
    path = "/".join(filter(None, pieces)).replace("\0", "*")
    return path if path.strip("*") else ""
