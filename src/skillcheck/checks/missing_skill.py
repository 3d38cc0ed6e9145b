"""A skill or slash command that the text refers to is not in the repository.

Skills are known by folder, by `name`, and by the files of commands and subagents. Built-in and
personal skills live elsewhere, so `/name` is reported only when the repository once had it. "The
`name` skill" is a warning in any repository that has skills of its own.

Wrong, after the skill's folder was deleted:

    Afterwards run `/check-speed`.

Right:

    Afterwards run `/benchmark`.
"""

from collections.abc import Iterator

from skillcheck.instructions.references import Form, Reference
from skillcheck.resolve.context import Context
from skillcheck.resolve.skills import resolve_skill
from skillcheck.verdicts import verdict_of
from skillcheck.verdicts.record import Verdict


def skill(context: Context, reference: Reference) -> Iterator[Verdict]:
    if found := resolve_skill(context, reference):
        yield verdict_of(found, reference.parts[0])


JUDGES = {Form.WORD: skill, Form.NAME: skill}
