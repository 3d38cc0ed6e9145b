"""Why a command's word that its scope lacks may still be no mistake."""

from __future__ import annotations

from skillcheck.codebase.project import files_named, plain_name
from skillcheck.explainers.failure import Failure
from skillcheck.instructions.references import Form
from skillcheck.instructions.shapes import is_stand_in
from skillcheck.instructions.stance import Stance
from skillcheck.resolve.commands.command import MANIFESTS
from skillcheck.resolve.commands.words import Certainty, CommandScope
from skillcheck.resolve.paths.routes import skill_folder
from skillcheck.resolve.results import NotIn, Reason, Unknown
from skillcheck.resolve.roots import root_not_given


def _scope_of(failure: Failure) -> CommandScope | None:
    scope = failure.outcome and failure.outcome.binding.scope
    return scope if isinstance(scope, CommandScope) else None


def slot(failure: Failure) -> Unknown | None:
    """As in `make target` or `-p crate-name`, a word may say only what belongs in its place."""
    scope, name = _scope_of(failure), failure.name
    if scope is None or name.startswith("-"):
        return None
    is_slot = name in scope.listing.noun.split() or plain_name(name).endswith("_name")
    return Unknown(Reason.STAND_IN) if is_slot or is_stand_in(name, scope.tree.packs) else None


def for_any_project(failure: Failure) -> Unknown | None:
    """A command that does not name its scope may be meant for another project."""
    context, reference, scope = failure.context, failure.reference, _scope_of(failure)
    if scope is None or scope.word.certainty is Certainty.NAMED:
        return None
    if context.wording(reference.document).of_block(reference.block) is Stance.EXAMPLE:
        return Unknown(Stance.EXAMPLE)
    if _is_among_strangers(failure):
        return Unknown(Reason.ANY_PROJECT)
    lack = failure.outcome and failure.outcome.resolution
    if not (isinstance(lack, NotIn) and lack.meant) and _is_shipped_to_others(failure, scope):
        return Unknown(Reason.ANOTHER_PROJECT)
    return root_not_given(context, reference.block)


def _is_among_strangers(failure: Failure) -> bool:
    """As in "run `make test`, `npm test` or `cargo test`, whichever there is"."""
    block = failure.reference.block
    others = failure.context.structure(block.document).in_block(block, Form.COMMAND)[:50]
    tools = {other.parts[0].text for other in others if not other.base} & MANIFESTS.keys()
    return any(not files_named(failure.tree, *MANIFESTS[tool]) for tool in tools)


def _is_shipped_to_others(failure: Failure, scope: CommandScope) -> bool:
    """A skill that no agent loads from where it lies, and whose commands fit nothing here."""
    context, reference = failure.context, failure.reference
    document = reference.document
    if document.path.startswith(".") or skill_folder(context.home, document) is None:
        return False
    words = {
        word.text.removeprefix("-D").partition("=")[0]
        for other in context.reading(document).of_form(Form.COMMAND)
        if other.parts[0].text == reference.parts[0].text
        for word in other.parts[1:]
    }
    return words.isdisjoint(scope.listing.members)
