"""A function, class, member, decorator or kernel that the text names is not in the code.

It is proved when the repository defined the name as the line was written and a later commit removed
or renamed it, when a decorator or call bears the project's name, or when one of our classes has no
such member. A name that is an underscore, a plural or one word away from a real one is a warning.
Comments, docstrings and documents do not count as code. What an example defines is left alone.

Wrong, after a rename:

    All packing goes through `pack_crate_tiles`.

Right, as `--fix` writes it:

    All packing goes through `stow_tiles`.
"""

from skillcheck.instructions.references import Form, Reference
from skillcheck.resolve.context import Context
from skillcheck.verdicts.names import name_verdicts
from skillcheck.verdicts.record import Verdict


def name(context: Context, reference: Reference) -> list[Verdict]:
    return name_verdicts(context, reference, "symbol")


JUDGES = {Form.NAME: name, Form.WORD: name, Form.FLAG: name}
