"""Two places in the instructions contradict each other, and the code does not settle it.

One file recommends a name that another says does not exist; two files give one variable different
defaults; or an index table has two differing rows for one path. Where the code shows which side is
wrong, that side is reported under its own rule.

Wrong, while `AGENTS.md` says "There is no `fast_press()`":

    Call `fast_press()` first.

Right:

    Call `press()` first.
"""

JUDGES: dict[object, object] = {}
