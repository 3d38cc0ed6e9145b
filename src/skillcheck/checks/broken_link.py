"""A link, an `@import` or a heading anchor leads nowhere.

A Markdown link has one base: its file's folder, or the root after a leading `/`. Letter case must
match, and anchors follow GitHub's rules. Links to ignored, generated, personal and submodule files
are unknown, and so are templates and lone words. Of web addresses, only those into this
repository's default branch are checked.

An `@import` starts at its own file's folder, and must spell the file's name out. One that the agent
would not load is reported in the files that Claude Code or Gemini CLI expands, and in those that
they import. Elsewhere it is unknown.

Wrong, in `.claude/skills/press/SKILL.md`:

    See [the press](orchard/press.py).

Right:

    See [the press](../../../orchard/press.py).
"""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from urllib.parse import quote, unquote

from skillcheck.instructions.references import Form, Reference, Role
from skillcheck.model import Edit
from skillcheck.plumbing.phrases import listed
from skillcheck.resolve.context import Context
from skillcheck.resolve.paths.inclusions import NotLoaded, Obstacle, resolve_inclusion
from skillcheck.resolve.paths.links import NoHeading, NoTarget, resolve_link, target_of
from skillcheck.resolve.results import Found, Gone, Proof
from skillcheck.verdicts import changed, refuted, seen, seen_at, verdict_of, verified
from skillcheck.verdicts.paths import cause_of_leaving
from skillcheck.verdicts.record import Verdict

# A link is there to be followed, whatever its sentence says.
IGNORES_STANCE = True

_QUOTED = {ord(mark): quote(mark) for mark in " \t\n()<>|`#?"}


def link(context: Context, reference: Reference) -> Iterator[Verdict]:
    resolve = resolve_inclusion if reference.role is Role.IMPORT else resolve_link
    result = resolve(context, reference)
    if isinstance(result, Found):
        yield verified(seen_at(result.place, "the heading" if result.place.line else "found"))
    elif isinstance(result, Gone):
        yield _gone(reference, result)
    elif isinstance(result, NoTarget):
        yield _no_target(context, reference, result)
    elif isinstance(result, NoHeading):
        yield _no_heading(reference, result)
    elif isinstance(result, NotLoaded):
        yield _not_loaded(reference, result)
    elif result:
        yield verdict_of(result, reference.subject)


def _gone(reference: Reference, gone: Gone) -> Verdict:
    old, new = gone.was.path, gone.successor
    return refuted(
        gone.proof,
        f"{old} moved to {new}." if new else f"{old} was deleted.",
        changed(gone.was.tree, "moved" if new else "deleted", gone.commit, new),
        edits=_edits(reference, old, new, gone.is_sure) if new else (),
        cause=cause_of_leaving(gone),
    )


def _no_target(context: Context, reference: Reference, lack: NoTarget) -> Verdict:
    nearest = f"the nearest names in {lack.folder or 'the root'} are {listed(lack.nearest)}"
    return refuted(
        Proof.CLOSED_SET,
        f"{lack.path} does not exist.",
        seen(context.home, "it may mean this" if lack.meant else nearest, lack.meant),
        edits=_edits(reference, lack.path, lack.meant, False) if lack.meant else (),
    )


def _no_heading(reference: Reference, lack: NoHeading) -> Verdict:
    nearest = f"the nearest anchors are {listed(f'#{anchor}' for anchor in lack.nearest)}"
    return refuted(
        Proof.CLOSED_SET,
        f"{lack.place.path} has no heading #{target_of(reference)[1]}.",
        seen_at(lack.place, nearest if lack.nearest else "it has no headings"),
    )


def _not_loaded(reference: Reference, result: NotLoaded) -> Verdict:
    path, obstacle = result.place.path, result.obstacle
    is_misspelt = obstacle not in (Obstacle.ENCLOSED, Obstacle.FILE_TYPE)
    return refuted(
        Proof.CLOSED_SET,
        f"{result.agent} does not load this: {obstacle.value}.",
        seen_at(result.place, "the file that is meant"),
        # The writer may only have wanted to name the file.
        doubtful=reference.is_piece or not is_misspelt,
        edits=_edits(reference, path, path, False) if is_misspelt else (),
    )


def _edits(reference: Reference, old: str, new: str, safe: bool) -> list[Edit]:
    """Rewrites the target, and the link's text where that is the path too."""
    written, _ = target_of(reference)
    if reference.role is Role.URL or written.startswith("/"):
        target = written.rstrip("/").removesuffix(quote(old)).removesuffix(old) + new
    else:
        target = posixpath.relpath(f"/{new}", f"/{posixpath.dirname(reference.document.path)}")
        target = f"./{target}" if written.startswith("./") and target[0] != "." else target
    is_import = reference.role is Role.IMPORT
    target = target.replace(" ", "\\ ") if is_import else target.translate(_QUOTED)
    end = reference.end - len(reference.parts[0].text) + len(written)
    edits = [Edit(reference.start, end, target + "/" * written.endswith("/"), safe)]
    for label in reference.parts[1:]:
        if label.text == written.rstrip("/"):
            text = unquote(target)
        elif "/" not in label.text:
            text = posixpath.basename(new)
        else:
            text = new.removeprefix(old.removesuffix(label.text))
        if text != label.text and set("[]`|<>\n").isdisjoint(text):
            edits.append(Edit(label.start, label.end, text, safe))
    return edits


JUDGES = {Form.LINK: link}
