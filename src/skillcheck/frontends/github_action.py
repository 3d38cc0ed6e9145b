"""The GitHub Action's one run: annotations, a step summary, SARIF and outputs.

action.sh passes the options of `skillcheck verify`; `--output` names the SARIF file.
"""

from __future__ import annotations

import os
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from skillcheck import fix, report
from skillcheck.engine import run
from skillcheck.engine.request import Request
from skillcheck.errors import SkillcheckError
from skillcheck.frontends.action_repair import propose
from skillcheck.frontends.cli import guarded
from skillcheck.frontends.cli.arguments import build_parser
from skillcheck.frontends.cli.commands import plan_repair, verify_request
from skillcheck.frontends.console import emit
from skillcheck.report.github import escape
from skillcheck.report.wording import printable


def _append(variable: str, text: str) -> None:
    if path := os.environ.get(variable):
        with open(path, "ab") as file:
            file.write(text.encode("utf-8", "replace"))


def _repair(request: Request, agent: str) -> dict[str, object]:
    """Its outputs. action.sh names a new folder for the files if a repair is wanted."""
    folder = os.environ.get("SKILLCHECK_REPAIR_FOLDER")
    if not folder:
        return {"fixed": 0, "patch-file": "", "body-file": ""}
    proposal = propose(request, agent)
    patch, body = Path(folder, "repair.patch"), Path(folder, "body.md")
    emit(proposal.patch, patch)
    emit(proposal.body, body)
    files = {"patch-file": patch, "body-file": body}
    return {"fixed": proposal.fixed, **{k: v if proposal.patch else "" for k, v in files.items()}}


def _check(words: list[str]) -> int:
    arguments = build_parser().parse_args(["verify", *words])
    request = verify_request(arguments)
    sarif: Path | None = arguments.output
    if sarif and not sarif.is_absolute() and Path(os.path.abspath(sarif)) != sarif.resolve():
        raise SkillcheckError(f"the SARIF file {sarif} would be written through a link")
    agent = os.environ.get("SKILLCHECK_AGENT", "")
    if agent and request.untrusted:
        raise SkillcheckError(
            "no agent runs on an untrusted tree; use the event schedule, workflow_dispatch or push"
        )
    result = run(request)
    caveats = filter(None, os.environ.get("SKILLCHECK_CAVEATS", "").split("\n"))
    result = replace(result, notes=(*caveats, *result.notes))
    patch = fix.patch(plan_repair(request, result)).decode(errors="replace")
    emit(report.render("github", result))
    _append("GITHUB_STEP_SUMMARY", report.render("markdown", result, patch=patch))
    if sarif:
        sarif.parent.mkdir(parents=True, exist_ok=True)
        emit(report.render("sarif", result), sarif)
    levels = Counter(finding.severity for finding in result.findings)
    outputs = {
        "findings": len(result.findings),
        "errors": levels["error"],
        "warnings": levels["warning"],
        "verified": result.summary.verified,
        "unknown": result.summary.unknown,
        "sarif-file": printable(str(sarif.absolute())) if sarif else "",
        **_repair(request, agent),
    }
    _append("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in outputs.items()))
    return int(result.failed)


def _annotated(words: list[str]) -> int:
    try:
        return _check(words)
    except (SkillcheckError, OSError) as error:
        emit(f"::error title=skillcheck could not run::{escape(printable(str(error)))}\n")
        raise


if __name__ == "__main__":
    sys.exit(guarded(lambda: _annotated(sys.argv[1:])))
