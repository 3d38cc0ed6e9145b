"""Running a command and taking its cost, children included."""

from __future__ import annotations

import os
import subprocess
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

PATIENCE_SECONDS = 120
UNIT = ["git", "grep", "-c", "-w", "zzzz"]
# Memory counts as flat if the last half of a series needs at most this much more than the first.
MOST_GROWTH = 1.05


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    megabytes: float
    stopped: bool


def git(folder: Path, *arguments: str) -> str:
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.org"]
    command = ["git", *identity, *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def resident_megabytes(process: Path) -> float:
    pages = int((process / "statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def measure(command: list[str], folder: Path) -> Cost:
    started = time.monotonic()
    process = subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    timer = threading.Timer(PATIENCE_SECONDS, process.kill)
    timer.start()
    _, status, usage = os.wait4(process.pid, 0)
    timer.cancel()
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode > 1:
        raise SystemExit(f"{' '.join(command)} exited with {process.returncode} in {folder}")
    cpu, wall = usage.ru_utime + usage.ru_stime, time.monotonic() - started
    return Cost(cpu, wall, usage.ru_maxrss / 1024, process.returncode < 0)


def measure_with_unit(
    command: list[str], folder: Path, repeat: int, prepare: Callable[[], object] = lambda: None
) -> tuple[float, Cost]:
    """U's CPU time and the run's cost, for the pair with the median ratio.

    The two take turns, since a shared machine's speed drifts from minute to minute.
    """
    pairs = []
    for _ in range(repeat):
        prepare()
        pairs.append((measure(UNIT, folder).cpu, measure(command, folder)))
    return sorted(pairs, key=lambda pair: pair[1].cpu / pair[0])[repeat // 2]
