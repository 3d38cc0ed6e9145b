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

from collections.abc import Iterator

from skillcheck.codebase.python.modules import Missing
from skillcheck.codebase.python.scopes import Symbol
from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.names import outcomes_of_kind
from skillcheck.inquiry.outcome import Outcome, Proof, refuted
from skillcheck.inquiry.python import explain_missing, may_be_a_namesake, resolve
from skillcheck.instructions.claims import DottedClaim, NameClaim


def name(claim: NameClaim, inquiry: Inquiry) -> list[Outcome]:
    return outcomes_of_kind(inquiry, claim, "symbol")


def member(claim: DottedClaim, inquiry: Inquiry) -> Iterator[Outcome]:
    tree, found = resolve(inquiry, claim)
    if isinstance(found, Missing) and isinstance(found.container, Symbol):
        if not claim.imported and may_be_a_namesake(tree, claim.parts[0].text, found.name):
            return
        message = f"The class {found.container.name} has no member {found.name}."
        yield refuted(Proof.CLOSED_SET, message, *explain_missing(inquiry, claim, tree, found))


JUDGES = {NameClaim: name, DottedClaim: member}
