"""A passage says at which commit it held, and the code that it describes has changed since.

No rule can judge prose about behaviour, so this one says when to read it again. "As of commit X"
pins its paragraph and the list that it introduces; `<!-- skillcheck: as-of X -->` pins its section.
The definitions, line ranges or, failing those, files that the passage names are compared with those
at X, comments and layout aside. A pin only adds warnings: every other rule still checks the passage
against today's code. For a name without a pin, `skillcheck claims` shows the same trace from the
commit that wrote it.

Due for review, after `pick_backend` changed:

    As of commit 4be91c7a, `pick_backend` wants a head size under 512.

Reviewed:

    As of commit 77d01e3b, `pick_backend` wants a head size of at most 256.
"""

from __future__ import annotations

from collections.abc import Iterator

from skillcheck.instructions.references import Form, Reference
from skillcheck.model import Anchor
from skillcheck.plumbing.phrases import short
from skillcheck.resolve.citations.pins import changes_to, pinned_subjects
from skillcheck.resolve.context import Context
from skillcheck.resolve.results import Proof
from skillcheck.verdicts import cause_of, changed, refuted, seen, verified
from skillcheck.verdicts.record import Verdict

_SHOWN_COMMITS = 8


def pinned(context: Context, reference: Reference) -> Iterator[Verdict]:
    tree = context.main
    for subject in pinned_subjects(context, reference.document).get(reference, ()):
        path, commits = changes_to(tree, subject)
        pin, title = short(subject.pin), subject.name or reference.subject.text
        if not commits:
            anchor = Anchor(path, name=subject.name, root=tree.name)
            yield verified(seen(tree, f"unchanged since {pin}", path), anchor=anchor)
            continue
        shown = path if tree.paths.is_file(path) else None
        yield refuted(
            Proof.DRIFT,
            f"{title} has changed since {pin}, where this passage was pinned.",
            *(changed(tree, "changed", commit, shown) for commit in commits[:_SHOWN_COMMITS]),
            doubtful=True,
            cause=cause_of(commits[0], title),
        )


JUDGES = {Form.NAME: pinned, Form.LINES: pinned, Form.PATH: pinned}
