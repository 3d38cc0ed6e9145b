"""Why a word that its scope lacks may still be no mistake."""

from __future__ import annotations

from enum import Enum

from skillcheck.codebase.project import files_named, plain_name
from skillcheck.codebase.scopes import Scope
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Form, Reference, Token
from skillcheck.instructions.shapes import is_stand_in
from skillcheck.instructions.stance import Stance
from skillcheck.resolve.context import Context
from skillcheck.resolve.paths.routes import skill_folder
from skillcheck.resolve.results import NotIn, Reason, Unknown
from skillcheck.resolve.roots import root_not_given

# The files in which each tool looks for a project's tasks.
MANIFESTS = {
    "make": ("GNUmakefile", "makefile", "Makefile"),
    "just": ("justfile", "Justfile", ".justfile"),
    "cargo": ("Cargo.toml",),
    "nox": ("noxfile.py",),
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), ("package.json",)),
}


class CommandReason(Enum):
    OWN_OF_TOOL = "{} provides it"
    ANY_PROJECT = "among the commands of tools that this project does not use"
    UNPLACED = "nothing says in which folder the command is run"


def why_not_meant(context: Context, name: Token, scope: Scope) -> Unknown | None:
    """As in `make target` or `-p crate-name`, a word may say only what belongs in its place."""
    is_slot = name.text in scope.noun.split() or plain_name(name.text).endswith("_name")
    is_made_up = is_slot or is_stand_in(name.text, context.packs)
    return Unknown(Reason.STAND_IN) if is_made_up and name.text[0] != "-" else None


def why_not_ours(
    context: Context, reference: Reference, tree: Tree, scope: Scope, lack: NotIn
) -> Unknown | None:
    """A command that does not name its scope may be meant for another project."""
    if context.wording(reference.document).of_block(reference.block) is Stance.EXAMPLE:
        return Unknown(Stance.EXAMPLE)
    if _is_among_strangers(context, reference, tree):
        return Unknown(CommandReason.ANY_PROJECT)
    if not lack.meant and _is_shipped_to_others(context, reference, scope):
        return Unknown(Reason.ANOTHER_PROJECT)
    return root_not_given(context, reference.block)


def _is_among_strangers(context: Context, reference: Reference, tree: Tree) -> bool:
    """As in "run `make test`, `npm test` or `cargo test`, whichever there is"."""
    others = context.structure(reference.document).in_block(reference.block, Form.COMMAND)[:50]
    tools = {other.parts[0].text for other in others if not other.base} & MANIFESTS.keys()
    return any(not files_named(tree, *MANIFESTS[tool]) for tool in tools)


def _is_shipped_to_others(context: Context, reference: Reference, scope: Scope) -> bool:
    """A skill that no agent loads from where it lies, and whose commands fit nothing here."""
    document = reference.document
    if document.path.startswith(".") or skill_folder(context.home, document) is None:
        return False
    words = {
        word.text.removeprefix("-D").partition("=")[0]
        for other in context.reading(document).of_form(Form.COMMAND)
        if other.parts[0].text == reference.parts[0].text
        for word in other.parts[1:]
    }
    return words.isdisjoint(scope.members)
