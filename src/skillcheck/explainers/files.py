"""Files that no checkout holds: ignored, generated, personal, or made on demand."""

from __future__ import annotations

import posixpath

from skillcheck.codebase.absences import Absence, is_ignored, template_of, why_absent
from skillcheck.codebase.paths import vanished_folder
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.tree import Tree
from skillcheck.explainers.failure import Failure
from skillcheck.instructions.shapes import has_file_type
from skillcheck.plumbing import globs
from skillcheck.resolve.binding import Kind
from skillcheck.resolve.context import Context
from skillcheck.resolve.paths.bind import routes_of
from skillcheck.resolve.paths.routes import why_rightly_absent
from skillcheck.resolve.results import NotIn, Proof, Reason, Unknown

_BUILD_FILES = ("CMakeLists.txt", ".cmake", "setup.py")


def rightly_absent(failure: Failure) -> Unknown | None:
    """By the tree's own word: its ignore files, submodules and templates."""
    gone, tree, reference = failure.gone, failure.tree, failure.reference
    if gone and failure.outcome and failure.outcome.kind is Kind.SKILL:
        absence = why_absent(tree, gone.was.path)
        # A pattern that covers the skills which are still tracked says nothing of a lost one.
        siblings = tree.paths.exact(f"{gone.was.path.rsplit('/', 2)[0]}/*/SKILL.md")
        is_tracked_too = any(is_ignored(tree, skill) for skill in siblings)
        return Unknown(absence) if absence and not is_tracked_too else None
    if not failure.is_path:
        return None
    absence = why_absent(tree, gone.was.path) if gone and not gone.was.line else None
    if gone and gone.proof is Proof.DRIFT:
        is_replaced = gone.successor in (None, template_of(tree, gone.was.path))
        return (
            Unknown(absence) if absence and (is_replaced or absence is Absence.SUBMODULE) else None
        )
    absence = absence or why_rightly_absent(routes_of(failure.context, reference))
    # A permission may cover files that are yet to come, and any agent's own file may be spoken of.
    is_pattern = globs.is_glob(reference.name) or not has_file_type(reference.name, tree.packs)
    if absence is None and reference.block.kind == "field" and is_pattern:
        return Unknown(Reason.PATTERN)
    is_of_an_agent = any(f"/{p}".endswith(f"/{reference.name}") for p in tree.packs["agents.files"])
    if absence is None and is_of_an_agent:
        return Unknown(Reason.EXTERNAL, "an agent")
    return Unknown(absence) if absence else None


def output(failure: Failure) -> Unknown | None:
    """An old run's files may be deleted while the instructions go on making new ones there."""
    context, reference, gone = failure.context, failure.reference, failure.gone
    if not (gone and failure.is_path) or gone.successor or failure.tree.is_code(gone.was.path):
        return None
    folder, wording = (
        vanished_folder(failure.tree.paths, gone.was.path),
        context.wording(reference.document),
    )
    is_made = (
        _is_made(context, folder) or wording.is_made(folder) or wording.is_made(reference.name)
    )
    return Unknown(Reason.OUTPUT) if is_made else None


@remembered
def _is_made(context: Context, folder: str) -> bool:
    readings = context.readings_with(folder) if "/" in folder else ()
    return any(context.wording(reading.document).is_made(folder) for reading in readings)


def written_by_code(failure: Failure) -> Unknown | None:
    """Code that names an absent file most likely makes it, or looks for the user's."""
    if not (failure.is_path and failure.outcome) or failure.proof is Proof.NEAR_MISS:
        return None
    lack, paths = failure.outcome.resolution, [failure.reference.name.rstrip("/")]
    if isinstance(lack, NotIn) and lack.noun:
        paths.append(posixpath.join(lack.place.path, lack.noun))
    is_proved = failure.proof is not Proof.ABSENT
    # Code points its readers to pages that it does not write.
    named = (path for path in paths if not (is_proved and path.endswith(".md")))
    return Unknown(Reason.NAMED_BY_CODE) if any(_is_named(failure.tree, p) for p in named) else None


def _is_named(tree: Tree, path: str) -> bool:
    name = posixpath.basename(path)
    # Where a real file has this name, the code most likely means that one.
    if globs.is_glob(name) or not name or tree.paths.ending_in(name):
        return False
    # A plain word such as `cache` says little, unless the same file names its folder too.
    files = tree.files_with(
        name, "" if "." in name else posixpath.basename(posixpath.dirname(path))
    )
    return any(
        use.before[-1:] in b"\"'/ " and ("." in name or use.after[:1] in b"\"'/")
        for file in files
        if not tree.is_code(path) or file.path.endswith(_BUILD_FILES)
        for use in file.uses(name)
    )
