"""The name that took another's place in one change, and whether the thing itself carried over.

A rename is proved by any one of these, unless its meaning was turned round:

- a body of some substance is the same under the new name;
- the name has a user, and every block that held the old name is the same with the new one;
- many users were changed to match, and most of the body is still there.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from skillcheck.codebase.history import substance
from skillcheck.codebase.history.blocks import Code, is_word
from skillcheck.codebase.history.rewrites import Rewrite, swaps_of
from skillcheck.packs import Packs
from skillcheck.plumbing.phrases import name_parts

_SITES = 40
_CANDIDATES = 8
_MANY_USERS = 3
_MOSTLY = 0.75
_ALIKE = 0.5
_NEGATIONS = ("not", "!")

Rewrites = Callable[[], Sequence[Rewrite]]


class Rename(NamedTuple):
    successor: str
    path: str
    is_sure: bool
    # How much of the old body the new one has, from 0 to 1.
    kept_share: float


def find_rename(name: str, home: Rewrite, whole_change: Rewrites, packs: Packs) -> Rename | None:
    """`home` is the file that lost the name. The whole change is read only if that is needed."""
    votes = Counter(swap.word for swap in home.swaps.get(name, ()) if _is_like(name, swap.word))
    in_place = [_Candidate(name, word, home, home, whole_change, packs) for word in votes]
    if len(in_place) == 1 and in_place[0].is_proved:
        return in_place[0].rename(is_sure=True)
    targets = [home, *(other for other in whole_change() if other is not home)]
    others = [
        _Candidate(name, word, home, target, whole_change, packs)
        for word, target in _look_alikes(name, home, targets)
        if target is not home or word not in votes
    ]
    proved = [candidate for candidate in (*in_place, *others) if candidate.is_proved]
    if proved:
        successors = {candidate.word for candidate in proved}
        return proved[0].rename(is_sure=len(successors) == 1 and len(votes) < 2)
    # In a large rewrite, some unrelated word is bound to stand where the name stood.
    likely = [one for one in in_place if one.kept_share >= _ALIKE or _are_akin(name, one.word)]
    likely += [
        o for o in others if o.kept_share >= (_ALIKE if _are_akin(name, o.word) else _MOSTLY)
    ]
    best = max(likely, key=lambda one: (one.kept_share, votes[one.word]), default=None)
    return best.rename(is_sure=False) if best else None


def rivals(word: str, rewrites: Sequence[Rewrite]) -> Iterator[tuple[str, str]]:
    """Each name that a new word may have replaced, with the file that lost it."""
    for rewrite in (r for r in rewrites if r.new.file.has(word) and word in r.fresh):
        swapped = (
            name for name, swaps in rewrite.swaps.items() if any(s.word == word for s in swaps)
        )
        backwards = rewrite.reversed()
        alike = (name for name, _ in _look_alikes(word, backwards, [backwards]))
        names = dict.fromkeys(name for name in (*swapped, *alike) if _is_like(word, name))
        yield from ((name, rewrite.old.file.path) for name in names)


def _is_like(name: str, word: str) -> bool:
    return is_word(word) and not word[0].isdigit() and name.startswith("-") == word.startswith("-")


def _neighbours(tokens: list[str], at: int) -> tuple[str, str]:
    return "".join(tokens[:at][-1:]), "".join(tokens[at + 1 : at + 2])


def _look_alikes(name: str, home: Rewrite, targets: list[Rewrite]) -> list[tuple[str, Rewrite]]:
    """New words between the same tokens as the name was, with the most alike blocks first."""
    old = home.old
    sites: dict[tuple[str, str], set[str]] = {}
    for line in islice(old.lines_with(name), _SITES):
        tokens = old.tokens(line)
        place = _neighbours(tokens, tokens.index(name))
        sites.setdefault(place, set(old.tokens_in(old.block(line))))
    scores: dict[tuple[str, Rewrite], float] = {}
    for target in targets:
        for line, tokens in target.added_lines:
            for at, word in enumerate(tokens):
                is_new = word in target.fresh and word not in old.words and _is_like(name, word)
                if is_new and (ours := sites.get(_neighbours(tokens, at))):
                    theirs = set(target.new.tokens_in(target.new.block(line)))
                    score = len(ours & theirs) / len(ours | theirs)
                    scores[word, target] = max(score, scores.get((word, target), 0))
    return sorted(scores, key=lambda key: -scores[key])[:_CANDIDATES]


def _as_attribute(name: str) -> str:
    """`--dry-run` is read as `dry_run`."""
    return name.lstrip("-").replace("-", "_")


def _are_akin(name: str, word: str) -> bool:
    ours, theirs = name_parts(name), name_parts(word)
    return 2 * len(ours & theirs) >= min(len(ours), len(theirs))


def _are_opposites(name: str, word: str, packs: Packs) -> bool:
    """As `no_cache` and `cache` are, or `DISABLE_JIT` and `USE_COMPILER`."""
    ours, theirs = name_parts(name), name_parts(word)
    if any(set(pair.split(":")) <= ours ^ theirs for pair in packs["opposites.pairs"]):
        return True
    off, on = packs["opposites.negative"].keys(), packs["opposites.positive"].keys()
    return any(
        negative & off and not other & off and (other <= negative or other & on)
        for negative, other in ((ours, theirs), (theirs, ours))
    )


class _Site(NamedTuple):
    """A block that holds a name."""

    name: str
    lines: range
    tokens: list[str]


def _sites(code: Code, name: str) -> list[_Site]:
    blocks = dict.fromkeys(map(code.block, islice(code.lines_with(name), _SITES)))
    sites = (_Site(name, block, code.tokens_in(block)) for block in blocks)
    return [site for site in sites if name in site.tokens]


class _Candidate:
    """The case that `name` in `home` became `word` in `target`."""

    def __init__(
        self,
        name: str,
        word: str,
        home: Rewrite,
        target: Rewrite,
        whole_change: Rewrites,
        packs: Packs,
    ) -> None:
        self.name, self.word, self.packs = name, word, packs
        self.home, self.target, self.whole_change = home, target, whole_change
        self.spellings = {name: word}
        if name.startswith("--") and _as_attribute(name) not in home.new.words:
            self.spellings[_as_attribute(name)] = _as_attribute(word)
        self.before = [site for old in self.spellings for site in _sites(home.old, old)]
        self.after = [site for new in self.spellings.values() for site in _sites(target.new, new)]

    def rename(self, *, is_sure: bool) -> Rename:
        return Rename(self.word, self.target.new.file.path, is_sure, self.kept_share)

    @cached_property
    def is_proved(self) -> bool:
        if self._is_turned_round() or self._is_unused_parameter():
            return False
        same = [site for site in self.before if self._carried_over(site)]
        if len(same) == len(self.before) > 1:
            return True
        if self.kept_share < _MOSTLY:
            return False
        if any(site in same for site in self._bodies[:1]):
            return True
        users = self._changed_users()
        if len(same) == len(self.before):
            return users > 0
        # A setting's meaning lies in how it is read, so there a small edit may change it.
        return users >= _MANY_USERS and any(
            not substance.is_in_text(site.tokens, site.name) for site in self._bodies
        )

    @cached_property
    def _bodies(self) -> list[_Site]:
        """The blocks that may define the name, the outermost first."""
        sites = (s for s in self.before if substance.is_substantial(s.tokens, s.name, len(s.lines)))
        lines = self.home.old.lines
        return sorted(sites, key=lambda s: (lines[s.lines[0]][:1].isspace(), len(s.lines) == 1))

    @cached_property
    def kept_share(self) -> float:
        """How much is left of the body that changed most."""
        theirs = [substance.body_words(site.tokens, site.name) for site in self.after]
        shares = []
        for site in self.before:
            ours = substance.body_words(site.tokens, site.name)
            if self._carried_over(site):
                shares.append(1.0)
            elif site in self._bodies[:1] or (len(site.lines) > 1 and not self._bodies):
                kept = (len(ours & new) / max(1, len(ours), len(new) // 2) for new in theirs)
                shares.append(max(kept, default=0.0))
        return min(shares, default=0.0)

    def _is_turned_round(self) -> bool:
        """`DISABLE` became `ENABLE`, or `if old` became `if not new`."""

        def bare(site: _Site) -> list[str]:
            return ["," if t == site.name else t for t in site.tokens if t not in _NEGATIONS]

        theirs = [bare(site) for site in self.after]
        return _are_opposites(self.name, self.word, self.packs) or any(
            bare(site) in theirs and not self._carried_over(site) for site in self.before
        )

    def _is_unused_parameter(self) -> bool:
        """A build file defines its options and targets as arguments too, and so does a macro."""
        if self.name.isupper() and self.before[1:]:
            return False
        return all(
            substance.is_argument(site.tokens, site.name) and site.tokens.count(site.name) == 1
            for site in self.before
        ) and not any(
            found.fact.kind in ("option", "target")
            for found in self.home.old.file.definitions(self.name)
        )

    def _carried_over(self, site: _Site) -> bool:
        if not any(self._is_same(site, other.tokens) for other in self.after):
            return False
        # A value that is read into a variable means what that variable's users do with it.
        variable = substance.bound_name(site.tokens, site.name)
        if variable is None or variable == site.name or variable not in self.target.new.words:
            return True
        theirs = _sites(self.target.new, variable)
        return all(
            any(self._is_same(user, other.tokens) for other in theirs)
            for user in _sites(self.home.old, variable)
        )

    def _is_same(self, site: _Site, theirs: list[str]) -> bool:
        ours = [self.spellings.get(token, token) for token in site.tokens]
        if len(ours) != len(theirs):
            return False
        changes = dict.fromkeys(pair for pair in zip(ours, theirs, strict=True) if len({*pair}) > 1)
        return all(self._is_renamed_too(old, new, site.lines) for old, new in changes)

    def _is_renamed_too(self, old: str, new: str, block: range) -> bool:
        """Another name may differ, if the change gives it one new name, outside this block too."""
        if not (_is_like(old, old) and _is_like(old, new)) or old in self.home.new.words:
            return False
        swaps, path = swaps_of(old, self.whole_change()), self.home.old.file.path
        return {swap.word for swap in swaps} == {new} and any(
            swap.path != path or swap.line not in block for swap in swaps
        )

    def _changed_users(self) -> int:
        """Lines other than the name's first on which nothing but names changed."""
        path, first = self.home.old.file.path, (self._bodies or self.before)[0].lines
        return sum(
            swap.word == new and (swap.path != path or swap.line not in first)
            for old, new in self.spellings.items()
            for swap in swaps_of(old, self.whole_change())
        )
