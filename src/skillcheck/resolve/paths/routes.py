"""Every way to read a written path: in which tree, and from which folders."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass, replace
from urllib.parse import unquote, urlsplit

from skillcheck.codebase.absences import Absence, is_ignored, why_absent
from skillcheck.codebase.paths import parents
from skillcheck.codebase.project import plain_name, project_names
from skillcheck.codebase.reads import FILE, remembered
from skillcheck.codebase.source import SourceFile
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.discovery import link_path
from skillcheck.instructions.document import Block, Document
from skillcheck.instructions.references import Form, Reference
from skillcheck.instructions.shapes import ROOT_VARIABLE
from skillcheck.plumbing import globs
from skillcheck.resolve.context import Context
from skillcheck.resolve.results import Reason, Unknown
from skillcheck.resolve.roots import is_missing_root, is_own_root, root_aliases, subjects, trees

_MOST_FILES = 50


@dataclass(frozen=True)
class Route:
    """`rest` is the written path without its `prefix`, such as `$ROOT/`.

    An `anchored` path starts at one of `bases`; any other may also be the end of a longer one.
    A `tentative` route can confirm a path, but its failure proves little.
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
        rest = self.rest
        while rest.startswith(("./", "../")):
            rest = rest.partition("/")[2]
        return rest.rstrip("/")

    def strictly(self) -> list[str]:
        return next(filter(None, (existing(self.tree, path) for path in self.candidates)), [])

    def matches(self) -> list[str]:
        found = self.strictly()
        return found if found or self.anchored else self.tree.paths.ending_in(self.suffix)


def existing(tree: Tree, path: str, *, literally: bool = False) -> list[str]:
    """What a path from the root names, through symlinks too."""
    look_up = tree.paths.literal if literally else tree.paths.exact
    found = look_up(path)
    if not found and not tree.snapshot.symlinks.isdisjoint(parents(path)):
        real = tree.snapshot.real_path(path)
        return [] if real is None else look_up(real)
    return found


def skill_folder(tree: Tree, document: Document) -> str | None:
    folders = parents(document.path)
    return next((f for f in folders if tree.paths.is_file(posixpath.join(f, "SKILL.md"))), None)


def routes(context: Context, block: Block, path: str, folder: str = "") -> list[Route] | Unknown:
    """The routes of a path that starts in a folder, or the reason why it has none here."""
    if folder[:1] in ("$", "/", "~") and path[0] not in "$/~":
        folder = folder.rstrip("/")
        rooted = _rooted(context, block, f"{folder}/{path}", len(folder) + 1)
        plain = _relative(context, block, path, "", tentative=True)
        return plain if isinstance(rooted, Unknown) else [*rooted, *plain]
    if path[0] in "$/~":
        return _rooted(context, block, path)
    return _relative(context, block, path, folder)


def _rooted(context: Context, block: Block, path: str, unwritten: int = 0) -> list[Route] | Unknown:
    def below(tree: Tree, start: int, *bases: str, tentative: bool = False) -> list[Route]:
        rest, prefix = path[start:].lstrip("/"), path[unwritten : start + 1]
        return [Route(tree, rest or ".", bases or ("",), prefix, bool(bases), tentative)]

    variable = ROOT_VARIABLE.match(path)
    name, start = (variable[1], variable.end()) if variable else ("", 0)
    for alias, root in root_aliases(context).items():
        if f"{path}/".startswith(f"{alias.rstrip('/')}/"):
            name, start = root, len(alias.rstrip("/"))
    home, above = context.home, tuple(parents(block.document.path))
    if name in context.roots:
        return below(context.roots[name], start, "")
    if name.endswith("SKILL_DIR"):
        return below(home, start, skill_folder(home, block.document) or above[0])
    if name == "CLAUDE_PLUGIN_ROOT":
        marks = home.packs["agents.plugin-marks"]
        plugins = [f for f in above if any(home.paths.literal(posixpath.join(f, m)) for m in marks)]
        return below(home, start, *(plugins[:1] or above), tentative=not plugins)
    if name and is_own_root(context, name):
        return below(context.main, start, "", tentative=name != "CLAUDE_PROJECT_DIR")
    if name and is_missing_root(context, name):
        return Unknown(Reason.ROOT_NOT_GIVEN, name)
    host, is_installed, rest = path.partition("/skills/")
    if is_installed and rest and "/." in host:
        return below(home, len(host) + len("/skills"), tentative=True)
    for tree in trees(context, block):
        outer, checkout, rest = path.partition(f"/{tree.snapshot.root.name}/")
        if rest and "/." not in outer:
            return below(tree, len(outer + checkout) - 1, "", tentative=True)
    if path[0] == "/" and existing(context.main, path.strip("/")):
        return below(context.main, 0, "")
    return Unknown(Reason.OUTSIDE)


