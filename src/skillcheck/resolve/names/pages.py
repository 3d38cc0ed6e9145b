"""Page ids, and sections that are named in quotes beside their file."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum
from string import digits

from skillcheck.codebase.history import history_of
from skillcheck.codebase.pages import may_be_page, pages_named_like, pages_of
from skillcheck.codebase.skills import front_field, frontmatter
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.anchors import read_outline
from skillcheck.instructions.references import Form, Reference
from skillcheck.instructions.structure import Nearness, sentence_of
from skillcheck.plumbing.phrases import closest
from skillcheck.resolve.binding import Binding, Kind, Resolved, Time
from skillcheck.resolve.context import Context
from skillcheck.resolve.listed import ListedScope, not_in
from skillcheck.resolve.paths.routes import files_meant, link_of
from skillcheck.resolve.results import Found, Gone, NotIn, Place, Proof, Unknown

_POINTERS = ("§ →", "§ >", "§ under", "§'s", "§ (", "§")
_SECTION_WORDS = ("section", "heading")


class PageReason(Enum):
    ALIAS = "it may be a tag, an alias or a placeholder"


def bind_to_pages(context: Context, reference: Reference) -> Iterator[Binding]:
    """A word is taken for a page's id only where a file or a folder suggests it."""
    name, tree = reference.name, context.home
    if "-" not in name or reference.subject.text[0] == "/":
        return
    if may_be_page(tree, name) or _was_page(context, reference):
        yield Binding(reference, reference.parts[0], tree, Pages(tree, pages_of), Kind.PAGE)


class Pages(ListedScope):
    def find_earlier(self, name: str, time: Time) -> Gone | Unknown | None:
        gone = super().find_earlier(name, time)
        return _with_new_id(self.tree, gone) if isinstance(gone, Gone) else gone

    def lack(self, name: str) -> Resolved | None:
        tree, pages, prefix = self.tree, self.listing.members, f"{name.partition('-')[0]}-"
        if sum(other.startswith(prefix) for other in pages) < 2:
            return None
        fields = (frontmatter(tree, page.path) for page in pages.values())
        if tree.has(name) or tree.paths.by_stem(name) or any(name in text for text in fields):
            return Unknown(PageReason.ALIAS)
        lack = not_in(tree, self.listing, name, Proof.NAMESPACE)
        return lack._replace(place=Place(tree, pages[lack.nearest[0]].path))


def _was_page(context: Context, reference: Reference) -> bool:
    tree = context.home
    with context.asking_history():
        origin = None if tree.has(reference.name) else context.origin(reference, tree)
        vanished = history_of(tree).vanished_since(origin) if origin else None
        paths = pages_named_like(vanished, reference.name) if vanished else []
        then = context.when_written(reference, tree) if paths else None
        return then is not None and any(front_field(then, path, "id") for path in paths)
    return False


def _with_new_id(tree: Tree, gone: Gone) -> Gone:
    """The same page, perhaps in another file, has another id now."""
    path, is_sure = gone.was.path, True
    if not tree.paths.is_file(path) and (departure := history_of(tree).departure(path)):
        path, is_sure = departure.successor or path, departure.is_sure
    if field := front_field(tree, path, "id"):
        return gone._replace(successor=field[0], is_sure=is_sure, now=Place(tree, path, field[1]))
    return gone._replace(scope="")


def resolve_section(context: Context, reference: Reference) -> Found | NotIn | None:
    """Part of a long heading counts, and so does a label in bold or at the start of a line."""
    near = (r for at, r in context.neighbours(reference, Form.PATH) if at is Nearness.SENTENCE)
    pages = [path for path in near if path.name.endswith(".md")]
    if len(pages) != 1 or not reference.name[0].isupper() or not _is_a_title(reference, pages[0]):
        return None
    meant = files_meant(context, reference.block, pages[0].name, link_of(pages[0]))
    if meant is None or len(meant[1]) != 1 or not meant[1][0].data:
        return None
    tree, (file,) = meant
    headings = read_outline(file.path, file.text).headings
    bold = dict.fromkeys(run for line in file.lines for run in line.split("**")[1::2])
    for title, line in (bold | headings).items():
        if _letters(reference.name) in _letters(title):
            return Found(Place(tree, file.path, line))
    for number, text in enumerate(file.lines, 1):
        label, colon, _ = text.partition(":")
        if colon and _letters(label).lstrip(digits).startswith(_letters(reference.name)):
            return Found(Place(tree, file.path, number))
    nearest = tuple(closest(reference.name, headings, 3))
    return NotIn(Place(tree, file.path), file.path, "section", Proof.CLOSED_SET, nearest)


def _is_a_title(reference: Reference, page: Reference) -> bool:
    sentence = sentence_of(reference)
    if sentence is None:
        return False
    before = sentence.before(reference.start - 1)
    if before.endswith(_SECTION_WORDS) or (
        page.start < reference.start and before.endswith(_POINTERS)
    ):
        return True
    # Other titles may stand between, as in `"One" and "Two" sections`.
    unquoted = " ".join(sentence.after(reference.end + 1).split('"')[::2]).replace(",", " ")
    following = (word for word in unquoted.split() if word not in ("and", "or"))
    return next(following, "").startswith(_SECTION_WORDS)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
