"""What each subcommand does. Each returns the exit status."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from skillcheck import checks, fix, report
from skillcheck.engine import Session, run
from skillcheck.engine.dependents import about
from skillcheck.engine.request import IgnoredFiles, Request
from skillcheck.errors import SkillcheckError
from skillcheck.frontends.cli.stdin import with_stdin
from skillcheck.frontends.console import complain, emit, is_terminal, progress, wants_colour
from skillcheck.model import Result
from skillcheck.plumbing.parallel import usable_cores
from skillcheck.plumbing.phrases import plural
from skillcheck.report import github
from skillcheck.report.wording import printable
from skillcheck.settings import require_rules


def shared_request(arguments: Namespace) -> Request:
    roots = dict(arguments.root)
    for name, folder in arguments.root:
        if folder != roots[name]:
            raise SkillcheckError(f"--root names two folders for {name}; give each name once")
    return Request(
        paths=tuple(arguments.paths),
        repo=arguments.repo,
        roots=roots,
        upstream=arguments.upstream,
        rev=arguments.rev,
        staged=arguments.staged,
        tracked=arguments.tracked,
        select=tuple(arguments.select),
        ignore=tuple(arguments.ignore),
        config=arguments.config,
        processes=usable_cores(),
    )


def _pushed_commit() -> str | None:
    """pre-commit names a remote only for a push, and no range for a push of the first commit."""
    if not os.environ.get("PRE_COMMIT_REMOTE_NAME"):
        return None
    return os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH")


def verify_request(arguments: Namespace) -> Request:
    if arguments.unsafe_fixes and not (arguments.fix or arguments.diff):
        raise SkillcheckError("--unsafe-fixes needs --fix or --diff")
    if arguments.fix and not arguments.diff and arguments.rev is not None:
        raise SkillcheckError(
            "--fix writes to the work tree, so it cannot go with --rev; try --diff"
        )
    if arguments.write_baseline and (
        arguments.fix or arguments.diff or arguments.since is not None
    ):
        raise SkillcheckError("--write-baseline cannot go with --fix, --diff or --since")
    request = shared_request(arguments)
    if arguments.pre_push and not arguments.fix and (pushed := _pushed_commit()):
        request = replace(request, rev=pushed, staged=False)
    return replace(
        request,
        since=arguments.since,
        fail_on=arguments.fail_on,
        strict=arguments.strict,
        baseline=arguments.baseline,
        write_baseline=arguments.write_baseline,
        untrusted=arguments.untrusted,
    )


def plan_repair(request: Request, result: Result, *, unsafe: bool = False) -> fix.Repair:
    return fix.plan_repair(
        result,
        lambda contents: run(replace(request, overlay={**request.overlay, **contents})),
        unsafe=unsafe,
    )


def emit_patch(patch: bytes, output: Path | None) -> None:
    """Only a file or a pipe gets its bytes as they are."""
    if output is None and os.environ.get("GITHUB_ACTIONS") == "true":
        patch = github.inert(patch)
    if output is None and is_terminal(sys.stdout):
        emit(
            "".join(f"{printable(line)}\n" for line in patch.decode(errors="replace").splitlines())
        )
    else:
        emit(patch, output)


def verify(arguments: Namespace) -> int:
    format_name = arguments.format
    if format_name == "auto":
        in_workflow = os.environ.get("GITHUB_ACTIONS") == "true" and arguments.output is None
        format_name = "github" if in_workflow else "text"
    with progress() as show:
        request = replace(with_stdin(verify_request(arguments), arguments), progress=show)
        result = run(request)
        repair = fix.Repair(result)
        if arguments.fix or arguments.diff or format_name == "markdown":
            repair = plan_repair(request, result, unsafe=arguments.unsafe_fixes)
    patch = fix.patch(repair)
    done = f"{plural(repair.fixed, 'finding')} in {plural(len(repair.contents), 'file')}"
    if arguments.diff:
        emit_patch(patch, arguments.output)
        complain(f"would fix {done}, and leave {len(repair.remaining.findings)}")
        return int(result.failed)
    if arguments.fix:
        fix.write(repair)
        result, patch = (
            replace(repair.remaining, notes=(*repair.remaining.notes, f"fixed {done}")),
            b"",
        )
    colour = wants_colour(arguments.output)
    emit(
        report.render(format_name, result, colour=colour, patch=patch.decode(errors="replace")),
        arguments.output,
    )
    return int(result.failed)


def claims(arguments: Namespace) -> int:
    from skillcheck.engine import selection

    request = replace(shared_request(arguments), since=arguments.since, detailed=True, traced=True)
    if arguments.format == "html":
        request = replace(request, ignored_files=IgnoredFiles.NAMED)
    with progress() as show, Session() as session:
        result = session.verify(replace(request, progress=show))
    if request.since is not None:
        result = selection.changed_since(result, request)
    if arguments.about is not None:
        result = selection.with_claims(result, about(result, arguments.about).claims)
    if arguments.verdict:
        result = selection.with_verdicts(result, arguments.verdict)
    colour = wants_colour(arguments.output)
    narrowed = _narrowing(arguments)
    text = report.render_claims(arguments.format, result, colour=colour, selection=narrowed)
    emit(text, arguments.output)
    return 0


def _narrowing(arguments: Namespace) -> str:
    """The arguments of `claims` that leave claims out."""
    options = {
        "--since": [arguments.since],
        "--about": [arguments.about],
        "--verdict": arguments.verdict or [],
        "--select": arguments.select,
        "--ignore": arguments.ignore,
    }
    given = [f"{option} {value}" for option, values in options.items() for value in values if value]
    return " ".join([*given, *arguments.paths])


def explain(arguments: Namespace) -> int:
    if arguments.rule is None:
        emit("".join(f"{rule:20}{checks.summary(rule)}\n" for rule in checks.RULES))
    else:
        require_rules("explain", [arguments.rule], checks.RULES)
        emit(f"{arguments.rule}: {checks.documentation(arguments.rule)}\n")
    return 0
