"""The pages of a tree that have an `id` in their frontmatter."""

from __future__ import annotations

from skillcheck.codebase.facts import Fact
from skillcheck.codebase.paths import PathIndex
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.scopes import Member, Scope
from skillcheck.codebase.skills import front_field
from skillcheck.codebase.tree import Tree

_PAGES = (".md", ".mdx")
_SAMPLED = 5


def pages_named_like(paths: PathIndex, name: str) -> list[str]:
    """The page `technique-lds-swizzle` is mostly in a file such as `swizzle.md`."""
    words = name.split("-")
    endings = ("-".join(words[at:]) for at in range(len(words)))
    return [path for ending in endings for path in paths.with_stem(ending) if path.endswith(_PAGES)]


@remembered
def may_be_page(tree: Tree, name: str) -> bool:
    """A look at a few likely files, which spares most repositories the reading of every page."""
    family = name.partition("-")[0]
    folders = (f for stem in (family, f"{family}s", "wiki") for f in tree.paths.with_stem(stem))
    inside = (
        [path for path in tree.paths.inside(folder) if path.endswith(_PAGES)] for folder in folders
    )
    sampled = [path for paths in inside for path in paths[-_SAMPLED:]]
    likely = [*pages_named_like(tree.paths, name)[:_SAMPLED], *sampled]
    return any(front_field(tree, path, "id") for path in likely)


@remembered
def pages_of(tree: Tree) -> Scope:
    members: dict[str, Member] = {}
    for path in tree.paths.inside(""):
        if path.endswith(_PAGES) and (field := front_field(tree, path, "id")):
            name, line = field
            members.setdefault(name, Member(path, Fact(name, "key", line, line)))
    return Scope("The repository", "page with the id", "", None, members, "")
