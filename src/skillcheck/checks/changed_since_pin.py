"""A passage says at which commit it held, and the code that it describes has changed since.

No rule can judge prose about behaviour, so this one says when to read it again. "As of commit X"
pins its paragraph and the list that it introduces; `<!-- skillcheck: as-of X -->` pins its section.
The passage's claims are checked at X. Then the functions, line ranges or, failing those, files that
it names are compared with today's, comments and layout aside. `skillcheck claims` shows the same
trace for a passage without a pin, from the commit that wrote it.

Due for review, after `pick_backend` changed:

    As of commit 4be91c7a, `pick_backend` wants a head size under 512.

Reviewed:

    As of commit 77d01e3b, `pick_backend` wants a head size of at most 256.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from skillcheck.codebase.source import SourceFile
from skillcheck.codebase.tree import Tree
from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.outcome import Outcome, Proof, changed, refuted, seen, unknown, verified
from skillcheck.inquiry.places import find_files
from skillcheck.instructions.claims import CitationClaim, Claim, PassageClaim, Token
from skillcheck.model import Evidence
from skillcheck.plumbing.phrases import short

_TOKEN = re.compile(rb"\w+|[^\w\s]")
_MOST_COMMITS = 50


class _Subject(NamedTuple):
    """Some code that a passage describes, and how to find it in any version of its file."""

    claim: Claim
    title: str
    path: str
    content: Callable[[SourceFile], bytes]


def passage(claim: PassageClaim, inquiry: Inquiry) -> Iterator[Outcome]:
    tree = inquiry.main
    then = inquiry.at(claim.pin) if claim.pin else None
    if inquiry.is_past or not (then or inquiry.detailed):
        return
    for subject in _subjects(claim, then or inquiry):
        since = then.main.history.head if then else inquiry.origin(subject.claim, tree)
        if since is None:
            continue
        at = Token(subject.claim.subject, subject.claim.start)
        evidence = inquiry.once(_trace, since, subject)
        if then and not evidence:
            yield verified(seen(tree, f"unchanged since {short(since)}", subject.path), at=at)
        elif then:
            message = (
                f"{subject.title} has changed since {short(since)}, where this passage was pinned."
            )
            yield refuted(Proof.HISTORY, message, *evidence, doubtful=True, at=at)
        elif evidence:
            yield unknown(
                f"{subject.title} has changed since {short(since)} wrote this", *evidence, at=at
            )


def _subjects(claim: PassageClaim, inquiry: Inquiry) -> list[_Subject]:
    tree = inquiry.main
    files = {}
    for path in claim.paths[:20]:
        found = find_files(inquiry, path.block, path.path, None)
        if found and found[0] is tree and len(found[1]) == 1:
            files[found[1][0].path] = path
    subjects = {}
    for mention in claim.names[:20]:
        name = mention.name.text
        homes = {
            file.path
            for file, d in islice(tree.definitions(name), 10)
            if d.kind in ("function", "class", "macro")
        }
        homes = homes & set(files) or homes
        for home in sorted(homes) if len(homes) <= 2 else ():
            subjects[name, home] = _Subject(mention, name, home, _definitions_of(name))
    ranges = (_cited(citation, inquiry) for citation in claim.citations[:20] if claim.pin)
    found_code = [*subjects.values(), *filter(None, ranges)]
    whole_files = (
        _Subject(path, name, name, lambda file: file.code) for name, path in files.items()
    )
    return found_code or list(whole_files)


def _code(file: SourceFile, first: int, last: int) -> bytes:
    return b"\n".join(file.code.split(b"\n")[first - 1 : last])


def _definitions_of(name: str) -> Callable[[SourceFile], bytes]:
    def content(file: SourceFile) -> bytes:
        found = (d for d in file.definitions(name) if d.kind in ("function", "class", "macro"))
        return b"\n".join(_code(file, d.line, d.end_line) for d in found)

    return content


def _cited(claim: CitationClaim, inquiry: Inquiry) -> _Subject | None:
    tree, files = find_files(inquiry, claim.block, claim.path, claim.link) or (None, [])
    if tree is not inquiry.main or len(files) != 1:
        return None
    old = files[0]
    first, last = int(claim.first.text), int((claim.last or claim.first).text)
    wanted = _tokens(_code(old, first, last))

    def content(file: SourceFile) -> bytes:
        """The cited code if the file still has it, wherever it has moved."""
        return wanted if wanted in _tokens(file.code) else b""

    return _Subject(claim, f"The code at {old.path}:{first}", old.path, content)


def _tokens(code: bytes) -> bytes:
    """Without what a formatter changes: spacing, quote style and trailing commas."""
    return re.sub(rb", (?=[)\]}])", b"", b" ".join(_TOKEN.findall(code.replace(b"'", b'"'))))


def _trace(inquiry: Inquiry, since: str, subject: _Subject) -> list[Evidence]:
    """The commits that changed the subject; none if it is as it was."""
    tree: Tree = inquiry.main
    history, path = tree.history, subject.path
    if path not in history.changes_since(since):
        return []
    departure = history.departure(path) if path not in tree.paths.files else None
    new_path = (departure and departure.successor) or path

    def content(commit: str | None) -> bytes:
        file = history.file_at(commit, path) or history.file_at(commit, new_path)
        return _tokens(subject.content(file)) if file else b""

    previous = content(since)
    if previous == content(None):
        return []
    evidence: list[Evidence] = []
    for commit in [*history.commits_touching(since, path, new_path)[:_MOST_COMMITS], None]:
        current = content(commit)
        if current != previous and len(evidence) < 8:
            evidence.append(
                changed(tree, "changed", commit, new_path if new_path in tree.paths.files else None)
            )
        previous = current
    return evidence


JUDGES = {PassageClaim: passage}
