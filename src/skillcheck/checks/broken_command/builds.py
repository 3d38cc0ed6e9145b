"""Make targets, CMake options, extras, dependency groups and package.json scripts."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from itertools import pairwise

from skillcheck.codebase.commands.targets import MAKEFILES, Targets, cmake_use, make_targets
from skillcheck.codebase.project import dig
from skillcheck.codebase.tree import Tree
from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.outcome import Outcome, Proof, refuted, seen, unknown, verified
from skillcheck.inquiry.places import places
from skillcheck.inquiry.python import lost_from
from skillcheck.instructions.claims import CommandClaim, Token
from skillcheck.instructions.shapes import is_stand_in
from skillcheck.plumbing.phrases import closest, listed

_WORD = re.compile(r"[A-Za-z][\w:-]*")
_MOST_FILES = 50


def _manifests(
    claim: CommandClaim, inquiry: Inquiry, *names: str, folder: str = ""
) -> tuple[Tree, list[str]]:
    """The build file that the command meets, then all others of its kind.

    Text often leaves out a `cd`, so a name that any of them has is never refuted.
    """
    folder = posixpath.join(claim.folder, folder).rstrip("/")
    for name in names:
        readings = places(inquiry, claim.block, name, folder)
        for place in [] if isinstance(readings, str) else readings:
            is_there = place.anchored or folder in ("", ".")
            if is_there and not place.tentative and (found := place.strictly()):
                return place.tree, [found[0], *place.tree.project.files(*names)[:_MOST_FILES]]
    return inquiry.main, []


def _lacks(
    claim: CommandClaim,
    inquiry: Inquiry,
    tree: Tree,
    path: str,
    what: str,
    word: Token,
    known: list[str],
) -> Outcome:
    evidence = seen(tree, f"the nearest there are {listed(closest(word.text, known, 4))}", path)
    lost = lost_from(inquiry, claim, tree, path, word.text)
    return refuted(Proof.CLOSED_SET, f"{path} has no {what} {word.text}.", evidence, lost, at=word)


def _targets(_: Inquiry, tree: Tree, path: str) -> Targets:
    return make_targets(tree, path)


def make(claim: CommandClaim, inquiry: Inquiry, words: list[Token]) -> Iterator[Outcome]:
    texts = [word.text for word in words]
    if any(re.match(r"-f|--(?:make)?file|--directory|-C.", text) for text in texts) or texts[
        -1:
    ] == ["-C"]:
        return
    folder = texts[texts.index("-C") + 1] if "-C" in texts else ""
    tree, files = _manifests(claim, inquiry, *MAKEFILES, folder=folder)
    for before, word in zip(["", *texts], words, strict=False):
        if not files or before == "-C" or not _WORD.fullmatch(word.text) or is_stand_in(word.text):
            continue
        each = [inquiry.once(_targets, tree, path) for path in files]
        if found := next(filter(None, (targets.find(word.text) for targets in each)), None):
            yield verified(seen(tree, "the target", *found), at=word)
        elif each[0].is_open or tree.paths.ending_in(word.text):
            yield unknown("the makefile computes some of its targets", at=word)
        else:
            known = [name for name in each[0].places if _WORD.fullmatch(name)]
            yield _lacks(claim, inquiry, tree, files[0], "target", word, known)


def cmake(claim: CommandClaim, inquiry: Inquiry, words: list[Token]) -> Iterator[Outcome]:
    tree = inquiry.subjects(claim.block)[0]
    for word in words if "CMakeLists.txt" in tree.paths.files else ():
        found = re.match(r"-D([A-Za-z]\w+)", word.text)
        if found is None or found[1].startswith(tuple(inquiry.packs["programs.cmake-prefixes"])):
            continue
        option = Token(found[1], word.start + 2)
        if use := cmake_use(tree, option.text):
            yield verified(seen(tree, "used", *use), at=option)
            continue
        prefix = option.text.partition("_")[0] + "_"
        is_ours = tree.project.is_named_in(option.text) and not option.text.endswith(
            ("_DIR", "_ROOT")
        )
        family = (
            [name for name in tree.words.starting_with(prefix)[:200] if cmake_use(tree, name)]
            if is_ours
            else []
        )
        if len(family) >= 2 and not tree.namespaces.builder_of(option.text):
            yield _lacks(claim, inquiry, tree, "CMakeLists.txt", "option", option, family)
        else:
            yield unknown("it may be an option of CMake or of a dependency", at=option)


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def install(claim: CommandClaim, inquiry: Inquiry, words: list[Token]) -> Iterator[Outcome]:
    tree, files = _manifests(claim, inquiry, "pyproject.toml")
    if not files:
        return
    wanted: list[tuple[str, Token]] = []
    for before, word in pairwise(words):
        if local := re.fullmatch(r"\.[\"']?\[([\w,. -]+)\][\"']?", word.text):
            names = re.finditer(r"[\w.-]+", local[1])
            wanted += [
                ("extra", Token(n[0], word.start + local.start(1) + n.start())) for n in names
            ]
        elif (
            before.text in ("--extra", "--group")
            and _WORD.fullmatch(word.text)
            and words[0].text != "add"
        ):
            wanted.append((before.text[2:], word))
    for kind, word in wanted:
        keys = ("project", "optional-dependencies") if kind == "extra" else ("dependency-groups",)
        known = [name for path in files for name in dig(tree.project.table(path), *keys)]
        project = dig(tree.project.table(files[0]), "project")
        if _normal(word.text) in map(_normal, known):
            yield verified(seen(tree, "declared", files[0]), at=word)
        elif (
            not project
            or "optional-dependencies" in str(project.get("dynamic"))
            or (kind, word.text) == ("group", "dev")
        ):
            yield unknown("the build decides which there are", at=word)
        elif not is_stand_in(word.text):
            yield _lacks(claim, inquiry, tree, files[0], kind, word, known)


def package_script(claim: CommandClaim, inquiry: Inquiry, words: list[Token]) -> Iterator[Outcome]:
    """Only `run NAME` is checked: without `run`, a name may be the tool's own command."""
    if (
        len(words) < 2
        or words[0].text not in ("run", "run-script")
        or not _WORD.fullmatch(words[1].text)
    ):
        return
    tree, files = _manifests(claim, inquiry, "package.json")
    name = words[1]
    tables = {path: tree.project.table(path) for path in files}
    holder = next(
        (path for path, table in tables.items() if name.text in dig(table, "scripts")), None
    )
    if holder:
        yield verified(seen(tree, "declared", holder), at=name)
    elif files and tables[files[0]] and not is_stand_in(name.text):
        # Unlike npm, the others also run a dependency's program.
        dependencies = (
            f"{dig(tables[files[0]], 'devDependencies')} {dig(tables[files[0]], 'dependencies')}"
        )
        if claim.words[0].text == "npm" or name.text not in dependencies:
            yield _lacks(
                claim,
                inquiry,
                tree,
                files[0],
                "script",
                name,
                list(dig(tables[files[0]], "scripts")),
            )
