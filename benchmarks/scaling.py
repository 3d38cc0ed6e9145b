#!/usr/bin/env python3
"""Cost on a made-up repository, then with ten times the documents, the code, and both."""

from __future__ import annotations

import argparse
import shutil
import tempfile
from pathlib import Path

from measuring import git, measure

DOCUMENTS, MODULES, FUNCTIONS = 20, 300, 100


def module(number: int) -> str:
    body = 'def press_{0}_{1}(depth=4):\n    return os.environ.get("ORCHARD_{0}_{1}", "1")\n\n\n'
    return "import os\n\n\n" + "".join(body.format(number, index) for index in range(FUNCTIONS))


def document(number: int, modules: int) -> str:
    lines = [f"# Skill {number}"]
    for index in range(30):
        target = (number * 30 + index) * 7 % modules
        lines.append(
            f"- `press_{target}_0()` is in `orchard/part_{target}.py:4`. "
            f"`ORCHARD_{target}_1` defaults to `1`. See also `other_name_{number}_{index}`."
        )
    return "\n".join(lines) + "\n"


def build(tree: Path, documents: int, modules: int) -> None:
    files = {f"orchard/part_{number}.py": module(number) for number in range(modules)}
    files |= {f"skills/s{n}/SKILL.md": document(n, modules) for n in range(documents)}
    for name, text in files.items():
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).write_text(text)
    git(tree, "init", "-q")
    git(tree, "add", "-A")
    git(tree, "commit", "-qm", "Start")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--command", default=shutil.which("skillcheck") or "skillcheck")
    command = [
        "env",
        "SKILLCHECK_NO_CACHE=1",
        str(Path(parser.parse_args().command).absolute()),
        "verify",
    ]
    print("| Documents | Modules | CPU (s) | Peak (MB) |\n|---|---|---|---|")
    for documents, modules in ((1, 1), (10, 1), (1, 10), (10, 10)):
        with tempfile.TemporaryDirectory() as folder:
            tree = Path(folder, "orchard")
            build(tree, DOCUMENTS * documents, MODULES * modules)
            cost = measure(command, tree)
        print(
            f"| {DOCUMENTS * documents} | {MODULES * modules} "
            f"| {cost.cpu:.1f} | {cost.megabytes:.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
