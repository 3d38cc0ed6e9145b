"""What a project is called, and where its manifests and packages are."""

from __future__ import annotations

import posixpath
import sys

from skillcheck.codebase.facts import Fact
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.tree import Tree

_NOT_SHIPPED = {"test", "example", "doc", "script", "tool", "benchmark"}


def plain_name(name: str) -> str:
    """In lower case with underscores, so that Acme-Tools and acme_tools are one name."""
    return "".join(c if c.isalnum() else "_" for c in name.lower())


def dig(fact: Fact | None, *keys: str) -> Fact | None:
    """The fact at a path of keys, if there is one."""
    for key in keys:
        fact = next(iter(fact.named(key)), None) if fact else None
    return fact


def unquoted(fact: Fact | None) -> str:
    return ((fact and fact.value) or "").strip("\"'")


def files_named(tree: Tree, *names: str) -> list[str]:
    """The files of these names or patterns, nearest to the root first."""
    found = (path for name in names for path in tree.paths.ending_in(name))
    return sorted(filter(tree.paths.is_file, found), key=lambda path: (path.count("/"), path))


@remembered
def python_packages(tree: Tree) -> dict[str, str]:
    """Each importable top-level package, and its folder."""
    found: dict[str, str] = {}
    for marker in files_named(tree, "__init__.py"):
        *above, name, _ = f"/{marker}".split("/")
        if not name or len(above) > 2 or name in sys.stdlib_module_names:
            continue
        is_top = len(above) == 1 or not tree.paths.is_file(f"{above[1]}/__init__.py")
        is_aside = any(p[:1] == "." or p.removesuffix("s") in _NOT_SHIPPED for p in (*above, name))
        if is_top and not is_aside:
            found.setdefault(name, posixpath.dirname(marker))
    return found


@remembered
def project_names(tree: Tree) -> frozenset[str]:
    """What the project is called, as plain names."""
    repo = tree.snapshot.repo
    urls = repo.remote_urls if repo else []
    declared = (
        dig(tree.file("pyproject.toml").outline, "project", "name"),
        dig(tree.file("Cargo.toml").outline, "package", "name"),
        dig(tree.file("CMakeLists.txt").outline, "project"),
    )
    names = [
        tree.snapshot.root.name,
        *(posixpath.basename(url.rstrip("/")).removesuffix(".git") for url in urls),
        *python_packages(tree),
        *map(unquoted, declared),
    ]
    return frozenset(plain_name(name) for name in names if name)


def bears_project_name(tree: Tree, identifier: str) -> bool:
    """Whether an identifier starts with the project's name, like ACME_DEBUG or acme_api."""
    return identifier.lower().lstrip("_").startswith(tuple(f"{n}_" for n in project_names(tree)))
