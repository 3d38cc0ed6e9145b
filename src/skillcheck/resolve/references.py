"""The one way in: each name, path and command is bound, looked up and decided here."""

from __future__ import annotations

from collections.abc import Iterator

from skillcheck.instructions.references import Form, Reference, Role
from skillcheck.resolve.binding import Outcome
from skillcheck.resolve.commands import bind_command
from skillcheck.resolve.context import Context
from skillcheck.resolve.lookup import resolve
from skillcheck.resolve.names.bind import bind_name
from skillcheck.resolve.paths.bind import is_own_claim, resolve_path
from skillcheck.resolve.paths.bundled import follow_bundled

_NAMES = (Form.NAME, Form.WORD, Form.FLAG, Form.TEXT)


def resolve_reference(context: Context, reference: Reference) -> Iterator[Outcome]:
    """One outcome, or for a command one for each word. Other forms have none."""
    if reference.form is Form.COMMAND:
        words = bind_command(context, reference)
        yield from filter(None, (resolve(context, [word]) for word in words))
    elif reference.form is Form.PATH:
        is_followed = reference.role is Role.SCRIPT and follow_bundled(context, reference)
        if is_own_claim(reference) and not is_followed:
            yield resolve_path(context, reference)
    elif reference.form in _NAMES and (outcome := resolve(context, bind_name(context, reference))):
        yield outcome
