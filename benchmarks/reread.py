#!/usr/bin/env python3
"""How much `--since` lists to reread on real commits, and how much a review has to read."""

from __future__ import annotations

import argparse
import json
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import dropwhile, groupby, islice
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

from measuring import git

from skillcheck.engine import Session
from skillcheck.engine.request import Request
from skillcheck.engine.reviewing import open_review
from skillcheck.model import Result
from skillcheck.report.review.guide import REPLY
from skillcheck.report.review.prompt import Prompter
from skillcheck.report.wording import reread_lines
from skillcheck.review.replies import spelled_out

FEW = 5


class Reading(NamedTuple):
    passages: int
    characters: int


@contextmanager
def checkout(clones: Path, name: str) -> Iterator[Path]:
    source = clones.resolve() / name
    source = source / "repo" if (source / "repo/HEAD").exists() else source
    if not source.is_dir():
        raise SystemExit(f"there is no clone at {source}")
    with tempfile.TemporaryDirectory() as folder:
        tree = Path(folder, name.partition("+")[2])
        git(Path(folder), "clone", "-q", "--shared", "--no-checkout", str(source), tree.name)
        git(tree, "commit-graph", "write", "--reachable", "--changed-paths")  # a quicker blame
        yield tree


def switch(tree: Path, commit: str) -> None:
    """git fails if the clone lacks some very large blob, but checks out the rest."""
    subprocess.run(["git", "checkout", "-qf", "--detach", commit], cwd=tree, capture_output=True)
    if git(tree, "rev-parse", "HEAD") != git(tree, "rev-parse", commit):
        raise SystemExit(f"cannot check out {commit} in {tree.name}")


def last_commit(session: Session, tree: Path, files: Iterable[str] = ()) -> Result:
    paths = tuple(str(tree / file) for file in sorted(files))
    return session.verify(Request(repo=tree, paths=paths, since="HEAD~"))


def review(session: Session, tree: Path) -> Reading:
    """Measures the prompts that `--with` would send, and answers that every passage holds."""
    with open_review(session, Request(repo=tree)) as run:
        prompter = Prompter(run.state, run.locator, run.roots)
        size = sum(len(prompter.prompt(batch, REPLY)) for batch in run.batches())
        names = [{"id": name.id, "is": "external"} for name in run.names]
        run.record(spelled_out({"holds": [p.id for p in run.passages], "names": names}))
        return Reading(len(run.passages), size)


def show(tree: Path, commit: str, result: Result) -> None:
    title = git(tree, "log", "-1", "--format=%h %s", commit).strip()
    print(
        f"  {len(result.reread)} listed: {title}", *reread_lines(result), sep="\n    ", flush=True
    )


def share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({part / max(whole, 1):.0%})"


def noise(listed: list[int]) -> str:
    return (
        f"list nothing: {share(listed.count(0), len(listed))}; "
        f"at most {FEW}: {share(sum(count <= FEW for count in listed), len(listed))}; "
        f"most: {max(listed, default=0)}"
    )


