#!/usr/bin/env python3
"""Where two builds give different verdicts, on every claim of a folder of clones.

A build's claims are saved under a hash of its sources, so that a build runs once on each commit.
The exit status is 1 if a verdict differs.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from hashlib import sha1
from pathlib import Path
from typing import NamedTuple

from measuring import git

ABSENT = "-"
_FIND_PACKAGE = "from importlib.util import find_spec; print(find_spec('skillcheck').origin)"
_STRONGEST_FIRST = ("refuted", "verified", "unknown")


class Place(NamedTuple):
    file: str
    line: int
    column: int
    subject: str


class Outcome(NamedTuple):
    verdict: str = ABSENT
    rule: str = ""
    reason: str = ""


Claims = dict[Place, Outcome]


class Build:
    """An installed `skillcheck`, by the path of its command in a virtual environment."""

    def __init__(self, command: Path, work: Path) -> None:
        self.command = command.absolute()
        found = [str(self.command.with_name("python")), "-c", _FIND_PACKAGE]
        package = Path(subprocess.check_output(found, text=True).strip()).parent
        # An editable installation reads the rules from its checkout.
        folders = (package, package.parent.parent / "rules")
        digest = sha1(usedforsecurity=False)
        for path in sorted(path for folder in folders for path in folder.rglob("*")):
            if path.suffix in (".py", ".toml"):
                digest.update(path.name.encode() + path.read_bytes())
        self._saved = work / digest.hexdigest()[:12]

    def claims(self, tree: Path) -> Claims:
        saved = self._saved / f"{tree.name}@{git(tree, 'rev-parse', 'HEAD').strip()[:12]}.json"
        if not saved.exists():
            output = run_claims([str(self.command)], tree)
            saved.parent.mkdir(parents=True, exist_ok=True)
            partial = saved.with_suffix(f".{os.getpid()}")
            partial.write_text(output, encoding="utf-8")
            partial.replace(saved)
        return parse_claims(saved.read_text(encoding="utf-8"))


def run_claims(command: list[str], tree: Path) -> str:
    words = [*command, "claims", "--format", "json"]
    done = subprocess.run(words, cwd=tree, capture_output=True, text=True)
    if done.returncode > 1 or not done.stdout:
        sys.exit(f"{' '.join(words)} failed in {tree}:\n{done.stderr}")
    return done.stdout


def parse_claims(report: str) -> Claims:
    """Where several rules speak of one place, the strongest verdict counts."""
    rows = json.loads(report)["claims"]
    rows.sort(key=lambda row: (_STRONGEST_FIRST.index(row["verdict"]), row["rule"]), reverse=True)
    return {
        Place(*(row[key] for key in Place._fields)): Outcome(*(row[key] for key in Outcome._fields))
        for row in rows
    }


def differences(
    old: Claims, new: Claims, reasons: bool = False
) -> Iterator[tuple[Place, Outcome, Outcome]]:
    """A refuted claim also differs by its rule, and with `reasons` any claim by its words."""
    for place in sorted(old.keys() | new.keys()):
        was, now = old.get(place, Outcome()), new.get(place, Outcome())
        compared = 3 if reasons else 2 if was.verdict == "refuted" else 1
        if was[:compared] != now[:compared]:
            yield place, was, now


def work_trees(clones: Path, work: Path, only: list[str]) -> Iterator[Path]:
    """Each clone in the folder or one level down. A bare one is checked out at its HEAD."""
    for folder in sorted(clones.resolve().iterdir()):
        if not folder.is_dir() or (only and not any(text in folder.name for text in only)):
            continue
        for clone in (folder, *sorted(filter(Path.is_dir, folder.iterdir()))):
            if (clone / ".git").exists():
                yield clone
                break
            if (clone / "HEAD").is_file() and (clone / "objects").is_dir():
                tree = work / "trees" / folder.name
                if not tree.exists():
                    git(clone, "clone", "-q", "--shared", "--no-checkout", ".", str(tree))
                    # A mirror may lack some very large blobs; everything else is checked out.
                    subprocess.run(["git", "checkout", "-qf"], cwd=tree, capture_output=True)
                yield tree
                break


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="a folder of clones: NAME or NAME/repo")
    parser.add_argument("old", type=Path, help="one build's command: VENV/bin/skillcheck")
    parser.add_argument("new", type=Path, help="the other's")
    parser.add_argument(
        "--only", action="append", default=[], help="clones whose name contains this; repeatable"
    )
    parser.add_argument("--rule", default="", help="only claims of rules whose id contains this")
    parser.add_argument("--reasons", action="store_true", help="also compare rules and reasons")
    parser.add_argument("-v", action="store_true", help="list every difference, not only findings")
    parser.add_argument(
        "--work", type=Path, default=Path(tempfile.gettempdir(), "skillcheck-compare")
    )
    args = parser.parse_args()
    work = args.work.absolute()
    old, new = Build(args.old, work), Build(args.new, work)

    moves: Counter[tuple[str, str, str]] = Counter()
    claims = clones = 0
    for tree in work_trees(args.clones, work, args.only):
        before, after = old.claims(tree), new.claims(tree)
        claims, clones = claims + len(before.keys() | after.keys()), clones + 1
        for place, was, now in differences(before, after, args.reasons):
            if args.rule not in was.rule and args.rule not in now.rule:
                continue
            moves[now.rule or was.rule, was.verdict, now.verdict] += 1
            if args.v or "refuted" in (was.verdict, now.verdict):
                print(f"{tree.name}/{place.file}:{place.line} {place.subject!r}")
                for side, outcome in (("old", was), ("new", now)):
                    print(f"    {side}: {' '.join(outcome).strip()}", flush=True)
    if not clones:
        sys.exit(f"found no clone in {args.clones}")
    for (rule, was_verdict, now_verdict), count in sorted(moves.items()):
        print(f"{count:6} {rule}: {was_verdict} -> {now_verdict}")
    print(f"{moves.total()} of {claims} claims differ, in {clones} clones")
    return int(bool(moves))


if __name__ == "__main__":
    sys.exit(main())
