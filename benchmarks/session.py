#!/usr/bin/env python3
"""The memory of one Session over many changes to the code that its documents rest on. Linux only.

Each change drops a few lines from a file that some claim has as evidence. It is laid over the
tree as unsaved text, so nothing is written there. Run this with the Python that has skillcheck.
"""

from __future__ import annotations

import argparse
import random
import sys
import time
from pathlib import Path

from measuring import MOST_GROWTH, resident_megabytes

from skillcheck.engine import Session
from skillcheck.engine.request import Request

ROUNDS = 10
DROPPED_LINES = 5


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--changes", type=int, default=1000)
    args = parser.parse_args()
    tree, session, rng = args.checkout.resolve(), Session(), random.Random(0)
    claims = session.verify(Request(repo=tree)).claims
    cited = {step.file for claim in claims for step in claim.evidence if step.file and step.line}
    files = sorted(path for path in cited - {c.file for c in claims} if (tree / path).is_file())
    if not files:
        sys.exit(f"no claim of {tree} rests on a line of code")

    print("| Changes | CPU a change (s) | Memory (MB) |")
    print("|---" * 3 + "|")
    memory, each = [], max(1, args.changes // ROUNDS)
    for done in range(each, each * ROUNDS + 1, each):
        started, most = time.process_time(), 0.0
        for _ in range(each):
            path = rng.choice(files)
            lines = (tree / path).read_bytes().splitlines(keepends=True)
            at = rng.randrange(len(lines))
            del lines[at : at + DROPPED_LINES]
            session.verify(Request(repo=tree, overlay={path: b"".join(lines)}))
            most = max(most, resident_megabytes(Path("/proc/self")))
        memory.append(most)
        print(f"| {done} | {(time.process_time() - started) / each:.3f} | {most:.0f} |", flush=True)
    growth = max(memory) / max(memory[: ROUNDS // 2])
    print(
        f"at most {max(memory):.0f} MB over {each * ROUNDS} changes to {len(files)} files; memory "
        f"grew by {growth - 1:.1%} in the last half (budget {MOST_GROWTH - 1:.0%})"
    )
    return int(growth > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
