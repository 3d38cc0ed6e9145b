"""The editor's open files, the repositories that they lie in, and what it has been sent."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from skillcheck.engine.drafts import root_around
from skillcheck.errors import SkillcheckError, Unreadable
from skillcheck.frontends.lsp.diagnostics import diagnose
from skillcheck.frontends.lsp.positions import Text
from skillcheck.frontends.lsp.project import Project
from skillcheck.plumbing.encoding import LINE_END, decode
from skillcheck.report.wording import printable
from skillcheck.version import __version__

# The version of the text, if the file is open, and its diagnostics.
_Published = tuple[int | None, list[types.Diagnostic]]


@dataclass(frozen=True)
class Buffer:
    """An open file. `file` is its path in the project, with links followed."""

    project: Project
    file: str


class Server(LanguageServer):
    def __init__(self) -> None:
        # pygls applies a partial change to the wrong line if the text holds a form feed.
        whole_texts = types.TextDocumentSyncKind.Full
        super().__init__("skillcheck", __version__, text_document_sync_kind=whole_texts)
        self.projects: dict[Path, Project] = {}
        self.buffers: dict[str, Buffer] = {}
        self._published: dict[Path, dict[str, _Published]] = {}
        self._problems: dict[Path, str] = {}

    def open(self, uri: str) -> None:
        name = to_fs_path(uri)
        if name is None:
            return
        path = Path(os.path.realpath(name))
        if ".git" in path.parts or (root := self._root(path)) is None:
            return
        if root not in self.projects:
            self.projects[root] = Project(root, self._publish)
        self.buffers[uri] = Buffer(self.projects[root], path.relative_to(root).as_posix())
        self.update(uri)

    def update(self, uri: str) -> None:
        """Only text that differs from the disk is laid over it: an open file may yet be deleted."""
        if buffer := self.buffers.get(uri):
            project, text = buffer.project, self.source(uri)
            project.opened[buffer.file] = text
            if _is_saved(project.root / buffer.file, text):
                project.unsaved.pop(buffer.file, None)
            else:
                project.unsaved[buffer.file] = text.encode("utf-8", "replace")
            project.recheck()

    def close(self, uri: str) -> None:
        if buffer := self.buffers.pop(uri, None):
            project = buffer.project
            project.opened.pop(buffer.file, None)
            project.unsaved.pop(buffer.file, None)
            project.recheck()
            if all(other.project is not project for other in self.buffers.values()):
                self.projects.pop(project.root).close()
                self._publish(project)

    def source(self, uri: str) -> str:
        return self.workspace.get_text_document(uri).source

    def text(self, uri: str) -> Text:
        return Text(self.source(uri), self.workspace.position_codec)

    def uris(self, project: Project, file: str) -> list[str]:
        """The names under which a file is open, or else its own."""
        wanted = Buffer(project, file)
        opened = [uri for uri, buffer in self.buffers.items() if buffer == wanted]
        return opened or [(project.root / file).as_uri()]

    def _root(self, path: Path) -> Path | None:
        """Outside git, a file belongs to the folder that the editor has open, if to any."""
        try:
            root = root_around(path)
        except SkillcheckError as error:
            self._warn(path.parent, str(error))
            return None
        around = (folder for folder in self._folders() if path.is_relative_to(folder))
        return root or next(around, None)

    def _folders(self) -> Iterator[Path]:
        uris = (folder.uri for folder in self.workspace.folders.values())
        names = [*map(to_fs_path, uris), self.workspace.root_path]
        return (Path(os.path.realpath(name)) for name in names if name)

    def _publish(self, project: Project) -> None:
        """Sends what changed, for closed files too: an edit to code breaks those."""
        self._warn(project.root, project.problem)
        result, codec = project.result, self.workspace.position_codec
        opened = {buffer.file for buffer in self.buffers.values() if buffer.project is project}
        now: dict[str, _Published] = {}
        for file in sorted(opened & result._sources.keys() | {f.file for f in result.findings}):
            found = [diagnostic for _, diagnostic in diagnose(result, project.root, file, codec)]
            for uri in self.uris(project, file):
                now[uri] = self.workspace.get_text_document(uri).version, found
        before, self._published[project.root] = self._published.get(project.root, {}), now
        cleared: dict[str, _Published] = {uri: (None, []) for uri in before}
        for uri, (version, found) in (cleared | now).items():
            if before.get(uri) != (version, found):
                self.text_document_publish_diagnostics(
                    types.PublishDiagnosticsParams(uri=uri, version=version, diagnostics=found)
                )

    def _warn(self, folder: Path, problem: str) -> None:
        """Says it once, however often the run fails that way."""
        if problem and problem != self._problems.get(folder):
            message = printable(f"skillcheck could not check {folder}: {problem}")
            self.window_show_message(types.ShowMessageParams(types.MessageType.Error, message))
        self._problems[folder] = problem


def _is_saved(path: Path, text: str) -> bool:
    with suppress(OSError, Unreadable):
        return path.is_file() and decode(path.read_bytes()).text == LINE_END.sub("\n", text)
    return False
