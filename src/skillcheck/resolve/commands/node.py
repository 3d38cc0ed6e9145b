"""The scripts and workspaces that npm, pnpm, yarn and bun are given."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from functools import partial

from skillcheck.codebase.commands.manifests import joined, united
from skillcheck.codebase.commands.node import (
    dependencies,
    may_be_program,
    node_packages,
    node_scripts,
)
from skillcheck.codebase.project import files_named
from skillcheck.codebase.scopes import Scope
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Token
from skillcheck.resolve.commands.command import Command, Line, Manifest, after, split
from skillcheck.resolve.commands.words import Word
from skillcheck.resolve.results import Reason, Unknown

_NAMES = ("package.json",)
_RUN = ("run", "run-script")
_SELECTS = ("--workspace", "--filter", "-F", "-w")


def package_manager(command: Command) -> Iterator[Word]:
    line = _own_words(command)
    selectors, words = line.values(*_SELECTS), line.plain
    if command.program == "yarn" and words[1:] and words[0].text == "workspace":
        selectors, words = [words[1]], words[2:]
    folder = line.value("--prefix", "-C", "--dir", "--cwd")
    manifest = command.manifest(_NAMES, folder, upwards=True)
    if manifest is None and (folder or selectors):
        return
    is_everywhere = line.has("-r", "--recursive", "--workspaces", "-w") and not selectors
    for selector in selectors:
        package = _selected(command, manifest, selector)
        member = package and package.member
        yield from [package] if package else []
        if package and not member:
            return
        if package and member and not selectors[1:]:
            manifest = Manifest(package.tree, member.path, is_certain=True)
        else:
            is_everywhere = True
    script = _script(command, words)
    if script is None or line.has("--if-present", "-g", "--global"):
        return
    if is_everywhere and manifest:
        bindings = iter([Word(script, manifest.tree, _all_scripts)])
    else:
        bindings = command.in_manifest(manifest, _NAMES, script, node_scripts)
    runs_programs = command.program in ("yarn", "bun") or words[0] is script
    runs_programs = runs_programs and command.program != "npm"
    # A dependency may name its program as it likes, but hardly with a colon.
    is_doubtful = runs_programs and ":" not in script.text and bool(dependencies(command.tree))
    provider = partial(_provider, command, script.text, runs_programs)
    yield from (b._replace(provider=provider, is_doubtful=is_doubtful) for b in bindings)


def _own_words(command: Command) -> Line:
    """npm reads its options anywhere; the others hand what follows the script to the script."""
    valued = {*command.context.packs["options.node"], *(["-w"] * (command.program == "npm"))}
    words = [w._replace(text="--workspaces") if w.text == "-ws" else w for w in command.words]
    line = split(words, valued)
    if command.program == "npm" or not line.plain:
        return line
    first = line.plain[0].text
    before_script = 1 if first in _RUN else 3 if first == "workspace" else 0
    last = line.plain[min(before_script, len(line.plain) - 1)]
    return split([word for word in words if word.start <= last.start], valued)


def _selected(command: Command, manifest: Manifest | None, selector: Token) -> Word | None:
    """None for a pattern, or for a folder that holds several packages."""
    name = after(selector, 2 if selector.text.startswith("./") else 0)
    if manifest is None or not command.is_name(name, "-_./@"):
        return None
    package = Word(name, manifest.tree, node_packages)
    folder = joined(posixpath.dirname(manifest.path), name.text)
    return package if package.member or not manifest.tree.paths.is_folder(folder) else None


def _script(command: Command, words: list[Token]) -> Token | None:
    first = words[0].text if words else ""
    if first in _RUN:
        script = next(iter(words[1:]), None)
    elif command.program == "npm":
        script = words[0] if first in ("test", "start") else None
    else:
        is_own = first in command.context.packs["programs.node-commands"]
        is_own = is_own or (command.program == "bun" and first in ("test", "build"))
        script = None if is_own or not words else words[0]
    return script if script and command.is_name(script) else None


def _all_scripts(tree: Tree) -> Scope | None:
    return united("the workspace", (node_scripts(tree, p) for p in files_named(tree, *_NAMES)))


def _provider(command: Command, name: str, runs_programs: bool) -> Unknown | None:
    """A name that is no script may be the tool's own, or a file or a program that it runs."""
    tree = command.tree
    if name in ("env", "restart") or (name == "start" and tree.paths.ending_in("server.js")):
        return Unknown(Reason.OWN_OF_TOOL, command.program)
    is_file = command.program == "bun" and ("." in name or tree.paths.by_stem(name))
    if runs_programs and (is_file or may_be_program(tree, name)):
        return Unknown(Reason.OPEN_SCOPE, "it may be a file, or the program of a dependency")
    return None
