"""Resolving `a.b.c` or `A::b`: each name is looked up in the module or type before it."""

from __future__ import annotations

import posixpath
import sys
from enum import Enum, auto
from typing import NamedTuple

from skillcheck.codebase.declarations import customary_import, language_of
from skillcheck.codebase.modules import as_member, follow, locate, scope_at, submodule
from skillcheck.codebase.project import python_packages
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.scopes import Member, Scope
from skillcheck.codebase.tree import Tree
from skillcheck.codebase.types import class_of_singleton, is_type, type_parts, type_scope
from skillcheck.instructions.references import Reference, Role, Token
from skillcheck.instructions.shapes import is_distinctive
from skillcheck.resolve.context import Context


class Head(Enum):
    """What ties the first name of a chain to our code."""

    IMPORT = auto()  # the document imports it
    PACKAGE = auto()  # it is one of our packages, or the code's usual short name for a module
    RARE_ALIAS = auto()  # a file or two import a module under this name
    STEM = auto()  # a file has this name
    TYPE = auto()  # a type has this name


class Chain(NamedTuple):
    """`names` start with the first that is ours; `written` are those that the reference shows.

    They start in the module at `path`, if there is one. A type is sought in `languages` first.
    """

    head: Head
    names: tuple[str, ...]
    written: tuple[Token, ...]
    path: str = ""
    languages: tuple[str, ...] = ()

    def token(self, index: int) -> Token | None:
        """None for a name that an import elsewhere in the document supplies."""
        back = len(self.names) - index
        return self.written[-back] if back <= len(self.written) else None


_BY_FENCE = {
    **dict.fromkeys(("python", "py", "python3", "pycon"), ("python",)),
    **dict.fromkeys(("cpp", "c++", "c", "cuda", "hip", "cu"), ("cpp",)),
    **dict.fromkeys(("typescript", "ts", "tsx", "javascript", "js", "jsx"), ("typescript",)),
    "rust": ("rust",),
    "go": ("go",),
}


def languages_meant(reference: Reference) -> tuple[str, ...]:
    if reference.in_fence and reference.block.label in _BY_FENCE:
        return _BY_FENCE[reference.block.label]
    is_scoped = "::" in reference.subject.text or "->" in reference.subject.text
    return ("cpp", "rust") if is_scoped else ("python", "typescript", "go")


@remembered
def chain_of(context: Context, reference: Reference, tree: Tree) -> Chain | None:
    chain = _chain(context, reference, tree)
    if chain and reference.on_instance:
        # The result of a function is not known, even if a module has the function's name.
        maker = chain._replace(names=chain.names[:-1])
        made_by = reach(tree, maker, len(maker.names))
        return chain if made_by and is_type(made_by[0].fact) else None
    return chain


def _chain(context: Context, reference: Reference, tree: Tree) -> Chain | None:
    parts, reading = reference.parts, context.reading(reference.document)
    names = tuple(part.text for part in parts)
    head, languages = names[0], languages_meant(reference)
    if reference.role is Role.IMPORT:
        return Chain(Head.IMPORT, names, parts) if _may_be_ours(tree, head) else None
    if reference.base or head in reading.defined or "*" in reference.name:
        return None
    if "python" in languages and (source := reading.imports.get(head)):
        imported = tuple(source.split("."))
        is_ours = _may_be_ours(tree, imported[0])
        return Chain(Head.IMPORT, (*imported, *names[1:]), parts[1:]) if is_ours else None
    if not names[1:] or head in ("self", "this", "cls") or not _may_be_ours(tree, head):
        return None
    if "python" in languages and head.islower():
        return _from_module(tree, names, parts)
    return _from_type(tree, names, parts, languages)


def _may_be_ours(tree: Tree, head: str) -> bool:
    is_known = head in sys.stdlib_module_names or head in tree.packs["external.modules"]
    return not is_known or head in python_packages(tree)


def _from_module(tree: Tree, names: tuple[str, ...], parts: tuple[Token, ...]) -> Chain | None:
    head = names[0]
    if head in python_packages(tree):
        return Chain(Head.PACKAGE, names, parts)
    if custom := customary_import(tree, head):
        path, count = custom
        return Chain(Head.PACKAGE if count > 2 else Head.RARE_ALIAS, names, parts, path)
    if locate(tree, head, ""):
        return Chain(Head.STEM, names, parts)
    files = [
        path for path in tree.paths.with_stem(head) if posixpath.basename(path) == f"{head}.py"
    ]
    return Chain(Head.STEM, names, parts, files[0]) if len(files) == 1 else None


def _from_type(
    tree: Tree, names: tuple[str, ...], parts: tuple[Token, ...], languages: tuple[str, ...]
) -> Chain | None:
    """Namespaces before the type are passed over, if its file has heard of them."""
    index = len(names) - 2 if "python" not in languages else 0
    name = names[index]
    if not (is_distinctive(name) or name.istitle() or languages[0] in ("cpp", "rust")):
        return None
    found = type_parts(tree, name, languages)
    if not found and "python" in languages and (made_by := class_of_singleton(tree, name)):
        return Chain(Head.TYPE, (made_by, *names[1:]), parts, "", ("python",))
    if not found or (language_of(found[0].path) not in languages and len(languages) == 1):
        return None
    is_placed = all(
        word == "crate" or word in found[0].path or tree.file(found[0].path).has(word)
        for word in names[:index]
    )
    return Chain(Head.TYPE, names[index:], parts[index:], "", languages) if is_placed else None


def reach(tree: Tree, chain: Chain, count: int) -> list[Member]:
    """What the first `count` names are in any tree. Only a type has several parts."""
    head, *rest = chain.names[:count]
    if chain.head is Head.TYPE:
        found = type_parts(tree, head, chain.languages)
    else:
        path = chain.path or locate(tree, head, "")
        is_there = path and (tree.paths.is_file(path) or tree.paths.is_folder(path))
        found = [as_member(path)] if path and is_there else []
    for index, name in enumerate(rest, 2):
        inner = _member(tree, found, name, is_last=index == len(chain.names)) if found else None
        found = [inner] if inner else []
    return found


def _member(tree: Tree, owner: list[Member], name: str, *, is_last: bool) -> Member | None:
    path, fact = owner[0]
    if fact.kind != "file":
        scope = scope_in(tree, owner)
        return scope.members.get(name) if scope else None
    bound = follow(tree, path, name)
    # In `a.b.c`, b is the submodule even if the package binds a function as b.
    inner = None if is_last or (bound and is_type(bound.fact)) else submodule(tree, path, name)
    return as_member(inner) if inner else bound


def scope_in(tree: Tree, owner: list[Member]) -> Scope | None:
    if owner and owner[0].fact.kind == "file":
        return scope_at(tree, owner[0].path)
    return type_scope(tree, owner) if owner and is_type(owner[0].fact) else None
