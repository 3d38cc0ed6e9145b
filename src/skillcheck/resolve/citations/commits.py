"""Resolving a hash. A whole history is a closed set, unless the text gives the hash to another."""

from __future__ import annotations

import calendar
import re
from enum import Enum
from typing import NamedTuple

from skillcheck.codebase.declarations import types_named
from skillcheck.codebase.history import history_of
from skillcheck.codebase.namespaces import words_of
from skillcheck.codebase.project import plain_name, project_names
from skillcheck.codebase.reads import HEAD, UNSTEADY, remembered
from skillcheck.codebase.submodules import submodules
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.document import Document, Sentence
from skillcheck.instructions.references import Form, Reference, Role
from skillcheck.instructions.shapes import has_file_type
from skillcheck.instructions.stance import Stance
from skillcheck.instructions.structure import sentence_of
from skillcheck.resolve.context import Context
from skillcheck.resolve.paths.other_projects import is_unplaced, survey
from skillcheck.resolve.results import Reason, Unknown
from skillcheck.resolve.roots import roots_named, trees

_WORD = re.compile(r"#\d+(?:'s)?|\w(?:[\w./-]*\w)?|[:;—,]")
_REACH = 300
_MONTHS = frozenset((*calendar.month_name, *calendar.month_abbr))


class CommitReason(Enum):
    OTHER_BRANCH = "a commit on another branch"
    OTHER_PROJECT = "it may be another project's"
    NAMED_PROJECT = "it may be a commit of {}"
    DEPENDENCY = "the code pins it, so it is a dependency's"
    SHALLOW = "the history is shallow"
    NO_HISTORY = "there is no history"


class Commit(NamedTuple):
    tree: Tree
    hash: str
    is_ancestor: bool


class NoCommit(NamedTuple):
    """The `pull_request` that stands beside the hash was `merged` as another commit."""

    pull_request: str = ""
    merged: str | None = None


@remembered
def find_commit(tree: Tree, written: str) -> Commit | None:
    history = history_of(tree)
    tree.memory.record(HEAD)
    found = history.repo.commit(written) if history.exists else None
    if found is None:
        return None
    return Commit(tree, found, history.repo.merge_base(found, history.head) == found)


def resolve_commit(context: Context, reference: Reference) -> Commit | NoCommit | Unknown | None:
    """None for hex that is neither offered as a commit nor one of this branch."""
    commits = (find_commit(tree, reference.name) for tree in trees(context, reference.block))
    found = next(filter(None, commits), None)
    if found and found.is_ancestor:
        return found
    if reference.is_piece:
        return None
    # A fetch may bring it, and a pruned branch may take it away.
    context.memory.record(UNSTEADY)
    if found:
        return Unknown(CommitReason.OTHER_BRANCH)
    history = history_of(context.main)
    if _is_made_up(reference.name):
        return Unknown(Reason.STAND_IN)
    if doubt := reference.role is not Role.SECTION_PIN and _of_another_project(context, reference):
        return doubt
    if not history.exists or history.repo.is_shallow:
        return Unknown(CommitReason.SHALLOW if history.exists else CommitReason.NO_HISTORY)
    if _is_in_code(context.main, reference.name):
        return Unknown(CommitReason.DEPENDENCY)
    after = reference.document.plain[reference.end : min(reference.end + 60, reference.block.end)]
    for number in (word for word in _WORD.findall(after) if word[0] == "#" and word[1:].isdigit()):
        grep = rf"--grep=\({number}\)$|pull request {number} "
        merged = history.log("-1", "--extended-regexp", grep, history.head)
        return NoCommit(number, next(iter(merged), None))
    return NoCommit()


def _is_made_up(text: str) -> bool:
    """abc1234, a1b2c3d and 789abcd count upwards; deadbeef and 0000000 are no better."""
    letters, digits = ("".join(filter(test, text)) for test in (str.isalpha, str.isdigit))
    counts_up = letters in "abcdef" and digits in "01234567890"
    return counts_up or len(set(text)) < 3 or text.startswith("deadbee")


