"""Which recorded reads a change to a tree touches."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from skillcheck.codebase import reads
from skillcheck.codebase.paths import parents, stem_key
from skillcheck.codebase.tree import Tree

# Past this many changed files, judging again is quicker than finding out what they touch.
_MOST_CHANGES = 2000


class State(NamedTuple):
    """All that a tree's answers depend on."""

    head: str | None
    contents: Mapping[str, str]
    documents: list[str]
    untracked: list[str]
    links: list[str]


def state_of(tree: Tree) -> State:
    snapshot = tree.snapshot
    links = [f"{path} {snapshot.contents[path]}" for path in snapshot.symlinks]
    documents, untracked = sorted(tree.documents), sorted(snapshot.untracked)
    return State(
        snapshot.head,
        snapshot.contents,
        documents,
        untracked,
        sorted([*links, *snapshot.submodules]),
    )


def touched_reads(tree: Tree, old: State) -> set[str] | None:
    """The reads whose answers may differ since that state; None if any may."""
    new, repo = state_of(tree), tree.snapshot.repo
    if new == old:
        return set()
    changed = {path for path, _ in old.contents.items() ^ new.contents.items()}
    recast = set(old.documents) ^ set(new.documents) | set(old.untracked) ^ set(new.untracked)
    is_too_much = len(changed) + len(recast) > _MOST_CHANGES
    if old.links != new.links or is_too_much or (old.head is None) != (new.head is None):
        return None
    touched = {reads.ANYTHING}
    listed = {path for path in changed if path not in old.contents or path not in new.contents}
    if repo and old.head and new.head and old.head != new.head:
        history = repo.touched_between(old.head, new.head)
        listed.update(path for status, path in history if status in "AD")
        touched.update([reads.HEAD, *(reads.FILE + path for _, path in history)])
        # What a folder's own history holds changes with each commit to it.
        touched.update(reads.FILE + above for _, path in history for above in parents(path))
    for path in listed | recast:
        touched.update(_listing_reads(path))
    for path in changed | recast:
        touched.add(reads.FILE + path)
        if not (tree.may_be_evidence(path) or path in tree.documents or path in old.documents):
            continue
        words = _changed_words(tree, path, old, is_recast=path in recast)
        if words is None:
            return None
        touched.update(reads.WORD + word.decode() for word in words)
    return touched


def _listing_reads(path: str) -> Iterator[str]:
    yield reads.NAME + stem_key(path)
    for above in parents(path):
        yield from (reads.FOLDER + above, reads.NAME + stem_key(above))


def _changed_words(tree: Tree, path: str, old: State, *, is_recast: bool) -> set[bytes] | None:
    """The words that a file gained or lost; all of them, if it came to count in another way."""
    after = tree.vocabularies([path])[0] if path in tree.snapshot.contents else b""
    before = tree.stored_vocabulary(path, old.contents[path]) if path in old.contents else b""
    if before is None:
        # Each run stores the words of its documents, and of all evidence if it asked for any.
        was_searched = path not in old.untracked or tree.is_code(path)
        if path in old.documents or (was_searched and tree.may_be_evidence(path)):
            return None
        before = b""
    ours, theirs = set(before.split()), set(after.split())
    return ours | theirs if is_recast else ours ^ theirs
