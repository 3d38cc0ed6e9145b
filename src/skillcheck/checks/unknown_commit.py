"""A hash that is offered as one of this repository's commits is not in its history.

A word such as "commit", "as of" or "fixed in" must offer the hash, and no word may give it to
another project; nor may the paths beside it. Hashes of digits alone count; run numbers, dates and
addresses do not. A shallow clone proves nothing. If a pull request's number stands beside the hash,
the commit that merged it is offered in its place. Several unknown hashes in a file that has no
hash or path of ours are taken for another project's history.

Wrong, since the branch was squashed:

    Fixed in commit `4be91c7` (#812).

Right:

    Fixed in commit `77d01e3` (#812).
"""

JUDGES: dict[object, object] = {}
