"""A model judged a passage right and the code wrong, and the code that it quoted is still there.

This is the review's `code-wrong` verdict: the text says what is meant, and the code has a bug. The
finding stands at the words that the code breaks. No fix ever rewrites them, and it lapses when the
code changes.

Wrong, if a review quotes `for attempt in range(1):` in `def press(tries=3)`:

    `press` tries as often as `tries` says.

Right: the same sentence, once the loop reads `range(tries)`.
"""
