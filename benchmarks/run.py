#!/usr/bin/env python3
"""Whole-process CPU time, wall time and peak memory on real repositories, as ratios to U.

U is the CPU time of one `git grep -c -w zzzz` over the same tree, measured before each run.
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from measuring import git, measure, measure_with_unit


class Subject(NamedTuple):
    """A repository at a commit, and the most that each kind of run may cost there, in U."""

    repository: str
    commit: str
    warm: int
    cold: int | None = None
    staged: int | None = None


class Variant(NamedTuple):
    label: str
    command: list[str]
    budget: int | None = None
    prepare: Callable[[], object] = lambda: None


SUBJECTS = (
    Subject("ROCm/flashinfer", "89ed3c18", warm=11, cold=35),
    Subject("ROCm/aiter", "e4048607", warm=3, cold=19, staged=4),
    Subject("meta-pytorch/torchcomms", "59426ba4", warm=10),
)
PEERS = {"ctxlint": [], "agnix": ["."]}


def checkout(clones: Path, work: Path, repository: str, commit: str) -> Path | None:
    source = clones.resolve() / repository.replace("/", "+")
    source = source / "repo" if (source / "repo").exists() else source
    if not source.exists():
        return None
    tree = work / repository.split("/")[1]
    if not tree.exists():
        git(work, "clone", "-q", "--shared", "--no-checkout", str(source), str(tree))
        # A mirror may lack some very large blobs; everything else is checked out.
        subprocess.run(
            ["git", "checkout", "-qf", "--detach", commit], cwd=tree, capture_output=True
        )
    return tree


def variants(subject: Subject, tree: Path, command: list[str]) -> Iterator[Variant]:
    yield Variant("warm", command, subject.warm, lambda: measure(command, tree))
    # A new pack voids the stored verdicts, and leaves the facts about files and history.
    settings, pack = tree.parent / "settings.toml", tree.parent / "pack.toml"
    settings.write_text(f'packs = ["{pack.name}"]\n')
    yield Variant(
        "warm, every document judged again",
        [*command, "--config", str(settings)],
        prepare=lambda: pack.write_text(f"# {os.urandom(8).hex()}\n"),
    )
    yield Variant("no cache", ["env", "SKILLCHECK_NO_CACHE=1", *command], subject.cold)
    if subject.staged:
        hook = [*command, "--staged", "--since", "HEAD"]
        yield Variant("one file staged", hook, subject.staged, lambda: stage_one_file(tree, hook))
        git(tree, "reset", "-q", "--hard")


def stage_one_file(tree: Path, hook: list[str]) -> None:
    """Stages the last real change to one Python source file, in reverse, for the first time."""
    listing = ("--format=%H", "--name-only", "--diff-filter=M", "--no-merges")
    commit, path = git(tree, "log", "-1", *listing, "--", "*.py", ":!*test*").split()[:2]
    git(tree, "checkout", "-q", "HEAD", "--", path)
    measure(hook, tree)
    git(tree, "checkout", "-q", f"{commit}~", "--", path)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="a folder of clones: OWNER+NAME[/repo]")
    parser.add_argument("--command", default=shutil.which("skillcheck") or "skillcheck")
    parser.add_argument(
        "--work", type=Path, default=Path(tempfile.gettempdir(), "skillcheck-bench")
    )
    parser.add_argument("--only", default="", help="only repositories whose name contains this")
    parser.add_argument("--repeat", type=int, default=3, help="the median of this many runs counts")
    parser.add_argument("--no-peers", action="store_true")
    args = parser.parse_args()
    # An installed program has its bytecode, and an editable one must be free to write it.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    args.work.mkdir(parents=True, exist_ok=True)
    command = [str(Path(args.command).absolute()), "verify"]

    peers = [] if args.no_peers else [peer for peer in PEERS if shutil.which(peer)]
    print("| Run | U (s) | CPU (s) | Wall (s) | Peak (MB) | CPU in U | Budget |")
    print("|---" * 7 + "|")
    measured, over = 0, 0
    for subject in SUBJECTS:
        is_wanted = args.only in subject.repository
        tree = is_wanted and checkout(args.clones, args.work, subject.repository, subject.commit)
        if not tree:
            continue
        others = (Variant(peer, [peer, *PEERS[peer]]) for peer in peers)
        for label, words, budget, prepare in chain(variants(subject, tree, command), others):
            unit, cost = measure_with_unit(words, tree, args.repeat, prepare)
            measured, over = measured + 1, over + bool(budget and cost.cpu > budget * unit)
            print(
                f"| {subject.repository}, {label}{' (stopped)' * cost.stopped} | {unit:.3f} "
                f"| {cost.cpu:.2f} | {cost.wall:.2f} | {cost.megabytes:.0f} "
                f"| {cost.cpu / unit:.1f} | {budget or ''} |",
                flush=True,
            )
    if not measured:
        sys.exit(f"none of the repositories is in {args.clones}")
    return int(over > 0)


if __name__ == "__main__":
    sys.exit(main())
