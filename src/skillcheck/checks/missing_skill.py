"""A skill or slash command that the text refers to is not in the repository.

Skills are known by folder, by `name`, and by the files of commands and subagents. Built-in and
personal skills live elsewhere, so `/name` is reported only when the repository once had it. "The
`name` skill" is a warning in any repository that has skills of its own.

Wrong, after the skill's folder was deleted:

    Afterwards run `/check-speed`.

Right:

    Afterwards run `/benchmark`.
"""

JUDGES: dict[object, object] = {}
