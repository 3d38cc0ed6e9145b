"""What a check says about a claim. This is where resolutions are put into words."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum
from textwrap import shorten

from skillcheck.codebase.history import history_of
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Token
from skillcheck.model import Anchor, CodeLine, Depth, Edit, Evidence, Severity
from skillcheck.plumbing.phrases import listed, short
from skillcheck.resolve.results import Changed, Found, Gone, NotIn, Place, Proof, Reason, Resolution
from skillcheck.verdicts.record import Verdict


def verified(
    *evidence: Evidence,
    at: Token | None = None,
    anchor: Anchor | None = None,
    depth: Depth = "name",
) -> Verdict:
    """The claim rests on its `anchor`, or else on the place of its first evidence."""
    if anchor is None and evidence and evidence[0].file:
        anchor = Anchor(evidence[0].file, evidence[0].line, evidence[0].line, root=evidence[0].root)
    return Verdict("verified", "", evidence, at, anchor=anchor, depth=depth)


def unknown(
    reason: Enum, detail: str = "", *evidence: Evidence, at: Token | None = None
) -> Verdict:
    root = detail if reason is Reason.ROOT_NOT_GIVEN else ""
    verdict = Verdict("unknown", reason.value.format(detail), evidence, at, needs_root=root)
    return verdict._replace(explainer=reason.name.lower().replace("_", "-"))


def unaccounted(
    *evidence: Evidence, at: Token | None = None, near: Iterable[str] = (), suspicion: int = 0
) -> Verdict:
    """A name that the tree lacks, and that nothing explains: a question for whoever wrote it."""
    evidence = evidence or (Evidence("no code or configuration has it"),)
    verdict = Verdict("unknown", Reason.UNACCOUNTED.value, evidence, at, is_unaccounted=True)
    return verdict._replace(near=tuple(near), suspicion=suspicion)


def refuted(
    proof: Proof,
    message: str,
    *evidence: Evidence | None,
    doubtful: bool = False,
    edits: Iterable[Edit] = (),
    at: Token | None = None,
    scope: str = "",
    cause: str = "",
) -> Verdict:
    """A `doubtful` refutation and a near miss are warnings. The default cause is the message."""
    severity: Severity = "warning" if doubtful or proof is Proof.NEAR_MISS else "error"
    shown = tuple(filter(None, evidence))
    return Verdict("refuted", message, shown, at, proof, severity, tuple(edits), scope, cause)


def seen(tree: Tree, note: str, path: str | None = None, line: int | None = None) -> Evidence:
    return Evidence(note, path or None, line, root=tree.name)


def seen_at(place: Place, note: str) -> Evidence:
    return seen(place.tree, note, place.path, place.line)


def had_it(was: Place, commit: str) -> Evidence:
    place = f"{was.path}:{was.line}" if was.line else was.path
    past = CodeLine(was.tree.name, was.path, was.line, commit) if was.line else None
    return Evidence(f"{place} had it at {short(commit)}", root=was.tree.name, _past=past)


def changed(
    tree: Tree, what: str, commit: str | None, path: str | None = None, line: int | None = None
) -> Evidence:
    """`what` is a participle, such as "moved". With no commit, the change is uncommitted."""
    if commit is None:
        return seen(tree, f"{what} by an uncommitted change", path, line)
    subject = shorten(history_of(tree).subject(commit), 72, placeholder="...")
    return Evidence(f'{what} by "{subject}"', path, line, short(commit), tree.name)


def leftovers(tree: Tree, name: str) -> list[Evidence]:
    use = next(tree.uses(name), None)
    left = use or next(tree.mentions(name), None)
    where = "in a test, a message, a list or data" if use else "in a comment"
    return [seen(tree, f"it survives only {where}", left.file.path, left.line)] if left else []


def cause_of(commit: str | None, thing: str) -> str:
    """Equal for all findings that one change to one thing explains."""
    return f"{short(commit) if commit else 'uncommitted'} {thing}"


def anchor_of(place: Place) -> Anchor:
    return Anchor(place.path, place.line, place.end_line or place.line, place.name, place.tree.name)


def verdict_of(
    resolution: Resolution, name: Token, *, at: Token | None = None, depth: Depth = "name"
) -> Verdict:
    """The usual words for a resolution of `name`. The subject is `at`, or else the reference."""
    if isinstance(resolution, Found):
        place = resolution.place
        fact = resolution.fact
        note = f"{fact.kind} defined here" if fact else "used here" if place.line else "found"
        return verified(seen_at(place, note), at=at, anchor=anchor_of(place), depth=depth)
    if isinstance(resolution, Gone):
        return _gone(resolution, name, at)
    if isinstance(resolution, Changed):
        return _changed(resolution, name, at)
    if isinstance(resolution, NotIn) and resolution.proof is Proof.ABSENT:
        return unaccounted(at=at)
    if isinstance(resolution, NotIn):
        return _not_in(resolution, name, at)
    evidence = [seen_at(resolution.place, "from this")] if resolution.place else []
    return unknown(resolution.reason, resolution.detail, *evidence, at=at)


def _gone(gone: Gone, name: Token, at: Token | None) -> Verdict:
    tree, was, now = gone.was.tree, gone.was, gone.now
    edits = []
    if gone.successor:
        subject = f"In {gone.scope}, {name.text}" if gone.scope else name.text
        message = f"{subject} was {'' if gone.is_sure else 'probably '}renamed to {gone.successor}."
        where = (now.path, now.line) if now else ()
        evidence = [changed(tree, "renamed", gone.commit, *where)]
        edits = [Edit(name.start, name.end, gone.successor, gone.is_sure)]
    else:
        message = (
            f"{name.text} is no longer in {gone.scope}."
            if gone.scope
            else f"{name.text} was removed."
        )
        evidence = [changed(tree, "taken out" if gone.scope else "removed", gone.commit)]
        evidence += [seen_at(now, "what is left of it is here")] if now else []
    evidence.append(had_it(was, gone.then))
    return refuted(
        gone.proof,
        message,
        *evidence,
        doubtful=gone.is_doubtful,
        edits=edits,
        at=at,
        scope=gone.scope,
        cause=cause_of(gone.commit, name.text),
    )


def _changed(change: Changed, name: Token, at: Token | None) -> Verdict:
    place, literal = change.place, change.literal
    return refuted(
        Proof.DRIFT,
        f"{name.text} is now {change.value}, not {literal.text}.",
        changed(place.tree, "changed", change.commit, place.path, place.line),
        edits=[Edit(literal.start, literal.end, change.value, safe=False)],
        at=at,
        cause=cause_of(change.commit, name.text),
    )


def _not_in(lack: NotIn, name: Token, at: Token | None) -> Verdict:
    nearest = f"the nearest there {'are' if lack.nearest[1:] else 'is'} {listed(lack.nearest)}"
    edits = [Edit(name.start, name.end, lack.meant, safe=False)] if lack.meant else []
    return refuted(
        lack.proof,
        " ".join(filter(None, [lack.title, "has no", lack.noun, f"{name.text}."])),
        seen_at(lack.place, nearest if lack.nearest else "it was looked for here"),
        lack.elsewhere
        and seen_at(
            lack.elsewhere, "it is defined here" if lack.elsewhere.name else "it is here instead"
        ),
        doubtful=lack.is_doubtful,
        edits=edits,
        at=at,
        scope=lack.title,
    )
