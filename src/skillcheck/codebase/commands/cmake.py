"""A CMake project's targets, options and presets."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from skillcheck.codebase.commands.manifests import entries, joined, named_by_value
from skillcheck.codebase.facts import Fact
from skillcheck.codebase.project import dig
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.scopes import Member, Scope, members_of
from skillcheck.codebase.source import Occurrence
from skillcheck.codebase.tree import Tree

_ENDINGS = ("CMakeLists.txt", ".cmake", ".cmake.in")
_AROUND_AN_ARGUMENT = b' \t\r\n()"'
_THIS_FOLDER = ("${CMAKE_CURRENT_SOURCE_DIR}/", "${CMAKE_CURRENT_LIST_DIR}/")


@remembered
def project_files(tree: Tree, top: str) -> tuple[list[str], str]:
    """The files that CMake reads, up to the first reason why they do not tell everything."""
    files = [top]
    for path in files:
        outline = tree.file(path).outline
        if outline.open:
            return files, f"{path}: {outline.open}"
        for fact in (fact for fact in outline.members if fact.kind == "import"):
            if fact.name in tree.packs["programs.cmake-modules"]:
                continue
            included = _included(path, fact)
            if included is None or not tree.paths.is_file(included):
                return files, f"{path} brings in {fact.name}, which may define more"
            if included not in files:
                files.append(included)
    return files, ""


def _included(path: str, fact: Fact) -> str | None:
    name = fact.name.removeprefix(_THIS_FOLDER[0]).removeprefix(_THIS_FOLDER[1])
    whole = joined(posixpath.dirname(path), name)
    if "add_subdirectory" in fact.traits:
        return joined(whole, "CMakeLists.txt")
    return whole if "include" in fact.traits else None


def uses_in_cmake(tree: Tree, name: str) -> Iterator[Occurrence]:
    paths = (path for path in tree.paths_with(name) if path.endswith(_ENDINGS))
    return (use for path in paths for use in tree.file(path).uses(name))


def uses_as_argument(tree: Tree, name: str) -> Iterator[Occurrence]:
    for use in uses_in_cmake(tree, name):
        if use.before[-1:] in _AROUND_AN_ARGUMENT and use.after[:1] in _AROUND_AN_ARGUMENT:
            yield use


def cmake_targets(tree: Tree, top: str, name: str) -> Scope | None:
    """Other targets than `name` are listed only as far as the project is understood."""
    if not tree.paths.is_file(top):
        return None
    files, why_open = project_files(tree, top)
    members: dict[str, Member] = {}
    for path in dict.fromkeys([*files, *(use.file.path for use in uses_as_argument(tree, name))]):
        members = members_of(path, tree.file(path).outline.members, "target") | members
    for use in uses_as_argument(tree, name) if name not in members else ():
        command = use.before.rstrip().rpartition(b"\n")[2].strip().decode(errors="replace")
        is_own = command.lower().rstrip("( ") not in tree.packs["programs.cmake-commands"]
        if command.endswith("(") and is_own and "add" in command.lower():
            members.setdefault(
                name, Member(use.file.path, Fact(name, "target", use.line, use.line))
            )
    return Scope("the CMake project", "target", top, None, members, why_open)


def cmake_options(tree: Tree, top: str, name: str) -> Scope | None:
    """Any variable that the project's files read can be given, whether it is declared or not."""
    if not tree.paths.is_file(top):
        return None
    files, why_open = project_files(tree, top)
    prefix = name.partition("_")[0]
    kin = tree.words_starting(f"{prefix}_")[:200] if prefix != name else []
    holders = (p for word in (name, *kin) for p in tree.paths_with(word) if p.endswith(_ENDINGS))
    use = next(uses_in_cmake(tree, name), None)
    members: dict[str, Member] = {}
    for path in [use.file.path] if use else list(dict.fromkeys([*files, *holders]))[:50]:
        members = members_of(path, tree.file(path).outline.members, "option") | members
    if use:
        members.setdefault(name, Member(use.file.path, Fact(name, "option", use.line, use.line)))
    return Scope("the CMake project", "option", top, None, members, why_open)


def cmake_presets(tree: Tree, path: str, kind: str) -> Scope | None:
    if not tree.paths.is_file(path):
        return None
    outline = tree.file(path).outline
    names = (dig(preset, "name") for preset in entries(outline, f"{kind}Presets"))
    has_more = dig(outline, "include") or tree.paths.ending_in("CMakeUserPresets.json")
    why_open = outline.open or ("other files hold presets too" if has_more else "")
    return Scope(path, f"{kind} preset", path, None, named_by_value(path, names), why_open)
