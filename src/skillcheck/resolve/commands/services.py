"""The workflows and inputs that gh is given, and the stages and arguments of docker build."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from functools import partial

from skillcheck.codebase.commands.manifests import outline_as
from skillcheck.codebase.commands.workflows import workflow_inputs, workflows
from skillcheck.codebase.facts import Kind
from skillcheck.codebase.scopes import Scope, scope_of
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Token
from skillcheck.resolve.commands.command import Command
from skillcheck.resolve.commands.words import Certainty, Word


def gh(command: Command) -> Iterator[Word]:
    line, tree = command.line("gh"), command.tree
    verbs = [word.text for word in line.plain[:2]]
    is_run = verbs == ["workflow", "run"]
    named = line.plain[2:3] if is_run else line.values("--workflow", "-w")
    if (
        not named
        or not (is_run or verbs == ["run", "list"])
        or not _is_ours(tree, line.value("-R", "--repo"))
    ):
        return
    name = named[0]
    by_file = name.text.endswith((".yml", ".yaml"))
    if not command.is_name(name, "-_. ") or not (is_run or by_file):
        return
    workflow = Word(name, tree, partial(_workflows, name.text, by_file))
    yield workflow
    if member := workflow.member:
        for key in _keys(line.values("-f", "-F", "--field", "--raw-field")):
            yield Word(key, tree, partial(workflow_inputs, path=member.path), Certainty.NAMED)


def _is_ours(tree: Tree, repository: str) -> bool:
    urls = tree.snapshot.repo.remote_urls if tree.snapshot.repo else []
    return not repository or any(u.removesuffix(".git").endswith(repository) for u in urls)


def _workflows(name: str, by_file: bool, tree: Tree) -> Scope | None:
    """gh compares names without their letter case."""
    scope = workflows(tree, by_file=by_file)
    if scope is None or by_file:
        return scope
    members = {name if n.lower() == name.lower() else n: m for n, m in scope.members.items()}
    return scope._replace(members=members)


def _keys(settings: list[Token]) -> list[Token]:
    keys = (setting._replace(text=setting.text.partition("=")[0]) for setting in settings)
    return [key for key in keys if key.text.replace("-", "_").isidentifier()]


def docker(command: Command) -> Iterator[Word]:
    line = command.line("docker")
    context = line.plain[-1].text if line.plain else ""
    file = line.value("-f", "--file") or posixpath.join(context, "Dockerfile")
    manifest = command.manifest([file])
    if manifest is None:
        return
    own = tuple(command.context.packs["programs.docker-arguments"])
    arguments = [k for k in _keys(line.values("--build-arg")) if not k.text.upper().startswith(own)]
    stages = [stage for stage in line.values("--target") if command.is_name(stage)]
    wanted: list[tuple[list[Token], Kind, str]] = [
        (arguments, "option", "build argument"),
        (stages, "target", "stage"),
    ]
    for names, kind, noun in wanted:
        for name in names:
            yield Word(name, manifest.tree, partial(_declared, manifest.path, kind, noun))


def _declared(path: str, kind: Kind, noun: str, tree: Tree) -> Scope | None:
    if not tree.paths.is_file(path):
        return None
    scope = scope_of(path, outline_as(tree.file(path), "Dockerfile"), noun, kind)
    lower = {name.lower(): member for name, member in scope.members.items() if kind == "target"}
    return scope._replace(members={**lower, **scope.members})
