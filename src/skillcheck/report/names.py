"""Unaccounted names in words."""

from __future__ import annotations

from skillcheck.model import UNACCOUNTED, Result, Unaccounted
from skillcheck.plumbing.phrases import listed, plural
from skillcheck.report.wording import describe, tally

HOW_TO_ANSWER = (
    "Correct each one that is wrong. Account for the others with skillcheck review --names, "
    f"or with <!-- skillcheck: ignore {UNACCOUNTED} -- your reason --> on their line."
)


def open_names(result: Result) -> list[Unaccounted]:
    """Those that `--strict` has not made findings."""
    reported = {(f.file, f.subject) for f in result.findings if f.rule == UNACCOUNTED}
    return [name for name in result.unaccounted if (name.file, name.subject) not in reported]


def new_names(result: Result) -> list[Unaccounted]:
    """The names of a change are listed. Those of a whole repository are only counted."""
    return open_names(result) if result._is_change else []


def names_title(names: list[Unaccounted]) -> str:
    return f"{plural(len(names), 'new name')} that the code lacks, and nothing explains"


def proof(name: Unaccounted) -> list[str]:
    lines = [describe(step) for step in name.evidence]
    is_told = all(any(near in line for line in lines) for near in name.near[:1])
    return lines if is_told else [*lines, f"nearest: {listed(name.near, 3)}"]


def name_line(name: Unaccounted) -> str:
    return f"{name.file}:{name.line}:{name.column} {name.subject[:200]}: {'; '.join(proof(name))}"


def name_lines(names: list[Unaccounted], most: int = 20) -> list[str]:
    lines = [name_line(name) for name in names[:most]]
    if rest := names[most:]:
        lines.append(f"and {len(rest)} more (--format json lists them all)")
    return lines


def outcome(result: Result) -> str:
    """A run's last words, in which "no findings" must not read as "all is true"."""
    count = len(open_names(result))
    if not count:
        return tally(result)
    if result._is_change:
        return f"{tally(result)}; {plural(count, 'new unaccounted name')}"
    where = "skillcheck claims --verdict unaccounted lists " + ("them" if count > 1 else "it")
    return f"{tally(result)}; {plural(count, 'unaccounted name')} ({where})"
