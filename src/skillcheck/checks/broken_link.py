"""A link, an `@import` or a heading anchor leads nowhere.

A Markdown link has one base: its file's folder, or the root after a leading `/`. Letter case must
match, and anchors follow GitHub's rules. Links to ignored, generated, personal and submodule files
are unknown. Of web addresses, only those into this repository's default branch are checked.

Wrong, in `.claude/skills/press/SKILL.md`:

    See [the press](orchard/press.py).

Right:

    See [the press](../../../orchard/press.py).
"""

JUDGES: dict[object, object] = {}
