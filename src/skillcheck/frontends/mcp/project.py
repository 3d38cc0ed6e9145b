"""The one repository that the tools may look at."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from skillcheck.engine import Session
from skillcheck.engine.drafts import root_around
from skillcheck.engine.request import IgnoredFiles, Request
from skillcheck.errors import SkillcheckError
from skillcheck.frontends.mcp.pages import clipped
from skillcheck.model import Result
from skillcheck.repository.git import Repository

READ_ONLY = ToolAnnotations(read_only_hint=True, open_world_hint=False)

Paths = Annotated[
    Sequence[str] | None,
    Field(description="Files, folders or globs from the root. Leave it out for all of them."),
]


@contextmanager
def explained() -> Iterator[None]:
    """The SDK passes on the message of a ToolError, and of no other exception."""
    try:
        yield
    except (SkillcheckError, OSError) as error:
        raise ToolError(clipped(f"{error}. Correct that, and call the tool again.")) from None


class Project:
    def __init__(self, folder: Path, session: Session) -> None:
        if not folder.is_dir():
            raise SkillcheckError(f"{folder} is not a folder")
        self.root = root_around(folder.resolve()) or folder.resolve()
        self.session = session

    def request(self, paths: Sequence[str] | None = None, since: str | None = None) -> Request:
        if since is not None and not (since and since.isprintable()):
            raise ToolError("`since` is no revision. Give a branch or a commit, or leave it out.")
        named = tuple(str(self.path(path)) for path in paths or ())
        return Request(
            repo=self.root, paths=named, since=since, ignored_files=IgnoredFiles.INSTRUCTIONS
        )

    def verify(self, request: Request) -> Result:
        with explained():
            return self.session.verify(request)

    def has_commits(self) -> bool:
        with explained():
            repo = Repository.containing(self.root)
        return repo is not None and repo.head is not None

    def path(self, name: str) -> Path:
        """A tool's argument as a path, with links followed. It must lie in the repository."""
        if name and name.isprintable():
            path = Path(os.path.realpath(self.root / name))
            if path.is_relative_to(self.root) and ".git" not in path.relative_to(self.root).parts:
                return path
        raise ToolError(
            f"{clipped(name)!r} is not a path among the files of {self.root}. "
            "Give a path from that folder, such as CLAUDE.md."
        )
