"""The skills, slash commands and subagents of a tree."""

from __future__ import annotations

import posixpath

from skillcheck.codebase.facts import Fact
from skillcheck.codebase.paths import PathIndex
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.scopes import Member, Scope
from skillcheck.codebase.tree import Tree
from skillcheck.plumbing.frontmatter import read_frontmatter, scalar

_COMMAND_FOLDERS = frozenset({"commands", "agents", "prompts", "workflows"})


def skill_name(path: str) -> str | None:
    """What a file is invoked as, if it is a skill or a command. Documentation is neither."""
    *folders, name = path.split("/")
    if name == "SKILL.md":
        return folders[-1] if folders else None
    is_command = name.endswith((".md", ".toml")) and not _COMMAND_FOLDERS.isdisjoint(folders)
    return name.partition(".")[0] if is_command and "docs" not in folders else None


def skill_file(paths: PathIndex, name: str) -> str | None:
    """This reads no file, so it does not know the names that skills declare."""
    named = (path for found in paths.with_stem(name) for path in (f"{found}/SKILL.md", found))
    return next((path for path in named if skill_name(path) == name and paths.is_file(path)), None)


def linked_skill(tree: Tree, name: str) -> str | None:
    """A skill whose folder is a link or a submodule."""
    links = tree.snapshot.symlinks, tree.snapshot.submodules
    named = (path for path in tree.paths.with_stem(name) if f"/{path}".endswith(f"/skills/{name}"))
    return next((path for path in named if any(path in kind for kind in links)), None)


def unloaded_skill(tree: Tree, name: str) -> str | None:
    """A skill's file whose name is in the wrong letter case."""
    files = tree.paths.with_stem("skill")
    return next((path for path in files if f"/{path.lower()}".endswith(f"/{name}/skill.md")), None)


@remembered
def skills_of(tree: Tree) -> Scope:
    """Each skill by its folder and by the name that it declares."""
    members: dict[str, Member] = {}
    for path in tree.paths.ending_in("SKILL.md"):
        for name, line in filter(None, [(skill_name(path), 1), front_field(tree, path, "name")]):
            if name:
                members.setdefault(name, Member(path, Fact(name, "key", line, line)))
    first = next((member.path for member in members.values()), "")
    folder = posixpath.dirname(posixpath.dirname(first))
    return Scope("The repository", "skill", folder, None, members, "")


def front_field(tree: Tree, path: str, key: str) -> tuple[str, int] | None:
    """A value in a Markdown file's frontmatter, with its line."""
    return scalar(tree.text(path), key)


def frontmatter(tree: Tree, path: str) -> str:
    text = tree.text(path)
    return text[: read_frontmatter(text)[1]]
