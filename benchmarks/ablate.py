#!/usr/bin/env python3
"""What changes on a folder of clones when one explainer, binder or group of cues is switched off.

A switch that changes nothing on real repositories is a candidate for deletion.
"""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

from compare import ABSENT, Place, work_trees

from skillcheck import explainers
from skillcheck.engine import Session
from skillcheck.engine.checkpoints import Checkpoints
from skillcheck.engine.request import Request
from skillcheck.instructions.cues import Cue, Cues
from skillcheck.packs import SCHEMA
from skillcheck.resolve.names import bind as name_binders
from skillcheck.resolve.paths import bind as path_binders

_STRONGEST_LAST = ("explained", "verified", "question", "refuted")


class Run(NamedTuple):
    """`used` has the switches whose explainer spoke, whose binder bound or whose cues were read."""

    outcomes: dict[Place, str]
    used: set[str]


def _binders() -> Iterator[tuple[str, Any, str]]:
    for module in (name_binders, path_binders):
        for name in (name for name in vars(module) if name.startswith("bind_to_")):
            yield f"binder:{name.removeprefix('bind_to_').replace('_', '-')}", module, name


def switches() -> list[str]:
    return [
        *(f"explainer:{explainer.name}" for explainer in explainers.EXPLAINERS),
        *(switch for switch, _, _ in _binders()),
        *(f"cues:{key}" for key in SCHEMA["wording"]),
    ]


def run(tree: Path, off: str = "") -> Run:
    """Facts come from the cache, but every claim is judged anew."""
    used: set[str] = set()

    def watched(switch: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            result = None if switch == off else function(*arguments)
            result = list(result or ()) if switch.startswith("binder") else result
            used.update([switch] if result else ())
            return result

        return call

    def cue(cues: Cues, key: str) -> Cue:
        used.add(f"cues:{key}")
        return Cue([], []) if f"cues:{key}" == off else dict.__getitem__(cues, key)

    listed = tuple(
        each._replace(reason_for=watched(f"explainer:{each.name}", each.reason_for))
        for each in explainers.EXPLAINERS
    )
    with ExitStack() as stack:
        stack.enter_context(patch.object(explainers, "EXPLAINERS", listed))
        stack.enter_context(patch.object(Cues, "__getitem__", cue))
        for method in ("nearest", "keep"):
            stack.enter_context(patch.object(Checkpoints, method, return_value=None))
        for switch, module, name in _binders():
            stack.enter_context(patch.object(module, name, watched(switch, getattr(module, name))))
        claims = stack.enter_context(Session()).verify(Request(repo=tree)).claims
    outcomes = [
        (
            Place(claim.file, claim.line, claim.column, claim.subject),
            "question" if claim.unaccounted else claim.verdict.replace("unknown", "explained"),
        )
        for claim in claims
    ]
    return Run(dict(sorted(outcomes, key=lambda pair: _STRONGEST_LAST.index(pair[1]))), used)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="a folder of clones: NAME or NAME/repo")
    parser.add_argument(
        "--only", action="append", default=[], help="clones whose name contains this; repeatable"
    )
    parser.add_argument(
        "--switch", action="append", default=[], help="switches that contain this; repeatable"
    )
    parser.add_argument("-v", action="store_true", help="list each claim that changes")
    parser.add_argument(
        "--work", type=Path, default=Path(tempfile.gettempdir(), "skillcheck-compare")
    )
    args = parser.parse_args()
    trees = list(work_trees(args.clones, args.work.absolute(), args.only))
    chosen = [s for s in switches() if not args.switch or any(text in s for text in args.switch)]
    if not (trees and chosen):
        sys.exit(f"found no clone in {args.clones}" if chosen else "no switch has such a name")
    idle = []
    with ProcessPoolExecutor(os.cpu_count()) as pool:
        before = dict(zip(trees, pool.map(run, trees), strict=True))
        for switch in chosen:
            touched = [tree for tree in trees if switch in before[tree].used]
            moves: Counter[str] = Counter()
            runs = pool.map(run, touched, [switch] * len(touched))
            for tree, (new, _) in zip(touched, runs, strict=True):
                old = before[tree].outcomes
                for place in sorted(old.keys() | new.keys()):
                    was, now = old.get(place, ABSENT), new.get(place, ABSENT)
                    moves.update([f"{was} -> {now}"] * (was != now))
                    if args.v and was != now:
                        where = f"{tree.name}/{place.file}:{place.line}"
                        print(f"    {where} {place.subject!r}: {was} -> {now}")
            idle += [switch] * (not moves)
            counts = ", ".join(f"{count} {move}" for move, count in moves.most_common())
            print(f"{switch}: {counts or 'nothing'}", flush=True)
    print(f"{len(idle)} of {len(chosen)} switches change nothing, in {len(trees)} clones")
    return 0


if __name__ == "__main__":
    sys.exit(main())
