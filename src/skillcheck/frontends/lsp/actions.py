"""Quick fixes: a finding's own edits, or a comment that ignores it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from lsprotocol import types

from skillcheck.frontends.lsp.diagnostics import diagnose
from skillcheck.frontends.lsp.positions import Text
from skillcheck.frontends.lsp.server import Server
from skillcheck.model import Edit, Finding, Source
from skillcheck.report.wording import printable
from skillcheck.review.passages import cut
from skillcheck.review.replacements import disjoint
from skillcheck.silencing import ignore_edits


async def code_actions(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    uri, wanted = params.text_document.uri, params.range
    buffer = ls.buffers.get(uri)
    if buffer is None:
        return []
    result, codec = await buffer.project.current(), ls.workspace.position_codec
    source = result._sources.get(buffer.file)
    if source is None:
        return []
    chosen: dict[Finding, list[types.Diagnostic]] = {}
    for finding, diagnostic in diagnose(result, buffer.project.root, buffer.file, codec):
        span = diagnostic.range
        if span.start.line <= wanted.end.line and wanted.start.line <= span.end.line:
            chosen.setdefault(finding, []).append(diagnostic)
    text, line_end = Text(source.text, codec), "\r\n" if "\r\n" in ls.source(uri) else "\n"
    return [
        types.CodeAction(
            title=printable(title),
            kind=types.CodeActionKind.QuickFix,
            diagnostics=diagnostics,
            is_preferred=is_proved,
            edit=types.WorkspaceEdit({uri: [text.text_edit(edit, line_end) for edit in edits]}),
        )
        for finding, diagnostics in chosen.items()
        for title, edits, is_proved in _remedies(finding, source)
    ]


def _remedies(finding: Finding, source: Source) -> Iterator[tuple[str, list[Edit], bool]]:
    """Each with its title, and whether history proves it."""
    if edits := _apart(finding._edits):
        is_proved = all(edit.safe for edit in edits)
        change = f"Change to {finding.fix.replacement}" if finding.fix else f"Fix {finding.subject}"
        yield change if is_proved else f"{change} (a guess)", edits, is_proved
    if edits := disjoint(replacement.edit for replacement in finding._replacements):
        first = finding._replacements[0]
        change = (
            f"Change to {cut(first.edit.text)}" if first.edit.text else f"Delete {cut(first.old)}"
        )
        yield f"{change} (from a review)", edits, False
    if edits := ignore_edits(finding, source):
        yield f"Ignore {finding.rule} for {finding.subject}", edits, False


def _apart(edits: Iterable[Edit]) -> list[Edit]:
    """The protocol forbids edits that overlap. Of such, the first is kept."""
    kept: list[Edit] = []
    for edit in sorted(set(edits)):
        if not kept or kept[-1].end <= edit.start:
            kept.append(edit)
    return kept
