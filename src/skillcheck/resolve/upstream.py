"""What an upstream project defines, since when, and whether a text speaks of that project."""

from __future__ import annotations

import re

from skillcheck.codebase.commands.options import options_of
from skillcheck.codebase.history import history_of
from skillcheck.codebase.reach.imports import is_beside_package
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.tree import Tree, is_test
from skillcheck.instructions.references import Reference
from skillcheck.instructions.structure import sentence_of
from skillcheck.model import Anchor
from skillcheck.resolve.context import Context

_LAST_NAME = re.compile(r"--?[\w-]+$|\w+$")


@remembered
def definition_of(tree: Tree, subject: str) -> Anchor | None:
    """A name that upstream only uses may be a library's, and as good in the fork."""
    found = _LAST_NAME.search(subject)
    name = found[0] if found else subject
    if name.startswith("-"):
        scopes = (options_of(tree, path) for path in tree.paths_with(name) if tree.is_code(path))
        options = (scope.members[name] for scope in scopes if scope and name in scope.members)
        places = ((option.path, option.fact.line) for option in options)
    else:
        reads = [(read.file.path, read.line) for read in tree.environment_reads(name)]
        reads.sort(key=lambda read: is_beside_package(tree, read[0]))
        definitions = ((found.file.path, found.fact.line) for found in tree.definitions(name))
        places = (place for group in (reads, definitions) for place in group)
    return next((Anchor(path, line) for path, line in places if not is_test(path)), None)


@remembered
def added_by(tree: Tree, path: str, word: str) -> str | None:
    """The commit that first put a word into a file, or with no word, the file itself."""
    history = history_of(tree)
    found = _LAST_NAME.search(word)
    search = [f"-S{found[0]}"] if found else ["--diff-filter=A"]
    commits = history.log(*search, history.head, paths=[path])
    return commits[-1] if commits and not history.is_cut_off(commits[-1]) else None


def speaks_of_upstream(context: Context, reference: Reference) -> bool:
    """In its sentence or row, or in what introduces it. A title may just say whose fork this is."""
    block, sentence = reference.block, sentence_of(reference)
    headings = (section.heading for section in block.section.lineage() if section.level > 1)
    around = (block.table[0] if block.table else None, block.lead, *headings)
    own = sentence.text if sentence and not block.table else block.text
    texts = (own, *(other.text for other in around if other))
    cue = context.reading(reference.document).cues["upstream"]
    return any(cue.is_in(text.lower()) for text in texts)
