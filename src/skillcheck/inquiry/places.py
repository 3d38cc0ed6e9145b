"""Every reading of a written path: in which tree, and from which folders."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass
from urllib.parse import unquote

from skillcheck.codebase.paths import parents
from skillcheck.codebase.source import SourceFile
from skillcheck.codebase.tree import Tree
from skillcheck.inquiry.context import Inquiry
from skillcheck.instructions.claims import PathClaim
from skillcheck.instructions.document import Block, Document
from skillcheck.instructions.shapes import ROOT_VARIABLE
from skillcheck.plumbing import globs

NOT_GIVEN = "root not given: "


@dataclass(frozen=True)
class Place:
    """`rest` is the written path without its `prefix`, such as `$ROOT/`.

    An `anchored` path starts at one of `bases`; any other may also be the end of a longer one.
    A `tentative` reading can confirm a path, but its failure proves little.
    """

    tree: Tree
    rest: str
    bases: tuple[str, ...] = ("",)
    prefix: str = ""
    anchored: bool = False
    tentative: bool = False

    @property
    def candidates(self) -> list[str]:
        joined = (posixpath.normpath(posixpath.join(base, self.rest)) for base in self.bases)
        inside = ("" if path == "." else path for path in joined if path.split("/")[0] != "..")
        return list(dict.fromkeys(inside))

    @property
    def suffix(self) -> str:
        return re.sub(r"^(?:\.\.?/)+", "", self.rest).rstrip("/")

    def strictly(self) -> list[str]:
        return next(filter(None, (existing(self.tree, path) for path in self.candidates)), [])

    def matches(self) -> list[str]:
        found = self.strictly()
        return found if found or self.anchored else self.tree.paths.ending_in(self.suffix)


def existing(tree: Tree, path: str, *, literally: bool = False) -> list[str]:
    """What a path from the root names, through symlinks too."""
    look_up = tree.paths.literal if literally else tree.paths.exact
    found = look_up(path)
    if not found and any(above in tree.snapshot.symlinks for above in parents(path)):
        real = tree.snapshot.real_path(path)
        return [] if real is None else look_up(real)
    return found


def skill_folder(tree: Tree, document: Document) -> str | None:
    has_skill = (
        f for f in parents(document.path) if posixpath.join(f, "SKILL.md") in tree.paths.files
    )
    return next(has_skill, None)


def places(inquiry: Inquiry, block: Block, path: str, folder: str = "") -> list[Place] | str:
    """The readings of a path, or the reason why it has none here."""
    if folder[:1] in ("$", "/", "~") and path[0] not in "$/~":
        rooted = _rooted(
            inquiry, block, f"{folder.rstrip('/')}/{path}", len(folder.rstrip("/")) + 1
        )
        plain = _relative(inquiry, block, path, "", tentative=True)
        return plain if isinstance(rooted, str) else [*rooted, *plain]
    if path[0] in "$/~":
        return _rooted(inquiry, block, path)
    return _relative(inquiry, block, path, folder)


def _rooted(inquiry: Inquiry, block: Block, path: str, unwritten: int = 0) -> list[Place] | str:
    def below(tree: Tree, start: int, *bases: str, tentative: bool = False) -> list[Place]:
        rest, prefix = path[start:].lstrip("/"), path[unwritten : start + 1]
        anchored = bases != ("*",)
        return [Place(tree, rest or ".", bases if anchored else ("",), prefix, anchored, tentative)]

    variable = ROOT_VARIABLE.match(path)
    name, start = (variable[1], variable.end()) if variable else ("", 0)
    for alias, root in inquiry.all_aliases.items():
        if f"{path}/".startswith(f"{alias.rstrip('/')}/"):
            name, start = root, len(alias.rstrip("/"))
    above = tuple(parents(block.document.path))
    if name in inquiry.roots:
        return below(inquiry.roots[name], start, "")
    if name.endswith("SKILL_DIR"):
        return below(inquiry.home, start, skill_folder(inquiry.home, block.document) or above[0])
    if name == "CLAUDE_PLUGIN_ROOT":
        return below(inquiry.home, start, *above)
    if name and inquiry.is_own_root(name):
        return below(inquiry.main, start, "", tentative=name != "CLAUDE_PROJECT_DIR")
    if name and inquiry.is_missing_root(name):
        return NOT_GIVEN + name
    if installed := re.search(r"/\.\w+/skills(?=/.)", path):
        return below(inquiry.home, installed.end(), "*", tentative=True)
    for tree in inquiry.trees(block):
        if checkout := re.search(rf"/{re.escape(tree.snapshot.root.name)}(?=/.)", path):
            is_hidden = "/." in path[: checkout.start()]
            if not is_hidden:
                return below(tree, checkout.end(), "", tentative=True)
    if path[0] == "/" and existing(inquiry.main, path.strip("/")):
        return below(inquiry.main, 0, "")
    return "outside the repository"


def _relative(
    inquiry: Inquiry, block: Block, path: str, folder: str, tentative: bool = False
) -> list[Place]:
    found = []
    subjects = inquiry.subjects(block)
    for tree in inquiry.trees(block):
        bases = tuple(parents(block.document.path)) if tree is inquiry.home else ("",)
        unsure = tentative or (tree not in subjects and tree is not inquiry.home)
        if folder not in ("", "."):
            first, _, inner = folder.partition("/")
            moved_to = [posixpath.join(base, folder) for base in bases]
            moved_to += [inner] if first.lower().replace("-", "_") in tree.project.names else []
            is_real = any(existing(tree, posixpath.normpath(base).strip(".")) for base in moved_to)
            found.append(Place(tree, path, tuple(moved_to), anchored=True, tentative=unsure))
            unsure = unsure or not is_real
        found.append(Place(tree, path, bases, tentative=unsure))
        first, _, inner = path.partition("/")
        if inner and first.lower() == tree.snapshot.root.name.lower():
            is_package = first in tree.paths.folders
            found.append(
                Place(tree, inner, ("",), f"{first}/", True, is_package or tree not in subjects)
            )
    return found


def link_path(document: Document, target: str) -> str | None:
    """A link has one base: its file's folder, or the root after a leading slash."""
    path = unquote(re.sub(r"\\(?=[^\w\s])", "", target).partition("?")[0]).replace("\\", "/")
    base = "" if path.startswith("/") else posixpath.dirname(document.path)
    joined = posixpath.normpath(posixpath.join(base, path.lstrip("/")))
    return None if joined.split("/")[0] == ".." else "" if joined == "." else joined


