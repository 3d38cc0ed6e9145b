"""A line citation: its file, and whether the lines hold what its sentence names."""

from __future__ import annotations

from bisect import bisect_left
from enum import Enum
from itertools import islice
from typing import NamedTuple

from skillcheck.codebase.history.citations import Lines
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.source import SourceFile
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.document import Mention
from skillcheck.instructions.references import Form, Reference, Role
from skillcheck.instructions.shapes import is_distinctive
from skillcheck.instructions.structure import sentence_of
from skillcheck.resolve.context import Context
from skillcheck.resolve.paths.routes import files_meant, link_of
from skillcheck.resolve.results import Found, Place, Unknown, place_of

_ROUGHLY = 10
_NEAR = 3
_MOST_SLACK = 5
_REACH = 20
_SHORTEST_QUOTE = 12
_WITH_A_BODY = ("function", "class", "macro")
_PLACING = ("", "at", "in", "is at", "is in")


class CitationReason(Enum):
    NO_FILE = "its file is not here"
    SEVERAL_FILES = "several files have this name"
    GUESSED_FILE = "it is not clear which file is meant"
    NOTHING_NAMED = "the line exists, but nothing says what it should hold"


class Named(NamedTuple):
    """A name or a quotation beside a citation. It `is_placed` there by "`a` (`b.py:1`)" or "at".

    It `is_object` of a sentence whose subject is the citation.
    """

    text: str
    is_placed: bool
    is_quote: bool = False
    is_object: bool = False


