"""Checking the evidence that a reviewer names. Each refusal says what to correct."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple, get_args

from skillcheck.codebase.tree import Tree
from skillcheck.codebase.words import words_of_text
from skillcheck.errors import Unreadable
from skillcheck.plumbing.phrases import closest, did_you_mean, listed
from skillcheck.review import grounds
from skillcheck.review.grounds import LONGEST_QUOTE, Lines, Trees, Unspaced
from skillcheck.review.passages import JudgedPassage, cut
from skillcheck.review.record import Absence, Ground, Search, SearchKind
from skillcheck.review.replies import Refused, list_in, text_in
from skillcheck.review.searches import described, digest_of, hits_of

_LINE_SLACK = 3
_MOST_PROOFS = 12
_SHOWN_HITS = 20


class Proofs(NamedTuple):
    quotes: tuple[Ground, ...] = ()
    absent: tuple[Absence, ...] = ()
    searches: tuple[Search, ...] = ()


@dataclass
class ProofChecker:
    """`instructions` are all instruction files, also those that this run does not read."""

    trees: Trees
    instructions: Collection[str]
    is_private: Callable[[str], bool]

    def check(self, answer: dict[str, Any], passages: Sequence[JudgedPassage]) -> Proofs:
        def given(key: str) -> list[Any]:
            return list_in(answer, key, _MOST_PROOFS)

        quotes = [self._quote(quote, passages) for quote in given("quotes")]
        named = [self._named(entry, passages) for entry in given("rests_on")]
        searches = [
            *map(self._search, given("searches")),
            *(n for n in named if isinstance(n, Search)),
        ]
        quotes += [ground for ground in named if isinstance(ground, Ground)]
        return Proofs(
            tuple(dict.fromkeys(filter(None, quotes))),
            tuple(dict.fromkeys(map(self._absence, given("absent")))),
            tuple(dict.fromkeys(searches)),
        )

    def _place(self, written: str) -> tuple[str, Tree, str]:
        """A path of another root is written `$NAME/path`."""
        name, _, rest = written[1:].partition("/")
        root, path = (name, rest) if written[:1] == "$" and name in self.trees else ("", written)
        tree = self.trees[root]
        path = posixpath.normpath(path.removeprefix(f"{tree.snapshot.root.as_posix()}/"))
        return root, tree, "" if path == "." else tree.snapshot.real_path(path) or path

    def _is_document(self, root: str, path: str, passages: Sequence[JudgedPassage]) -> bool:
        """Refuses a file that is neither code nor a document that the claim is about."""
        tree = self.trees[root]
        if not tree.paths.is_file(path):
            namesakes = tree.paths.ending_in(posixpath.basename(path))
            hint = "".join(f", such as {near}" for near in closest(path, namesakes, 1))
            raise Refused(f"there is no file {cut(path)}; give its path from the root{hint}")
        if tree.is_evidence(path) and (root or path not in self.instructions):
            return False
        is_readable = root or not self.is_private(path)
        if is_readable and any(_is_about(passage, path) for passage in passages):
            return True
        raise Refused(
            f"{path} is no evidence: quote source, build or configuration files. "
            "A document proves only what another one says about it by name"
        )

    def _quote(self, quote: Any, passages: Sequence[JudgedPassage]) -> Ground | None:
        line = quote.get("line") if isinstance(quote, dict) else None
        if (
            type(line) is not int
            or not text_in(quote, "file")
            or not text_in(quote, "text").strip()
        ):
            raise Refused("each quote needs a file, a line (a number) and the text that is there")
        root, tree, path = self._place(text_in(quote, "file"))
        is_document = self._is_document(root, path, passages)
        text = text_in(quote, "text", tree.text(path))
        if not words_of_text(text) and text.isascii():
            raise Refused(f"the quote of {path}:{line} is only punctuation; quote a whole line")
        lines = _quoted_lines(tree, path, line, text)
        ground: Ground | None
        if is_document:
            whole = Unspaced(lines.file.lines).between(lines.first, lines.last)
            ground = Ground(path, text=whole, root=root, is_document=True)
        else:
            ground = grounds.ground_of_quote(lines, root)
        if ground and len(ground.text) > LONGEST_QUOTE:
            raise Refused(f"the lines quoted at {path}:{line} pass {LONGEST_QUOTE} characters")
        return ground

    def _named(self, entry: Any, passages: Sequence[JudgedPassage]) -> Ground | Search:
        """A file, a folder's listing, or `file:name` or `file:line` for a definition."""
        written, _, name = text_in({"each of rests_on": entry}, "each of rests_on").partition(":")
        root, tree, path = self._place(written)
        if path and not name and tree.paths.is_folder(path):
            return self._search({"files": f"{written.rstrip('/')}/{{*,*/}}"}, is_counted=False)
        is_document, file = self._is_document(root, path, passages), tree.file(path)
        name = name.strip(": ").replace("::", ".").removesuffix("()")
        if name.partition("-")[0].isdecimal():
            line = int(name.partition("-")[0][:9])
            around = grounds.definition_around(file, line, line)
            name = around[0] if around else ""
        if is_document or not name:
            return grounds.ground_of_file(file, root)._replace(is_document=is_document)
        known = grounds.definitions_of(file)
        found = [name] if name in known else [k for k in known if k.endswith(f".{name}")]
        if len(found) == 1:
            return grounds.ground_of_definition(file, found[0], root)
        if found or file.has(name.rpartition(".")[2]):
            return grounds.ground_of_file(file, root)
        raise Refused(f"{path} has no {cut(name, 80)}{did_you_mean(name, known)}")

    def _absence(self, entry: Any) -> Absence:
        given = entry if isinstance(entry, dict) else {"text": entry}
        text = " ".join(text_in(given, "text").split()).strip("`").removesuffix("()")
        if not words_of_text(text) or len(text) > LONGEST_QUOTE:
            raise Refused('each of absent needs a "text" to search for, such as a name or a path')
        root, tree, within = self._place(text_in(given, "in"))
        if tree.paths.is_file(within) and not tree.is_evidence(within):
            raise Refused(f"{within} is no evidence, so what it lacks proves nothing")
        absence = Absence(text, within, root)
        if disproof := grounds.presence(tree, absence):
            raise Refused(f"{cut(text, 80)!r} is not proved absent: {disproof}")
        return absence

    def _search(self, entry: Any, *, is_counted: bool = True) -> Search:
        given = entry if isinstance(entry, dict) else {}
        kinds = [kind for kind in get_args(SearchKind) if kind in given]
        if len(kinds) != 1 or (is_counted and type(given.get("count")) is not int):
            raise Refused('each search needs one of files, definitions or matches, and a "count"')
        pattern = text_in(given, kinds[0])
        written = pattern if kinds == ["files"] else text_in(given, "in")
        if not pattern or not written or len(pattern + written) > LONGEST_QUOTE:
            raise Refused('each search needs a short pattern and, unless it is for files, "in"')
        root, tree, place = self._place(written)
        if kinds == ["files"]:
            search = Search("files", place + "/" * written.endswith("/"), "", root=root)
        else:
            search = Search(kinds[0], pattern, "", place or "**", root)
        try:
            hits = hits_of(tree, search)
        except Unreadable as error:
            raise Refused(f"the search for {cut(pattern, 80)} cannot be made: {error}") from None
        if is_counted and len(hits) != given["count"]:
            shown = listed([cut(hit.text or hit.file, 60) for hit in hits], _SHOWN_HITS)
            raise Refused(
                f"{described(search, hits)}, not {given['count']}" + f": {shown}" * bool(hits)
            )
        return search._replace(digest=digest_of(hits))


