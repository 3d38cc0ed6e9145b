"""`<!-- skillcheck: ... -->` comments: ignore, off, on and as-of."""

from __future__ import annotations

import re
from dataclasses import dataclass

from skillcheck.instructions.document import Document

_DIRECTIVE = re.compile(r"<!--\s*skillcheck:\s*([\w-]*)(.*)-->", re.DOTALL)


@dataclass(eq=False)
class Directive:
    """`lines` are those that it covers. Text after ` -- ` is the author's reason."""

    verb: str
    arguments: list[str]
    start: int
    end: int
    lines: range
    is_unclosed: bool = False


def read_directives(document: Document) -> list[Directive]:
    directives = []
    switched_off: dict[frozenset[str], Directive] = {}
    for start, end in document.comments:
        found = _DIRECTIVE.fullmatch(document.text, start, end)
        if found is None:
            continue
        arguments = f"{found[2]} ".partition(" -- ")[0].replace(",", " ").split()
        line, _ = document.position(start)
        directive = Directive(found[1], arguments, start, end, _own_or_next(document, start, end))
        # A second `off` for the same rules adds nothing, and so keeps to its own line.
        if directive.verb == "off" and frozenset(arguments) not in switched_off:
            directive.lines = range(line, len(document.line_starts) + 1)
            switched_off[frozenset(arguments)] = directive
        elif directive.verb == "on":
            for opened in switched_off.values():
                opened.lines = range(opened.lines.start, line + 1)
            switched_off.clear()
        directives.append(directive)
    for opened in switched_off.values():
        opened.is_unclosed = True
    return directives


def _own_or_next(document: Document, start: int, end: int) -> range:
    """A comment beside text covers that line. Alone, it covers the next line that has text."""
    first, _ = document.position(start)
    following = re.compile(r"\S").search(document.plain, document.line_starts[first - 1])
    last, _ = document.position(max(end, following.start()) if following else end)
    return range(first, last + 1)
