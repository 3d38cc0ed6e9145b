"""Files of a pattern are called generated, but one of them is tracked and written by hand.

An agent that believes the rule will refuse to edit that file, or delete it. A tracked file counts
as hand-written when its opening has no generator's mark. It is a warning, since some generators
leave no mark.

Wrong, where `csrc/wait.hip` is written by hand:

    `*.hip` files are generated.

Right:

    `*.hip` files are generated, except `csrc/wait.hip`.
"""

JUDGES: dict[object, object] = {}
