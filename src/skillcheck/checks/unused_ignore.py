"""A `<!-- skillcheck: ... -->` comment hides nothing, or cannot be understood.

A comment that has outlived its finding would hide the next real one. It is reported only when the
rules that it names were run. The engine applies this rule, after all others.

Wrong, once the file exists:

    See `docs/plan.md`. <!-- skillcheck: ignore missing-path -->

Right:

    See `docs/plan.md`.
"""
