"""A call, a signature or an argument table does not fit the function's parameters.

Keyword names are checked everywhere. Argument counts are checked in fenced examples and signature
tables, unless `...` leaves some out. A positional parameter under another name is no error, but two
that have changed places are. With `**kwargs`, or a decorator that may change the parameters, the
claim is unknown.

Wrong, for `def time_on_gpu(fn, repeat_iters=None)`:

    times = time_on_gpu(kernel, num_iters=30)

Right:

    times = time_on_gpu(kernel, repeat_iters=30)
"""

from __future__ import annotations

from collections.abc import Iterator

from skillcheck.codebase.history.removals import trace_removal
from skillcheck.codebase.namespaces import words_of
from skillcheck.codebase.python.modules import NOT_OURS, Open
from skillcheck.codebase.python.signatures import Signature
from skillcheck.codebase.tree import Tree
from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.outcome import Outcome, Proof, refuted, seen, unknown, verified
from skillcheck.inquiry.python import lost_from, signature_for, table_owner
from skillcheck.instructions.claims import CallClaim, Claim, ParameterClaim, Token
from skillcheck.model import Edit, Evidence
from skillcheck.plumbing.phrases import closest, listed


def call(claim: CallClaim, inquiry: Inquiry) -> Iterator[Outcome]:
    tree, signature = signature_for(inquiry, claim)
    if isinstance(signature, Open):
        if signature is not NOT_OURS:
            yield unknown(signature.reason)
        return
    accepted = {parameter.name for parameter in signature.parameters if parameter.keyword}
    strangers = [keyword for keyword in claim.keywords if keyword.text not in accepted]
    fault = (
        _miscount(claim, signature)
        if claim.complete and (claim.signature or not strangers)
        else None
    )
    if fault:
        outcomes = [refuted(Proof.CLOSED_SET, fault, _declaration(tree, signature))]
    elif strangers and signature.any_keyword:
        outcomes = [unknown("the function takes **kwargs")]
    else:
        outcomes = [_no_parameter(claim, inquiry, tree, signature, word) for word in strangers]
    for outcome in outcomes or [verified(_declaration(tree, signature))]:
        is_doubted = outcome.proof is Proof.CLOSED_SET and _may_be_a_sketch(claim, signature)
        yield unknown("the example may mean a function of its own") if is_doubted else outcome


def _may_be_a_sketch(claim: CallClaim, signature: Signature) -> bool:
    """Pseudocode calls a `get_config` of its own: a short name that nothing ties to ours."""
    name, document = claim.parts[0].text, claim.document
    if claim.block.kind != "fence" or claim.imported or claim.parts[1:] or words_of(name)[2:]:
        return False
    return name not in document.prose and signature.symbol.module.file.path not in document.plain


def _miscount(claim: CallClaim, signature: Signature) -> str | None:
    name = signature.title
    if not signature.is_ordered:
        return None
    slots = [parameter for parameter in signature.parameters if parameter.positional]
    given = claim.positional
    if len(given) > len(slots) and not signature.any_positional:
        return f"{name} takes {len(slots)} positional arguments, not {len(given)}."
    filled = {slot.name for slot in slots[: len(given)]} | {word.text for word in claim.keywords}
    needed = [p.name for p in signature.parameters if p.default is None and p.name not in filled]
    if needed:
        return f"{name} also needs {listed(needed)}."
    if claim.signature:
        order = [slot.name for slot in slots]
        for position, argument in enumerate(given):
            if argument in order and order.index(argument) != position:
                return (
                    f"{name} takes {argument} "
                    f"as argument {order.index(argument) + 1}, not {position + 1}."
                )
    return None


def _declaration(tree: Tree, signature: Signature) -> Evidence:
    symbol = signature.symbol
    names = listed((p.name for p in signature.parameters if p.name[0] != "_"), most=8)
    return seen(tree, f"it takes {names}", symbol.module.file.path, symbol.line)


def _no_parameter(
    claim: Claim, inquiry: Inquiry, tree: Tree, signature: Signature, word: Token
) -> Outcome:
    symbol = signature.symbol
    nearest = listed(closest(word.text, (parameter.name for parameter in signature.parameters), 3))
    path = symbol.module.file.path
    evidence = seen(tree, f"its nearest parameters are {nearest}", path, symbol.line)
    message = f"{signature.title} has no parameter {word.text}."
    lost, edits = lost_from(inquiry, claim, tree, path, word.text), []
    with inquiry.asking_history():
        origin = inquiry.origin(claim, tree) if lost else None
        removal = trace_removal(tree.history, origin, path, word.text) if origin else None
        if removal and removal.successor and signature.parameter(removal.successor):
            edits.append(Edit(word.start, word.end, removal.successor, removal.is_sure))
    proof = Proof.HISTORY if lost else Proof.CLOSED_SET
    return refuted(proof, message, evidence, lost, edits=edits, at=word)


def parameter(claim: ParameterClaim, inquiry: Inquiry) -> Iterator[Outcome]:
    owner = inquiry.once(table_owner, claim.callees, claim.table)
    if owner is None:
        return
    tree, signature = owner
    holder = table_owner(inquiry, claim.callees, (claim.name,))
    if holder:
        yield verified(_declaration(*holder))
    elif signature.any_keyword:
        yield unknown("the function takes **kwargs")
    else:
        yield _no_parameter(claim, inquiry, tree, signature, Token(claim.name, claim.start))


JUDGES = {CallClaim: call, ParameterClaim: parameter}
