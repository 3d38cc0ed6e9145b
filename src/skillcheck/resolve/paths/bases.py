"""The folders that a link may start from, as the agent that follows it has them."""

from __future__ import annotations

import posixpath

from skillcheck.codebase.paths import parents
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.bases import Base, joined, project_folder
from skillcheck.instructions.configuration import MARKETPLACE, named_paths


@remembered
def names_of(tree: Tree, document: str) -> list[str]:
    """A document's real path, and then each at which a symbolic link shows it to an agent."""
    return [
        document,
        *(
            link + document[len(real) :]
            for link, real in _symlinks(tree)
            if f"{document}/".startswith(f"{real}/")
        ),
    ]


@remembered
def _symlinks(tree: Tree) -> list[tuple[str, str]]:
    ends = ((link, tree.snapshot.real_path(link)) for link in sorted(tree.snapshot.symlinks))
    return [(link, real) for link, real in ends if real]


@remembered
def folders_of_base(tree: Tree, document: str, base: str) -> list[str]:
    """The likeliest first. With no base, a link starts at its file's folder, or at its skill's."""
    if base.startswith("/"):
        return [base[1:]]
    names = names_of(tree, document)
    above = [folder for name in names for folder in parents(name)]
    if base == Base.PROJECT:
        folders = [*map(project_folder, names), ""]
    elif base == Base.PLUGIN:
        folders = [folder for folder in above if _is_plugin(tree, folder)]
    else:
        own = [] if base else map(posixpath.dirname, names)
        skills = (f for f in above if tree.paths.is_file(posixpath.join(f, "SKILL.md")))
        folders = [*own, *skills]
    return list(dict.fromkeys(folders))


def _is_plugin(tree: Tree, folder: str) -> bool:
    """Its manifest is optional, so its hooks or a marketplace may be all that shows it."""
    names = (*tree.packs["agents.plugin-marks"], "hooks/hooks.json")
    marks = (posixpath.join(folder, name) for name in names)
    catalogues = (posixpath.join(above, MARKETPLACE) for above in (folder, *parents(folder)))
    return any(map(tree.paths.is_file, marks)) or any(
        folder in _listed_plugins(tree, path) for path in catalogues if tree.paths.is_file(path)
    )


@remembered
def _listed_plugins(tree: Tree, marketplace: str) -> set[str | None]:
    named = named_paths(
        marketplace, tree.file(marketplace).data.decode(errors="replace"), tree.packs
    )
    return {joined(base[1:], path.text) for path, base, key in named if key == "source"}
