"""Checking text that is not saved, under the name that it would have."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

from skillcheck import limits
from skillcheck.engine.request import Request
from skillcheck.errors import SkillcheckError
from skillcheck.repository.git import Repository, too_large


def root_around(path: Path) -> Path | None:
    """The work tree in which a file or folder lies, or would lie."""
    repo = Repository.containing(next(filter(os.path.isdir, (path, *path.parents))))
    return repo.root if repo and not repo.is_bare and path.is_relative_to(repo.root) else None


def with_draft(request: Request, name: str, data: bytes) -> Request:
    """The request for this one document. A relative name starts at `repo`, if that is given."""
    if not name or "\0" in name:
        raise SkillcheckError(f"{name!r} is not a path")
    if len(data) > limits.DOCUMENT_BYTES:
        raise SkillcheckError(f"the draft was not checked: {too_large(limits.DOCUMENT_BYTES)}")
    start = (request.repo or Path.cwd()).resolve()
    path = Path(os.path.realpath(start / name))
    root = root_around(path) or start
    if os.path.isdir(path):
        raise SkillcheckError(f"{name} is a folder; give the name that the draft would have")
    if not path.is_relative_to(root):
        raise SkillcheckError(f"{name} is outside {root}, and in no repository")
    overlay = {**request.overlay, path.relative_to(root).as_posix(): data}
    return replace(request, paths=(str(path),), overlay=overlay)
