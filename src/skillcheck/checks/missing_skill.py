"""A skill or slash command that the text refers to is not in the repository.

Skills are known by folder, by `name`, and by the files of commands and subagents. One that was
there when the line was written is an error in any wording. Personal skills live elsewhere, so any
other `/name` that is not built in is only unaccounted. "The `name` skill", or a name in a list of
skills, is a warning where the repository has skills of its own, unless it is an example. A
lower-case `skill.md` is not loaded, and verifies nothing.

Wrong, after the skill's folder was deleted:

    Afterwards run `/check-speed`.

Right:

    Afterwards run `/benchmark`.
"""

from skillcheck.resolve.binding import Kind

REPORTS = (Kind.SKILL,)
