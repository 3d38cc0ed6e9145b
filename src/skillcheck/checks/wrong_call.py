"""A call, a signature or an argument table does not fit the function's parameters.

Keyword names are checked everywhere. Argument counts are checked in fenced examples and signature
tables, unless `...` leaves some out. A positional parameter under another name is no error, but two
that have changed places are. With `**kwargs`, or a decorator that may change the parameters, the
claim is unknown. A C++ declaration must fit one of the real overloads. In any language, a call or
a parameter that fitted when its line was written must still fit.

Wrong, for `def time_on_gpu(fn, repeat_iters=None)`:

    times = time_on_gpu(kernel, num_iters=30)

Right:

    times = time_on_gpu(kernel, repeat_iters=30)
"""

from collections.abc import Iterator

from skillcheck.codebase.signatures import Signature
from skillcheck.instructions.references import Arguments, Form, Reference
from skillcheck.model import Evidence
from skillcheck.plumbing.phrases import listed, plural
from skillcheck.resolve.binding import Kind
from skillcheck.resolve.context import Context
from skillcheck.resolve.names.calls import (
    Callee,
    Fault,
    Misfit,
    callee_of,
    misfit_of,
    resolve_parameter,
)
from skillcheck.resolve.results import Found, Gone, Proof, Reason, place_of
from skillcheck.verdicts import (
    anchor_of,
    cause_of,
    changed,
    refuted,
    seen,
    unknown,
    verdict_of,
    verified,
)
from skillcheck.verdicts.record import Verdict


def name(context: Context, reference: Reference) -> Iterator[Verdict]:
    arguments = reference.arguments
    if arguments and (arguments.complete or arguments.keywords or arguments.positional):
        callee = callee_of(context, reference)
        yield from _call(context, reference, arguments, callee) if callee else ()


def _call(
    context: Context, reference: Reference, arguments: Arguments, callee: Callee
) -> Iterator[Verdict]:
    keywords = [(k, resolve_parameter(context, reference, k, callee)) for k in arguments.keywords]
    strangers = [(k, found) for k, found in keywords if found and not isinstance(found, Found)]
    signature = callee.signatures[0]
    # A misspelt keyword explains a missing argument too.
    if misfit := (arguments.signature or not strangers) and misfit_of(context, reference, callee):
        yield _misfit(callee, arguments, misfit)
    elif strangers:
        for keyword, found in strangers:
            if callee.is_sure or (isinstance(found, Gone) and found.proof is Proof.DRIFT):
                yield verdict_of(found, keyword, at=keyword)
    elif callee.is_sure and signature.open:
        yield unknown(Reason.OPEN_SCOPE, signature.open)
    elif callee.is_sure and (arguments.complete or keywords):
        anchor = anchor_of(place_of(callee.tree, *signature.definition))
        yield verified(_declaration(callee, signature), anchor=anchor, depth="statement")


def _declaration(callee: Callee, signature: Signature) -> Evidence:
    names = listed((name for name in signature.names if name[0] != "_"), most=8)
    path, fact = signature.definition
    return seen(callee.tree, f"it takes {names}", path, fact.line)


def _misfit(callee: Callee, arguments: Arguments, misfit: Misfit) -> Verdict:
    signature, given = misfit.signature, arguments.positional
    slots = [slot.name for slot in signature.slots]
    match misfit.fault:
        case Fault.TOO_MANY:
            words = f"takes {plural(len(misfit.names), 'positional argument')}, not {len(given)}"
        case Fault.TOO_FEW:
            words = f"also needs {listed(misfit.names)}"
        case Fault.SWAPPED:
            [moved] = misfit.names
            real, shown = slots.index(moved) + 1, given.index(moved) + 1
            words = f"takes {moved} as argument {real}, not {shown}"
        case Fault.RETYPED:
            words = f"takes another type for {misfit.names[0] or 'a parameter'} now"
    is_drift = misfit.proof is Proof.DRIFT
    return refuted(
        misfit.proof,
        f"{signature.title} {words}.",
        _declaration(callee, signature),
        changed(callee.tree, "changed", misfit.commit) if is_drift else None,
        cause=cause_of(misfit.commit, signature.title) if is_drift else "",
    )


REPORTS = (Kind.PARAMETER,)
JUDGES = {Form.NAME: name}
