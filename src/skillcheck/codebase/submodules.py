"""git's submodules, as .gitmodules lists them."""

from __future__ import annotations

import posixpath

from skillcheck.codebase.facts import Fact
from skillcheck.codebase.project import plain_name
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.scopes import Member, Scope
from skillcheck.codebase.source import SourceFile
from skillcheck.codebase.tree import Tree

GITMODULES = ".gitmodules"


def settings_in(file: SourceFile | None, key: str) -> list[Fact]:
    """The `path` or the `url` of each submodule, as the name of a fact."""
    rows = enumerate((line.partition("=") for line in file.lines), 1) if file else ()
    return [
        Fact(value.strip().strip('"'), "key", number, number)
        for number, (name, _, value) in rows
        if name.strip() == key
    ]


@remembered
def submodules(tree: Tree) -> set[str]:
    listed = {fact.name for fact in settings_in(tree.file(GITMODULES), "path")}
    return tree.snapshot.submodules | listed


def submodule_scope(tree: Tree) -> Scope | None:
    """Each goes by its path and by the last part of that or of its address, as plain names."""
    paths, urls = (settings_in(tree.file(GITMODULES), key) for key in ("path", "url"))
    named = [(posixpath.basename(f.name.rstrip("/")).removesuffix(".git"), f) for f in urls + paths]
    members = {
        plain_name(name): Member(GITMODULES, fact)
        for name, fact in (*named, *((fact.name, fact) for fact in paths))
    }
    return Scope(GITMODULES, "submodule", GITMODULES, None, members, "") if members else None
