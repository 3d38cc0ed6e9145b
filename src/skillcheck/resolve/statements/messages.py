"""Whether the code can print a quoted message, and whether it could when the line was written."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum
from itertools import islice
from typing import NamedTuple

from skillcheck.codebase.history import history_of
from skillcheck.codebase.history.past import changed_paths_with
from skillcheck.codebase.message_uses import Purpose, purpose_of
from skillcheck.codebase.messages import Message
from skillcheck.codebase.project import project_names
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.source import Occurrence, SourceFile
from skillcheck.codebase.tree import Tree
from skillcheck.codebase.usages import is_product
from skillcheck.instructions.document import MENTION
from skillcheck.instructions.references import Form, Reference, Role, Token
from skillcheck.instructions.stance import words_around
from skillcheck.instructions.structure import Nearness, sentence_of
from skillcheck.resolve.context import Context
from skillcheck.resolve.names.named_files import NamedFile, files_named_near
from skillcheck.resolve.results import Found, Gone, Place, Proof, Reason, Unknown, place_at
from skillcheck.resolve.roots import subjects, trees

_MOST_FILES = 200
_EVERYDAY_FILES = 30
_LONGEST = 300
_LEVELS = ("error", "warning", "exception", "fatal", "info")


class MessageReason(Enum):
    ANYONES = "it may be a library's or a runtime's message"


class Unprinted(NamedTuple):
    """No code ever had it. `place` is the file said to print it, or where a `similar` one is."""

    place: Place
    proof: Proof
    similar: str = ""


def message_in(reference: Reference) -> Token | None:
    """The text without its quotes and its level, if it reads as words and not as code."""
    text, start = reference.parts[0]
    label, colon, rest = text.lstrip("[\"'").partition(": ")
    inner = rest if colon and " " not in label and label.lower().endswith(_LEVELS) else text
    inner = inner.lstrip("[\"' ")
    words = inner.split()
    plain = sum(word.strip("\"'[]().,:;!?").isalpha() for word in words)
    if plain < 2 or 2 * plain <= len(words) or len(inner) > _LONGEST:
        return None
    return Token(inner.rstrip("]\"'"), start + len(text) - len(inner))


def resolve_message(
    context: Context, reference: Reference, text: Token
) -> Found | Gone | Unprinted | Unknown | None:
    """None for words that neither the code nor the text shows to be a message."""
    message, printer = Message.quoted(text.text), _printer(context, reference)
    if len(message.words) < (2 if printer else 3):
        return None
    is_said = printer is not None or _is_called_a_message(context, reference)
    if _may_be_command(context, reference, is_said):
        return None
    matched = None
    for tree in trees(context, reference.block):
        for use in _uses(message, _candidates(tree, message, is_said)):
            purpose = purpose_of(tree.packs, use)
            if purpose is Purpose.EMITTED or (purpose is Purpose.UNCLEAR and is_said):
                return Found(place_at(tree, use))
            if purpose is Purpose.UNCLEAR:
                return None
            matched = matched or Found(place_at(tree, use))
    tree = printer.tree if printer else subjects(context, reference.block)[0]
    with context.asking_history():
        if lost := _lost(context, reference, tree, message, is_said):
            return lost
    if not is_said:
        return None
    return matched or _never_printed(context, reference, tree, message, printer)


def resolve_marker(context: Context, reference: Reference) -> Unprinted | None:
    """A name such as BUILD_DONE, which the text says that a file prints."""
    name = reference.name
    is_marker = name.isupper() and "_" in name and len(reference.parts) == 1
    if not is_marker or reference.role is not Role.PLAIN or reference.assigned:
        return None
    printer = _printer(context, reference, ("prints",))
    if printer is None or printer.tree.paths_with(name) or printer.tree.unsearched_source():
        return None
    # A script may put it together, as in "${STEP}_DONE".
    ends = (f"{name.partition('_')[0]}_", f"_{name.rpartition('_')[2]}")
    if any(printer.tree.paths_with(end) for end in ends):
        return None
    return Unprinted(Place(printer.tree, printer.files[0].path), Proof.NAMESPACE)


def _uses(message: Message, files: Iterable[SourceFile]) -> Iterable[Occurrence]:
    return (use for file in files for use in message.places_in(file))


@remembered
def _candidates(tree: Tree, message: Message, is_said: bool) -> list[SourceFile]:
    holders = (path for half in _halves(tree, message, is_said) for path in tree.paths_with(half))
    paths = (path for path in dict.fromkeys(holders) if is_said or is_product(tree, path))
    return list(islice(message.likely(map(tree.file, paths)), _MOST_FILES))


def _halves(tree: Tree, message: Message, is_said: bool) -> list[str]:
    """Everyday words in quotes are prose, unless the text calls them a message."""
    return [h for h in message.halves if is_said or len(tree.paths_with(h)) <= _EVERYDAY_FILES]


def _is_called_a_message(context: Context, reference: Reference) -> bool:
    sentence, cues = sentence_of(reference), context.reading(reference.document).cues
    if sentence is None or (reference.mention and reference.name[0] in "\"'"):
        return True
    around = f"{sentence.header} {sentence.words[:500]} {reference.block.section.title.lower()}"
    return cues["prints"].is_in(around) or cues["failures"].is_in(
        f"{around} {reference.name}".lower()
    )


def _is_introduced_as_output(context: Context, reference: Reference) -> bool:
    sentence, cues = sentence_of(reference), context.reading(reference.document).cues
    if sentence is None:
        return True
    before = words_around(reference, sentence)[0].removesuffix(" with")
    return cues["prints"].ends(before, 2) or cues["failures"].ends(before)


def _may_be_command(context: Context, reference: Reference, is_said: bool) -> bool:
    """A command stays good when a message that suggested it goes. Commands are short."""
    if reference.mention is None or _is_introduced_as_output(context, reference):
        return False
    program, *arguments = reference.name.split()
    is_short = len(arguments) < (3 if is_said else 4)
    has_option = any(argument.startswith("-") for argument in arguments)
    is_program = has_option or "-" in program or program in project_names(context.main)
    return program[0].islower() and (is_short or is_program)


def _printer(
    context: Context, reference: Reference, verbs: tuple[str, ...] = ("prints", "holds")
) -> NamedFile | None:
    """The file of which the sentence says that it prints or holds this."""
    sentence, cues = sentence_of(reference), context.reading(reference.document).cues
    if sentence is None or not any(cues[verb].is_in(sentence.words) for verb in verbs):
        return None
    for holder in files_named_near(context, reference):
        if holder.nearness is not Nearness.SENTENCE or not (holder.path and holder.path.mention):
            continue
        first, second = sorted((holder.path, reference), key=lambda one: one.start)
        gap = sentence.masked[first.end - sentence.start : second.start - sentence.start]
        between = " ".join(gap.replace("\0", "").rstrip(MENTION).lower().split())
        is_direct = MENTION not in between and not cues["unwanted"].is_in(between)
        # "If it prints ..." is mostly about what another program says through it.
        if reference.form is Form.TEXT and cues["conditional"].ends(holder.path.mention.before, 1):
            continue
        if first is reference and not between.endswith((" by", " from")):
            continue
        if is_direct and any(
            cues[verb].starts(between, 1) and cues[verb].ends(between, 2) for verb in verbs
        ):
            return holder
    return None


def _lost(
    context: Context, reference: Reference, tree: Tree, message: Message, is_said: bool
) -> Gone | Unknown | None:
    origin, history = context.origin(reference, tree), history_of(tree)
    if origin is None:
        return None

    def is_in(file: SourceFile | None) -> bool:
        uses = message.places_in(file) if file else ()
        return any(purpose_of(tree.packs, use) is not Purpose.MATCHED for use in uses)

    halves = _halves(tree, message, is_said)
    changed = (path for half in halves for path in changed_paths_with(history, origin, half))
    paths = islice((p for p in dict.fromkeys(changed) if is_product(tree, p)), _MOST_FILES)
    old_files = filter(None, (history.file_at(origin, path) for path in paths))
    ours = (Purpose.EMITTED, Purpose.UNCLEAR) if is_said else (Purpose.EMITTED,)
    for use in _uses(message, message.likely(old_files)):
        path = use.file.path
        if purpose_of(tree.packs, use) in ours and not is_in(tree.file(path)):
            commits = history.commits_touching(origin, path)
            commit = next((c for c in commits if not is_in(history.file_at(c, path))), None)
            if commit and history.adds_submodule(commit):
                return Unknown(Reason.MOVED_TO_SUBMODULE)
            return Gone(place_at(tree, use), origin, Proof.DRIFT, commit)
    return None


def _never_printed(
    context: Context, reference: Reference, tree: Tree, message: Message, printer: NamedFile | None
) -> Unprinted | Unknown:
    candidates = _candidates(tree, message, True)
    for file in candidates[:20]:
        if similar := message.reworded_in(file):
            return Unprinted(Place(tree, file.path, similar[0]), Proof.NEAR_MISS, similar[1])
    if path := tree.unsearched_source():
        return Unknown(Reason.UNSEARCHED, path)
    if printer and not _is_hinted_at(message, [*printer.files, *candidates]):
        return Unprinted(Place(tree, printer.files[0].path), Proof.NAMESPACE)
    if _is_introduced_as_output(context, reference) and message.words[0].lower() in project_names(
        tree
    ):
        return Unprinted(Place(tree, ""), Proof.NAMESPACE)
    return Unknown(MessageReason.ANYONES)


def _is_hinted_at(message: Message, files: list[SourceFile]) -> bool:
    """Whether half of it is there, if only in a comment or in other letter case."""
    halves = [half.lower().encode() for half in message.halves]
    return any(half in file.data.lower() for file in files for half in halves)