def _is_about(passage: JudgedPassage, path: str) -> bool:
    """Whether the passage, or what introduces it, names another document or its skill."""
    folder, name = posixpath.split(path)
    name = posixpath.basename(folder) if name == "SKILL.md" and folder else name
    return path != passage.file and any(
        name in source.text or any(v.anchor and v.anchor.file == path for v in source.verdicts)
        for source in (passage, *passage.near_leads)
    )


def _quoted_lines(tree: Tree, path: str, line: int, text: str) -> Lines:
    """Models miscount, so the line may be a little off if only one place near it has the text."""
    file = tree.file(path)
    places = list(Unspaced(file.lines).find(text))

    def within(slack: int) -> Iterator[tuple[int, int]]:
        return ((first, last) for first, last in places if first - slack <= line <= last + slack)

    with suppress(StopIteration):
        return Lines(file, *next(within(0)))
    if len(near := list(within(_LINE_SLACK))) == 1:
        return Lines(file, *near[0])
    if places:
        nearest = min((first for first, _ in places), key=lambda first: abs(first - line))
        raise Refused(f"the quote is not at {path}:{line}; the nearest is at line {nearest}")
    there = (
        f"reads {cut(file.lines[line - 1])!r}" if 0 < line <= len(file.lines) else "is not there"
    )
    raise Refused(
        f"{cut(text, 80)!r} is not in {path}, whose line {line} {there}; "
        "copy the code exactly, with no line numbers and nothing left out"
    )
