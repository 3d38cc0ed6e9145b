"""The tool that lists the instructions which rest on a file or a name."""

import os
from dataclasses import replace
from typing import Annotated

from mcp.server.mcpserver import MCPServer
from pydantic import Field
from typing_extensions import TypedDict

from skillcheck.engine.dependents import about
from skillcheck.frontends.mcp.pages import Offset, clipped, page
from skillcheck.frontends.mcp.project import READ_ONLY, Project
from skillcheck.model import CheckedClaim, Status
from skillcheck.report.wording import describe, printable

_MOST_EVIDENCE = 3


class Instruction(TypedDict):
    """A claim, with the `text` of the line on which it stands."""

    file: str
    line: int
    text: str
    subject: str
    verdict: Status
    evidence: list[str]


class Dependents(TypedDict):
    total: int
    instructions: list[Instruction]
    next_offset: int | None


def register(server: MCPServer, project: Project) -> None:
    @server.tool(title="List the instructions that rest on code", annotations=READ_ONLY)
    def list_dependents(
        target: Annotated[
            str,
            Field(
                min_length=1,
                description="A file or folder from the root, or a name such as a function's.",
            ),
        ],
        offset: Offset = 0,
    ) -> Dependents:
        """List the statements in instruction files that rest on a file, a folder or a name. Call
        it before you rename, move, remove or change that code, to learn which instructions must
        change with it."""
        if os.path.isabs(target) or target.startswith(".."):
            target = project.path(target).relative_to(project.root).as_posix()
        result = about(project.verify(replace(project.request(), detailed=True)), target)
        files = {claim.file for claim in result.claims}
        lines = {file: result._sources[file].text.split("\n") for file in files}
        shown, next_offset = page(
            result.claims, offset, lambda c: _instruction(c, lines[c.file][c.line - 1])
        )
        return Dependents(total=len(result.claims), instructions=shown, next_offset=next_offset)


def _instruction(claim: CheckedClaim, line: str) -> Instruction:
    return Instruction(
        file=printable(claim.file),
        line=claim.line,
        text=clipped(line.strip()),
        subject=clipped(claim.subject),
        verdict=claim.verdict,
        evidence=[clipped(describe(evidence)) for evidence in claim.evidence[:_MOST_EVIDENCE]],
    )
