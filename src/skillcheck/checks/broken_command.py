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

from collections.abc import Iterator

from skillcheck.instructions.references import Form, Reference, Role
from skillcheck.resolve.context import Context
from skillcheck.verdicts.paths import path_verdict
from skillcheck.verdicts.record import Verdict


def script(context: Context, reference: Reference) -> Iterator[Verdict]:
    if reference.role is Role.SCRIPT:
        yield path_verdict(context, reference)


JUDGES = {Form.PATH: script}
