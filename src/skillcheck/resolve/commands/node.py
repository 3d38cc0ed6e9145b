"""The scripts and workspaces that npm, pnpm, yarn and bun are given."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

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
from skillcheck.resolve.commands.command import (
    Answer,
    Command,
    Doubt,
    Line,
    Manifest,
    answers,
    split,
)
from skillcheck.resolve.results import Found, NotIn, Reason, Unknown

_NAMES = ("package.json",)
_RUN = ("run", "run-script")
_SELECTS = ("--workspace", "--filter", "-F", "-w")


def package_manager(command: Command) -> Iterator[Answer]:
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
        chosen = list(_select(command, manifest, selector))
        yield from chosen
        found = chosen[0].resolution if chosen else None
        if chosen and not isinstance(found, Found):
            return
        if isinstance(found, Found) and not selectors[1:]:
            manifest = Manifest(found.place.tree, found.place.path, is_certain=True)
        else:
            is_everywhere = True
    script = _script(command, words)
    if script is None or line.has("--if-present", "-g", "--global"):
        return
    if is_everywhere and manifest:
        results = answers(command.look_up_ours(manifest.tree, script, _all_scripts), script)
    else:
        results = command.in_manifest(manifest, _NAMES, script, node_scripts)
    runs_programs = command.program in ("yarn", "bun") or words[0] is script
    yield from (_excused(command, answer, runs_programs) for answer in results)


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


def _select(command: Command, manifest: Manifest | None, selector: Token) -> Iterator[Answer]:
    """Nothing for a pattern, or for a folder that holds several packages."""
    name = Token(selector.text.removeprefix("./"), selector.start + 2 * (selector.text[:2] == "./"))
    if manifest is None or not command.is_name(name, "-_./@"):
        return
    folder = joined(posixpath.dirname(manifest.path), name.text)
    result = command.look_up_ours(manifest.tree, name, node_packages)
    if isinstance(result, Found) or not manifest.tree.paths.is_folder(folder):
        yield from answers(result, name)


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


def _excused(command: Command, answer: Answer, runs_programs: bool) -> Answer:
    """A name that is no script may be the tool's own, or a file or a program that it runs."""
    result, name, tree = answer.resolution, answer.name.text, command.tree
    if isinstance(result, Found | Unknown):
        return answer
    if name in ("env", "restart") or (name == "start" and tree.paths.ending_in("server.js")):
        return answer._replace(resolution=Unknown(Doubt.OWN_OF_TOOL, command.program))
    if not runs_programs or command.program == "npm":
        return answer
    is_file = command.program == "bun" and ("." in name or tree.paths.by_stem(name))
    if is_file or may_be_program(tree, name):
        why = "it may be a file, or the program of a dependency"
        return answer._replace(resolution=Unknown(Reason.OPEN_SCOPE, why))
    if isinstance(result, NotIn) and ":" not in name and dependencies(tree):
        return answer._replace(resolution=result._replace(is_doubtful=True))
    return answer
