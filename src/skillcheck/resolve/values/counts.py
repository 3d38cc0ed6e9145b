"""A count beside a folder, an enum or a list, which was right when it was written."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import partial

from skillcheck.codebase.sets import sets_of
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.literals import Count, counts_beside
from skillcheck.instructions.references import Form, Reference
from skillcheck.resolve.context import Context
from skillcheck.resolve.paths.bind import resolve_path
from skillcheck.resolve.results import Found, Place, place_of
from skillcheck.resolve.values.named import Comparison, drift

# Each way of counting a thing, and what it gives.
Measures = Callable[[Tree], dict[str, int]]


def resolve_count(context: Context, reference: Reference) -> tuple[Count, Comparison] | None:
    """The noun that is counted must be in the thing's own name, or be a word for any member."""
    cues = context.reading(reference.document).cues
    for count in counts_beside(reference):
        is_own = count.noun[:-2] in reference.name.lower().rstrip("/").rpartition("/")[2]
        key = "folder-members" if reference.form is Form.PATH else "set-members"
        counted = _counted(context, reference) if is_own or cues[key].is_word(count.noun) else None
        if counted is None:
            continue
        place, measures = counted
        now = measures(place.tree)
        if count.number in now.values():
            return count, Found(place)
        for way, number in list(now.items())[:8]:
            held = partial(_gives, measures, way, count.number)
            if changed := drift(context, reference, count.token, place, str(number), held):
                return count, changed
    return None


def _gives(measures: Measures, way: str, number: int, tree: Tree) -> bool:
    return measures(tree).get(way) == number


def _counted(context: Context, reference: Reference) -> tuple[Place, Measures] | None:
    if reference.form is Form.PATH:
        found = resolve_path(context, reference).resolution
        if isinstance(found, Found) and found.place.tree.paths.is_folder(found.place.path):
            return found.place, partial(_of_folder, found.place.path)
    elif sets := sets_of(context.main, reference.name):
        return place_of(context.main, *sets[0][:2]), partial(_of_sets, reference.name)
    return None


def _of_sets(name: str, tree: Tree) -> dict[str, int]:
    sizes = {len(found.members) for found in sets_of(tree, name)}
    return {"members": sizes.pop()} if len(sizes) == 1 else {}


def _of_folder(folder: str, tree: Tree) -> dict[str, int]:
    """People count a folder's subfolders or its files of one type, and leave out its index."""
    aside = (".", "_", "README", "index.", "mod.")
    names = [name for name in tree.paths.children(folder) if not name.startswith(aside)]
    ways = Counter(
        name.rpartition(".")[2] if tree.paths.is_file(f"{folder}/{name}") else "/" for name in names
    )
    return dict(ways.most_common()) | {"": len(names)}
