"""The one way in: each name and each path of a document is bound, looked up and decided here."""

from __future__ import annotations

from skillcheck.instructions.references import Form, Reference, Role
from skillcheck.resolve.binding import Outcome
from skillcheck.resolve.context import Context
from skillcheck.resolve.lookup import resolve
from skillcheck.resolve.names.bind import bind_name
from skillcheck.resolve.paths.bind import is_own_claim, resolve_path
from skillcheck.resolve.paths.bundled import follow_bundled

_NAMES = (Form.NAME, Form.WORD, Form.FLAG, Form.TEXT)


def resolve_reference(context: Context, reference: Reference) -> Outcome | None:
    """None for a reference that does not claim that anything exists."""
    if reference.form is Form.PATH:
        is_followed = reference.role is Role.SCRIPT and follow_bundled(context, reference)
        return (
            resolve_path(context, reference)
            if is_own_claim(reference) and not is_followed
            else None
        )
    return resolve(context, bind_name(context, reference)) if reference.form in _NAMES else None
