"""A file, folder or pattern that the text names is not there.

It is proved when the path was there as the line was written and a later commit moved or deleted
it, when only its letter case differs, or when its folder is tracked and lacks it. A path may start
at the document's folder, any folder above it, an earlier `cd` or a tree diagram's parent, or be the
end of a longer path. Ignored, generated, personal, submodule and to-be-created files are unknown.

Wrong, after the file moved:

    The loader is `orchard/loader.py`.

Right, as `--fix` writes it:

    The loader is `orchard/io/loader.py`.
"""

from collections.abc import Iterator

from skillcheck.inquiry.absent_paths import judge_path
from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.outcome import Outcome
from skillcheck.instructions.claims import PathClaim


def path(claim: PathClaim, inquiry: Inquiry) -> Iterator[Outcome]:
    yield inquiry.once(judge_path, claim)


JUDGES = {PathClaim: path}
