"""A model judged a passage false, and the code that it quoted is still there.

`skillcheck review` records the answer in `skillcheck-reviews.json`, once it has found the false
words in the passage and each quote in the code. `verify` replays that file and calls no model. The
quotes are checked but the reasoning is the model's, so this is a warning. It lapses when the
passage or its code changes.

Wrong, if a review quotes `for attempt in range(1):`:

    `press` tries three times before it gives up.

Right:

    `press` tries once.
"""
