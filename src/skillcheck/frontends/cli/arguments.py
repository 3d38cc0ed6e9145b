"""The command line's grammar."""

from __future__ import annotations

import argparse
from pathlib import Path

from skillcheck import limits
from skillcheck.report import FORMATS
from skillcheck.version import __version__


def _root(text: str) -> tuple[str, Path]:
    name, _, folder = text.partition("=")
    if not name.lstrip("$").isidentifier() or not folder:
        raise argparse.ArgumentTypeError(f"expected NAME=DIR, got {text!r}")
    return name.lstrip("$"), Path(folder).expanduser()


def _rules(text: str) -> list[str]:
    if rules := text.replace(",", " ").split():
        return rules
    raise argparse.ArgumentTypeError("expected at least one rule")


def _count(text: str) -> int:
    if not (text.isascii() and text.isdigit() and 0 < int(text) < 10**6):
        raise argparse.ArgumentTypeError(f"expected a number from 1 to 999999, got {text!r}")
    return int(text)


class _Once(argparse.Action):
    """argparse would keep the last value, and drop the others without a word."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: object,
        option_string: str | None = None,
    ) -> None:
        if getattr(namespace, self.dest) not in (None, values):
            raise argparse.ArgumentError(self, "give it once")
        setattr(namespace, self.dest, values)


def _add_shared(parser: argparse.ArgumentParser, formats: tuple[str, ...]) -> None:
    add = parser.add_argument
    add(
        "paths",
        nargs="*",
        metavar="PATH",
        help="files, folders or globs (default: every instruction file)",
    )
    add("--format", choices=("auto", *formats), default="auto", help="how to print the result")
    add("--output", type=Path, metavar="FILE", help="write the report to a file")
    add(
        "--repo",
        type=Path,
        action=_Once,
        metavar="DIR",
        help="the codebase, when the files live elsewhere; name other trees with --root",
    )
    add(
        "--root",
        type=_root,
        action="append",
        default=[],
        metavar="NAME=DIR",
        help="another tree that the files describe; repeatable",
    )
    add(
        "--upstream",
        metavar="DIR|REF",
        help="the project that this one is a fork of; report what holds only there",
    )
    state = parser.add_mutually_exclusive_group()
    state.add_argument("--rev", metavar="REV", help="check a commit in place of the work tree")
    state.add_argument("--staged", action="store_true", help="check the index")
    state.add_argument(
        "--tracked", action="store_true", help="leave out files that git does not track"
    )
    add(
        "--select",
        type=_rules,
        action="extend",
        default=[],
        metavar="RULES",
        help="run only these rules",
    )
    add(
        "--ignore",
        type=_rules,
        action="extend",
        default=[],
        metavar="RULES",
        help="leave out these rules",
    )
    add(
        "--config", type=Path, action=_Once, metavar="FILE", help="read the settings from this file"
    )


def _add_review(parser: argparse.ArgumentParser) -> None:
    _add_shared(parser, ("text", "json"))
    add = parser.add_argument
    add("--since", metavar="REV", help="only passages whose text or code changed since REV")
    add("--limit", type=_count, metavar="N", help="only the N most doubtful passages")
    add("--names", action="store_true", help="only the names that nothing accounts for")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode(
        "--record",
        action=_Once,
        metavar="FILE",
        help="check and keep the answers in FILE; - is standard input",
    )
    mode("--with", dest="reviewer", metavar="COMMAND", help="have this command answer the queue")
    mode("--agent", choices=("claude", "codex", "gemini"), help="have this agent answer the queue")
    add("--fix", action="store_true", help="apply the recorded replacements and the safe fixes")
    add(
        "--diff",
        action="store_true",
        help="show them as a patch with the reasons, and edit no text",
    )
    add(
        "--jobs",
        type=_count,
        default=limits.REVIEW_JOBS,
        metavar="N",
        help="commands at a time (default: %(default)s)",
    )
    add(
        "--timeout",
        type=_count,
        default=limits.REVIEW_SECONDS,
        metavar="SECONDS",
        help="how long one command may take (default: %(default)s)",
    )
    add(
        "--untrusted",
        action="store_true",
        help="as for verify; --with and --agent are then refused",
    )


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="skillcheck",
        description=(
            "Check what CLAUDE.md, AGENTS.md and SKILL.md files say "
            "against the code and its history."
        ),
        epilog="Exit status: 0 clean, 1 findings, 2 could not run.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"skillcheck {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    verify = commands.add_parser(
        "verify", help="report the claims that are false", allow_abbrev=False
    )
    _add_shared(verify, FORMATS)
    add = verify.add_argument
    add("--since", metavar="REV", help="only what broke since the merge base with REV")
    add("--stdin-filename", metavar="NAME", help="check standard input as if saved under NAME")
    add("--strict", action="store_true", help="fail on absent names that nothing explains")
    add("--fix", action="store_true", help="apply the fixes that history proves")
    add("--unsafe-fixes", action="store_true", help="with --fix or --diff, apply guesses too")
    add("--diff", action="store_true", help="show the fixes as a patch, and write nothing")
    add(
        "--fail-on",
        choices=("error", "warning", "never"),
        help="the least severity that gives exit status 1 (default: error)",
    )
    add(
        "--baseline",
        type=Path,
        action=_Once,
        metavar="FILE",
        help="accept the findings listed in this file",
    )
    add("--write-baseline", action="store_true", help="accept all current findings")
    add(
        "--pre-push",
        action="store_true",
        help="when pre-commit runs this for a push, check the commit that is pushed",
    )
    add(
        "--untrusted",
        action="store_true",
        help="do not let this change's settings add roots outside the repository",
    )

    claims = commands.add_parser(
        "claims", help="list every claim with its verdict and evidence", allow_abbrev=False
    )
    _add_shared(claims, ("text", "json", "html"))
    claims.add_argument(
        "--about", action=_Once, metavar="FILE_OR_NAME", help="only claims that depend on this"
    )
    claims.add_argument(
        "--since",
        metavar="REV",
        help="only claims that broke, or whose text or code changed, since the merge base with REV",
    )
    claims.add_argument(
        "--verdict",
        choices=("verified", "refuted", "unknown", "unaccounted"),
        action="append",
        help="only claims with this verdict; repeatable",
    )

    _add_review(
        commands.add_parser(
            "review", help="have a model check the prose that no rule can", allow_abbrev=False
        )
    )

    explain = commands.add_parser("explain", help="describe a rule, or list them all")
    explain.add_argument("rule", nargs="?", metavar="RULE")

    hook = commands.add_parser("hook", help="answer a coding agent's hook")
    hook.add_argument("agent", choices=("claude-code",))

    lsp = commands.add_parser("lsp", help="run the language server, for an editor")
    # Some editors add this by themselves.
    lsp.add_argument("--stdio", action="store_true", help=argparse.SUPPRESS)
    mcp = commands.add_parser("mcp", help="run the MCP server, for a coding agent")
    mcp.add_argument(
        "--repo", type=Path, action=_Once, metavar="DIR", help="the repository (default: this one)"
    )
    return parser
