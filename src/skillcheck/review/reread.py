"""The passages that a change puts in doubt. The search starts from the change, so it is quick."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from skillcheck.codebase.fingerprints import fingerprint
from skillcheck.codebase.history import history_of
from skillcheck.codebase.source import SourceFile
from skillcheck.codebase.tree import Tree, is_test
from skillcheck.codebase.words import words_in, words_of_text
from skillcheck.model import Anchor, Evidence
from skillcheck.resolve.context import Context
from skillcheck.review.alterations import (
    Alteration,
    alteration,
    altered_default,
    altered_definitions,
)
from skillcheck.review.anchors import NAME_RULES, is_distinctive
from skillcheck.review.grounds import definitions_of, ground_of_anchor, locate_in
from skillcheck.review.losses import lost_terms, terms_in
from skillcheck.review.passages import JudgedPassage, cut
from skillcheck.review.record import Ground, Review
from skillcheck.verdicts.record import Verdict

# In a longer definition, most changes have nothing to do with what one passage says.
_SHORT_LINES = 40
_MOST_NAMESAKES = 2
_SEARCHED_FILES = 40
_TRACED_FILES = 20

Doubt = tuple[JudgedPassage, Evidence]


def in_doubt(
    context: Context,
    base: str,
    passages: Sequence[JudgedPassage],
    lapsed: Mapping[str, Review],
) -> Iterator[Doubt]:
    """Each passage with a reason, and once more for each further reason."""
    naming: dict[str, list[tuple[JudgedPassage, Verdict]]] = defaultdict(list)
    citing: dict[str, list[tuple[JudgedPassage, Anchor]]] = defaultdict(list)
    for passage in passages:
        for verdict in (verdict for verdict in passage.verdicts if not verdict.is_refuted):
            anchor = _own_anchor(verdict)
            if anchor and anchor.line and verdict.rule == "stale-citation":
                citing[anchor.file].append((passage, anchor))
            elif anchor is None or anchor.line:
                for name in {_parts(verdict)[-1], anchor.name if anchor else ""} - {""}:
                    naming[name].append((passage, verdict))
    quoting: dict[str, list[tuple[JudgedPassage, Ground]]] = defaultdict(list)
    for passage in (passage for passage in passages if passage.id in lapsed):
        for quote in (quote for quote in _watched(lapsed[passage.id]) if not quote.root):
            quoting[quote.file].append((passage, quote))
    holding: dict[str, list[JudgedPassage]] = defaultdict(list)
    for passage in passages:
        for term in terms_in(passage.text):
            holding[term].append(passage)

    for old, new in _changed_files(context.main, base):
        words = {word.decode() for word in words_in(new.data)}
        names = {
            name for name in naming if name in words or (not name.isidentifier() and new.has(name))
        }
        for change in _alterations(old, new, names):
            for passage, verdict in naming[_last(change, names)]:
                is_meant = _means(context.main, passage, verdict, change)
                if is_meant and _matters(context, passage, change):
                    yield passage, Evidence(change.what, new.path, change.line)
        for term in lost_terms(context.main, old, new, holding):
            for passage in holding.pop(term):  # told once, however many files had it
                yield passage, Evidence(f"no longer has {term}", new.path)
        for passage, anchor in citing[new.path]:
            ground = ground_of_anchor(anchor._replace(name=""), {"": context.main})
            if ground and not (locate_in(old, ground) or _is_only_reformatted(old, new)):
                note = f"the cited lines now read `{cut(ground.text, 70)}`"
                yield passage, Evidence(note, new.path, anchor.line)
        for passage, quote in quoting[old.path]:
            if locate_in(old, quote) and not locate_in(new, quote):
                yield passage, _lapse(old, new, quote)


def _watched(review: Review) -> list[Ground]:
    """The definitions that a passage names are watched with or without a review."""
    scripts = (ground for ground in review.rests_on if not (ground.name or ground.text))
    return [*review.all_quotes, *scripts]


def _own_anchor(verdict: Verdict) -> Anchor | None:
    anchor = verdict.anchor
    return anchor if anchor and not anchor.root and verdict.rule not in NAME_RULES else None


def _parts(verdict: Verdict) -> list[str]:
    """Of a name such as `Press::plan(layout)` or `DEPTH=4`."""
    name = verdict.subject.text.partition("(")[0].partition("=")[0].partition("<")[0]
    return name.strip("$@{} ").replace("::", ".").split(".")


def _last(change: Alteration, names: set[str]) -> str:
    """A key's own name may hold dots."""
    return max((name for name in names if f".{change.name}".endswith(f".{name}")), key=len)


