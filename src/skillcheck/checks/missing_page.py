"""A page id, a named section or a scope glob in frontmatter matches nothing.

Page ids are the `id` fields in the frontmatter of Markdown files. A hyphenated word is taken for an
id when at least two ids share its first word. A section is named in quotes beside its file. Scope
globs are the `paths`, `globs` and `applyTo` of a rule; one that matches no file never applies.

Wrong, where the pages are `technique-lds-swizzle` and `technique-lds-padding`:

    python scripts/show.py technique-lds-rotation

Right:

    python scripts/show.py technique-lds-swizzle
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from skillcheck.codebase.paths import parents
from skillcheck.codebase.tree import Tree
from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.outcome import Outcome, Proof, refuted, seen, unknown, verified
from skillcheck.inquiry.places import find_files
from skillcheck.instructions.anchors import read_outline
from skillcheck.instructions.claims import PageClaim, ScopeClaim, SectionClaim
from skillcheck.instructions.shapes import is_stand_in
from skillcheck.plumbing import globs
from skillcheck.plumbing.phrases import closest, listed

_FRONTMATTER = re.compile(rb"---\n(.*?)\n---", re.DOTALL)
_ID = re.compile(rb"^id:[ \t]*[\"']?([\w.-]+)", re.MULTILINE)


def _pages(_: Inquiry, tree: Tree) -> tuple[dict[str, str], bytes]:
    """Each id with its page, and all frontmatter, where tags and aliases also stand."""
    ids, frontmatter = {}, []
    for path in tree.paths.files:
        head = _FRONTMATTER.match(tree.file(path).data[:8000]) if path.endswith(".md") else None
        if head and (found := _ID.search(head[1])):
            ids[found[1].decode()] = path
            frontmatter.append(head[1])
    return ids, b"\n".join(frontmatter)


def page(claim: PageClaim, inquiry: Inquiry) -> Iterator[Outcome]:
    tree, name = inquiry.home, claim.subject
    ids, frontmatter = inquiry.once(_pages, tree)
    family = [other for other in ids if other.startswith(name.partition("-")[0] + "-")]
    if name in ids:
        yield verified(seen(tree, "the page", ids[name]))
    elif len(family) >= 2:
        words = re.findall(r"\w+", name)
        in_code = any(
            name.encode() in tree.file(path).data for path in tree.words.candidates(*words)
        )
        if (
            in_code
            or is_stand_in(name)
            or name.encode() in frontmatter
            or name in tree.paths.by_stem
        ):
            yield unknown("it may be a tag, an alias or a placeholder")
        else:
            nearest = closest(name, family, 3)
            evidence = seen(tree, f"the nearest ids are {listed(nearest)}", ids[nearest[0]])
            yield refuted(Proof.NAMESPACE, f"No page has the id {name}.", evidence)


def section(claim: SectionClaim, inquiry: Inquiry) -> Iterator[Outcome]:
    tree, files = find_files(inquiry, claim.block, claim.path, claim.link) or (inquiry.home, [])
    if len(files) != 1 or not files[0].data:
        return
    path, text = files[0].path, tree.text(files[0].path)
    headings = read_outline(path, text).headings
    wanted = _letters(claim.subject)
    # A bold run-in heading counts, and so does part of a long heading.
    for title, line in [
        *headings.items(),
        *((bold, None) for bold in re.findall(r"\*\*(.{3,100}?)\*\*", text)),
    ]:
        if wanted in _letters(title):
            yield verified(seen(tree, "the section", path, line))
            return
    evidence = seen(
        tree, f"its nearest headings are {listed(closest(claim.subject, headings, 3))}", path
    )
    yield refuted(Proof.CLOSED_SET, f'{path} has no section "{claim.subject}".', evidence)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def scope(claim: ScopeClaim, inquiry: Inquiry) -> Iterator[Outcome]:
    tree = inquiry.main
    patterns = [
        pattern.removeprefix("./").strip("/") for pattern in globs.expand_braces(claim.subject)
    ]
    # Rules in a subproject's own dot folder start from that subproject.
    bases = list(parents(claim.document.path)) if tree is inquiry.home else [""]
    for pattern in patterns:
        for base in bases:
            if found := tree.paths.exact(
                posixpath.join(base, re.sub(r"\*\*(?=[^/])", "**/*", pattern))
            ):
                yield verified(seen(tree, "it matches", found[0]))
                return
    if reason := tree.absences.reason(patterns[0].replace("*", "x")):
        yield unknown(reason)
    elif patterns[0].startswith("*") and not tree.paths.ending_in(patterns[0]):
        yield unknown("it may wait for a type of file that is not here yet")
    else:
        deeper = tree.paths.ending_in(patterns[0])
        evidence = (
            seen(tree, "it starts at the root, so it misses this", deeper[0])
            if deeper
            else seen(tree, "no tracked file matches it")
        )
        yield refuted(
            Proof.CLOSED_SET, f"The scope {claim.subject} matches no file.", evidence, doubtful=True
        )


JUDGES = {PageClaim: page, SectionClaim: section, ScopeClaim: scope}
