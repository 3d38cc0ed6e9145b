"""Which other projects a tree builds on."""

from __future__ import annotations

from itertools import islice

from skillcheck.codebase.project import python_packages
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.submodules import submodules
from skillcheck.codebase.tree import Tree

_USES_SEEN = 500


@remembered
def is_a_dependency(tree: Tree, name: str) -> bool:
    """Whether the code imports this name from elsewhere, or it is a submodule or a library."""
    if name in python_packages(tree):
        return False
    if name in tree.packs["external.modules"]:
        return True
    return any(path.lower().endswith(name) for path in submodules(tree)) or any(
        top not in python_packages(tree) and not tree.paths.by_stem(top)
        for top in _imported_from(tree, name)
    )


def _imported_from(tree: Tree, name: str) -> set[str]:
    """The top-level modules of the import lines that hold a name."""
    lines = (use.rest_of_line[0].split() for use in islice(tree.uses(name), _USES_SEEN))
    sources = (
        [*words, name.encode()][1] for words in lines if words[:1] in ([b"import"], [b"from"])
    )
    return {source.partition(b".")[0].decode(errors="replace") for source in sources} - {""}
