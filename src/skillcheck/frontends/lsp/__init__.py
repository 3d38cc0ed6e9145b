"""The language server: diagnostics, fixes and navigation in an editor."""

from __future__ import annotations

import logging
import os

from lsprotocol import types

from skillcheck.frontends.lsp import actions, navigation
from skillcheck.frontends.lsp.server import Server


def serve() -> int:
    if not os.environ.get("SKILLCHECK_DEBUG"):
        # pygls tells the editor of a bad message, and would log a traceback as well.
        logging.getLogger("pygls").addHandler(logging.NullHandler())
    server = Server()
    quick_fixes = types.CodeActionOptions(code_action_kinds=[types.CodeActionKind.QuickFix])
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_opened)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_edited)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(_saved)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_closed)
    server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(_changed_on_disk)
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, quick_fixes)(actions.code_actions)
    server.feature(types.TEXT_DOCUMENT_HOVER)(navigation.hover)
    server.feature(types.TEXT_DOCUMENT_DEFINITION)(navigation.definition)
    server.feature(types.TEXT_DOCUMENT_REFERENCES)(navigation.references)
    endings: list[str] = []
    server.feature(types.SHUTDOWN)(lambda _: endings.append(types.SHUTDOWN))
    server.feature(types.EXIT)(lambda _: endings.append(types.EXIT))
    server.start_io()
    # The protocol asks for 1 after an exit that no shutdown announced.
    return int(endings == [types.EXIT])


def _opened(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    ls.open(params.text_document.uri)


def _edited(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    ls.update(params.text_document.uri)


def _saved(ls: Server, params: types.DidSaveTextDocumentParams) -> None:
    ls.update(params.text_document.uri)


def _closed(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    ls.close(params.text_document.uri)


def _changed_on_disk(ls: Server, params: types.DidChangeWatchedFilesParams) -> None:
    for project in ls.projects.values():
        project.recheck()