class Citation(NamedTuple):
    """`named` is what this citation, and no other in its sentence, is about; nearest first."""

    reference: Reference
    tree: Tree
    file: SourceFile
    lines: Lines
    named: list[Named]
    is_rough: bool

    def is_held(self, cited: Lines, now: Lines | None) -> bool:
        """Whether lines that are `now` elsewhere are still as good as those cited."""
        slack = _ROUGHLY if self.is_rough else min(_MOST_SLACK, (cited.last - cited.first) // 4)
        return cited.is_within(slack, now)

    @property
    def is_past_the_end(self) -> bool:
        allowed = _ROUGHLY if self.is_rough else len(self.reference.parts) - 1
        return self.lines.last > len(self.file.lines) + allowed


class Elsewhere(NamedTuple):
    """What is `named` is at other `lines`. The cited ones lie `within` another definition."""

    named: Named
    lines: Lines
    is_definition: bool = False
    within: str = ""
    # Something else that the sentence names is at the cited lines.
    is_partly_right: bool = False


@remembered
def citation_of(context: Context, reference: Reference) -> Citation | Unknown:
    link = reference.base if reference.role is Role.URL else link_of(reference)
    tree, files = files_meant(context, reference.block, reference.base, link) or (context.main, [])
    named = _named(context, reference) if files else []
    if len(files) > 1:
        files = [file for file in files if any(file.has(n.text) for n in named)] or files
    if len(files) != 1 or not files[0].data:
        return Unknown(CitationReason.SEVERAL_FILES if files[1:] else CitationReason.NO_FILE)
    numbers = [int(part.text) for part in reference.parts]
    lines = Lines(numbers[0], max(numbers))
    return Citation(reference, tree, files[0], lines, named, _is_rough(context, reference))


def _is_rough(context: Context, reference: Reference) -> bool:
    sentence, mention = sentence_of(reference), reference.mention
    before = mention.before if mention else sentence.before(reference.start) if sentence else ""
    has_tilde = "~" in reference.subject.text.lstrip("~/") or reference.subject.text[0] == "~"
    cue = context.reading(reference.document).cues["roughly"]
    return has_tilde or before.endswith("~") or cue.ends(before)


def _named(context: Context, reference: Reference) -> list[Named]:
    sentence = sentence_of(reference)

    def around(form: Form, *, in_sentence: bool = True) -> list[Reference]:
        found = context.structure(reference.document).in_block(reference.block, form)
        at = bisect_left(found, reference.start, key=lambda other: other.start)
        near = found[max(0, at - _REACH) : at + _REACH]
        return [other for other in near if not in_sentence or sentence_of(other) is sentence]

    names = around(Form.NAME)
    if not names and reference.block.table:
        names = around(Form.NAME, in_sentence=False)
    mentions = sentence.mentions if sentence and len(sentence.mentions) <= 2 * _REACH else []
    citations = around(Form.LINES)
    candidates = [(n.mention, n.name, False) for n in names if n.mention and _can_only_be_code(n)]
    candidates += [(mention, mention.text, True) for mention in mentions if _is_quote(mention)]
    candidates.sort(key=lambda candidate: abs(candidate[0].start - reference.start))
    found = [Named(reference.assigned.text, True, True)] if reference.assigned else []
    for mention, text, is_quote in candidates:
        following = [citation for citation in citations if citation.start > mention.start]
        owner = min(following or citations, key=lambda other: abs(other.start - mention.start))
        if owner is reference and mention is not reference.mention:
            is_object = mentions[:2] == [reference.mention, mention] and _is_object(mention)
            found.append(Named(text, _is_placed(mention, reference), is_quote, is_object))
    return found


def _can_only_be_code(name: Reference) -> bool:
    is_whole = name.mention is not None and (name.mention.is_bare or not name.is_piece)
    return is_whole and (is_distinctive(name.name) or name.role is Role.CALL or len(name.parts) > 1)


def _is_quote(mention: Mention) -> bool:
    return " " in mention.text and len(mention.text) >= _SHORTEST_QUOTE


def _is_object(mention: Mention) -> bool:
    subject, *between = mention.before.split() or [""]
    return subject == "§" and len(between) == 1


def _is_placed(mention: Mention, citation: Reference) -> bool:
    is_next = mention.start < citation.start <= mention.end + len(citation.base) + 25
    between, is_followed, _ = mention.after.partition("§")
    return is_next and bool(is_followed and between.strip()) and between.strip(" (/—–-") in _PLACING


def by_content(citation: Citation, file: SourceFile, cited: Lines) -> Found | Elsewhere | None:
    """Whether these lines, in any version of the file, hold what the sentence names.

    What the sentence itself puts there must be there, whatever else is.
    """
    placed = [named for named in citation.named if named.is_placed]
    found = [_look_for(citation._replace(named=[named]), file, cited) for named in placed]
    overall = _look_for(citation, file, cited)
    if not isinstance(overall, Found) or all(isinstance(one, Found) for one in found):
        return overall
    misplaced = (one._replace(is_partly_right=True) for one in found if isinstance(one, Elsewhere))
    return next(misplaced, None)


def holds_all(citation: Citation) -> bool:
    """Whether each thing that the sentence names is there, and not just one of them."""
    each = (citation._replace(named=[named]) for named in citation.named)
    return all(isinstance(_look_for(one, one.file, one.lines), Found) for one in each)


def _look_for(citation: Citation, file: SourceFile, cited: Lines) -> Found | Elsewhere | None:
    slack = _ROUGHLY + _NEAR if citation.is_rough else _NEAR
    near = range(cited.first - slack, cited.last + slack + 1)
    places = {named: lines for named in citation.named if (lines := _lines_with(file, named))}
    here = Found(Place(citation.tree, file.path, cited.first, cited.last))
    if any(line in near for lines in places.values() for line in lines):
        return here
    for named, lines in places.items():
        if named.is_quote and named.is_placed and len(lines) == 1:
            return Elsewhere(named, Lines(lines[0], lines[0] + cited.last - cited.first))
    names = {named: lines for named, lines in places.items() if not named.is_quote}
    around = file.definition_around(cited.first) if names else None
    within = around.fact if around and around.fact.kind == "function" else None
    if within and any(within.line <= at <= within.end_line for ls in places.values() for at in ls):
        return here
    defined = [(n, found.fact) for n in names for found in file.definitions(n.text)[:50]]
    for _, fact in defined:
        if fact.line <= near[-1] and near[0] <= fact.end_line:
            return Found(place_of(citation.tree, file.path, fact), fact)
    owner = within.name if within else ""
    for named, fact in defined:
        if fact.kind in _WITH_A_BODY:
            head = next((line for line in names[named] if line >= fact.line), fact.line)
            is_range = len(citation.reference.parts) > 1
            real = Lines(fact.line, fact.end_line) if is_range else Lines(head, head)
            return Elsewhere(named, real, True, owner)
    for named, lines in names.items():
        # The cited function lacks a call that another function of the file makes.
        is_called = named.is_object and within and file.has(f"{named.text}(")
        if named.is_placed or is_called:
            nearest = min(lines, key=lambda line: abs(line - cited.first))
            return Elsewhere(named, Lines(nearest, nearest), within=owner)
    return None


def _lines_with(file: SourceFile, named: Named) -> list[int]:
    if named.is_quote:
        wanted = "".join(named.text.split())
        return [at for at, text in enumerate(file.lines, 1) if wanted in "".join(text.split())]
    found = islice(file.mentions(named.text), 500) if file.has(named.text) else ()
    return [mention.line for mention in found]
