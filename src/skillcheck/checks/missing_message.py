"""A quoted error or log message is not one that the code can print.

Format fields, adjacent literals and trailing dots are allowed for. Most quoted messages are a
runtime's or a library's, so absence alone proves nothing. It is proved when the code raised or
printed the message as the line was written; a string that the code only searched for, or that a
test held, was never its own. It is a warning when the code has nearly the same sentence, when a
named file is said to print it, or when it is shown as output and bears the project's name.

Wrong, after the message was reworded:

    `"Unsupported crate layout"`: transpose first.

Right:

    `"Only flat storage works"`: transpose first.
"""

from collections.abc import Iterator

from skillcheck.instructions.references import Form, Reference, Token
from skillcheck.resolve.context import Context
from skillcheck.resolve.results import Found, Gone, Unknown
from skillcheck.resolve.statements.messages import (
    Unprinted,
    message_in,
    resolve_marker,
    resolve_message,
)
from skillcheck.verdicts import cause_of, changed, had_it, refuted, seen_at, unknown, verified
from skillcheck.verdicts.record import Verdict


def message(context: Context, reference: Reference) -> Iterator[Verdict]:
    text = message_in(reference)
    if text and (found := resolve_message(context, reference, text)):
        yield _verdict(found, text)._replace(at=text)


def marker(context: Context, reference: Reference) -> Iterator[Verdict]:
    if found := resolve_marker(context, reference):
        yield _verdict(found, reference.subject)


def _verdict(found: Found | Gone | Unprinted | Unknown, text: Token) -> Verdict:
    if isinstance(found, Found):
        return verified(seen_at(found.place, "the message"))
    if isinstance(found, Unknown):
        return unknown(found.reason, found.detail)
    if isinstance(found, Gone):
        was = found.was
        return refuted(
            found.proof,
            "The code no longer has this message.",
            changed(was.tree, "removed or reworded", found.commit),
            had_it(was, found.then),
            cause=cause_of(found.commit, text.text),
        )
    if found.similar:
        said, note = "The code words this message differently.", f'it says "{found.similar[:120]}"'
    elif found.place.path:
        said, note = f"{found.place.path} does not have this text.", "nor has any other code"
    else:
        said, note = (
            "No code prints this message.",
            "it bears the project's name, yet no string holds it",
        )
    evidence = seen_at(found.place, note)
    return refuted(found.proof, said, evidence, doubtful=True, cause=f"never printed: {text.text}")


JUDGES = {Form.TEXT: message, Form.NAME: marker}
