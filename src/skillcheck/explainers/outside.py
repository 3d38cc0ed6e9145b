"""Names that belong to something else: a language, a library, a program or another project."""

from __future__ import annotations

import posixpath
from itertools import islice

from skillcheck.codebase.dependencies import is_a_dependency
from skillcheck.codebase.history.past import tree_at
from skillcheck.codebase.modules import locate
from skillcheck.codebase.namespaces import family, prefixes_of
from skillcheck.codebase.project import bears_project_name, project_names
from skillcheck.explainers.failure import Failure
from skillcheck.instructions.references import Form, Role
from skillcheck.instructions.stance import Stance
from skillcheck.resolve import roots
from skillcheck.resolve.binding import Kind
from skillcheck.resolve.names.removed import is_rare
from skillcheck.resolve.paths.other_projects import has_foreign_names, is_foreign_section, survey
from skillcheck.resolve.paths.routes import skill_folder
from skillcheck.resolve.results import Proof, Reason, Unknown

_USES_SEEN = 50


def _external(owner: str | None) -> Unknown | None:
    return Unknown(Reason.EXTERNAL, owner) if owner else None


def _qualifier(failure: Failure) -> str:
    """The top-level module that a name starts from, as the document's imports spell it."""
    reference = failure.reference
    head = reference.receiver or reference.parts[0].text
    source = failure.context.reading(reference.document).imports.get(head)
    is_qualified = source or reference.parts[1:] or reference.receiver
    return (source or head).partition(".")[0] if is_qualified else ""


def pack(failure: Failure) -> Unknown | None:
    if not failure.is_nowhere:
        return None
    packs, name, qualifier = failure.context.packs, failure.name, _qualifier(failure)
    is_ours = qualifier in project_names(failure.context.main)
    by_module = None if is_ours else packs["external.modules"].get(qualifier)
    return _external(
        packs["external.names"].get(name) or packs["agents.variables"].get(name) or by_module
    )


def language(failure: Failure) -> Unknown | None:
    """Or a standard library, or a GPU runtime, by the generated lists."""
    packs, reference = failure.context.packs, failure.reference
    if failure.is_path:
        return _external(packs.owner_of(reference.name) if not failure.gone else None)
    if not failure.is_nowhere:
        return None
    return _external(packs.owner_of(failure.name) or packs.module_owner(_qualifier(failure)))


def pack_prefix(failure: Failure) -> Unknown | None:
    """But not in a family of which the repository defines names itself."""
    tree, name = failure.tree, failure.name
    owner = tree.packs.prefix_owner(name) if failure.is_nowhere else None
    if owner is None or bears_project_name(tree, name):
        return None
    for prefix in prefixes_of(name):
        is_narrower = prefix not in tree.packs["external.prefixes"]
        relatives = family(tree, prefix, "macro") + (family(tree, prefix, "variable") * is_narrower)
        if sum(not tree.packs.owner_of(relative.name) for relative in relatives) > 1:
            return None
    return _external(owner)


def dependency(failure: Failure) -> Unknown | None:
    """What an example imports from elsewhere, or takes from a module that the code imports."""
    reference, tree = failure.reference, failure.tree
    if failure.is_path:
        return _included(failure)
    if not failure.is_nowhere:
        return None
    head, source = reference.receiver or reference.parts[0].text, _qualifier(failure)
    is_imported = head in failure.context.reading(reference.document).imports
    if reference.role is Role.IMPORT or is_imported:
        source = source or head
        return (
            None
            if locate(tree, source, "") and not is_a_dependency(tree, source)
            else _external(source)
        )
    return _external(source) if source and is_a_dependency(tree, source) else None


def _included(failure: Failure) -> Unknown | None:
    """A header that the code includes by this very path is a dependency's, or is generated."""
    reference, tree, path = failure.reference, failure.tree, failure.reference.name
    if failure.gone or not tree.is_code(path):
        return None
    is_of_the_system = reference.role is Role.INCLUDE and failure.verdict.is_unaccounted
    is_of_the_system = is_of_the_system and reference.document.plain[reference.start - 1] == "<"
    lines = (use.rest_of_line[0] for use in islice(tree.mentions(path), _USES_SEEN))
    is_included = is_of_the_system or any(b"".join(x.split())[:-1] == b"#include" for x in lines)
    return _external("a dependency") if is_included else None


