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
    links = [*(f"{p} {snapshot.contents[p]}" for p in snapshot.symlinks), *snapshot.submodules]
    documents, untracked = sorted(tree.documents), sorted(snapshot.untracked)
    return State(snapshot.head, snapshot.contents, documents, untracked, sorted(links))


def changed_files(old: State, new: State) -> set[str]:
    is_same = old.contents == new.contents
    return set() if is_same else {path for path, _ in old.contents.items() ^ new.contents.items()}


class _Rewording(NamedTuple):
    """A file's words before and after. If it `is_recast`, it came to count in another way."""

    tree: Tree
    path: str
    before: set[str]
    after: set[str]
    is_recast: bool

    def alters(self, words: list[str], last: str) -> bool:
        """Whether it joins or leaves the files with these words, as far as those were read."""
        had, has = self.before.issuperset(words), self.after.issuperset(words)
        order = self.tree.likeliest_first
        is_in_reach = not last or order(self.path) <= order(last)
        return (had or has if self.is_recast else had != has) and is_in_reach


class Touched:
    """The reads whose answers may differ after the changes that were added."""

    def __init__(self) -> None:
        self._reads: set[str] = set()
        self._rewordings: dict[str, list[_Rewording]] = {}
        self._vocabulary = ""

    def __bool__(self) -> bool:
        return bool(self._reads)

    def __contains__(self, read: object) -> bool:
        assert isinstance(read, str)
        mark = read[0]
        if mark == reads.WORDS:
            asked, _, last = read[1:].partition("\t")
            words = asked.split()
            suspects = (file for word in words for file in self._rewordings.get(word, ()))
            return any(file.alters(words, last) for file in suspects)
        if mark == reads.PREFIX and f"\n{read[1:]}" in self._vocabulary:
            return any(self._is_rare(w) for w in self._rewordings if w.startswith(read[1:]))
        if mark == reads.SUFFIX and f"{read[1:]}\n" in self._vocabulary:
            return any(self._is_rare(w) for w in self._rewordings if w.endswith(read[1:]))
        return mark == reads.UNSTEADY or read in self._reads

    def _is_rare(self, word: str) -> bool:
        """Whether no other file holds it, so that a tree as a whole may have gained or lost it."""
        files = self._rewordings[word]
        changed = {file.path for file in files}
        return any(changed.issuperset(tree.paths_with(word)) for tree in {f.tree for f in files})

    def add(self, tree: Tree, old: State) -> bool:
        """Adds how a tree differs from an earlier state. False if any answer may differ."""
        new, repo = state_of(tree), tree.snapshot.repo
        if new == old:
            return True
        changed = changed_files(old, new)
        recast = set(old.documents) ^ set(new.documents) | set(old.untracked) ^ set(new.untracked)
        is_too_much = len(changed) + len(recast) > _MOST_CHANGES
        if old.links != new.links or is_too_much or (old.head is None) != (new.head is None):
            return False
        self._reads.add(reads.ANYTHING)
        listed = {path for path in changed if path not in old.contents or path not in new.contents}
        if repo and old.head and new.head and old.head != new.head:
            history = repo.touched_between(old.head, new.head)
            listed.update(path for status, path in history if status in "AD")
            # A folder's own history changes with each commit to it.
            paths = (above for _, path in history for above in (path, *parents(path)))
            self._reads.update([reads.HEAD, *(reads.FILE + path for path in paths)])
        self._reads.update(read for path in listed | recast for read in _listing_reads(path))
        self._reads.update(reads.FILE + path for path in changed | recast)
        documents = {*old.documents, *new.documents}
        worded = (p for p in changed | recast if tree.may_be_evidence(p) or p in documents)
        is_known = all(self._add_words(tree, path, old, path in recast) for path in worded)
        self._vocabulary = "\n".join(["", *self._rewordings, ""])
        return is_known

    def _add_words(self, tree: Tree, path: str, old: State, is_recast: bool) -> bool:
        after = tree.vocabularies([path])[0] if path in tree.snapshot.contents else b""
        before = tree.stored_vocabulary(path, old.contents[path]) if path in old.contents else b""
        # Each run stores the words of its documents, and of all evidence if it asked for any.
        was_searched = tree.may_be_evidence(path) and (
            path not in old.untracked or tree.is_code(path)
        )
        if before is None and (was_searched or path in old.documents):
            return False
        ours, theirs = (set(side.decode().split()) for side in (before or b"", after))
        file = _Rewording(tree, path, ours, theirs, is_recast)
        for word in ours | theirs if is_recast else ours ^ theirs:
            self._rewordings.setdefault(word, []).append(file)
        return True


def _listing_reads(path: str) -> Iterator[str]:
    yield reads.NAME + stem_key(path)
    for above in parents(path):
        yield from (reads.FOLDER + above, reads.NAME + stem_key(above))
