"""A cited line or range no longer holds what it held, or never held what the sentence names.

The cited lines are mapped through the file's changes since the citation was written. Rewording the
paragraph does not reset that date; only a new number does. Apart from history, the line must be in
the file, and at or within a symbol that the sentence names. "Around line 90" may be off by ten
lines, and each end of a range by a tenth of its length, five lines at most.

A number may have been corrected against code that changed again before it was committed. So a new
number in an unchanged sentence is compared with the lines that the old one meant. If they differ
and nothing shows which is meant, that is reported, and the fix is not safe. If the old lines
never moved in any version that git holds, the new number is taken as a person's choice.

Wrong, after a commit added 47 lines above it:

    Other layouts are refused at `press.py:78`.

Right, as `--fix` writes it:

    Other layouts are refused at `press.py:125`.
"""

JUDGES: dict[object, object] = {}
