"""Writes the lists of rules/names/ from the toolchains on PATH: `python scripts/standard_names go`.

With no argument it writes them all. Python's list describes the interpreter that runs this.
"""

import argparse
from pathlib import Path

import c_names
import go_names
import javascript_names
import python_names
import rust_names
import tool_names
from groups import as_pack

LISTS = {
    "python": python_names.groups,
    "c": c_names.groups,
    "javascript": javascript_names.groups,
    "rust": rust_names.groups,
    "go": go_names.groups,
    "cmake": tool_names.cmake,
    "shell": tool_names.shell,
    "git": tool_names.git,
}
FOLDER = Path(__file__).resolve().parents[2] / "rules" / "names"

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("lists", nargs="*", metavar="LIST", help=", ".join(LISTS))
chosen = parser.parse_args().lists or list(LISTS)
if unknown := set(chosen) - set(LISTS):
    parser.error(f"no such list: {', '.join(sorted(unknown))}")
for name in chosen:
    groups = list(LISTS[name]())
    (FOLDER / f"{name}.toml").write_text(as_pack(name, groups), encoding="utf-8")
    print(f"{name}: {sum(len(group.names) + len(group.modules) for group in groups)} entries")
