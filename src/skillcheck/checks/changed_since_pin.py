"""A passage says at which commit it held, and the code that it describes has changed since.

No rule can judge prose about behaviour, so this one says when to read it again. "As of commit X"
pins its paragraph and the list that it introduces; `<!-- skillcheck: as-of X -->` pins its section.
The passage's claims are checked at X. Then the functions, line ranges or, failing those, files that
it names are compared with today's, comments and layout aside. `skillcheck claims` shows the same
trace for a passage without a pin, from the commit that wrote it.

Due for review, after `pick_backend` changed:

    As of commit 4be91c7a, `pick_backend` wants a head size under 512.

Reviewed:

    As of commit 77d01e3b, `pick_backend` wants a head size of at most 256.
"""

JUDGES: dict[object, object] = {}
