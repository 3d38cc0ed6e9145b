"""A command would fail: its script, module, option, subcommand, test or target is not there.

Shell is parsed, `cd` is followed, and nothing is run. Checked are:

- scripts, `python -m`, console scripts and npm's `bin`, with the options, choices and subcommands
  that argparse, click, `case` or getopts declare, also where a flag stands beside its script;
- the scripts of hooks and MCP servers, and those under `${CLAUDE_PLUGIN_ROOT}` or
  `${CLAUDE_SKILL_DIR}`;
- pytest ids and markers, nox sessions, tox environments, extras and dependency groups;
- make targets, just recipes, Bazel labels, and CMake options, targets and presets;
- scripts and workspaces of npm, pnpm, yarn and bun; cargo's packages, targets and features;
- workflows and inputs of `gh workflow run`; stages and arguments of `docker build`;
- an option that a missing backslash cuts off from its command.

A name that was never there is reported only if its set is provably complete. `parse_known_args`,
a forwarded `"$@"` or a computed target leave the set open. A name that it lacks is then reported if
history shows that it was removed, and is unaccounted if no code spells it.
A name in another folder's build file counts, unless the command itself says where it runs.

Wrong, where the script declares `--architecture`:

    python scripts/find.py --arch-name gfx950

Right:

    python scripts/find.py --architecture gfx950
"""

from collections.abc import Iterator

from skillcheck.instructions.references import Form, Reference, Role
from skillcheck.resolve.binding import Kind
from skillcheck.resolve.commands.continuation import is_cut_off
from skillcheck.resolve.commands.flags import resolve_flag
from skillcheck.resolve.context import Context
from skillcheck.resolve.paths.bundled import follow_bundled
from skillcheck.resolve.paths.links import resolve_link
from skillcheck.resolve.results import Proof
from skillcheck.verdicts import refuted, seen, verdict_of
from skillcheck.verdicts.links import link_verdict
from skillcheck.verdicts.record import Verdict


def script(context: Context, reference: Reference) -> Iterator[Verdict]:
    if bundled := reference.role is Role.SCRIPT and follow_bundled(context, reference):
        yield link_verdict(*bundled)._replace(at=bundled[0].subject)


def configured(context: Context, reference: Reference) -> Iterator[Verdict]:
    if reference.role is Role.SCRIPT and (followed := resolve_link(context, reference)):
        yield link_verdict(reference, followed)


def cut_off(context: Context, reference: Reference) -> Iterator[Verdict]:
    if is_cut_off(reference):
        option = reference.parts[0]._replace(text=reference.parts[0].text.partition("=")[0])
        line, _ = reference.document.position(option.start)
        yield refuted(
            Proof.CLOSED_SET,
            f"{option.text} would be run as a command of its own.",
            seen(
                context.home,
                "this line ends without a backslash",
                reference.document.path,
                line - 1,
            ),
            at=option,
        )


def flag(context: Context, reference: Reference) -> Iterator[Verdict]:
    if resolution := resolve_flag(context, reference):
        yield verdict_of(resolution, reference.subject)


REPORTS = (Kind.SCRIPT, Kind.WORD)
JUDGES = {Form.PATH: script, Form.LINK: configured, Form.COMMAND: cut_off, Form.FLAG: flag}
