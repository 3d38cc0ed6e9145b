"""Why a name may rightly be absent, or a refutation may not count: one list, tried in order.

The explainer that spoke is recorded in the verdict. `benchmarks/ablate.py` prices each one.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from skillcheck.explainers import changes, code, commands, document, files, outside, prose
from skillcheck.explainers.failure import Failure
from skillcheck.resolve.results import Proof, Unknown

_ABSENCE = frozenset({Proof.ABSENT})
_OPEN_SCOPE = _ABSENCE | {Proof.NAMESPACE}
_WITHOUT_HISTORY = _OPEN_SCOPE | {Proof.NEAR_MISS, Proof.CLOSED_SET}
_GONE_ALREADY = frozenset({Proof.GONE_WITH, Proof.GONE_BEFORE})
_HISTORY = _GONE_ALREADY | {Proof.DRIFT}
# What was there when its line was written was meant, in whatever words.
_ALL_BUT_DRIFT = _WITHOUT_HISTORY | _GONE_ALREADY
_ALL = frozenset(Proof)


class Explainer(NamedTuple):
    """It settles the proofs that it `outweighs`. Those that it `weakens` become questions."""

    name: str
    reason_for: Callable[[Failure], Unknown | None]
    outweighs: frozenset[Proof] = frozenset()
    weakens: frozenset[Proof] = frozenset()


class Explanation(NamedTuple):
    explainer: str
    reason: Unknown
    settles: bool


EXPLAINERS = (
    Explainer("denial", document.denial, _ALL),
    Explainer("pack", outside.pack, _ALL),
    Explainer("rightly-absent", files.rightly_absent, _ALL),
    Explainer("defined-by-document", document.defined, _ALL_BUT_DRIFT),
    Explainer("placeholder", document.placeholder, _ALL_BUT_DRIFT),
    Explainer(
        "written-by-document", document.written, _OPEN_SCOPE | {Proof.CLOSED_SET}, _ALL_BUT_DRIFT
    ),
    Explainer("output", files.output, _HISTORY),
    Explainer("slot", commands.slot, _WITHOUT_HISTORY),
    Explainer("for-any-project", commands.for_any_project, _WITHOUT_HISTORY),
    Explainer("sample", document.sample, _ALL_BUT_DRIFT),
    Explainer("root-not-given", outside.root_not_given, _ALL_BUT_DRIFT),
    Explainer("dependency", outside.dependency, _ALL_BUT_DRIFT),
    Explainer("other-program", outside.other_program, _ALL),
    Explainer("pack-prefix", outside.pack_prefix, _OPEN_SCOPE),
    Explainer("prose", prose.ordinary_word, _ABSENCE),
    Explainer("ending", prose.ending, _ABSENCE),
    Explainer("on-the-system", outside.on_the_system, _ABSENCE),
    Explainer("sketch", prose.sketch, _ABSENCE),
    Explainer("language", outside.language, _ALL_BUT_DRIFT),
    Explainer("past", document.past, _WITHOUT_HISTORY, _GONE_ALREADY),
    Explainer("another-project", outside.another_project, _WITHOUT_HISTORY, _GONE_ALREADY),
    Explainer("other-root", outside.other_root, _ABSENCE),
    Explainer("written-by-code", files.written_by_code, _ALL_BUT_DRIFT),
    Explainer("built-at-run-time", code.built_at_run_time, _ALL),
    Explainer("inherited", code.inherited, _HISTORY),
    Explainer("unsearched", code.unsearched, _ALL),
    Explainer("moved-to-submodule", changes.moved_to_submodule, _HISTORY),
    Explainer("of-its-time", changes.of_its_time, _HISTORY),
    Explainer("tells-of-change", changes.tells_of_change, frozenset({Proof.DRIFT}), _GONE_ALREADY),
    Explainer("change-log", changes.in_change_log, weakens=_HISTORY),
    Explainer("namesake", outside.namesake, weakens=_ALL),
    Explainer("far-file", document.far_file, weakens=frozenset({Proof.DRIFT})),
    Explainer("example", document.example, weakens=frozenset({Proof.NAMESPACE})),
    Explainer("for-the-reader", document.for_the_reader, weakens=frozenset({Proof.NAMESPACE})),
)


def explain(failure: Failure) -> Explanation | None:
    """The first explainer that settles it, or else the first that leaves it in doubt."""
    proof, doubt = failure.proof, None
    for name, reason_for, outweighs, weakens in EXPLAINERS:
        is_wanted = proof in outweighs or (
            proof in weakens and proof is not Proof.ABSENT and doubt is None
        )
        if is_wanted and (reason := reason_for(failure)):
            if proof in outweighs:
                return Explanation(name, reason, settles=True)
            doubt = Explanation(name, reason, settles=False)
    return doubt
