"""A link, an `@import`, a heading anchor or a path in a plugin's manifest leads nowhere.

A Markdown link starts at its file's folder, at its skill's, or at the root after a leading `/`.
Cursor's `mdc:`, Kiro's `#[[file:]]` and Copilot's `#file:` are followed as those agents do. Letter
case must match, and anchors follow GitHub's rules. Links to ignored, generated, personal and
submodule files are unknown, and so are templates and lone words. Of web addresses, only those into
this repository's default branch are checked.

An `@import` starts at its own file's folder, or in a command or a skill at the project's. It must
spell the file's name out. One that the agent would not load, such as a `.cu` file or a fifth hop,
is reported in the files that Claude Code or Gemini CLI expands, and in those that they import.
Elsewhere it is unknown.

In `plugin.json` and `marketplace.json`, each plugin, skill, command, subagent and file of hooks or
servers must be where it is listed.

Wrong, in `.claude/skills/press/SKILL.md`:

    See [the press](orchard/press.py).

Right:

    See [the press](../../../orchard/press.py).
"""

from __future__ import annotations

from collections.abc import Iterator

from skillcheck.instructions.references import Form, Reference, Role
from skillcheck.resolve.context import Context
from skillcheck.resolve.paths.inclusions import resolve_inclusion
from skillcheck.resolve.paths.links import resolve_link
from skillcheck.verdicts.links import link_verdict
from skillcheck.verdicts.record import Verdict

# A link is there to be followed, whatever its sentence says.
IGNORES_STANCE = True


def link(context: Context, reference: Reference) -> Iterator[Verdict]:
    resolve = resolve_inclusion if reference.role is Role.IMPORT else resolve_link
    if reference.role is not Role.SCRIPT and (followed := resolve(context, reference)):
        yield link_verdict(reference, followed)


JUDGES = {Form.LINK: link}
