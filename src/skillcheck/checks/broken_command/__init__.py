"""A command would fail: its script, module, option, subcommand, test or target is not there.

Shell is parsed, `cd` is followed, and nothing is run. Checked are scripts, `python -m`, argparse
and click options with their choices and subcommands, `[project.scripts]`, pytest ids and markers,
extras and dependency groups, make targets, CMake options and package.json scripts. A script that
uses `parse_known_args`, hands its parser to other code or forwards `"$@"` leaves its options
unknown.

Wrong, where the script declares `--architecture`:

    python scripts/find.py --arch-name gfx950

Right:

    python scripts/find.py --architecture gfx950
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from skillcheck.checks.broken_command import builds, programs, pytest_runs
from skillcheck.inquiry.absent_paths import judge_path
from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.outcome import Outcome
from skillcheck.instructions.claims import CommandClaim, ScriptClaim

_TOOLS = {
    "make": builds.make,
    "cmake": builds.cmake,
    "pytest": pytest_runs.pytest,
    **dict.fromkeys(("pip", "pip3", "uv"), builds.install),
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), builds.package_script),
}


def script(claim: ScriptClaim, inquiry: Inquiry) -> Iterator[Outcome]:
    yield inquiry.once(judge_path, claim)


def command(claim: CommandClaim, inquiry: Inquiry) -> Iterator[Outcome]:
    words = list(claim.words)
    if re.fullmatch(r"python[\d.]*", words[0].text) and words[2:] and words[1].text == "-m":
        if words[2].text not in _TOOLS:
            return programs.module(claim, inquiry, words[2], words[3:])
        words = words[2:]
    if tool := _TOOLS.get(words[0].text):
        return tool(claim, inquiry, words[1:])
    return programs.program(claim, inquiry)


JUDGES = {ScriptClaim: script, CommandClaim: command}
