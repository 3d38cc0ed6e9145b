"""A model judged a passage or a name false, and its proof still holds.

`skillcheck review` records the answer in `skillcheck-reviews/`, once it has found the false words
in the passage and checked the proof against the code. `verify` replays that record and calls no
model. The reasoning is the model's, so this is a warning, or an error under `--strict`. It lapses
when the statement or its code changes. `review --fix` writes the answer's replacement.

Wrong, if a review quotes `for attempt in range(1):`:

    `press` tries three times before it gives up.

Right:

    `press` tries once.
"""
