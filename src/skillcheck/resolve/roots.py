"""Which trees a passage is about: this one, or others that it names as `$NAME_ROOT`."""

from __future__ import annotations

import re
from collections.abc import Iterable

from skillcheck.codebase.project import project_names
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.document import Block, Document, Section
from skillcheck.resolve.context import Context
from skillcheck.resolve.results import Reason, Unknown

_VARIABLE = re.compile(r"\$\{?([A-Za-z_]\w*)\}?[/\"]")
_ASSIGNED_PATH = re.compile(r"=[\"']?(?:\$\{\w+:-)?((?:/[\w.-]+){2,})")
_NAMES_A_TREE = re.compile(r"(.*?)_?(?:ROOT|REPO|SRC|CHECKOUT)(?:_DIR|_PATH)?")
_THIS_TREE = ("", "REPO", "PROJECT", "GIT", "WORKSPACE", "CLAUDE_PROJECT", "GITHUB")


def assigned_paths(texts: Iterable[str]) -> dict[str, str]:
    """Each absolute path that a document gives to a variable, as in `TILES_ROOT=/work/tiles`."""
    found = {}
    for text in texts:
        for assigned in _ASSIGNED_PATH.finditer(text):
            words = text[max(0, assigned.start() - 80) : assigned.start()].replace("`", " ").split()
            if words and words[-1].isupper() and words[-1].isidentifier():
                found[assigned[1]] = words[-1]
    return found


def is_own_root(context: Context, variable: str) -> bool:
    """`$REPO_ROOT` and `$ACME_DIR` mean this repository."""
    stem, _, ending = variable.rpartition("_")
    named = _NAMES_A_TREE.fullmatch(variable)
    owner = named[1] if named else stem if stem and ending in ("DIR", "WORKSPACE") else None
    return owner is not None and (
        owner in _THIS_TREE or owner.lower() in project_names(context.main)
    )


def is_missing_root(context: Context, variable: str) -> bool:
    is_known = variable in context.roots or variable in context.packs["agents.variables"]
    is_root = variable in context.declared_roots or _NAMES_A_TREE.fullmatch(variable)
    return bool(is_root) and not is_known and not is_own_root(context, variable)


@remembered
def root_aliases(context: Context) -> dict[str, str]:
    """The absolute paths that stand for another tree, given or not."""
    aliases = context.aliases.items()
    return {
        p: name for p, name in aliases if name in context.roots or is_missing_root(context, name)
    }


def roots_named(context: Context, block: Block) -> list[str]:
    """The other trees, given or not, that the text around a block is about."""
    named = _roots_by_section(context, block.document)
    return next((named[above] for above in block.section.lineage() if named.get(above)), [])


def root_not_given(context: Context, block: Block) -> Unknown | None:
    missing = [name for name in roots_named(context, block) if name not in context.roots]
    return Unknown(Reason.ROOT_NOT_GIVEN, missing[0]) if missing else None


def subjects(context: Context, block: Block) -> list[Tree]:
    """The trees in which absence counts: those that the block is known to be about."""
    named = roots_named(context, block) if context.roots else ()
    return [*(context.roots[name] for name in named if name in context.roots), context.main]


def trees(context: Context, block: Block) -> list[Tree]:
    """Where a name in this block may be, the likeliest first. A root counts only if it is named."""
    return list(dict.fromkeys([*subjects(context, block), context.home]))


@remembered
def _roots_by_section(context: Context, document: Document) -> dict[Section, list[str]]:
    """A section also takes the roots of its subsections, but the document's title does not."""
    named: dict[Section, list[str]] = {}
    aliases = root_aliases(context)
    for block in document.blocks:
        text = block.text
        variables = _VARIABLE.findall(text) if "$" in text else []
        names = [v for v in variables if v in context.roots or is_missing_root(context, v)]
        names += [name for alias, name in aliases.items() if alias in text]
        for section in block.section.lineage() if names else ():
            if section is block.section or section.level > 1:
                named[section] = list(dict.fromkeys([*named.get(section, []), *names]))
    return named