def _changed_files(tree: Tree, base: str) -> Iterator[tuple[SourceFile, SourceFile]]:
    history = history_of(tree)
    changes = [
        c for path, c in sorted(history.changes_since(base).items()) if tree.is_evidence(path)
    ]
    present = [change for change in changes if tree.paths.is_file(change.path)]
    pairs = [(change.path, change.path) for change in present if change.old]
    if len(present) < len(changes):  # a file went, and may have come back under another name
        added = [change.path for change in present if not change.old][:_TRACED_FILES]
        pairs += [(history.earlier_name(base, path) or "", path) for path in added]
    for before, after in pairs:
        old, new = before and history.file_at(base, before), tree.file(after)
        if old and old.data != new.data:
            yield old, new


def _alterations(old: SourceFile, new: SourceFile, names: set[str]) -> Iterator[Alteration]:
    if any(new.definitions(name) or new.has(f"{name}::") for name in names):
        yield from altered_definitions(old, new, names)
    settings = sorted(name for name in names if name.isupper() or name.startswith("--"))
    yield from filter(None, (altered_default(old, new, name) for name in settings))


def _means(tree: Tree, passage: JudgedPassage, verdict: Verdict, change: Alteration) -> bool:
    """Whether the claim is about this definition, and not about a namesake."""
    path, own, parts = change.file.path, _own_anchor(verdict), _parts(verdict)
    if own and own.name:
        return own.file == path and change.line <= (own.line or 0) < change.line + change.size
    if any(anchor and anchor.file == path for anchor in map(_own_anchor, passage.verdicts)):
        return True
    if is_test(path):
        return False
    if change.name.startswith("--"):
        return not _has_namesakes(tree, change.name, path)
    *owners, name = change.name.split(".")
    if parts[1:] and parts[-2] in [*owners, change.file.name.partition(".")[0]]:
        return True
    if owners and any(_parts(other)[-1] == owners[-1] for other in passage.verdicts):
        return True
    return is_distinctive(name) and not _has_namesakes(tree, name, path)


def _has_namesakes(tree: Tree, name: str, home: str) -> bool:
    """A declaration beside its definition, or a binding, is the same thing twice."""
    files = (
        tree.file(path) for path in tree.paths_with(name) if path != home and not is_test(path)
    )
    others = (file for file in islice(files, _SEARCHED_FILES) if _declares(file, name))
    return len(list(islice(others, _MOST_NAMESAKES))) == _MOST_NAMESAKES


def _declares(file: SourceFile, name: str) -> bool:
    if name.startswith("--"):
        return any(use.is_quoted for use in file.uses(name))
    return bool(file.definitions(name))


def _matters(context: Context, passage: JudgedPassage, change: Alteration) -> bool:
    """An example rests on how a thing is called. Prose may rest on all that it does."""
    if change.is_outward:
        return True
    block = context.library.reading(passage.file).document.block_at(passage.start)
    if block and block.kind == "fence":
        return False
    return change.size <= _SHORT_LINES or not change.words.isdisjoint(
        _code_words(passage.verdicts) - set(change.name.split("."))
    )


def _code_words(verdicts: Iterable[Verdict]) -> set[str]:
    return {word.decode() for verdict in verdicts for word in words_of_text(verdict.subject.text)}


def _is_only_reformatted(old: SourceFile, new: SourceFile) -> bool:
    return len({fingerprint(file, 1, len(file.lines)) for file in (old, new)}) == 1


def _lapse(old: SourceFile, new: SourceFile, quote: Ground) -> Evidence:
    was, now = (definitions_of(file).get(quote.name) for file in (old, new))
    if was and now:
        change = alteration(old, was[0], new, now[0], quote.name)
        return Evidence(change.what, new.path, change.line)
    if not quote.text:
        return Evidence(
            f"a review rests on {quote.name or 'this file'}, which has changed", new.path
        )
    return Evidence(f"a review quoted `{cut(quote.text, 70)}`, which has changed", new.path)
