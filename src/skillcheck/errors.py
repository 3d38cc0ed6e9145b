"""Failures that are expected, and so get a sentence in place of a traceback."""


class SkillcheckError(Exception):
    """The check could not run. The message names the cause."""


class GitError(SkillcheckError):
    """A git command failed. Its silence must never be read as an empty answer."""


class Unreadable(Exception):
    """One file or claim cannot be read, or is past a limit. The run goes on without it."""


class PastLimit(Unreadable):
    """It is all there, but too large to compare, so fetching more cannot help."""
