"""Applying a document's ignore comments, and reporting those that hide nothing."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from skillcheck.checks import RULES
from skillcheck.engine.judging import Judged
from skillcheck.inquiry.outcome import Proof, refuted, unknown
from skillcheck.instructions.directives import Directive, read_directives
from skillcheck.instructions.document import Document
from skillcheck.model import Evidence
from skillcheck.plumbing.phrases import did_you_mean

_HIDING = ("ignore", "off")
_VERBS = (*_HIDING, "on", "as-of")


def apply_ignores(
    document: Document, judged: list[Judged], rules: Collection[str], *, is_complete: bool
) -> list[Judged]:
    """`is_complete` says that every claim was judged, with all of history at hand."""
    directives = read_directives(document)
    hiding = [directive for directive in directives if directive.verb in _HIDING]
    by_line: dict[int, list[Directive]] = defaultdict(list)
    for directive in hiding:
        for line in directive.lines:
            by_line[line].append(directive)
    used: set[Directive] = set()
    result = []
    for entry in judged:
        covering = _covering(by_line, hiding, entry) if entry.is_refuted else []
        used.update(covering)
        result.append(
            replace(entry, outcome=unknown("ignored by a comment")) if covering else entry
        )
    for directive in directives if "unused-ignore" in rules else ():
        fault = _fault(directive)
        was_run = is_complete and all(rule in rules for rule in directive.arguments or RULES)
        if fault is None and directive.verb in _HIDING and directive not in used and was_run:
            fault = "This comment hides no finding."
        if fault:
            usage = Evidence("the forms are: ignore [RULE...], off [RULE...], on, as-of HASH")
            covered = Evidence(f"it covers lines {directive.lines[0]} to {directive.lines[-1]}")
            outcome = refuted(
                Proof.CLOSED_SET, fault, usage if _fault(directive) else covered, doubtful=True
            )
            result.append(
                Judged("unused-ignore", document, directive.start, directive.end, outcome)
            )
    return result


def _covering(
    by_line: dict[int, list[Directive]], hiding: list[Directive], entry: Judged
) -> list[Directive]:
    """A comment that ends just above a fence or a table covers all of it."""
    if entry.rule == "foreign-file":
        return [directive for directive in hiding if entry.rule in directive.arguments]
    position = entry.document.position
    found = list(by_line[position(entry.start)[0]])
    block = entry.claim.block if entry.claim else None
    if block and (block.kind == "fence" or block.table):
        opening = block.table[0].start if block.table else block.start - 1
        found += [above for above in by_line[position(opening)[0]] if above.end <= opening]
    return [d for d in found if not d.arguments or entry.rule in d.arguments]


def _fault(directive: Directive) -> str | None:
    if directive.verb not in _VERBS:
        return (
            f"skillcheck has no directive {directive.verb!r}{did_you_mean(directive.verb, _VERBS)}."
        )
    if directive.verb == "as-of":
        is_hash = len(directive.arguments) == 1 and len(directive.arguments[0]) >= 7
        return (
            None
            if is_hash and not directive.arguments[0].strip("0123456789abcdef")
            else "as-of needs one commit hash."
        )
    for rule in directive.arguments:
        if rule not in RULES:
            return f"There is no rule {rule}{did_you_mean(rule, RULES)}."
    return None