def _is_in_code(tree: Tree, written: str) -> bool:
    return any(map(tree.paths_with, tree.words_starting(written)))


def _of_another_project(context: Context, reference: Reference) -> Unknown | None:
    block, sentence = reference.block, sentence_of(reference)
    assert sentence is not None
    if owner := _project_named(context, reference, sentence):
        return Unknown(CommitReason.NAMED_PROJECT, owner)
    if (stance := context.stance(reference)) in (Stance.FOREIGN, Stance.DENIED):
        return Unknown(stance)
    # A project does not pin, build against or require its own commits.
    headers = block.table[0].text[:_REACH] if block.table else ""
    words = f"{headers} {sentence.before(reference.start)} {sentence.after(reference.end)}"
    above = f"{block.section.title} {block.lead.text[:_REACH] if block.lead else ''}"
    cues = context.reading(reference.document).cues
    if (
        cues["dependencies"].is_in(words.lower())
        or cues["foreign"].is_in(above.lower())
        or any("://" in link.target for link in sentence.links)
        or roots_named(context, block)
    ):
        return Unknown(CommitReason.OTHER_PROJECT)
    paths = context.structure(reference.document).in_block(block, Form.PATH)[:20]
    if paths:
        is_strange = all(is_unplaced(context, path) for path in paths)
    else:
        is_strange = _is_unanchored(context, reference.document)
    return Unknown(Reason.ANOTHER_PROJECT) if is_strange else None


def _project_named(context: Context, reference: Reference, sentence: Sentence) -> str | None:
    """A proper name, a repository's slug, a submodule, or the owner in "mill commit", "mill #4"."""
    tree, cues = context.main, context.reading(reference.document).cues
    at = reference.start - sentence.start
    window = slice(max(0, at - _REACH), at + _REACH)
    words, prose = _WORD.findall(sentence.text[window]), _WORD.findall(sentence.masked[window])
    bare = (m.text for m in sentence.mentions if m.is_bare and m.text in words)
    prose += [word for word in bare if word.isalpha() and not types_named(tree, word)]
    initials = "".join(word[0] for word in words_of(tree.snapshot.root.name))
    ours = {*project_names(tree), initials}
    parts = {path.rpartition("/")[2].lower() for path in submodules(tree)}
    for before, word, after in zip([":", *words], words, [*words[1:], ""], strict=False):
        name = word.lower()
        is_plain = cues["plain-words"].is_word(name) or cues["commits"].is_word(name)
        is_plain = is_plain or not word[0].isalpha() or word in _MONTHS
        if is_plain or word == reference.name or plain_name(name.rpartition("/")[2]) in ours:
            continue
        has_the_request = before == reference.name and after[:1] == "#"
        is_owner = has_the_request or after.lower() in ("commit", "commits", "revision", "repo")
        is_slug = word.count("/") == 1 and not tree.paths.is_folder(word.partition("/")[0])
        if word.isupper():  # far more often a term than a project
            is_proper = before.lower() in ("in", "of", "from") and word.isalpha()
        else:
            is_proper = word[1:] != name[1:] or (word[0].isupper() and before not in ":;—")
        is_project = is_slug or (is_owner and not name.endswith("ed"))
        is_project = is_project and not has_file_type(word, tree.packs)
        if is_project or name in parts or (is_proper and word in prose):
            return str(word)
    return None


@remembered
def _is_unanchored(context: Context, document: Document) -> bool:
    """One wrong hash is a slip. Several, with no hash or path of ours, are another's history."""
    found = survey(context, document)
    hashes = {reference.name for reference in context.reading(document).of_form(Form.HASH)}
    if len(found.known) > len(found.strangers) or len(hashes) + len(found.strangers) < 2:
        return False
    return "/" in document.path and not any(find_commit(context.main, h) for h in hashes)
