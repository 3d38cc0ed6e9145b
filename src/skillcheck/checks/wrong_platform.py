"""The text gives a platform the other's name, file or value, or rules out one that it has.

Guards are `#if` lines, CMake branches and Python branches on the names that the packs list, such as
`USE_ROCM` and `IS_HIP`. A file is out of a platform's reach when all that builds or imports it is
guarded so, and then so is what it defines and reads. A variable counts where it is read, not where
it is merely listed. A value or a compiler's flag is compared in its platform's branch. The platform
comes from the sentence, its paragraph or headings, the document's opening, or the `platform`
setting. Unknown reach proves nothing. The platform's own version is offered as an unsafe fix.

Wrong, where only an `if IS_CUDA:` branch reads the variable and builds the file:

    On ROCm, set `ORCHARD_JIT_DEBUG=1` and edit `csrc/press.cu`.

Right:

    `ORCHARD_JIT_DEBUG` is read only on CUDA. On ROCm, edit `csrc/rocm/press.hip`.
"""

from collections.abc import Iterator

from skillcheck.codebase.guards import OTHER
from skillcheck.codebase.reach import Bar, How
from skillcheck.codebase.source import Occurrence
from skillcheck.instructions.platforms import TITLES
from skillcheck.instructions.references import Form, Reference, Role
from skillcheck.model import Edit, Evidence
from skillcheck.plumbing.literals import restyled
from skillcheck.resolve.context import Context
from skillcheck.resolve.platforms import Reach
from skillcheck.resolve.platforms.names import resolve_missing_feature, resolve_name_on_platform
from skillcheck.resolve.platforms.paths import resolve_path_on_platform
from skillcheck.resolve.platforms.values import resolve_flag_on_platform, resolve_value_on_platform
from skillcheck.resolve.results import Proof, Unknown
from skillcheck.verdicts import refuted, seen, seen_at, unknown, verified
from skillcheck.verdicts.record import Verdict

IGNORES_STANCE = True

_HOW = {
    How.GUARDED: "{verb}",
    How.UNREACHED: "{path} is reached only from code such as this,",
    How.FAILS: "{path} imports this name, which is bound only",
    How.REPLACED: "{path} is replaced in sys.modules",
}


def name(context: Context, reference: Reference) -> Iterator[Verdict]:
    if reach := resolve_name_on_platform(context, reference):
        yield _verdict(reference, reach)
    yield from _value(context, reference)


def feature(context: Context, reference: Reference) -> Iterator[Verdict]:
    if reference.role is Role.FEATURE and (reach := resolve_missing_feature(context, reference)):
        yield _verdict(reference, reach)


def path(context: Context, reference: Reference) -> Iterator[Verdict]:
    if reach := resolve_path_on_platform(context, reference):
        yield _verdict(reference, reach)


def flag(context: Context, reference: Reference) -> Iterator[Verdict]:
    if reach := resolve_flag_on_platform(context, reference):
        yield _verdict(reference, reach)


def _value(context: Context, reference: Reference) -> Iterator[Verdict]:
    if found := resolve_value_on_platform(context, reference):
        at, platform, literal, value, place, theirs = found
        title, other = TITLES[platform], TITLES[OTHER[platform]]
        yield refuted(
            Proof.CLOSED_SET,
            f"On {title}, {at.text} is {value}, not {literal.text}.",
            seen_at(place, f"it is {value} on {title}"),
            theirs and seen_at(theirs, f"it is {literal.text} on {other}"),
            edits=[Edit(literal.start, literal.end, restyled(value, literal.text), safe=False)],
            at=at,
        )


def _verdict(reference: Reference, reach: Reach | Unknown) -> Verdict:
    if isinstance(reach, Unknown):
        return unknown(reach.reason, at=reference.parts[-1])
    at = reach.at
    steps = (step for place, bar in reach.places[:3] for step in _evidence(reach, place, bar))
    evidence = list(dict.fromkeys(steps))
    if reach.works == reach.is_said_to_work:
        return verified(evidence[0], at=at, depth="statement")
    title, other = TITLES[reach.platform], TITLES[OTHER[reach.platform]]
    instead = f"; {title} uses {reach.twin}" if reach.twin else f", but the text is about {title}"
    where = f"on {title}" if reach.works else f"only on {other}{instead}"
    place, bar = reach.places[0]
    return refuted(
        Proof.CLOSED_SET,
        f"{at.text} is {reach.verb} {where}.",
        *evidence,
        doubtful=reach.is_doubtful,
        edits=[Edit(at.start, at.end, reach.replacement, safe=False)] if reach.replacement else [],
        at=at,
        cause=f"{bar.path} is {other}'s" if bar and bar.path and place is None else "",
    )


def _evidence(reach: Reach, place: Occurrence | None, bar: Bar | None) -> Iterator[Evidence]:
    def at(where: Occurrence, note: str) -> Evidence:
        return seen(reach.tree, note, where.file.path, where.line)

    if place and (bar is None or bar.path):
        note = f"{reach.verb} here" if bar else f"no guard keeps {TITLES[reach.platform]} out"
        yield at(place, note)
    if bar:
        test, outcome, line, _ = bar.condition
        guard = f"{'under' if outcome else 'unless'} {test} (line {line})"
        lead = _HOW[bar.how].format(path=bar.path, verb=reach.verb)
        yield at(bar.place, f"{lead} {guard}")


JUDGES = {Form.NAME: name, Form.TEXT: feature, Form.PATH: path, Form.FLAG: flag}
