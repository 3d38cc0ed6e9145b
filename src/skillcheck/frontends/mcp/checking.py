"""The tools that report false claims, in files or in a draft."""

from dataclasses import replace
from typing import Annotated

from mcp.server.mcpserver import MCPServer
from pydantic import Field
from typing_extensions import TypedDict

from skillcheck.engine.drafts import with_draft
from skillcheck.frontends.mcp.pages import Offset, clipped, page
from skillcheck.frontends.mcp.project import READ_ONLY, Paths, Project, explained
from skillcheck.model import Finding, Result, Severity
from skillcheck.report.wording import counts, describe, printable, tally

_MOST_EVIDENCE = 8
_MOST_LINES = 50
_MOST_NOTES = 8


class Replacement(TypedDict):
    """What the subject should read. It is safe if history proves it, and else a guess."""

    text: str
    safe: bool


class FalseClaim(TypedDict):
    rule: str
    severity: Severity
    file: str
    line: int
    other_lines: list[int]
    subject: str
    message: str
    evidence: list[str]
    fix: Replacement | None


class Report(TypedDict):
    summary: str
    total: int
    findings: list[FalseClaim]
    next_offset: int | None
    notes: list[str]


def register(server: MCPServer, project: Project) -> None:
    @server.tool(title="Check instruction files", annotations=READ_ONLY)
    def check_files(
        paths: Paths = (),
        since: Annotated[
            str | None,
            Field(description="Only what broke since this revision; HEAD for uncommitted work."),
        ] = None,
        offset: Offset = 0,
    ) -> Report:
        """Find the statements in instruction files that the code or its history proves false:
        paths, names, commands, values, links and line citations. Each finding has its evidence,
        and a fix if one is known. Call it after you change code or an instruction file. No
        findings does not mean that all is true: the summary counts what could not be decided."""
        return _report(project.verify(project.request(paths, since)), offset)

    @server.tool(title="Check a draft", annotations=READ_ONLY)
    def check_draft(
        path: Annotated[str, Field(description="The name it would have, such as docs/AGENTS.md.")],
        text: Annotated[str, Field(description="The whole text of the file.")],
        offset: Offset = 0,
    ) -> Report:
        """Check the text of an instruction file before you write it, as if it were saved at
        `path`. The file need not exist, and nothing is written."""
        named = project.path(path)
        with explained():
            data = text.encode("utf-8", "replace")
            request = with_draft(project.request(), str(named), data)
        # A draft of the settings must not point the run at another tree.
        request = replace(request, untrusted=named.suffix.lower() == ".toml")
        return _report(project.verify(request), offset)


def _report(result: Result, offset: int) -> Report:
    findings, next_offset = page(result.findings, offset, _false_claim)
    return Report(
        summary=f"{tally(result)}; {counts(result)}",
        total=len(result.findings),
        findings=findings,
        next_offset=next_offset,
        notes=[clipped(note) for note in result.notes[:_MOST_NOTES]],
    )


def _false_claim(finding: Finding) -> FalseClaim:
    fix = finding.fix
    return FalseClaim(
        rule=finding.rule,
        severity=finding.severity,
        file=printable(finding.file),
        line=finding.line,
        other_lines=[place.line for place in finding.also[:_MOST_LINES]],
        subject=clipped(finding.subject),
        message=clipped(finding.message),
        evidence=[clipped(describe(evidence)) for evidence in finding.evidence[:_MOST_EVIDENCE]],
        fix=Replacement(text=clipped(fix.replacement), safe=fix.safe) if fix else None,
    )