def spread(values: list[int]) -> str:
    ninth = sorted(values)[(len(values) * 9 - 1) // 10]
    return f"median {median(values):,.0f}, mean {mean(values):,.1f}, nine in ten at most {ninth:,}"


def commits_of(arguments: argparse.Namespace, pin: str) -> Iterator[tuple[Session, Path]]:
    """One checkout at each of the pin's last commits in turn, after the one before them."""
    name, _, last = pin.partition("@")
    with checkout(arguments.clones, name) as tree, Session() as session:
        line = git(tree, "rev-list", "--first-parent", f"-{arguments.count + 1}", last or "HEAD")
        for commit in reversed(line.split()):
            switch(tree, commit)
            yield session, tree


def measure_noise(arguments: argparse.Namespace) -> None:
    listed: list[int] = []
    for pin in arguments.pins:
        own = []
        for session, tree in islice(commits_of(arguments, pin), 1, None):
            result = last_commit(session, tree)
            if result.summary.passages:  # a commit without instruction files would flatter
                own.append(len(result.reread))
            if arguments.verbose:
                show(tree, "HEAD", result)
        print(f"{pin}: {noise(own)}", flush=True)
        listed += own
    print(noise(listed))


def measure_cost(arguments: argparse.Namespace) -> None:
    later: list[Reading] = []
    for pin in arguments.pins:
        readings = (review(*state) for state in commits_of(arguments, pin))
        first, *own = [*dropwhile(lambda r: not r.passages, readings)] or [Reading(0, 0)]
        print(f"{pin}: first review: {first.passages:,} passages, {first.characters:,} characters")
        if arguments.verbose:
            print("  then:", *(reading.passages for reading in own), flush=True)
        later += own
    if later:
        print(f"each of {len(later)} later commits:")
        print("  passages:", spread([reading.passages for reading in later]))
        print("  characters:", spread([reading.characters for reading in later]))


def forget(tree: Path, commit: str, files: set[str]) -> None:
    """Makes the commit again, with these instruction files as they were before it."""
    switch(tree, commit)
    git(tree, "checkout", "-q", f"{commit}~", "--", *files)
    content = git(tree, "write-tree", "--missing-ok").strip()
    again = git(tree, "commit-tree", content, "-p", f"{commit}~", "-m", "Change the code")
    git(tree, "reset", "-q", "--soft", again.strip())


def fate(result: Result, file: str, line: int) -> tuple[int, str]:
    """The first line of the passage that holds this line, and what the run says of it."""
    spans = (range(p.line, p.end_line + 1) for p in result._passages if p.file == file)
    lines = next((span for span in spans if line in span), range(line, line + 1))
    findings = (f for f in result.findings if f.file == file and f.severity != "note")
    if any(place.line in lines for finding in findings for place in (finding, *finding.also)):
        return lines[0], "caught"
    is_listed = any(passage.file == file and passage.line in lines for passage in result.reread)
    if is_listed:
        return lines[0], "listed"
    refuted = (c for c in result.claims if c.file == file and c.verdict == "refuted")
    return lines[0], "older" if any(claim.line == line for claim in refuted) else "missed"


def measure_replays(arguments: argparse.Namespace) -> None:
    listed: list[int] = []
    fates: dict[tuple[str, str, int], str] = {}
    for path in arguments.replays:
        recorded = json.loads(path.read_text(encoding="utf-8"))
        name = recorded["repo"].replace("/", "+")
        with checkout(arguments.clones, name) as tree, Session() as session:
            for commit, group in groupby(recorded["edits"], key=lambda edit: edit["commit"]):
                edits = list(group)
                files = {edit["file"] for edit in edits}
                forget(tree, commit, files)
                result = last_commit(session, tree, files if arguments.edited else ())
                listed.append(len(result.reread))
                if arguments.verbose:
                    show(tree, commit, result)
                for edit in edits:
                    line, outcome = fate(result, edit["file"], edit["line"])
                    fates[commit, edit["file"], line] = outcome
                    if arguments.verbose:
                        print(f"    {outcome}: {name} {edit}", flush=True)
    outcomes = list(fates.values())
    caught, also_listed = outcomes.count("caught"), outcomes.count("listed")
    print(noise(listed))
    print(
        f"edited passages caught or listed: {share(caught + also_listed, len(outcomes))}; "
        f"{caught} caught, {also_listed} listed, {outcomes.count('older')} with an older finding"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="has each as OWNER+NAME or OWNER+NAME/repo")
    parser.add_argument("-v", "--verbose", action="store_true", help="show each commit")
    modes = parser.add_subparsers(required=True, dest="mode")
    for name, measure, about in (
        ("noise", measure_noise, "what consecutive commits list"),
        ("cost", measure_cost, "what a first review reads, and one after each further commit"),
    ):
        mode = modes.add_parser(name, help=about)
        mode.add_argument("pins", nargs="+", metavar="OWNER+NAME@LAST_COMMIT")
        mode.add_argument("--count", type=int, default=25, help="commits of each (default: 25)")
        mode.set_defaults(measure=measure)
    replays = modes.add_parser("replays", help="make commits again without their edits to the text")
    replays.add_argument(
        "replays",
        type=Path,
        nargs="+",
        help='files of {"repo", "edits": [{"commit", "file", "line"}]}',
    )
    replays.add_argument("--edited", action="store_true", help="check only the edited files")
    replays.set_defaults(measure=measure_replays)
    arguments = parser.parse_args()
    arguments.measure(arguments)


if __name__ == "__main__":
    main()