def other_program(failure: Failure) -> Unknown | None:
    """An option, or any other word that is no file, is the business of the program that gets it."""
    reference, tree = failure.reference, failure.tree
    program = reference.program
    if not program and reference.form is Form.FLAG and failure.is_nowhere:
        given = failure.context.structure(reference.document).programs_by_option
        program = given.get(reference.name, "")
    program = posixpath.basename(program)
    if not program or failure.outcome is None or failure.is_path:
        return None
    if reference.form is not Form.FLAG and not failure.verdict.is_unaccounted:
        return None
    is_ours = bool(tree.paths.by_stem(program) or tree.paths.ending_in(program))
    is_ours = is_ours or program.replace("-", "_") in project_names(tree)
    return None if is_ours or program.startswith("python") else _external(program)


def on_the_system(failure: Failure) -> Unknown | None:
    """An absolute path may pass through a folder that only shares the checkout's name."""
    is_absolute = failure.is_path and failure.reference.name.startswith(("/", "~"))
    return Unknown(Reason.OUTSIDE) if is_absolute else None


def root_not_given(failure: Failure) -> Unknown | None:
    is_loose = failure.is_path or (failure.is_nowhere and not failure.gone)
    if not (is_loose or failure.verdict.is_unaccounted):
        return None
    return roots.root_not_given(failure.context, failure.reference.block)


def other_root(failure: Failure) -> Unknown | None:
    """A tree that the passage does not name proves nothing, but it does account for a name."""
    name = failure.reference.name
    for root, tree in failure.context.roots.items():
        if tree.paths.ending_in(name.strip("./")) if failure.is_path else tree.has(failure.name):
            return _external(root)
    return None


def another_project(failure: Failure) -> Unknown | None:
    """By the words around it, by a link, or since hardly any of the document's paths are here."""
    context, reference = failure.context, failure.reference
    if failure.stance is Stance.FOREIGN:
        return Unknown(Stance.FOREIGN)
    if failure.outcome and failure.outcome.kind is Kind.SKILL:
        links = context.reading(reference.document).of_form(Form.LINK)
        addresses = (link.parts[0].text for link in links if link.role is Role.URL)
        is_elsewhere = any(f"/{failure.name}/" in f"{address}/" for address in addresses)
    else:
        is_here = failure.gone is None and not any(step.root for step in failure.verdict.evidence)
        is_elsewhere = is_here and survey(context, reference.document).is_foreign
    return Unknown(Reason.ANOTHER_PROJECT) if is_elsewhere else None


def namesake(failure: Failure) -> Unknown | None:
    """That we have or had something of the same name says little about another project's."""
    context, reference, tree, gone = failure.context, failure.reference, failure.tree, failure.gone
    if tree is not context.main or (failure.outcome and failure.outcome.kind is Kind.SKILL):
        return None
    if gone and failure.is_nowhere:
        is_tied = (
            is_rare(failure.name) or posixpath.basename(gone.was.path) in reference.document.text
        )
        # One change may have taken most of the names around it, too.
        times = (tree, tree_at(tree, gone.then))
        is_foreign = survey(context, reference.document).is_foreign or (
            not is_tied and all(has_foreign_names(context, reference.block, t) for t in times)
        )
    else:
        is_weak = failure.proof in (Proof.NAMESPACE, Proof.NEAR_MISS)
        is_foreign = is_weak and (
            is_foreign_section(context, reference.block) or _is_for_others(failure)
        )
    return Unknown(Reason.ANOTHER_PROJECT) if is_foreign else None


def _is_for_others(failure: Failure) -> bool:
    """An example in a skill that no agent loads from where it lies, and that names no file here."""
    context, reference = failure.context, failure.reference
    document, tree = reference.document, context.home
    is_shipped = failure.is_path and reference.in_fence and not document.path.startswith(".")
    folder = skill_folder(tree, document) if is_shipped else None
    if not folder or tree.paths.is_folder(f"{folder}/{reference.name.partition('/')[0]}"):
        return False
    written = {other.name for other in context.reading(document).of_form(Form.PATH)}
    return not any("/" in other and tree.paths.is_file(other) for other in written)
