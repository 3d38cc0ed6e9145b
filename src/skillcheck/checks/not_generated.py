"""Files of a pattern are called generated, but one of them is tracked and written by hand.

An agent that believes the rule will refuse to edit that file, or delete it. A tracked file counts
as hand-written when its opening has no generator's mark. It is a warning, since some generators
leave no mark.

Wrong, where `csrc/wait.hip` is written by hand:

    `*.hip` files are generated.

Right:

    `*.hip` files are generated, except `csrc/wait.hip`.
"""

import posixpath
from collections.abc import Iterator

from skillcheck.instructions.references import Form, Reference, Token
from skillcheck.resolve.context import Context
from skillcheck.resolve.results import Proof, Unknown
from skillcheck.resolve.statements.generated import resolve_generated
from skillcheck.verdicts import refuted, seen, unknown, verified
from skillcheck.verdicts.record import Verdict

# "Never edit" and "generated" would hold any other finding back; here they are the claim.
IGNORES_STANCE = True


def pattern(context: Context, reference: Reference) -> Iterator[Verdict]:
    found, tree = resolve_generated(context, reference), context.main
    if found is None or reference.mention is None:
        return
    at = Token(reference.mention.text, reference.mention.start)
    if isinstance(found, Unknown):
        yield unknown(found.reason, at=at)
    elif paths := found.hand_written:
        message = f"{posixpath.basename(paths[0])} matches {found.pattern}, but is not generated."
        evidence = [seen(tree, "tracked, with no generator's mark", path) for path in paths[:3]]
        yield refuted(Proof.CLOSED_SET, message, *evidence, doubtful=True, at=at)
    else:
        yield verified(seen(tree, "no hand-written source file matches"), at=at, depth="statement")


JUDGES = {Form.PATH: pattern, Form.NAME: pattern}
