"""Words that are shaped like code and name none: ordinary words, and the names in a sketch."""

from __future__ import annotations

import posixpath

from skillcheck.codebase.namespaces import words_of
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.tree import Tree
from skillcheck.explainers.failure import Failure
from skillcheck.instructions.document import Block
from skillcheck.instructions.references import Form, Role
from skillcheck.instructions.shapes import has_file_type, is_distinctive, is_telling
from skillcheck.plumbing import globs
from skillcheck.resolve.context import Context
from skillcheck.resolve.names.qualified import chain_of
from skillcheck.resolve.results import Reason, Unknown

_USED_AS_CODE = (Role.CALL, Role.DECORATOR, Role.VARIABLE, Role.IMPORT)
_MOST_NAMES = 100


def ordinary_word(failure: Failure) -> Unknown | None:
    """A plain word, a compound in bold, a product's name, or a choice such as `read/write`."""
    reference, name, tree = failure.reference, failure.name, failure.tree
    is_unmarked = reference.mention is not None and reference.mention.is_bare
    if failure.is_path:
        if has_file_type(name, tree.packs):
            # A product may be called like a file, and the code then speaks of it too.
            is_product = name[0].isupper() and name.endswith(".js")
            is_ordinary = is_unmarked and "/" not in name and (is_product or tree.has(name))
        else:
            is_marked = name.endswith("/") and not is_unmarked
            is_ordinary = not (is_marked or _starts_here(tree, name))
    elif not failure.is_nowhere or reference.role in _USED_AS_CODE:
        is_ordinary = False
    elif is_unmarked and "_" not in name and reference.form is not Form.FLAG:
        is_bold = reference.document.text.startswith("**", reference.end)
        is_new = is_bold and not tree.paths_with(name)
        is_ordinary = reference.form is Form.WORD or not (is_new or _is_among_real(failure))
    else:
        is_type = name.istitle() and name.isalpha() and not reference.is_piece
        is_type = is_type and not tree.paths_with(name)
        is_ordinary = not (
            is_type or is_telling(reference, name) or chain_of(failure.context, reference, tree)
        )
    return Unknown(Reason.COMMON_WORD) if is_ordinary else None


def ending(failure: Failure) -> Unknown | None:
    """`_fnuz` and `.test.ts` are how names end, and `run_*.sh` is how files may be called."""
    name, tree = failure.name, failure.tree
    if failure.is_path:
        is_ending = "/" not in name and (globs.is_glob(name) or name.startswith((".", "_")))
        is_ending = (
            is_ending and not name.startswith("__") and name not in tree.packs["files.names"]
        )
    else:
        is_ending = failure.is_nowhere and name.startswith("_") and len(words_of(name)) == 1
        is_ending = is_ending and bool(tree.words_ending(name))
    return Unknown(Reason.PATTERN) if is_ending else None


def sketch(failure: Failure) -> Unknown | None:
    """A formula or a sample has words and data files of its own. What it calls must be real."""
    reference, name = failure.reference, failure.name
    if failure.is_path:
        is_own = reference.is_piece and not (failure.tree.is_code(name) or name.endswith("/"))
        is_input = bool(reference.program) and not name.startswith(".")
        is_own = is_own and not ("/" in name and (is_input or _starts_here(failure.tree, name)))
    elif not failure.is_nowhere or reference.role in _USED_AS_CODE:
        is_own = False
    elif reference.is_piece and not (reference.mention and reference.mention.is_bare):
        is_own = not _is_among_real(failure)
    else:
        samples = failure.context.structure(reference.document).fences_by_key.get(name, ())
        is_own = any(not _has_real_names(failure.context, b, failure.tree) for b in samples)
    return Unknown(Reason.SKETCH) if is_own else None


def _starts_here(tree: Tree, path: str) -> bool:
    first = posixpath.normpath(path).partition("/")[0]
    return any(map(tree.paths.is_folder, tree.paths.ending_in(first)))


def _is_among_real(failure: Failure) -> bool:
    return _has_real_names(failure.context, failure.reference.block, failure.tree)


@remembered
def _has_real_names(context: Context, block: Block, tree: Tree) -> bool:
    """Whether a block is about this code: several of its names are here, and few are not."""
    references = context.structure(block.document).in_block(block, Form.NAME)[:_MOST_NAMES]
    defined = context.reading(block.document).defined
    names = {r.name for r in references if is_distinctive(r.name)} - defined
    real = sum(map(tree.has, names))
    return real >= max(2, len(names) - real)
