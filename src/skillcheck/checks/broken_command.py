"""A command would fail: its script, module, option, subcommand, test or target is not there.

Shell is parsed, `cd` is followed, and nothing is run. Checked are:

- scripts, `python -m` and `[project.scripts]`, with the options, choices and subcommands that
  argparse, click, `case` or getopts declare, also where a flag stands alone beside its script;
- the scripts of hooks and MCP servers, and those under `${CLAUDE_PLUGIN_ROOT}` or
  `${CLAUDE_SKILL_DIR}`;
- pytest ids and markers, extras and dependency groups;
- make targets, just recipes, and CMake options, targets and presets, also through ninja;
- scripts and workspaces of npm, pnpm, yarn and bun; cargo's packages, targets and features;
- workflows and inputs of `gh workflow run`; stages and arguments of `docker build`.

A name that was never there is reported only if its set is provably complete. `parse_known_args`,
a forwarded `"$@"` or a computed target leave it unknown, unless history shows that it was removed.
A name in another folder's build file counts, unless the command itself says where it runs.

Wrong, where the script declares `--architecture`:

    python scripts/find.py --arch-name gfx950

Right:

    python scripts/find.py --architecture gfx950
"""

from collections.abc import Iterator

from skillcheck.instructions.references import Form, Reference, Role
from skillcheck.resolve.commands import resolve_command
from skillcheck.resolve.commands.flags import resolve_flag
from skillcheck.resolve.context import Context
from skillcheck.resolve.paths.bundled import as_link, resolve_bundled
from skillcheck.resolve.paths.links import resolve_link
from skillcheck.verdicts import verdict_of
from skillcheck.verdicts.links import link_verdict
from skillcheck.verdicts.paths import path_verdict
from skillcheck.verdicts.record import Verdict


def script(context: Context, reference: Reference) -> Iterator[Verdict]:
    if reference.role is not Role.SCRIPT:
        return
    link = as_link(reference)
    if link and (followed := resolve_bundled(context, reference, link)):
        yield link_verdict(link, followed)._replace(at=link.subject)
    else:
        yield path_verdict(context, reference)


def configured(context: Context, reference: Reference) -> Iterator[Verdict]:
    if reference.role is Role.SCRIPT and (followed := resolve_link(context, reference)):
        yield link_verdict(reference, followed)


def command(context: Context, reference: Reference) -> Iterator[Verdict]:
    for resolution, name, at in resolve_command(context, reference):
        yield verdict_of(resolution, name, at=at or name)


def flag(context: Context, reference: Reference) -> Iterator[Verdict]:
    if resolution := resolve_flag(context, reference):
        yield verdict_of(resolution, reference.subject)


JUDGES = {Form.PATH: script, Form.LINK: configured, Form.COMMAND: command, Form.FLAG: flag}
