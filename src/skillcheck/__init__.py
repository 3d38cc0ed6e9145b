"""A fact-checking linter for agent instruction files.

The names in `__all__` are the public interface. Every module of this package is internal.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping

from skillcheck.errors import SkillcheckError
from skillcheck.model import (
    CheckedClaim,
    Evidence,
    FailOn,
    Finding,
    Fix,
    Position,
    Result,
    Summary,
    Unaccounted,
)
from skillcheck.version import __version__

__all__ = [
    "CheckedClaim",
    "Evidence",
    "Finding",
    "Fix",
    "Position",
    "Result",
    "SkillcheckError",
    "Summary",
    "Unaccounted",
    "__version__",
    "verify",
]

_Path = str | os.PathLike[str]


def verify(
    paths: Iterable[_Path] = (),
    *,
    repo: _Path | None = None,
    roots: Mapping[str, _Path] | None = None,
    upstream: _Path | None = None,
    rev: str | None = None,
    staged: bool = False,
    since: str | None = None,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    fail_on: FailOn | None = None,
    strict: bool = False,
    baseline: _Path | None = None,
    config: _Path | None = None,
) -> Result:
    """Check instruction files against their codebase, and change neither.

    Each argument means what the `skillcheck verify` option of its name means.
    Raises SkillcheckError where the command would exit with 2.
    """
    from pathlib import Path

    from skillcheck.engine import run
    from skillcheck.engine.request import Request

    named: Iterable[_Path] = [paths] if isinstance(paths, str | os.PathLike) else paths
    request = Request(
        paths=tuple(os.fspath(path) for path in named),
        repo=None if repo is None else Path(repo),
        roots={name: Path(folder) for name, folder in (roots or {}).items()},
        upstream=None if upstream is None else os.fspath(upstream),
        rev=rev,
        staged=staged,
        since=since,
        select=(select,) if isinstance(select, str) else tuple(select),
        ignore=(ignore,) if isinstance(ignore, str) else tuple(ignore),
        fail_on=fail_on,
        strict=strict,
        baseline=None if baseline is None else Path(baseline),
        config=None if config is None else Path(config),
    )
    return run(request)
