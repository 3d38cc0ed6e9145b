"""From a claim to its evidence, and from code to the claims that rest on it."""

from __future__ import annotations

from itertools import takewhile

from lsprotocol import types

from skillcheck.engine.dependents import claims_at, resting_on
from skillcheck.frontends.lsp.positions import Text, start_of_line
from skillcheck.frontends.lsp.server import Server
from skillcheck.model import CheckedClaim
from skillcheck.report.wording import describe, printable


async def hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    uri = params.text_document.uri
    claims = await _claims_under(ls, uri, params.position)
    if not claims:
        return None
    # As plain text, so that nothing in a document or a commit message becomes a link or an image.
    content = types.MarkupContent(types.MarkupKind.PlainText, "\n\n".join(map(_verdict, claims)))
    return types.Hover(content, _span(ls.text(uri), claims[0]))


async def definition(ls: Server, params: types.DefinitionParams) -> list[types.Location]:
    uri = params.text_document.uri
    if (buffer := ls.buffers.get(uri)) is None:
        return []
    project, claims = buffer.project, await _claims_under(ls, uri, params.position)
    anchors = [claim._anchor for claim in claims if claim._anchor and not claim._anchor.root]
    # A citation also claims that its file exists, but its line is where the reader wants to go.
    anchors = [anchor for anchor in anchors if anchor.line] or anchors
    return [
        types.Location(ls.uris(project, file)[0], start_of_line(line))
        for file, line in dict.fromkeys((anchor.file, anchor.line) for anchor in anchors)
        if file in project.unsaved or (project.root / file).is_file()
    ]


async def references(ls: Server, params: types.ReferenceParams) -> list[types.Location]:
    uri = params.text_document.uri
    if (buffer := ls.buffers.get(uri)) is None:
        return []
    code = ls.text(uri)
    line, column = code.place(params.position)
    result = await buffer.project.detailed()
    claims = resting_on(result, buffer.file, line, _word_at(code.lines[line - 1], column - 1))
    codec = ls.workspace.position_codec
    texts = {file: Text(result._sources[file].text, codec) for file in {c.file for c in claims}}
    places = {(claim.file, claim.line, claim.column): claim for claim in claims}
    return [
        types.Location(ls.uris(buffer.project, claim.file)[0], _span(texts[claim.file], claim))
        for claim in places.values()
    ]


async def _claims_under(ls: Server, uri: str, position: types.Position) -> list[CheckedClaim]:
    buffer = ls.buffers.get(uri)
    if buffer is None:
        return []
    place = ls.text(uri).place(position)
    if buffer.file not in (await buffer.project.current())._sources:
        return []
    return claims_at(await buffer.project.detailed(), buffer.file, *place)


def _verdict(claim: CheckedClaim) -> str:
    heading = (
        f"{'unaccounted' if claim.unaccounted else claim.verdict}: {claim.subject} [{claim.rule}]"
    )
    lines = [heading, claim.reason, *map(describe, claim.evidence)]
    return "\n".join(printable(line) for line in lines if line)


def _span(text: Text, claim: CheckedClaim) -> types.Range:
    return text.range((claim.line, claim.column), (claim.end_line, claim.end_column))


def _word_at(line: str, index: int) -> str:
    def leading(text: str) -> str:
        return "".join(takewhile(lambda letter: letter.isalnum() or letter == "_", text))

    return leading(line[:index][::-1])[::-1] + leading(line[index:])
