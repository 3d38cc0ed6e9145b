"""The tools that report false claims, in files or in a draft."""

from dataclasses import replace
from typing import Annotated

from mcp.server.mcpserver import MCPServer
from pydantic import Field
from typing_extensions import NotRequired, TypedDict

from skillcheck.engine.drafts import with_draft
from skillcheck.frontends.mcp.pages import Offset, clipped, page
from skillcheck.frontends.mcp.project import READ_ONLY, Paths, Project, explained
from skillcheck.model import Finding, Fix, Result, Severity, Unaccounted
from skillcheck.report.names import HOW_TO_ANSWER, new_names, outcome
from skillcheck.report.wording import counts, describe, printable

_MOST_EVIDENCE = 8
_MOST_LINES = 50
_MOST_NOTES = 8
_NAME_BYTES = 200
_NAMES_BYTES = 4000


class Replacement(TypedDict):
    """What the subject should read. It is safe if history proves it, and else a guess."""

    text: str
    safe: bool
    # Set where the words to change are not the subject, as with its value.
    replaces: NotRequired[str]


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


class NewName(TypedDict):
    """The code lacks it, and nothing explains that. `near` has real names, the nearest first."""

    file: str
    line: int
    subject: str
    evidence: list[str]
    near: list[str]


class Report(TypedDict):
    """`unaccounted` has the most suspect of the new names, on the first page."""

    summary: str
    total: int
    findings: list[FalseClaim]
    next_offset: int | None
    unaccounted: list[NewName]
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
        findings does not mean that all is true: the summary counts what could not be decided.
        With `since`, it also lists the new names that the code lacks: check each of those."""
        return _report(project.verify(project.request(paths, since)), offset)

    @server.tool(title="Check a draft", annotations=READ_ONLY)
    def check_draft(
        path: Annotated[str, Field(description="The name it would have, such as docs/AGENTS.md.")],
        text: Annotated[str, Field(description="The whole text of the file.")],
        offset: Offset = 0,
    ) -> Report:
        """Check the text of an instruction file before you write it, as if it were saved at
        `path`. The file need not exist, and nothing is written. `unaccounted` lists the names
        that the draft adds and the code lacks: make sure that you did not invent them."""
        named = project.path(path)
        with explained():
            data = text.encode("utf-8", "replace")
            request = with_draft(project.request(), str(named), data)
        # A draft of the settings must not point the run at another tree.
        request = replace(request, untrusted=named.suffix.lower() == ".toml")
        result = project.verify(request)
        if result.unaccounted and project.has_commits():
            new = project.verify(replace(request, since="HEAD")).unaccounted
            result = replace(result, unaccounted=new)
        return _report(replace(result, _is_change=True), offset)


def _report(result: Result, offset: int) -> Report:
    findings, next_offset = page(result.findings, offset, _false_claim)
    names = [] if offset else new_names(result)
    return Report(
        summary=f"{outcome(result)}; {counts(result)}",
        total=len(result.findings),
        findings=findings,
        next_offset=next_offset,
        unaccounted=page(names, 0, _new_name, _NAMES_BYTES)[0],
        notes=[*[HOW_TO_ANSWER] * bool(names), *map(clipped, result.notes[:_MOST_NOTES])],
    )


def _new_name(name: Unaccounted) -> NewName:
    return NewName(
        file=printable(name.file),
        line=name.line,
        subject=clipped(name.subject, _NAME_BYTES),
        evidence=[clipped(describe(evidence), _NAME_BYTES) for evidence in name.evidence[:2]],
        near=[clipped(near, _NAME_BYTES) for near in name.near[:3]],
    )


def _replacement(finding: Finding, fix: Fix) -> Replacement:
    shown = Replacement(text=clipped(fix.replacement), safe=fix.safe)
    if fix.original != finding.subject:
        shown["replaces"] = clipped(fix.original)
    return shown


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
        fix=_replacement(finding, fix) if fix else None,
    )
