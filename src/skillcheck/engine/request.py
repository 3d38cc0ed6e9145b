"""What a run is asked to do."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from skillcheck.model import FailOn


class IgnoredFiles(Enum):
    """Which of the files that git ignores a run may read."""

    ANY = auto()  # those that agents load, and those that the user names
    NAMED = auto()  # the output is meant to be passed on
    INSTRUCTIONS = auto()  # a model names the files, so naming one is no permission


@dataclass(frozen=True, kw_only=True)
class Request:
    paths: tuple[str, ...] = ()
    repo: Path | None = None
    roots: Mapping[str, Path] = field(default_factory=dict)
    # A folder, or else a revision of this repository.
    upstream: str | None = None
    rev: str | None = None
    staged: bool = False
    tracked: bool = False
    since: str | None = None
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    fail_on: FailOn | None = None
    strict: bool = False
    baseline: Path | None = None
    write_baseline: bool = False
    config: Path | None = None
    # The tree is a stranger's, so its settings may not point outside it.
    untrusted: bool = False
    ignored_files: IgnoredFiles = IgnoredFiles.ANY
    # Look up each name's definition too. This changes evidence, and no verdict.
    detailed: bool = False
    # Also list the commits that changed each definition since its mention was written.
    traced: bool = False
    # Unsaved text by its path in the documents' tree, read in place of what is there.
    overlay: Mapping[str, bytes] = field(default_factory=dict)
    # Long work may be shared among forked processes. Only a program that owns its threads may ask.
    processes: int = 1
    progress: Callable[[str], None] = lambda _: None
