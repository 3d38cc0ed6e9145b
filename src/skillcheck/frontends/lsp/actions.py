"""Quick fixes: a finding's own edits, or a comment that ignores it or accounts for a name."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from lsprotocol import types

from skillcheck.frontends.lsp.diagnostics import diagnose
from skillcheck.frontends.lsp.positions import Text
from skillcheck.frontends.lsp.server import Server
from skillcheck.instructions.document import Document
from skillcheck.model import UNACCOUNTED, Edit, Finding, Position, Result, Source, bare
from skillcheck.report.wording import printable
from skillcheck.review.passages import cut
from skillcheck.review.replacements import disjoint
from skillcheck.silencing import ignore_edits

_NEAREST = 3
_REASONS = ("another project's", "an example", "made by the reader or a build", "of the past")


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
        for title, edits, is_proved in (
            _answers(finding, result, source)
            if finding.rule == UNACCOUNTED
            else _remedies(finding, source)
        )
    ]


def _remedies(finding: Finding, source: Source) -> Iterator[tuple[str, list[Edit], bool]]:
    """Each with its title, and whether history proves it."""
    # Places that differ in their words or their proof are offered apart.
    changes: dict[tuple[bool, str], list[Edit]] = defaultdict(list)
    for place in finding._places:
        if fix := place.fix:
            what = "" if fix.original == place.subject else f"{fix.original} "
            changes[fix.safe, f"Change {what}to {fix.replacement}"] += place._edits
    for (is_proved, title), edits in sorted(changes.items(), key=lambda item: not item[0][0]):
        yield title if is_proved else f"{title} (a guess)", disjoint(edits), is_proved
    if edits := disjoint(replacement.edit for replacement in finding._replacements):
        first = finding._replacements[0]
        change = (
            f"Change to {cut(first.edit.text)}" if first.edit.text else f"Delete {cut(first.old)}"
        )
        yield f"{change} (from a review)", edits, False
    if edits := ignore_edits(finding, source):
        yield f"Ignore {finding.rule} for {finding.subject}", edits, False


def _answers(
    finding: Finding, result: Result, source: Source
) -> Iterator[tuple[str, list[Edit], bool]]:
    """Only whoever wrote the name knows which of these is right, so none is preferred."""
    name, document = bare(finding.subject), Document(source.path, source.text)
    asked = (
        n for n in result.unaccounted if (n.file, n.subject) == (finding.file, finding.subject)
    )
    places = (Position(finding.line, finding.column), *finding.also)
    offsets = (document.line_starts[place.line - 1] + place.column - 1 for place in places)
    # A sigil may stand before the name.
    starts = [
        at for start in offsets if (at := source.text.find(name, start, start + len(name) + 1)) >= 0
    ]
    for near in (near for unaccounted in asked for near in unaccounted.near[:_NEAREST] if starts):
        edits = disjoint(Edit(start, start + len(name), near, safe=False) for start in starts)
        yield f"Change to {near} (a guess)", edits, False
    for reason in _REASONS:
        if edits := ignore_edits(finding, source, reason):
            yield f"Account for {finding.subject}: {reason}", edits, False