def _relative(
    context: Context, block: Block, path: str, folder: str, tentative: bool = False
) -> list[Route]:
    found = []
    about = subjects(context, block)
    for tree in trees(context, block):
        bases = tuple(parents(block.document.path)) if tree is context.home else ("",)
        unsure = tentative or (tree not in about and tree is not context.home)
        if folder not in ("", "."):
            first, _, inner = folder.partition("/")
            moved_to = [posixpath.join(base, folder) for base in bases]
            moved_to += [inner] if plain_name(first) in project_names(tree) else []
            is_real = any(existing(tree, posixpath.normpath(base).strip(".")) for base in moved_to)
            found.append(Route(tree, path, tuple(moved_to), anchored=True, tentative=unsure))
            unsure = unsure or not is_real
        found.append(Route(tree, path, bases, tentative=unsure))
        first, _, inner = path.partition("/")
        if inner and first.lower() == tree.snapshot.root.name.lower():
            is_unsure = tree.paths.is_folder(first) or tree not in about
            found.append(Route(tree, inner, ("",), f"{first}/", True, is_unsure))
        if first.startswith(".") and inner.startswith("skills/") and tree is context.home:
            # A skill may cite its own files by the path at which a host installs them.
            found.append(Route(tree, inner, ("",), f"{first}/", tentative=True))
    return found


def why_rightly_absent(ways: list[Route] | Unknown) -> Absence | None:
    for route in () if isinstance(ways, Unknown) else ways:
        for base in route.bases:
            # Where `.claude/*` is ignored, any path would be, if it were read from there.
            is_open = not route.anchored and base and is_ignored(route.tree, f"{base}/anything")
            for candidate in () if is_open else replace(route, bases=(base,)).candidates:
                if absence := why_absent(route.tree, candidate):
                    return absence
    return None


def link_of(reference: Reference) -> str | None:
    """Where a reference leads, if it is the text of a link."""
    link = reference.mention and reference.mention.link
    return link.target.partition("#")[0] or None if link else None


@remembered
def files_meant(
    context: Context, block: Block, path: str, link: str | None = None
) -> tuple[Tree, list[SourceFile]] | None:
    """The files that a path may mean. Its link decides, or a fuller path in the document."""
    home = context.home
    if link and "://" in link:
        target = own_web_path(home, link)
        path = target or ""
    else:
        target = link_path(block.document.path, link) if link else None
    if target is not None and home.paths.is_file(target):
        return home, [home.file(target)]
    found: dict[Tree, list[str]] = {}
    for written in filter(None, globs.expand_braces(path)):
        ways = routes(context, block, written)
        for route in [] if isinstance(ways, Unknown) else ways:
            # A bare name fits each file of that name, wherever the nearest one is.
            namesakes = route.tree.paths.ending_in(written) if "/" not in written else []
            if files := list(filter(route.tree.paths.is_file, route.matches() + namesakes)):
                found.setdefault(route.tree, []).extend(dict.fromkeys(files))
                break
    for tree, files in found.items():
        spelt_out = _full_paths(context, block.document)
        preferred = [file for file in files if file in spelt_out] if "{" not in path else []
        return tree, [tree.file(file) for file in (preferred or files)[:_MOST_FILES]]
    return None


@remembered
def _full_paths(context: Context, document: Document) -> set[str]:
    context.memory.record(FILE, document.path)
    return {path.name for path in context.reading(document).of_form(Form.PATH) if "/" in path.name}


def own_web_path(tree: Tree, url: str) -> str | None:
    """The path in a web address of this very repository, on its moving default branch."""
    repo = tree.snapshot.repo
    try:
        address = urlsplit(url).path.replace("/-/", "/").replace("/tree/", "/blob/", 1)
    except ValueError:
        return None
    project, _, rest = address.partition("/blob/")
    branch, _, path = rest.partition("/")
    if repo is None or not path or branch not in ("main", "master", "HEAD"):
        return None
    remotes = (
        r.lower().replace(":", "/").rstrip("/").removesuffix(".git") for r in repo.remote_urls
    )
    is_ours = any(remote.endswith(project.lower()) for remote in remotes)
    return unquote(path).rstrip("/") if is_ours else None