def find_files(
    inquiry: Inquiry, block: Block, path: str, link: str | None
) -> tuple[Tree, list[SourceFile]] | None:
    """The files that a mention may mean. Its link decides, or a fuller path in the document."""
    if link and "://" in link:
        target = own_web_path(inquiry.home, link)
        path = target or ""
    else:
        target = link_path(block.document, link) if link else None
    if target is not None and target in inquiry.home.paths.files:
        return inquiry.home, [inquiry.home.file(target)]
    found: dict[Tree, list[str]] = {}
    for written in filter(None, globs.expand_braces(path)):
        readings = places(inquiry, block, written)
        for place in [] if isinstance(readings, str) else readings:
            if files := [match for match in place.matches() if match in place.tree.paths.files]:
                found.setdefault(place.tree, []).extend(files)
                break
    for tree, files in found.items():
        spelt_out = inquiry.once(_full_paths, block.document)
        preferred = [file for file in files if file in spelt_out] if "{" not in path else []
        return tree, [tree.file(file) for file in (preferred or files)[:50]]
    return None


def _full_paths(inquiry: Inquiry, document: Document) -> set[str]:
    return {claim.path for claim in inquiry.claims[document] if isinstance(claim, PathClaim)}


def own_web_path(tree: Tree, url: str) -> str | None:
    """The path in a web address of this very repository, on its moving default branch."""
    found = re.fullmatch(
        r"https?://[^/]+/(.+?)(?:/-)?/(?:blob|tree)/(?:main|master|HEAD)/([^?]+).*", url
    )
    repo = tree.snapshot.repo
    if found is None or repo is None:
        return None
    remotes = (remote.lower().rstrip("/").removesuffix(".git") for remote in repo.remote_urls)
    is_ours = any(
        remote.endswith((f"/{found[1].lower()}", f":{found[1].lower()}")) for remote in remotes
    )
    return unquote(found[2]).rstrip("/") if is_ours else None
