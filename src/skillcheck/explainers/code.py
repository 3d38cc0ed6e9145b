"""Names that the code has without spelling them out."""

from __future__ import annotations

from skillcheck.codebase.history import history_of
from skillcheck.codebase.namespaces import builder_of, prefixes_of
from skillcheck.codebase.source import Occurrence
from skillcheck.explainers.failure import Failure
from skillcheck.resolve.results import Gone, Proof, Reason, Unknown, place_at


def built_at_run_time(failure: Failure) -> Unknown | None:
    """From a prefix, by token pasting, or from the fields of a settings class."""
    if not failure.is_nowhere:
        return None
    name, gone = failure.name.removesuffix("_*"), failure.gone
    builder = builder_of(failure.tree, name)
    if builder is None or (gone and not _took_over(failure, builder, gone)):
        return None
    return Unknown(Reason.BUILT, place=place_at(failure.tree, builder))


def _took_over(failure: Failure, builder: Occurrence, gone: Gone) -> bool:
    """A name that the code spelt out is built now only if that very file has all of its pieces."""
    name, now = failure.name, builder.file
    pieces = [(prefix, name[len(prefix) :]) for prefix in prefixes_of(name)]
    if any(now.has(head) and any(use.is_quoted for use in now.uses(tail)) for head, tail in pieces):
        return True
    if gone.successor:
        return False
    then = history_of(failure.tree).file_at(gone.then, now.path)
    is_old = then is not None and now.lines[builder.line - 1] in then.lines
    return gone.proof is not Proof.DRIFT or not is_old


def inherited(failure: Failure) -> Unknown | None:
    """A method that called its namesake through `super()` lives on in the base."""
    gone = failure.gone
    if not (gone and failure.is_nowhere):
        return None
    then = history_of(failure.tree).file_at(gone.then, gone.was.path)
    uses = then.uses(failure.name) if then else ()
    is_override = any(use.before.endswith((b"super().", b"super.")) for use in uses)
    return Unknown(Reason.EXTERNAL, "a base class") if is_override and not gone.is_sure else None


def unsearched(failure: Failure) -> Unknown | None:
    is_open = failure.is_nowhere and not (failure.gone and failure.gone.successor)
    path = failure.tree.unsearched_source() if is_open else None
    return Unknown(Reason.UNSEARCHED, path) if path else None
