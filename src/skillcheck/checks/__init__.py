"""The rules. Each is a module whose docstring is its documentation.

A module's `JUDGES` maps a kind of claim to a function `(claim, inquiry) -> outcomes`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from skillcheck.inquiry.context import Inquiry
    from skillcheck.inquiry.outcome import Outcome

    Judge = Callable[[Any, Inquiry], Iterable[Outcome]]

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
def judges_of(kind: type) -> list[tuple[str, Judge]]:
    return [(rule, _module(rule).JUDGES[kind]) for rule in RULES if kind in _module(rule).JUDGES]
