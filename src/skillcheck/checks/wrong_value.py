"""A stated default, constant, version, set or setting differs from the code.

A value that the text gives a name is compared with that name's own value: a constant, an enum
member, the default of a parameter, field, option or environment variable, or a key of a data file.
If the two agreed when the line was written, any wording counts. Otherwise the text must assert the
value, and one place must settle it. Versions, line lengths, ports and submodules are compared with
their configuration files, and GPU targets with the rule packs or a
list that the sentence cites. A value that the code computes is
unknown, an example that sets a value states none, and a version in a story about some release is no
claim about the pin. A count, or a list that claims to be complete, is compared with the folder or
set that it describes. In a file of any language that the text names, history also proves that
`name: 2` or `name=2` has changed.

Wrong, for `os.environ.get("ORCHARD_MODE", "auto")`:

    `ORCHARD_MODE` defaults to `cold`.

Right:

    `ORCHARD_MODE` defaults to `auto`.
"""

from __future__ import annotations

from collections.abc import Iterator

from skillcheck.instructions.references import Form, Reference
from skillcheck.model import Evidence
from skillcheck.plumbing.phrases import listed
from skillcheck.resolve.context import Context
from skillcheck.resolve.results import Proof
from skillcheck.resolve.values.counts import resolve_count
from skillcheck.resolve.values.named import resolve_signature, resolve_value
from skillcheck.resolve.values.records import resolve_cell
from skillcheck.resolve.values.sets import resolve_listing, resolve_set
from skillcheck.resolve.values.settings import (
    resolve_key,
    resolve_line_length,
    resolve_port,
    resolve_submodule,
)
from skillcheck.resolve.values.targets import resolve_target, unlisted_targets
from skillcheck.resolve.values.versions import resolve_version
from skillcheck.verdicts import refuted, seen_at, verdict_of, verified
from skillcheck.verdicts.record import Verdict
from skillcheck.verdicts.values import Fixing, value_verdict


def _named(context: Context, reference: Reference) -> Iterator[Verdict]:
    if found := resolve_value(context, reference):
        result, is_default = found
        verb = "defaults to" if is_default else "is"
        yield value_verdict(result, reference.name, verb, reference.parts[-1])
    for keyword, result in resolve_signature(context, reference):
        yield value_verdict(result, keyword.text, "defaults to", keyword)
    if listing := resolve_listing(context, reference):
        yield value_verdict(listing, reference.name, "has", reference.parts[-1], fix="none")
    for target, targets, place in unlisted_targets(context, reference):
        evidence = seen_at(place, f"it has {listed(targets, 8)}")
        yield refuted(
            Proof.CLOSED_SET, f"{reference.name} lacks {target.text}.", evidence, at=target
        )
    yield from _key(context, reference)
    yield from _collection(context, reference)


def _key(context: Context, reference: Reference) -> Iterator[Verdict]:
    if found := resolve_key(context, reference):
        yield verdict_of(found[1], found[0], depth="statement")


def _cell(context: Context, reference: Reference) -> Iterator[Verdict]:
    if found := resolve_cell(context, reference):
        name = f"{found[0]} of {reference.parts[0].text}"
        yield value_verdict(found[1], name, "is", reference.subject)


def _collection(context: Context, reference: Reference) -> Iterator[Verdict]:
    if found := resolve_count(context, reference):
        count, result = found
        name = f"The number of {count.noun} in {reference.name}"
        fix: Fixing = "restyled" if count.token.text.isdigit() else "none"
        yield value_verdict(result, name, "is", count.token, fix=fix)
    if submodule := resolve_submodule(context, reference):
        yield verdict_of(submodule, reference.subject, depth="statement")


def _version(context: Context, reference: Reference) -> Iterator[Verdict]:
    if found := resolve_version(context, reference):
        tool, result = found
        yield value_verdict(result, tool.text, "is", reference.subject, fix="verbatim")


def _line_length(context: Context, reference: Reference) -> Iterator[Verdict]:
    if result := resolve_line_length(context, reference):
        yield value_verdict(result, "The line length", "is", reference.subject)


def _port(context: Context, reference: Reference) -> Iterator[Verdict]:
    if result := resolve_port(context, reference):
        yield value_verdict(result, "The port", "is", reference.subject)


def _set(context: Context, reference: Reference) -> Iterator[Verdict]:
    if found := resolve_set(context, reference):
        yield value_verdict(found[1], found[0], "gives", reference.subject, fix="none")


def _target(context: Context, reference: Reference) -> Iterator[Verdict]:
    if pairing := resolve_target(context.packs, reference):
        fact = f"{pairing.thing} is {pairing.real}"
        evidence = Evidence(f"{fact}, according to {pairing.owner}")
        message = f"{fact}, not {pairing.stated}."
        yield (
            refuted(Proof.CLOSED_SET, message, evidence)
            if pairing.stated
            else verified(evidence, depth="statement")
        )


JUDGES = {
    **dict.fromkeys((Form.NAME, Form.FLAG, Form.WORD), _named),
    Form.TEXT: _key,
    Form.PATH: _collection,
    Form.CELL: _cell,
    Form.VERSION: _version,
    Form.LINE_LENGTH: _line_length,
    Form.PORT: _port,
    Form.SET: _set,
    Form.TARGET: _target,
}
