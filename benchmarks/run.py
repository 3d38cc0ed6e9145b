#!/usr/bin/env python3
"""Whole-process CPU time, wall time and peak memory on real repositories, as ratios to U.

U is the CPU time of one `git grep -c -w zzzz` over the same tree, measured before each run.
"""

from __future__ import annotations

import argparse
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from measuring import git, measure_with_unit

# Repository, commit, whether one file is staged, and the most that a run may cost in U.
RUNS = (
    ("ROCm/flashinfer", "89ed3c18", False, 30),
    ("ROCm/aiter", "e4048607", False, 14),
    ("ROCm/aiter", "e4048607", True, 3),
    ("meta-pytorch/torchcomms", "59426ba4", False, 14),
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


@contextmanager
def one_file_staged(tree: Path) -> Iterator[None]:
    """Stages the last real change to one Python source file, in reverse."""
    listing = ("--format=%H", "--name-only", "--diff-filter=M", "--no-merges")
    commit, path = git(tree, "log", "-1", *listing, "--", "*.py", ":!*test*").split()[:2]
    git(tree, "checkout", "-q", f"{commit}~", "--", path)
    try:
        yield
    finally:
        git(tree, "checkout", "-q", "HEAD", "--", path)


def variants(
    command: list[str], staged: bool, peers: list[str]
) -> Iterator[tuple[str, list[str], bool]]:
    """Each command line with its label, and whether the budget applies to it."""
    if staged:
        yield ", one file staged", [*command, "--staged", "--since", "HEAD"], True
        return
    yield "", command, True
    yield ", no cache", ["env", "SKILLCHECK_NO_CACHE=1", *command], False
    for peer in peers:
        yield f", {peer}", [peer, *PEERS[peer]], False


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
    args.work.mkdir(parents=True, exist_ok=True)
    command = [str(Path(args.command).absolute()), "verify"]

    peers = [] if args.no_peers else [peer for peer in PEERS if shutil.which(peer)]
    print("| Run | U (s) | CPU (s) | Wall (s) | Peak (MB) | CPU in U | Budget |")
    print("|---" * 7 + "|")
    measured, over = 0, 0
    for repository, commit, staged, budget in RUNS:
        tree = args.only in repository and checkout(args.clones, args.work, repository, commit)
        if not tree:
            continue
        with one_file_staged(tree) if staged else nullcontext():
            for label, words, is_budgeted in variants(command, staged, peers):
                unit, cost = measure_with_unit(words, tree, args.repeat)
                measured, over = measured + 1, over + (is_budgeted and cost.cpu > budget * unit)
                print(
                    f"| {repository}{label}{' (stopped)' * cost.stopped} | {unit:.3f} "
                    f"| {cost.cpu:.2f} | {cost.wall:.2f} | {cost.megabytes:.0f} "
                    f"| {cost.cpu / unit:.1f} | {budget if is_budgeted else ''} |",
                    flush=True,
                )
    if not measured:
        sys.exit(f"none of the repositories is in {args.clones}")
    return int(over > 0)


if __name__ == "__main__":
    sys.exit(main())
