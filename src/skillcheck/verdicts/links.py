"""A followed link in words, and its fix from the folder that it starts at."""

from __future__ import annotations

import posixpath
from urllib.parse import quote, unquote

from skillcheck.instructions.references import Reference, Role
from skillcheck.model import Edit
from skillcheck.plumbing.phrases import listed
from skillcheck.resolve.paths.links import (
    Followed,
    NoHeading,
    NoTarget,
    NotLoaded,
    Obstacle,
    target_of,
)
from skillcheck.resolve.results import Found, Gone, Proof
from skillcheck.verdicts import changed, refuted, seen, seen_at, unaccounted, verdict_of, verified
from skillcheck.verdicts.paths import cause_of_leaving
from skillcheck.verdicts.record import Verdict

_QUOTED = {ord(mark): quote(mark) for mark in " \t\n()<>|`#?"}
_MISSPELLINGS = (Obstacle.BASE, Obstacle.EXTENSION, Obstacle.ENCODED)


def link_verdict(reference: Reference, followed: Followed) -> Verdict:
    result, base = followed
    if isinstance(result, Found):
        return verified(seen_at(result.place, "the heading" if result.place.line else "found"))
    if isinstance(result, Gone):
        return _gone(reference, base, result)
    if isinstance(result, NoTarget):
        return _no_target(reference, base, result)
    if isinstance(result, NoHeading):
        return _no_heading(reference, result)
    if isinstance(result, NotLoaded):
        return _not_loaded(reference, base, result)
    return verdict_of(result, reference.subject)


def _gone(reference: Reference, base: str, gone: Gone) -> Verdict:
    old, new = gone.was.path, gone.successor
    return refuted(
        gone.proof,
        f"{old} moved to {new}." if new else f"{old} was deleted.",
        changed(gone.was.tree, "moved" if new else "deleted", gone.commit, new),
        edits=_edits(reference, base, old, new, gone.is_sure) if new else (),
        cause=cause_of_leaving(gone),
    )


def _no_target(reference: Reference, base: str, lack: NoTarget) -> Verdict:
    nearest = f"the nearest names in {lack.folder or 'the root'} are {listed(lack.nearest)}"
    evidence = seen(lack.tree, "it may mean this" if lack.meant else nearest, lack.meant)
    if not lack.is_proved:
        return unaccounted(evidence, near=[lack.meant] if lack.meant else lack.nearest, suspicion=2)
    return refuted(
        Proof.CLOSED_SET,
        f"{lack.path} does not exist.",
        evidence,
        edits=_edits(reference, base, lack.path, lack.meant, False) if lack.meant else (),
    )


def _no_heading(reference: Reference, lack: NoHeading) -> Verdict:
    nearest = f"the nearest anchors are {listed(f'#{anchor}' for anchor in lack.nearest)}"
    return refuted(
        Proof.CLOSED_SET,
        f"{lack.place.path} has no heading #{target_of(reference)[1]}.",
        seen_at(lack.place, nearest if lack.nearest else "it has no headings"),
    )


def _not_loaded(reference: Reference, base: str, result: NotLoaded) -> Verdict:
    path, is_misspelt = result.place.path, result.obstacle in _MISSPELLINGS
    return refuted(
        Proof.CLOSED_SET,
        f"{result.agent} does not load this: {result.obstacle.value}.",
        seen_at(result.place, "the file that is meant"),
        # The writer may only have wanted to name the file.
        doubtful=reference.is_piece or not is_misspelt,
        edits=_edits(reference, base, path, path, False) if is_misspelt else (),
    )


def _edits(reference: Reference, base: str, old: str, new: str, safe: bool) -> list[Edit]:
    """Rewrites the target, and the link's text where that is the path too."""
    written, _ = target_of(reference)
    if reference.role is Role.URL or written.startswith("/"):
        target = written.rstrip("/").removesuffix(quote(old)).removesuffix(old) + new
    else:
        target = posixpath.relpath(f"/{new}", f"/{base}")
        target = f"./{target}" if written.startswith("./") and target[:3] != "../" else target
    is_import = reference.role is Role.IMPORT
    if reference.base and (target.startswith("../") or not _is_plain(target)):
        return []  # a plugin is installed without what lies outside it, and JSON has no %20
    target = target.replace(" ", "\\ ") if is_import else target.translate(_QUOTED)
    start = reference.parts[0].start
    end = reference.end - len(reference.parts[0].text) + len(written)
    edits = [Edit(start, end, target + "/" * written.endswith("/"), safe)]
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


def _is_plain(path: str) -> bool:
    return all(mark.isalnum() or mark in "_./@+-" for mark in path)
