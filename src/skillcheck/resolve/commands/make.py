"""The goals of make and the recipes of just."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from functools import partial

from skillcheck.codebase.commands.cmake import uses_as_argument
from skillcheck.codebase.commands.manifests import joined
from skillcheck.codebase.commands.targets import (
    just_module,
    just_recipes,
    make_targets,
    pattern_for,
)
from skillcheck.codebase.scopes import Scope
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Token
from skillcheck.resolve.commands.cmake import targets
from skillcheck.resolve.commands.command import MANIFESTS, Command, Manifest, pieces
from skillcheck.resolve.commands.words import Word


def make(command: Command) -> Iterator[Word]:
    line = command.line("make")
    files = [file.text for file in line.values("-f", "--file", "--makefile")]
    if files[1:] or line.has("-E", "--eval", "-I", "--include-dir"):
        return
    folder = "/".join(folder.text for folder in line.values("-C", "--directory"))
    names = files or MANIFESTS["make"]
    manifest = command.manifest(names, folder)
    goals = [word for word in line.plain if command.is_name(word, "-_:./")]
    if manifest is None and (files or folder or command.reference.base):
        is_build = "build" in posixpath.join(command.reference.base, folder)
        yield from targets(command, goals) if is_build and not files else ()
        return
    given = [word.text.partition("=")[0] for word in line.plain if "=" in word.text]
    for goal in goals:
        opener = partial(_targets, goal.text, given, files[0] if files else "")
        yield from command.in_manifest(manifest, names, goal, opener)


def _targets(goal: str, given: list[str], file: str, tree: Tree, path: str) -> Scope | None:
    """With what make can do for this goal besides its listed targets."""
    folder = path.removesuffix(joined("", file)).rstrip("/") if file else posixpath.dirname(path)
    scope = make_targets(tree, path, folder)
    if scope is None or goal in scope.members:
        return scope
    if pattern := pattern_for(scope, goal):
        return scope._replace(members={goal: pattern})
    namesakes = map(posixpath.dirname, tree.paths.with_stem(goal))
    if "." in goal or posixpath.dirname(joined(folder, goal)) in namesakes:
        return scope._replace(open="make takes a file too, or builds one by a built-in rule")
    if any(b"add_" in use.rest_of_line[0] for use in uses_as_argument(tree, goal)):
        return scope._replace(open="it may be run where CMake has written the makefile")
    rules = [line for line in tree.file(path).lines if not line.startswith("\t")]
    if any(f"({name})" in line or f"{{{name}}}" in line for name in given for line in rules):
        return scope._replace(open="a variable of the command may decide the targets")
    return scope


def just(command: Command) -> Iterator[Word]:
    line = command.line("just")
    # Options after the recipe are its own; one before it may ask for anything but a run.
    is_run = all(name in command.context.packs["options.just"] for name, _ in line.options)
    if not line.plain or not (is_run or line.plain[0] is command.words[0]):
        return
    words = [word for word in line.plain if "=" not in word.text]
    file = line.value("-f", "--justfile") if words and words[0] is not command.words[0] else ""
    names = [file] if file else MANIFESTS["just"]
    manifest = command.manifest(names, upwards=not file)
    if manifest or not file:
        steps = [piece for word in words for piece in pieces(word, "::")]
        yield from _recipes(command, manifest, list(names), steps)


def _recipes(
    command: Command, top: Manifest | None, names: list[str], words: list[Token]
) -> Iterator[Word]:
    """A word after a recipe without parameters is the next recipe."""
    manifest = top
    for word in words:
        if not command.is_name(word, "-_"):
            return
        binding = next(command.in_manifest(manifest, names, word, just_recipes), None)
        if binding is None:
            return
        yield binding
        recipe = binding.member
        if recipe is None:
            return
        if "mod" in recipe.fact.traits:
            path = just_module(binding.tree, recipe)
            if path is None:
                return
            manifest = Manifest(binding.tree, path, is_certain=True)
        elif recipe.fact.members or recipe.fact.open or "alias" in recipe.fact.traits:
            return
        else:
            manifest = top
