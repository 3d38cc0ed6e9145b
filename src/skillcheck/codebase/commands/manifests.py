"""What the readers of build files and manifests share."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable

from skillcheck.codebase import providers
from skillcheck.codebase.facts import Fact
from skillcheck.codebase.project import dig, unquoted
from skillcheck.codebase.scopes import Member, Scope, members_of
from skillcheck.codebase.source import SourceFile
from skillcheck.codebase.tree import Tree


def joined(folder: str, path: str) -> str:
    """A path from the root, which is itself empty."""
    whole = posixpath.normpath(posixpath.join(folder, path))
    return "" if whole == "." else whole


def outline_as(file: SourceFile, usual_name: str) -> Fact:
    """A tool can be told to read a file of any name."""
    is_usual = providers.provider_of(file.name) == providers.provider_of(usual_name)
    return file.outline if is_usual else providers.outline(usual_name, file.data)


def entries(fact: Fact | None, *keys: str) -> tuple[Fact, ...]:
    found = dig(fact, *keys)
    return found.members if found else ()


def named_by_value(path: str, facts: Iterable[Fact | None]) -> dict[str, Member]:
    """Of keys such as `name = "press"`, each under its value."""
    return members_of(path, (fact._replace(name=unquoted(fact)) for fact in facts if fact))


def table_scope(tree: Tree, path: str, noun: str, *tables: tuple[str, ...]) -> Scope | None:
    """The keys of some tables of one file. A table that is not there has none."""
    if not tree.paths.is_file(path):
        return None
    outline = tree.file(path).outline
    members = members_of(path, (fact for keys in tables for fact in entries(outline, *keys)))
    first = dig(outline, *tables[0])
    why_open = outline.open and f"{path}: {outline.open}"
    return Scope(path, noun, path, first.line if first else None, members, why_open)


def united(title: str, scopes: Iterable[Scope | None]) -> Scope | None:
    present = [scope for scope in scopes if scope]
    if len(present) < 2:
        return next(iter(present), None)
    members = {name: m for scope in present[::-1] for name, m in scope.members.items()}
    why_open = next((scope.open for scope in present if scope.open), "")
    return present[0]._replace(title=title, members=members, open=why_open)
