"""A function, class, member, decorator or kernel that the text names is not in the code.

It is proved when the repository defined the name as the line was written and a later commit removed
or renamed it, when a decorator or call bears the project's name, or when one of our classes has no
such member. A name that is an underscore, a plural or one word away from a real one is a warning.
Comments, docstrings and documents do not count as code. What an example defines is left alone.
History also proves the loss of a key of a data file, a workflow's job, a CMake option or a flag,
and of a module or workflow that is named without its extension.

Wrong, after a rename:

    All packing goes through `pack_crate_tiles`.

Right, as `--fix` writes it:

    All packing goes through `stow_tiles`.
"""

from collections.abc import Iterator

from skillcheck.instructions.references import Form, Reference
from skillcheck.resolve.context import Context
from skillcheck.resolve.names.members import resolve_member
from skillcheck.resolve.names.owners import member_beside
from skillcheck.verdicts import verdict_of
from skillcheck.verdicts.members import member_verdict
from skillcheck.verdicts.names import name_verdicts
from skillcheck.verdicts.record import Verdict


def name(context: Context, reference: Reference) -> list[Verdict]:
    return name_verdicts(context, reference, "symbol")


def name_or_member(context: Context, reference: Reference) -> Iterator[Verdict]:
    yield from name(context, reference)
    result = resolve_member(context, reference)
    if result and not result.is_import:
        yield member_verdict(context, reference, result)
    elif found := member_beside(context, reference):
        yield verdict_of(found, reference.parts[0])


JUDGES = {Form.NAME: name_or_member, Form.WORD: name, Form.FLAG: name}
