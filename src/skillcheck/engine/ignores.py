"""Applying a document's ignore comments, and reporting those that hide nothing."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from skillcheck.checks import RULES
from skillcheck.errors import Unreadable
from skillcheck.instructions.directives import Directive, read_directives
from skillcheck.instructions.document import Document
from skillcheck.instructions.markdown import read_blocks
from skillcheck.instructions.references import Token
from skillcheck.model import UNACCOUNTED, Evidence, Source
from skillcheck.plumbing.phrases import did_you_mean
from skillcheck.resolve.results import Proof, Reason
from skillcheck.verdicts import refuted, unknown
from skillcheck.verdicts.record import Verdict

_OFF = re.compile(r"skillcheck:\s*off")
_HIDING = ("ignore", "off")
_VERBS = (*_HIDING, "on", "as-of")


class Ignores:
    """One document's ignore comments, and which of them have hidden something."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._directives = read_directives(document)
        self._used: set[Directive] = set()
        self._by_line: dict[int, list[Directive]] = defaultdict(list)
        for directive in self._directives:
            for line in directive.lines if directive.verb in _HIDING else ():
                self._by_line[line].append(directive)

    def apply(self, verdict: Verdict, other_rules: Collection[str] = ()) -> Verdict:
        """`other_rules` refute the same words, so a comment that names one of them counts too."""
        if not (verdict.is_refuted or verdict.is_unaccounted) or not self._by_line:
            return verdict
        if verdict.rule == "foreign-file":
            covering = [d for d in self._directives if verdict.rule in d.arguments]
        else:
            rules = {verdict.rule, *other_rules, *[UNACCOUNTED] * verdict.is_unaccounted}
            above = self._over(verdict.subject.start)
            covering = [d for d in above if not d.arguments or rules.intersection(d.arguments)]
        self._used.update(covering)
        ignored = unknown(Reason.IGNORED, at=verdict.at)._replace(rule=verdict.rule)
        return ignored if covering else verdict

    def _over(self, offset: int) -> list[Directive]:
        """A comment that ends just above a fence or a table covers all of it."""
        position, block = self._document.position, self._document.block_at(offset)
        found = list(self._by_line[position(offset)[0]])
        if block and (block.kind == "fence" or block.table):
            opening = block.table[0].start if block.table else block.start - 1
            found += [
                above for above in self._by_line[position(opening)[0]] if above.end <= opening
            ]
        return found

    def unused(self, rules: Collection[str], *, is_complete: bool) -> list[Verdict]:
        """`is_complete` says that every claim was judged, with all of history at hand."""
        verdicts = []
        for directive in self._directives:
            fault = _fault(directive)
            note = "the forms are: ignore [RULE...], off [RULE...], on, as-of HASH"
            was_run = is_complete and all(rule in rules for rule in directive.arguments or RULES)
            if (
                fault is None
                and directive.verb in _HIDING
                and directive not in self._used
                and was_run
            ):
                fault = "This comment hides no finding."
                note = f"it covers lines {directive.lines[0]} to {directive.lines[-1]}"
            if fault:
                at = Token(self._document.text[directive.start : directive.end], directive.start)
                cause = f"{self._document.path} {at.text}"
                verdict = refuted(
                    Proof.CLOSED_SET, fault, Evidence(note), doubtful=True, at=at, cause=cause
                )
                verdicts.append(verdict._replace(rule="unused-ignore"))
        return verdicts


def unclosed_comments(sources: Iterable[Source]) -> Iterator[str]:
    for source in (source for source in sources if _OFF.search(source.text)):
        with suppress(Unreadable):
            for directive in read_directives(read_blocks(source.path, source.text)):
                if directive.is_unclosed:
                    yield (
                        f"the off comment at {source.path}:{directive.lines[0]} is never closed, "
                        f"so it hides the rest of the file; end it with <!-- skillcheck: on -->"
                    )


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
