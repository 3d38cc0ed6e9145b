"""The rules. Each is a module whose docstring is its documentation.

Whether a name or a path exists is resolved once, and a module's `REPORTS` lists the kinds that go
by its id. For whatever else the text says of a reference, its `JUDGES` maps a form of reference to
a function `(context, reference) -> verdicts`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skillcheck.instructions.references import Form, Reference
    from skillcheck.resolve.binding import Kind
    from skillcheck.resolve.context import Context
    from skillcheck.verdicts.record import Verdict

    Judge = Callable[[Context, Reference], Iterable[Verdict]]

# When two rules refute the same words equally well, the earlier one reports.
RULES = (
    "missing-path",
    "broken-link",
    "missing-symbol",
    "missing-macro",
    "missing-env-var",
    "stale-citation",
    "unknown-commit",
    "false-denial",
    "wrong-location",
    "wrong-platform",
    "upstream-only",
    "wrong-value",
    "wrong-call",
    "broken-import",
    "broken-command",
    "missing-message",
    "missing-skill",
    "missing-page",
    "not-generated",
    "conflicting-claims",
    "changed-since-pin",
    "contradicted",
    "wrong-code",
    "unaccounted-name",
    "unused-ignore",
    "unreadable-file",
    "foreign-file",
)


def _module(rule: str) -> ModuleType:
    return import_module(f"{__name__}.{rule.replace('-', '_')}")


def documentation(rule: str) -> str:
    return (_module(rule).__doc__ or "").strip()


def summary(rule: str) -> str:
    return documentation(rule).partition("\n")[0]


@cache
def rule_for(kind: Kind) -> str:
    return next(rule for rule in RULES if kind in getattr(_module(rule), "REPORTS", ()))


@cache
def judges_of(form: Form) -> list[tuple[str, Judge]]:
    tables = ((rule, getattr(_module(rule), "JUDGES", {})) for rule in RULES)
    return [(rule, judges[form]) for rule, judges in tables if form in judges]


@cache
def ignores_stance(rule: str) -> bool:
    """Whether the rule reads the wording itself, as one about denials must."""
    return getattr(_module(rule), "IGNORES_STANCE", False)
